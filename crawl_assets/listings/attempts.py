"""The record of passes, and of each attempt on a source's index."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, case, func, select

from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.listings.wrong_clock import SKEW
from crawl_assets.model import Traversal
from crawl_assets.store.tables import host_waits, passes, traversals
from crawl_assets.store.views import COMPLETE, PARTIAL, STOCKED
from resources.fetcher.retry_after import LONGEST_WAIT

# Cars that a source's partial traversals turn up within this time were most likely there all along.
OPENING_PERIOD = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class PastAttempts:
    only_partial: bool = False  # no complete traversal can be expected, so a second reading must serve
    opening: bool = False  # its stock has never been seen whole, so what is found now is not newly arrived


def _when(extreme: Any, condition: Any) -> Any:
    return extreme(case((condition, traversals.c.at)))


_HISTORY = select(
    _when(func.max, COMPLETE),
    _when(func.max, PARTIAL),
    _when(func.min, STOCKED),
    _when(func.min, STOCKED & COMPLETE),
).where(traversals.c.source_id == bindparam("source"))


def past_attempts(connection: Connection, source_id: int, now: datetime) -> PastAttempts:
    complete, partial, first_stocked, first_whole = connection.execute(_HISTORY, {"source": source_id}).one()
    return PastAttempts(
        only_partial=partial is not None and (complete is None or partial - complete > LAPSE_AFTER),
        opening=first_whole is None and (first_stocked is None or now - first_stocked < OPENING_PERIOD),
    )


def record_pass(connection: Connection, job: str, now: datetime, run_id: str | None = None) -> int:
    # No host can ask for so long a wait, so an earlier pass's clock was ahead.
    connection.execute(host_waits.delete().where(host_waits.c.not_before > now + LONGEST_WAIT + SKEW))
    row = {"job": job, "run_id": run_id, "started_at": now}
    pass_id: int = connection.execute(passes.insert().returning(passes.c.id), row).scalar_one()
    return pass_id


def finish_pass(connection: Connection, pass_id: int, now: datetime) -> None:
    connection.execute(passes.update().where(passes.c.id == pass_id).values(finished_at=now))


def file_traversal(
    connection: Connection, source_id: int, pass_id: int, traversal: Traversal, at: datetime
) -> int:
    """Gives its id."""
    row = asdict(traversal) | {"source_id": source_id, "pass_id": pass_id, "at": at}
    traversal_id: int = connection.execute(traversals.insert().returning(traversals.c.id), row).scalar_one()
    return traversal_id


def amend_traversal(connection: Connection, traversal_id: int, traversal: Traversal) -> None:
    """Reading the stock list later in a visit is part of the same attempt."""
    connection.execute(traversals.update().where(traversals.c.id == traversal_id).values(asdict(traversal)))
