"""Trouble over time, and what each channel has been told of it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from crawl_assets.store.tables import incidents

CRAWLER = "crawler"  # the deep and rotation jobs, as one cause

_UNSETTLED = (
    select(incidents)
    .where(incidents.c.closed_at.is_(None) | incidents.c.told.is_not(None))
    .order_by(incidents.c.id)
)


@dataclass(slots=True)
class Cause:
    """One thing that is wrong, such as a source or a job, and the rules that it breaks."""

    since: datetime
    rules: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Told:
    """One channel's knowledge of one incident. It is kept until the channel has heard of the recovery."""

    at: datetime | None = None  # its last alert or reminder
    known: list[str] = field(default_factory=list)  # the causes that it has heard of
    owed: list[str] = field(default_factory=list)  # those in messages that have not gone through


@dataclass(slots=True, eq=False)
class Incident:
    rule: str  # the first that rang
    opened_at: datetime
    job: str | None = None  # when that is its one cause
    id: int | None = None
    closed_at: datetime | None = None
    ailing_at: datetime | None = None
    causes: dict[str, Cause] = field(default_factory=dict)  # by source key, or the job's name
    told: dict[str, Told] = field(default_factory=dict)  # by channel

    # As of this health run, and not stored:
    ringing: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # causes, by rule
    silenced: set[str] = field(default_factory=set)  # causes that only a mute keeps from ringing

    @property
    def audible(self) -> set[str]:
        return set().union(*self.ringing.values())

    @property
    def culprits(self) -> list[str]:
        """Its causes, as the operator knows them."""
        if not self.job:
            return sorted(self.causes)
        return ["the deep or rotation job" if self.job == CRAWLER else f"the {self.job} job"]


def load_incidents(connection: Connection) -> list[Incident]:
    """Those that are open, or owe a channel their recovery, oldest first."""
    loaded = []
    for row in connection.execute(_UNSETTLED).mappings():
        causes = {
            name: Cause(datetime.fromisoformat(cause["since"]), cause["rules"])
            for name, cause in row["causes"].items()
        }
        told = {
            channel: Told(**state | {"at": state["at"] and datetime.fromisoformat(state["at"])})
            for channel, state in (row["told"] or {}).items()
        }
        loaded.append(Incident(**{**row, "causes": causes, "told": told}))
    return loaded


def save_incidents(connection: Connection, changed: Iterable[Incident]) -> None:
    for incident in changed:
        row = {
            name: getattr(incident, name) for name in ("rule", "job", "opened_at", "closed_at", "ailing_at")
        }
        row["causes"] = {name: _plain(cause) for name, cause in incident.causes.items()}
        row["told"] = {channel: _plain(told) for channel, told in incident.told.items()} or None
        if incident.id is None:
            incident.id = connection.scalar(incidents.insert().returning(incidents.c.id), row)
        else:
            connection.execute(incidents.update().where(incidents.c.id == incident.id), row)


def _plain(record: Cause | Told) -> dict[str, Any]:
    return {
        name: each.isoformat() if isinstance(each, datetime) else each
        for name, each in asdict(record).items()
    }
