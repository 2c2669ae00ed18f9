"""Each source with its last attempt and the counts of its listings and pages."""

from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    ScalarSelect,
    Select,
    Subquery,
    case,
    exists,
    func,
    select,
    true,
)

from crawl_assets.model import Outcome, SourceKind, Status
from crawl_assets.sources.coverage import Coverage
from crawl_assets.store import views
from crawl_assets.store.tables import listings, pages, sources, templates, traversals

Standing = Row[Any]

IS_USED = (listings.c.category == "car") & (func.coalesce(listings.c.condition, "") != "new")
IS_PRICED = listings.c.price.is_not(None) | listings.c.poa
HAS_ODOMETER = listings.c.odometer_km.is_not(None)


class Streak(NamedTuple):
    attempts: int
    since: datetime


def standings(connection: Connection, source_id: int | None = None) -> list[Standing]:
    """Every source that has not been removed, ordered by key, or only the one given."""
    rows = connection.execute(_standings_query(source_id))
    return sorted(rows, key=lambda row: row.key)  # each database has its own collation


@lru_cache(maxsize=1)  # building it costs more than running it on a small store
def _standings_query(source_id: int | None) -> Select[Any]:
    def wanted(column: ColumnElement[int]) -> ColumnElement[bool]:
        return true() if source_id is None else column == source_id

    holds = views.holds()
    query = (
        select(
            sources,
            traversals.c.outcome.label("last_outcome"),
            traversals.c.at.label("last_attempt_at"),
            func.nullif(traversals.c.note, "").label("last_note"),
            traversals.c.reason.label("last_reason"),
            traversals.c.car_urls,
            _of_the_last(views.ANSWERED, traversals.c.stated_cars).label("stated_cars"),
            exists().where(listings.c.source_id == sources.c.id).label("has_given_a_car"),
            templates.c.platform,
            func.coalesce(holds.c.cars, 0).label("held_cars"),
            holds.c.held_since,
            holds.c.reason.label("hold_reason"),
        )
        .select_from(sources)
        .outerjoin(traversals, traversals.c.id == _of_the_last(true(), traversals.c.id))
        .outerjoin(templates, templates.c.source_id == sources.c.id)
        .outerjoin(holds, holds.c.source_id == sources.c.id)
        .where(sources.c.removed_at.is_(None), wanted(sources.c.id))
    )
    for counts in (_listing_counts(wanted(listings.c.source_id)), _page_counts(wanted(pages.c.source_id))):
        query = query.outerjoin(counts, counts.c.source_id == sources.c.id).add_columns(
            *(func.coalesce(each, 0).label(each.name) for each in counts.c if each.name != "source_id")
        )
    return query


def coverage_of(standing: Standing) -> Coverage:
    # Sold pages that linger in a stale sitemap must not make up for the cars that it lacks.
    sold = standing.sold_pages if standing.last_outcome == Outcome.COMPLETE else 0
    return Coverage(
        live=standing.live_listings,
        doubted=standing.cars_in_doubt,
        used=standing.used,
        priced=standing.used_priced,
        with_odometer=standing.used_with_odometer,
        stated=(standing.stated_cars or 0) if standing.kind == SourceKind.DEALER else 0,
        explained=sold + standing.pages_owed,
    )


def streaks_since(connection: Connection, good: ColumnElement[bool]) -> dict[int, Streak]:
    """Each enabled source's attempts since its last `good` one, and since it was enabled, if it has any."""
    last_id = func.coalesce(_of_the_last(good, traversals.c.id), 0)
    # Materialised, so that each source's history is read backwards only as far as that attempt.
    starts = (
        select(sources.c.id, sources.c.enabled_at, last_id.label("after"))
        .where(sources.c.enabled)
        .cte()
        .prefix_with("MATERIALIZED")
    )
    since = (
        traversals.c.source_id == starts.c.id,
        traversals.c.id > starts.c.after,
        traversals.c.at >= starts.c.enabled_at,
    )
    figures = (
        select(figure).select_from(traversals).where(*since).scalar_subquery()
        for figure in (func.count(), func.min(traversals.c.at))
    )
    rows = connection.execute(select(starts.c.id, *figures))
    return {source_id: Streak(attempts, first) for source_id, attempts, first in rows if attempts}


def _of_the_last(kind: ColumnElement[bool], figure: ColumnElement[Any]) -> ScalarSelect[Any]:
    """A figure of each source's last attempt of that kind."""
    attempts = select(figure).where(traversals.c.source_id == sources.c.id, kind).correlate(sources)
    return attempts.order_by(traversals.c.id.desc()).limit(1).scalar_subquery()


def _listing_counts(wanted: ColumnElement[bool]) -> Subquery:
    source_id = views.unindexed(listings.c.source_id)
    counts = _counts(
        cars_in_doubt=listings.c.doubt.is_not(None),
        looking_gone=listings.c.gone_since.is_not(None),
        priced=IS_PRICED,
        with_odometer=HAS_ODOMETER,
        with_vin=listings.c.vin.is_not(None),
        used=IS_USED,
        used_priced=IS_USED & IS_PRICED,
        used_with_odometer=IS_USED & HAS_ODOMETER,
    )
    return (
        select(source_id.label("source_id"), func.count().label("live_listings"), *counts)
        .where(wanted, listings.c.status == Status.LIVE, listings.c.merged_into.is_(None))
        .group_by(source_id)
        .subquery()
    )


def _page_counts(wanted: ColumnElement[bool]) -> Subquery:
    unreadable, sold = views.is_unreadable(), pages.c.in_index & (pages.c.verdict == "gone")
    return (
        select(pages.c.source_id, *_counts(unreadable_pages=unreadable, sold_pages=sold))
        .where(wanted, unreadable | sold)
        .group_by(pages.c.source_id)
        .subquery()
    )


def _counts(**conditions: ColumnElement[bool]) -> list[ColumnElement[int]]:
    return [func.count(case((condition, 1))).label(name) for name, condition in conditions.items()]
