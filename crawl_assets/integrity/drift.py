"""Has a source stopped giving what its pages used to give?"""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from itertools import compress
from math import log
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, ScalarSelect, Select, bindparam, delete, exists, func, literal, select

from crawl_assets.integrity.survey import Result, Survey
from crawl_assets.store.tables import Moment, sources, yields
from crawl_assets.store.templates import failing_rules

LEAST_READINGS = 10
# A log-likelihood ratio. Without it, a dealer who states the odometer of one car in three would ring by luck.
BEYOND_CHANCE = 10.0
# So that the alarm does not flap, ten readings clear it at 3/4 of the usual level, and fifty at half.
NEARLY_USUAL = 0.75
MANY_READINGS = 50
KEPT_VISITS = 200

_MEASURES = {"cars": "a car", "prices": "a price", "odometers": "an odometer"}

_HORIZON = bindparam("horizon", type_=Moment)  # a visit dated in the future would always be the latest

_Visits = Sequence[Row[int, int]]  # each one's hits and readings, oldest first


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
    times = times.where(visit.c.hour <= _HORIZON)
    return times.order_by(visit.c.hour.desc()).offset(nth - 1).limit(1).correlate(sources).scalar_subquery()


def _poor_lately() -> Select[*tuple[Any, ...]]:
    """For each source and measure, whether a recent visit was poor enough to be worth reading its history."""
    start = func.coalesce(_nth_last_visit(LEAST_READINGS), literal(datetime.fromtimestamp(0, UTC), Moment))
    recent = (
        select(sources.c.id, start.label("start")).where(sources.c.enabled).cte().prefix_with("MATERIALIZED")
    )
    ever = yields.alias()
    poor = [
        (func.min(yields.c[measure] - NEARLY_USUAL * yields.c.readings) < 0)
        & exists().where(ever.c.source_id == recent.c.id, ever.c[measure] > 0)
        for measure in _MEASURES
    ]
    return (
        select(recent.c.id, *poor)
        .join_from(recent, yields, (yields.c.source_id == recent.c.id) & (yields.c.hour >= recent.c.start))
        .group_by(recent.c.id)
        .order_by(recent.c.id)
    )


_POOR_LATELY = _poor_lately()
_HISTORY = {
    measure: select(yields.c[measure], yields.c.readings)
    .where(yields.c.source_id == bindparam("source"), yields.c.readings > 0, yields.c.hour <= _HORIZON)
    .order_by(yields.c.hour)
    for measure in _MEASURES
}
_OLDEST_KEPT = (
    select(sources.c.id, sources.c.key, _nth_last_visit(KEPT_VISITS))
    .where(sources.c.enabled)
    .order_by(sources.c.id)
)
_FORGET = delete(yields).where(yields.c.source_id == bindparam("source"), yields.c.hour < bindparam("kept"))


def extraction_drift(survey: Survey) -> Result:
    notes = {}
    for source_id, *poor in survey.connection.execute(_POOR_LATELY, {"horizon": survey.horizon}).all():
        source = survey.with_pages.get(source_id)
        for measure in compress(_MEASURES, poor):
            its_own = {"source": source_id, "horizon": survey.horizon}
            if source and (fall := _fall(survey.connection.execute(_HISTORY[measure], its_own).all())):
                usual, since = fall
                notes[source.key] = (
                    f"{since.hits:,} of its last {since.readings:,} readings gave {_MEASURES[measure]}, "
                    f"against {usual.level:.0%} before"
                )
                break
    for taught in failing_rules(survey.connection):
        if source := survey.with_pages.get(taught.source_id):
            words = (
                f"the rule taught for its {taught.field} found nothing on the last {taught.misses:,} pages"
            )
            notes[source.key] = "; ".join(filter(None, (notes.get(source.key), words)))
    return Result(
        f"{len(notes):,} of {len(survey.with_pages):,} sources no longer read as they used to.",
        list(notes),
        notes=notes,
    )


def forget_old_yields(connection: Connection, drifting: Collection[str], horizon: datetime) -> None:
    """Keeps each source's last visits, and all of a drifting one's, which hold its usual level."""
    settled = [
        {"source": source_id, "kept": kept}
        for source_id, key, kept in connection.execute(_OLDEST_KEPT, {"horizon": horizon})
        if kept and key not in drifting
    ]
    if settled:
        connection.execute(_FORGET, settled)


def _latest(visits: _Visits, least: int) -> _Share:
    """The fewest last visits that make up so many readings."""
    hits = readings = 0
    for its_hits, its_readings in reversed(visits):
        hits, readings = hits + its_hits, readings + its_readings
        if readings >= least:
            break
    return _Share(hits, readings)


def _fall(visits: _Visits) -> tuple[_Share, _Share] | None:
    """The readings before and since the clearest fall to under half, if it still stands.

    Every moment is tried as the start of the fall, so broken readings never become the usual level.
    """
    whole = _Share(*map(sum, zip(*visits, strict=True)))
    all_hits, all_readings = whole
    latest, lately = _latest(visits, LEAST_READINGS), _latest(visits, MANY_READINGS)
    clearest, fall = BEYOND_CHANCE, None
    hits = readings = 0
    for its_hits, its_readings in visits:
        hits, readings = hits + its_hits, readings + its_readings
        halved = 2 * (all_hits - hits) * readings < hits * (all_readings - readings)
        if not halved or min(readings, all_readings - readings) < LEAST_READINGS:
            continue
        before, since = _Share(hits, readings), _Share(all_hits - hits, all_readings - readings)
        mended = latest.level >= before.level * NEARLY_USUAL or (
            since.readings > lately.readings and lately.level >= before.level / 2
        )
        evidence = before.log_likelihood + since.log_likelihood - whole.log_likelihood
        if evidence > clearest and not mended:
            clearest, fall = evidence, (before, since)
    return fall
