"""What one visit did and left, and how that goes on the record."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, bindparam

from crawl_assets.crawl.plan import Plan, QueuedSource, Tally
from crawl_assets.listings.attempts import amend_traversal, file_traversal
from crawl_assets.listings.corroboration import corroborate_by_traversal
from crawl_assets.model import Outcome, Traversal
from crawl_assets.reasons import Reason
from crawl_assets.store.tables import sources, visits, yields
from crawl_assets.store.writing import upsert

MOST_HOSTS = 20
OUT_OF_TIME = "the pass ran out of time"

_UPDATE_SOURCE = sources.update().where(sources.c.id == bindparam("source"))
_YIELDS = ("readings", "cars", "prices", "odometers")


@dataclass(slots=True)
class VisitLog:
    queued: QueuedSource
    began_at: datetime
    traversal: Traversal | None = None
    traversal_id: int = 0
    cut_short: str | None = None  # why
    pages_read: int = 0
    pages_left: int = 0
    unanswered: int = 0
    yields: Counter[str] = field(default_factory=Counter)
    hosts: set[str] = field(default_factory=set)
    crawl_delay: float | None = None  # None when robots.txt was not read

    @property
    def answered(self) -> bool:
        return self.traversal is not None and self.traversal.outcome is not Outcome.FAILED

    @property
    def walk_deferred(self) -> bool:
        return self.queued.walk and self.traversal is None

    @property
    def deferred(self) -> str | None:
        if self.walk_deferred:
            return f"its index was not walked: {self.cut_short}"
        if self.pages_left:
            due = self.pages_read + self.pages_left
            return f"read {self.pages_read:,} of {due:,} pages: {self.cut_short}"
        return f"its visit was not finished: {self.cut_short}" if self.cut_short and self.answered else None

    def tally(self, happenings: Counter[str]) -> Tally:
        counts = happenings + Counter(
            done=1,
            pages=self.pages_read,
            pages_left=self.pages_left,
            unread=self.unanswered,
            walks_deferred=int(self.walk_deferred),
            deferred=int(self.deferred is not None),
        )
        problems = [self.deferred]
        if self.traversal:
            counts.update({self.traversal.outcome.value: 1, "urls": self.traversal.urls})
            if self.traversal.outcome is not Outcome.COMPLETE or not self.traversal.car_urls:
                problems.append(
                    f"{self.traversal.outcome}: {self.traversal.note or 'its index names no cars'}"
                )
        if self.unanswered:
            problems.append(f"{self.unanswered:,} of {self.pages_read:,} pages gave no clear answer")
        problem = "; ".join(filter(None, problems))
        return Tally(counts=counts, problems={self.queued.source.key: problem} if problem else {})


def file_traversal_of(
    connection: Connection, plan: Plan, log: VisitLog, traversal: Traversal, now: datetime
) -> None:
    """A visit is one attempt, however many times it asks. Save the stock first."""
    source_id, log.traversal = log.queued.source.id, traversal
    if log.traversal_id:
        amend_traversal(connection, log.traversal_id, traversal)
    else:
        log.traversal_id = file_traversal(connection, source_id, plan.pass_id, traversal, now)
    corroborate_by_traversal(connection, source_id, log.traversal_id, traversal, now)


def file_fault(
    connection: Connection, plan: Plan, queued: QueuedSource, error: Exception, now: datetime
) -> Tally:
    """A fault of ours costs one source alone, and goes on its record where the rules will see it."""
    log = VisitLog(queued, now)
    note = f"a fault in Yardwatch: {type(error).__name__}; see the log"
    failed = Traversal(Outcome.FAILED, "none", note=note, reason=Reason.OUR_FAULT)
    file_traversal_of(connection, plan, log, failed, now)
    file_visit(connection, plan, log)
    return log.tally(Counter())


def file_visit(connection: Connection, plan: Plan, log: VisitLog) -> None:
    source_id = log.queued.source.id
    changes: dict[str, object] = {}
    if log.queued.walk or log.traversal:
        changes["walk_owed"] = log.walk_deferred
    if log.traversal or log.pages_read or not log.cut_short:  # one that we never reached keeps its place
        changes |= {"last_visited_at": log.began_at, "pages_owed": log.pages_left}
    elif not log.queued.walk:
        changes["pages_owed"] = max(log.pages_left, 1)
    if not log.hosts <= {*log.queued.hosts}:
        changes["hosts"] = sorted(log.hosts)[:MOST_HOSTS]
    if log.crawl_delay is not None:
        changes["crawl_delay"] = log.crawl_delay
    if not plan.work.urls:  # reading one page again is not the source's turn
        connection.execute(_UPDATE_SOURCE, changes | {"source": source_id})
    if plan.work.job == "deep":
        visit = {"deferred": log.deferred, "pages_read": log.pages_read, "pages_left": log.pages_left}
        upsert(connection, visits, [visit | {"pass_id": plan.pass_id, "source_id": source_id}])
    if log.yields:
        counts = {name: log.yields[name] for name in _YIELDS}
        upsert(connection, yields, [counts | {"source_id": source_id, "hour": log.began_at}], add=_YIELDS)
