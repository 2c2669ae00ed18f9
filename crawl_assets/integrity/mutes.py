"""Rules and sources that the operator has silenced until a date."""

from dataclasses import asdict, dataclass
from datetime import datetime, tzinfo

from sqlalchemy import Connection, bindparam, select

from crawl_assets.store.tables.health import mutes
from crawl_assets.store.writing import upsert

_IN_FORCE = select(mutes).where(mutes.c.until > bindparam("now"))


@dataclass(frozen=True, slots=True)
class Mute:
    kind: str  # "rule" or "source"
    name: str
    until: datetime
    reason: str = ""

    def described(self, zone: tzinfo) -> str:
        why = f" ({self.reason})" if self.reason else ""
        return f"{self.name} is muted until {self.until.astimezone(zone):%F %R %Z}{why}"


def mutes_in_force(connection: Connection, now: datetime) -> list[Mute]:
    found = [Mute(**row) for row in connection.execute(_IN_FORCE, {"now": now}).mappings()]
    return sorted(found, key=lambda mute: (mute.kind, mute.name))


def set_mute(connection: Connection, mute: Mute) -> None:
    upsert(connection, mutes, [asdict(mute)])


def lift_mute(connection: Connection, kind: str, name: str, now: datetime) -> bool:
    """False if it was not muted."""
    in_force = (mutes.c.kind == kind, mutes.c.name == name, mutes.c.until > now)
    return connection.execute(mutes.delete().where(*in_force)).rowcount > 0
