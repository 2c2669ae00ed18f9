"""What the tables are built from."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    TypeDecorator,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """A time, stored in UTC and read back aware, whatever zone the database is in.

    Rows share most of their times, so the latest conversions are remembered.
    """

    impl = DateTime
    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any]:
        return _to_text if dialect.name == "sqlite" else _without_zone

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], Any]:
        return _from_text if dialect.name == "sqlite" else _with_zone


def _to_text(moment: datetime | None) -> str | None:
    return _utc_text(moment.astimezone(UTC)) if moment else None


@lru_cache(maxsize=4096)  # a save converts a column at a time
def _utc_text(moment: datetime) -> str:
    return moment.isoformat(" ", "microseconds").removesuffix("+00:00")


@lru_cache
def _from_text(text: str | None) -> datetime | None:
    return datetime.fromisoformat(f"{text}Z") if text else None


def _without_zone(moment: datetime | None) -> datetime | None:
    return moment and moment.astimezone(UTC).replace(tzinfo=None)


@lru_cache
def _with_zone(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=UTC)


def required(name: str, *kind: Any, **options: Any) -> Column[Any]:
    return Column(name, *kind, nullable=False, **options)


def source_id(**options: Any) -> Column[Any]:
    return required("source_id", Integer, ForeignKey("sources.id"), **options)
