"""The record of each pass, which is how one that died is carried on."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from crawl_assets.crawl.plan import Work
from crawl_assets.listings.paperwork import record_pass
from crawl_assets.store.tables import passes

MOST_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Unfinished:
    id: int
    run_id: str | None
    attempts: int
    started_at: datetime


def begin_pass(connection: Connection, work: Work, run_id: str | None, now: datetime) -> int:
    """Call it under the crawl lock, when any unfinished pass is a dead one."""
    dead = unfinished_deep_pass(connection) if work.job == "deep" else None
    # What an older pass found is stale, so the next on the schedule starts afresh.
    if dead and (work.resume or now - dead.started_at < work.budget):
        connection.execute(
            passes.update().where(passes.c.id == dead.id).values(run_id=run_id, attempts=dead.attempts + 1)
        )
        return dead.id
    return record_pass(connection, work.job, now, run_id)


def unfinished_deep_pass(connection: Connection) -> Unfinished | None:
    """The latest deep pass, if it has not finished."""
    last = connection.execute(
        select(passes).where(passes.c.job == "deep").order_by(passes.c.id.desc()).limit(1)
    )
    row = last.one_or_none()
    if row is None or row.finished_at:
        return None
    return Unfinished(row.id, row.run_id, row.attempts, row.started_at)
