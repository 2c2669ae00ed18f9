"""Failing rules over time, and what each channel has been told of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, insert, null, select, update

from crawl_assets.integrity.rules import Finding
from crawl_assets.store.tables import incidents


@dataclass(slots=True)
class Incident:
    id: int
    rule: str
    opened_at: datetime
    closed_at: datetime | None
    summary: str
    offenders: list[str]
    # By channel, the subjects that it knows of, or None while its first message could not be sent.
    # A channel stays here until it has heard of the recovery.
    told: dict[str, list[str] | None]


def update_incidents(connection: Connection, findings: Sequence[Finding], now: datetime) -> list[Incident]:
    """Opens and closes incidents. Gives those that are open or owe a channel their recovery, oldest first."""
    standing = {each.rule: each for each in _unsettled(connection) if each.closed_at is None}
    for finding in findings:
        incident = standing.get(finding.rule)
        state = {"summary": finding.summary, "offenders": finding.offenders}
        if incident is None:
            if not finding.passed:
                connection.execute(insert(incidents).values(rule=finding.rule, opened_at=now, **state))
        elif finding.passed:
            connection.execute(update(incidents).where(incidents.c.id == incident.id).values(closed_at=now))
        else:
            # A subject that has recovered is news again if it relapses.
            failing = set(finding.subjects)
            told = {
                channel: known and sorted(failing.intersection(known))
                for channel, known in incident.told.items()
            }
            connection.execute(
                update(incidents).where(incidents.c.id == incident.id).values(told=told or null(), **state)
            )
    return _unsettled(connection)


def save_told(connection: Connection, changed: Sequence[Incident]) -> None:
    for incident in changed:
        told = incident.told or null()
        connection.execute(update(incidents).where(incidents.c.id == incident.id).values(told=told))


def _unsettled(connection: Connection) -> list[Incident]:
    query = select(incidents).where(incidents.c.closed_at.is_(None) | incidents.c.told.is_not(None))
    return [
        Incident(**{**row, "told": row["told"] or {}})
        for row in connection.execute(query.order_by(incidents.c.id)).mappings()
    ]
