"""Does each source give what it should? Unlike drift, this also catches one that was never right."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import bindparam, func, select

from crawl_assets.cadence import DOUBT_PATIENCE, Deadline
from crawl_assets.integrity.survey import Result, Survey, Watched, of_sources
from crawl_assets.model import Status
from crawl_assets.reasons import Reason
from crawl_assets.sources.coverage import Coverage
from crawl_assets.sources.health import diagnose_crawl
from crawl_assets.sources.standings import HAS_ODOMETER, IS_PRICED, IS_USED, Standing, coverage_of
from crawl_assets.store.tables import listings, passes, traversals
from crawl_assets.store.views import ANSWERED

Change = tuple[datetime, dict[str, int]]  # when, and what it added to a `Coverage`

_ITS_ATTEMPTS = traversals.c.source_id == bindparam("source")
_FIRST_ATTEMPT = select(func.min(traversals.c.at)).where(_ITS_ATTEMPTS, traversals.c.at >= bindparam("since"))
_TOTALS = (
    select(traversals.c.at, func.coalesce(traversals.c.stated_cars, 0))
    .where(_ITS_ATTEMPTS, ANSWERED)
    .order_by(traversals.c.id)
)
_LISTINGS = select(
    func.coalesce(listings.c.imported_at, listings.c.first_seen),  # when it began to count here
    *(listings.c.ended_at, listings.c.status == Status.LIVE, listings.c.doubt_since),
    *(IS_USED, IS_USED & IS_PRICED, IS_USED & HAS_ODOMETER),
).where(listings.c.source_id == bindparam("source"), listings.c.merged_into.is_(None))
_PASSES = (
    select(passes.c.started_at, passes.c.finished_at)
    .where(passes.c.finished_at.is_not(None))
    .order_by(passes.c.finished_at)
)


def source_coverage(survey: Survey, deadline: Deadline) -> Result:
    began, notes, reasons = {}, {}, {}
    for source in survey.crawled.values():
        if troubles := list(_troubles(survey, source, survey.standings[source.key])):
            began[source], reasons[source.key], _ = min(troubles, key=itemgetter(0))
            notes[source.key] = "; ".join(words for _, _, words in troubles)
    waiting = _from_their_passes(survey, began)
    late = survey.late(waiting, deadline)
    summary = of_sources(late, waiting, survey.crawled, "give no cars, or much less than they should")
    # One that is late may stay so for good, and must not keep its other incidents open.
    return Result(summary, late, waiting, notes, reasons, unsettled=notes.keys() - late)


def _troubles(
    survey: Survey, source: Watched, standing: Standing
) -> Iterator[tuple[datetime, Reason | None, str]]:
    """Each with the time from which it counts."""
    if not standing.has_given_a_car:
        first = survey.connection.scalar(_FIRST_ATTEMPT, {"source": source.id, "since": source.enabled_at})
        if first:  # one that we have not asked is `never_crawled`'s
            found = diagnose_crawl(standing)
            yield survey.believed(first), found.reason, f"it has never given a car: {found.trouble}"
        return
    coverage = coverage_of(standing)
    if not (shortfalls := coverage.shortfalls()):
        return
    began = _beginnings(coverage, _changes(survey, source.id, bool(coverage.stated)))
    for each in shortfalls:
        since = began.get(each.reason, source.enabled_at)
        yield since + DOUBT_PATIENCE if each.reason is Reason.IN_DOUBT else since, each.reason, each.words


def _beginnings(coverage: Coverage, changes: Iterator[Change]) -> dict[Reason, datetime]:
    """Undoes the changes, newest first, until each shortfall is gone. So `check` needs no memory."""
    lasting = {each.reason for each in coverage.shortfalls()}
    began: dict[Reason, datetime] = {}
    for moment, together in groupby(sorted(changes, key=itemgetter(0), reverse=True), itemgetter(0)):
        for _, added in together:
            coverage = replace(coverage, **{name: getattr(coverage, name) - by for name, by in added.items()})
        began |= dict.fromkeys(lasting, moment)
        if not (lasting := lasting & {each.reason for each in coverage.shortfalls()}):
            break
    return began


def _changes(survey: Survey, source_id: int, with_totals: bool) -> Iterator[Change]:
    its_own = {"source": source_id}
    for first_seen, ended_at, is_live, doubted_at, *facts in survey.connection.execute(_LISTINGS, its_own):
        counts = {"live": 1, **dict(zip(("used", "priced", "with_odometer"), map(int, facts), strict=True))}
        if not is_live and ended_at and ended_at < first_seen:  # it had ended when it was imported
            continue
        if is_live or ended_at:
            yield survey.believed(first_seen), counts
        if is_live and doubted_at:
            yield survey.believed(max(doubted_at, first_seen)), {"doubted": 1}
        elif not is_live and ended_at:
            yield survey.believed(ended_at), {name: -count for name, count in counts.items()}
    before = 0
    for at, stated in survey.connection.execute(_TOTALS, its_own) if with_totals else ():
        yield survey.believed(at), {"stated": stated - before}
        before = stated


def _from_their_passes(survey: Survey, began: dict[Watched, datetime]) -> dict[str, datetime]:
    """All that one pass found is timed from its start, so it is late at once and makes one message."""
    spans, budget = survey.connection.execute(_PASSES).all(), survey.timetable.jobs["deep"].budget
    assert budget
    waiting = {}
    for source, moment in began.items():
        place = bisect_left(spans, moment, key=itemgetter(1))
        starts = [start for start, _ in spans[place : place + 1] if moment - budget <= start <= moment]
        waiting[source.key] = max(min([moment, *starts]), source.enabled_at)
    return waiting
