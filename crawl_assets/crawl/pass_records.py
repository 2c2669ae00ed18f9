"""The record of each pass, which is how one that died is carried on."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from crawl_assets.crawl.plan import Work
from crawl_assets.listings.attempts import record_pass
from crawl_assets.store.tables import passes, visits

MOST_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Unfinished:
    id: int
    run_id: str | None
    attempts: int
    started_at: datetime


def begin_pass(
    connection: Connection, work: Work, run_id: str | None, now: datetime
) -> tuple[int, Unfinished | None]:
    """Gives its id, and the dead pass that it carries on, if any. Call it under the crawl lock."""
    dead = unfinished_deep_pass(connection) if work.job == "deep" else None
    # What an older pass found is stale, and a reread must not skip the sources that another pass finished.
    if dead and (work.resume or (now - dead.started_at < work.budget and not work.reread)):
        connection.execute(
            passes.update().where(passes.c.id == dead.id).values(run_id=run_id, attempts=dead.attempts + 1)
        )
        return dead.id, dead
    return record_pass(connection, work.job, now, run_id), None


def sources_finished(connection: Connection, pass_id: int) -> int:
    finished = select(func.count()).where(visits.c.pass_id == pass_id, visits.c.deferred.is_(None))
    return connection.execute(finished).scalar_one()


def unfinished_deep_pass(connection: Connection) -> Unfinished | None:
    """The latest deep pass, if it has not finished."""
    last = connection.execute(
        select(passes).where(passes.c.job == "deep").order_by(passes.c.id.desc()).limit(1)
    )
    row = last.one_or_none()
    if row is None or row.finished_at:
        return None
    return Unfinished(row.id, row.run_id, row.attempts, row.started_at)
