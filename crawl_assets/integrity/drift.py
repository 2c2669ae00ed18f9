"""Has a source stopped giving what its pages used to give?"""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from itertools import groupby
from math import log
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, ScalarSelect, bindparam, delete, func, literal, select

from crawl_assets.integrity.survey import Result, Survey
from crawl_assets.store.tables import Moment, sources, yields

LEAST_READINGS = 10
# A log-likelihood ratio. Without it, a dealer who states the odometer of one car in three would ring by luck.
BEYOND_CHANCE = 10.0
# So that the alarm does not flap, ten readings clear it at 3/4 of the usual level, and fifty at half.
NEARLY_USUAL = 0.75
MANY_READINGS = 50
KEPT_VISITS = 200

_MEASURES = {"cars": "a car", "prices": "a price", "odometers": "an odometer"}


class _Share(NamedTuple):
    hits: int
    readings: int

    @property
    def level(self) -> float:
        return self.hits / self.readings

    @property
    def log_likelihood(self) -> float:
        return sum(n * log(n / self.readings) for n in (self.hits, self.readings - self.hits) if n > 0)


def _nth_last_visit(nth: int) -> ScalarSelect[datetime]:
    visit = yields.alias()
    times = select(visit.c.hour).where(visit.c.source_id == sources.c.id, visit.c.readings > 0)
    return times.order_by(visit.c.hour.desc()).offset(nth - 1).limit(1).correlate(sources).scalar_subquery()


_RECENT_FROM = func.coalesce(_nth_last_visit(LEAST_READINGS), literal(datetime.fromtimestamp(0, UTC), Moment))
_RECENT = (
    select(sources.c.id, _RECENT_FROM.label("start"))
    .where(sources.c.enabled)
    .cte()
    .prefix_with("MATERIALIZED")
)
_RECENT_VISITS = (
    select(yields)
    .join_from(_RECENT, yields, (yields.c.source_id == _RECENT.c.id) & (yields.c.hour >= _RECENT.c.start))
    .where(yields.c.readings > 0)
    .order_by(_RECENT.c.id, yields.c.hour)
)
_HISTORY = (
    select(yields)
    .where(yields.c.source_id == bindparam("source"), yields.c.readings > 0)
    .order_by(yields.c.hour)
)
_OLDEST_KEPT = (
    select(sources.c.id, sources.c.key, _nth_last_visit(KEPT_VISITS))
    .where(sources.c.enabled)
    .order_by(sources.c.id)
)
_FORGET = delete(yields).where(yields.c.source_id == bindparam("source"), yields.c.hour < bindparam("kept"))


def extraction_drift(survey: Survey) -> Result:
    notes = {}
    for source_id, measures in _doubtful(survey.connection).items():
        if source := survey.with_pages.get(source_id):
            visits = survey.connection.execute(_HISTORY, {"source": source_id}).all()
            for measure in measures:
                if fall := _fall(_shares(visits, measure)):
                    usual, since = fall
                    notes[source.key] = (
                        f"{since.hits:,} of its last {since.readings:,} readings gave {_MEASURES[measure]}, "
                        f"against {usual.level:.0%} before"
                    )
                    break
    return Result(
        f"{len(notes):,} of {len(survey.with_pages):,} sources give under half of what they used to.",
        list(notes),
        notes=notes,
    )


def forget_old_yields(connection: Connection, drifting: Collection[str]) -> None:
    """Keeps each source's last visits, and all of a drifting one's, which hold its usual level."""
    settled = [
        {"source": source_id, "kept": kept}
        for source_id, key, kept in connection.execute(_OLDEST_KEPT)
        if kept and key not in drifting
    ]
    if settled:
        connection.execute(_FORGET, settled)


def _doubtful(connection: Connection) -> dict[int, list[str]]:
    """The measures whose latest readings are poor enough to be worth a look at the whole history."""
    doubtful = {}
    for source_id, rows in groupby(connection.execute(_RECENT_VISITS), key=lambda row: row.source_id):
        visits = list(rows)
        latest = {measure: _latest(_shares(visits, measure), LEAST_READINGS) for measure in _MEASURES}
        if poor := [measure for measure, share in latest.items() if share.level < NEARLY_USUAL]:
            doubtful[source_id] = poor
    return doubtful


def _shares(visits: Sequence[Row[Any]], measure: str) -> list[_Share]:
    hits, readings = visits[0]._fields.index(measure), visits[0]._fields.index("readings")
    return [_Share(visit[hits], visit[readings]) for visit in visits]


def _latest(visits: Sequence[_Share], least: int) -> _Share:
    """The fewest last visits that make up so many readings."""
    hits = readings = 0
    for visit in reversed(visits):
        hits, readings = hits + visit.hits, readings + visit.readings
        if readings >= least:
            break
    return _Share(hits, readings)


def _fall(visits: Sequence[_Share]) -> tuple[_Share, _Share] | None:
    """The readings before and since the clearest fall to under half, if it still stands.

    Every moment is tried as the start of the fall, so broken readings never become the usual level.
    """
    whole = _Share(sum(visit.hits for visit in visits), sum(visit.readings for visit in visits))
    if not whole.hits:
        return None
    latest, lately = _latest(visits, LEAST_READINGS), _latest(visits, MANY_READINGS)
    clearest, fall = BEYOND_CHANCE, None
    hits = readings = 0
    for visit in visits:
        hits, readings = hits + visit.hits, readings + visit.readings
        before, since = _Share(hits, readings), _Share(whole.hits - hits, whole.readings - readings)
        if min(before.readings, since.readings) < LEAST_READINGS or since.level >= before.level / 2:
            continue
        mended = latest.level >= before.level * NEARLY_USUAL or (
            since.readings > lately.readings and lately.level >= before.level / 2
        )
        evidence = before.log_likelihood + since.log_likelihood - whole.log_likelihood
        if evidence > clearest and not mended:
            clearest, fall = evidence, (before, since)
    return fall
