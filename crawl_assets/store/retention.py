"""Forgets the detail of old passes, so that disk use levels off. Listings and events are kept for good.

A row outlives its age when another refers to it, or when a rule or a corroboration still reads it.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, Table, bindparam, except_, exists, func, select

from crawl_assets.store.tables import host_waits, metadata, passes, source_syncs, sources, traversals, visits
from crawl_assets.store.views import ANSWERED, COMPLETE, LAST_WHOLE_SYNC, PARTIAL, SINCE_WHOLE_SYNC, STOCKED
from resources.database import Database

ROWS_AT_ONCE = 1000  # a crawl's commits wait for no more than this

_HAS_VISITS = exists().where(visits.c.pass_id == passes.c.id)
# The last pass of each kind, and the last that finished, which `queue_complete` reads.
_LATEST_PASSES = select(func.max(passes.c.id)).group_by(passes.c.job, passes.c.finished_at.is_(None))


def forget_detail(database: Database, before: datetime) -> Iterator[tuple[str, int]]:
    """Gives a table's name and the rows removed after each commit. The caller may stop at any of them."""
    old_passes = select(passes.c.id).where(passes.c.started_at < before)
    yield from _forget(database, 1, visits.c.pass_id, old_passes.where(_HAS_VISITS), _LATEST_PASSES)
    old_traversals = select(traversals.c.id).where(traversals.c.at < before)
    yield from _forget(database, ROWS_AT_ONCE, traversals.c.id, old_traversals, *_needed_traversals(before))
    yield from _forget(database, ROWS_AT_ONCE, passes.c.id, old_passes, _LATEST_PASSES)
    old_syncs = select(source_syncs.c.id).where(source_syncs.c.at < before)
    yield from _forget(database, ROWS_AT_ONCE, source_syncs.c.id, old_syncs, *_needed_syncs())
    with database.write() as connection:
        ended = connection.execute(host_waits.delete().where(host_waits.c.not_before < before)).rowcount
    yield host_waits.name, ended


def _forget(
    database: Database, at_once: int, key: Column[Any], old: Select[Any], *needed: Select[Any]
) -> Iterator[tuple[str, int]]:
    unneeded = except_(old.where(*_unreferenced(key.table)), *needed)
    with database.read() as connection:
        ids = sorted(connection.scalars(unneeded))
    delete = key.table.delete().where(key == bindparam("forgotten"))
    for start in range(0, len(ids), at_once):
        batch = [{"forgotten": each} for each in ids[start : start + at_once]]
        with database.write() as connection:
            removed = connection.execute(delete, batch).rowcount  # on Postgres, for a batch of one only
        yield key.table.name, max(removed, len(batch))


def _unreferenced(table: Table) -> list[ColumnElement[bool]]:
    references = (
        key for other in metadata.sorted_tables for key in other.foreign_keys if key.references(table)
    )
    return [~exists().where(key.parent == key.column) for key in references]


def _needed_traversals(before: datetime) -> list[Select[Any]]:
    def of_each_source(extreme: Any, *conditions: ColumnElement[bool]) -> Select[Any]:
        return (
            select(extreme(traversals.c.id).label("id")).where(*conditions).group_by(traversals.c.source_id)
        )

    last_stocked = of_each_source(func.max, STOCKED)
    lit = last_stocked.add_columns(traversals.c.source_id).subquery()
    dark_streaks = (
        select(traversals.c.id)
        .join_from(
            lit, traversals, (traversals.c.source_id == lit.c.source_id) & (traversals.c.id > lit.c.id)
        )
        .join(sources, sources.c.id == lit.c.source_id)
        .where(sources.c.enabled, traversals.c.at >= sources.c.enabled_at)
    )
    first_since_enabled = of_each_source(
        func.min, traversals.c.source_id == sources.c.id, traversals.c.at >= sources.c.enabled_at
    )
    return [
        first_since_enabled,  # these two are what `source_coverage` reads
        of_each_source(func.max, ANSWERED),
        of_each_source(func.max, traversals.c.at < before),  # its last attempt, or the last before a stop
        of_each_source(func.min, STOCKED),  # these two tell opening stock from new arrivals
        of_each_source(func.min, STOCKED, COMPLETE),
        of_each_source(func.max, COMPLETE),  # these two say what can corroborate a delisting
        of_each_source(func.max, PARTIAL),
        last_stocked,  # these two are what `index_gone_dark` counts
        dark_streaks,
        select(traversals.c.id).where(traversals.c.pass_id.in_(_LATEST_PASSES.where(passes.c.job == "deep"))),
    ]


def _needed_syncs() -> list[Select[Any]]:
    """`source_sync` is timed from the first failure since the last whole read."""
    first_failure = select(func.min(source_syncs.c.id)).where(SINCE_WHOLE_SYNC)
    return [LAST_WHOLE_SYNC, first_failure, select(func.max(source_syncs.c.id))]
