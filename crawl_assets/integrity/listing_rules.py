"""Is what we say of each listing recent, and backed by a second witness?"""

from collections import defaultdict
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Select, bindparam, case, func, select

from crawl_assets.cadence import Deadline, spelled
from crawl_assets.integrity.survey import Result, Survey, of_sources
from crawl_assets.model import EventKind, Outcome, SourceKind, Status
from crawl_assets.reasons import Reason
from crawl_assets.sources.addresses import domain_of
from crawl_assets.store.tables import Moment, corroborations, events, listings
from crawl_assets.store.views import unindexed
from resources.counts import counted

ON_PAGES = 0.75  # of a rotation's requests to one host; the rest go on robots.txt, the index and retries
LEAST_SHARE = 0.1  # of its turns that the deep pass is taken to leave the rotation

_UNMERGED = listings.c.merged_into.is_(None)
_LIVE = (listings.c.status == Status.LIVE) & _UNMERGED
_SOURCE_ID = unindexed(listings.c.source_id)
_CUTOFF = bindparam("cutoff", type_=Moment)


def _uncorroborated() -> Select[int, str, datetime]:
    # Sorted, so that SQLite merges the two lists instead of looking up each delisting there has ever been.
    delistings = select(events.c.id).where(events.c.kind == EventKind.DELISTED)
    ids = (
        delistings.except_(select(corroborations.c.event_id)).order_by("id").cte().prefix_with("MATERIALIZED")
    )
    # Materialised, so that only the uncorroborated few are looked up in the listings.
    unfiled = (
        select(events.c.id, events.c.listing_id, events.c.at)
        .where(events.c.id.in_(select(ids.c.id)))
        .cte()
        .prefix_with("MATERIALIZED")
    )
    its_last_delisting = select(func.max(case((events.c.kind == EventKind.DELISTED, events.c.id)))).where(
        events.c.listing_id == unfiled.c.listing_id
    )
    return (
        select(listings.c.source_id, listings.c.url, unfiled.c.at)
        .join_from(unfiled, listings, listings.c.id == unfiled.c.listing_id)
        .where(listings.c.status == Status.DELISTED, _UNMERGED)
        .where(unfiled.c.id == its_last_delisting.scalar_subquery())
        .order_by(unfiled.c.id)
    )


_UNCORROBORATED = _uncorroborated()


def partial_runs(survey: Survey, deadline: Deadline) -> Result:
    owners, waiting = {}, {}
    for source_id, url, at in survey.connection.execute(_UNCORROBORATED).all():
        if source := survey.with_pages.get(source_id):
            owners[url], waiting[url] = source.key, max(survey.believed(at), source.enabled_at)
    late = survey.late(waiting, deadline)
    summary = f"{len(late):,} of the {len(waiting):,} delistings that await a second witness are overdue."
    summary = summary if waiting else "Every delisting has its second witness."
    return Result(summary, late, waiting, notes=owners, owners=owners)


def _or_its_import(moment: ColumnElement[datetime]) -> ColumnElement[datetime]:
    """An imported listing is not late for the time before we had it."""
    return case((listings.c.imported_at > moment, listings.c.imported_at), else_=moment)


_SEEN_AT = _or_its_import(listings.c.last_seen)
_ITS_OWN = _LIVE & (listings.c.source_id == bindparam("source"))
_LIVE_AND_OLDEST = select(func.count(), func.min(_SEEN_AT)).where(_ITS_OWN)
_UNSEEN = select(listings.c.url, _SEEN_AT).where(_ITS_OWN, _SEEN_AT < _CUTOFF)


def marketplace_freshness(survey: Survey, deadline: Deadline) -> Result:
    cutoff, live, waiting, owners = survey.cutoff(deadline), 0, {}, {}
    for source in survey.enabled.values():
        if source.kind != SourceKind.MARKETPLACE:
            continue
        count, oldest = survey.connection.execute(_LIVE_AND_OLDEST, {"source": source.id}).one()
        live += count
        if count and (since := max(oldest, source.enabled_at)) >= cutoff:
            waiting[source.key] = since
        elif count:
            for url, seen in survey.connection.execute(_UNSEEN, {"source": source.id, "cutoff": cutoff}):
                owners[url], waiting[url] = source.key, max(seen, source.enabled_at)
    summary = f"{len(owners):,} of {live:,} live marketplace listings have gone unseen and have not lapsed."
    return Result(summary, list(owners), waiting, notes=owners, owners=owners)


# A page that looks gone was read. Holds, and cars that have left the index, have rules of their own.
_READ_AT: ColumnElement[datetime] = case(
    (listings.c.gone_since.is_(None), _or_its_import(listings.c.last_read_at)),
    else_=func.coalesce(listings.c.gone_read_at, listings.c.gone_since),
)
_READINGS = (
    select(_SOURCE_ID, func.count(), func.count(case((_READ_AT < _CUTOFF, 1))))
    .add_columns(func.min(_READ_AT), func.max(_READ_AT))
    .where(_LIVE, listings.c.held_since.is_(None), listings.c.unindexed_since.is_(None))
    .group_by(_SOURCE_ID)
)


def page_freshness(survey: Survey, deadline: Deadline) -> Result:
    waiting, notes, reasons = {}, {}, {}
    readings = survey.connection.execute(_READINGS, {"cutoff": survey.cutoff(deadline)}).all()
    laps = _laps(survey)
    for source_id, live, stale, *extremes in readings:
        if not (source := survey.enabled.get(source_id)) or source.kind != SourceKind.DEALER:
            continue
        oldest = min(map(survey.believed, extremes))
        waiting[source.key] = max(oldest, source.enabled_at)
        pages = f"{stale:,} of {live:,} pages" if stale else counted(live, "page")
        notes[source.key] = f"{pages}, the oldest read {survey.local(oldest)}"
        if (longer := laps[source.key] - deadline.period) > timedelta(0):
            waiting[source.key] += longer
            notes[source.key] += f"; politeness allows it {spelled(longer)} more"
        standing = survey.standings[source.key]
        if standing.last_outcome == Outcome.FAILED:
            reasons[source.key] = standing.last_reason
            notes[source.key] += f"; {standing.last_note or 'its last attempt failed'}"
        elif standing.unreadable_pages >= stale > 0:
            reasons[source.key] = Reason.UNREADABLE_PAGES
    late = survey.late(waiting, deadline)
    summary = f"{len(late):,} of {len(waiting):,} dealers with stock have pages overdue for a reading."
    return Result(summary, late, waiting, notes, reasons)


def _laps(survey: Survey) -> dict[str, timedelta]:
    """How long the rotation needs to read all the live pages on each dealer's host, at the host's delay."""
    rotation, deep = (survey.timetable.jobs[job] for job in ("rotation", "deep"))
    assert rotation.budget and deep.budget
    running = min(rotation.budget / rotation.period, 1) * max(1 - deep.budget / deep.period, LEAST_SHARE)
    dealers = [each for each in survey.standings.values() if each.enabled and each.kind == SourceKind.DEALER]
    seconds: defaultdict[str, float] = defaultdict(float)
    for each in dealers:
        delay = max(survey.settings.host_delay, each.crawl_delay or 0)
        seconds[domain_of(each.url or "")] += each.live_listings * delay / (running * ON_PAGES)
    return {each.key: timedelta(seconds=seconds[domain_of(each.url or "")]) for each in dealers}


def mass_delisting(survey: Survey, deadline: Deadline) -> Result:
    waiting, notes = {}, {}
    for source in survey.enabled.values():
        if since := (standing := survey.standings[source.key]).held_since:
            waiting[source.key] = max(survey.believed(since), source.enabled_at)
            reason = standing.hold_reason or "they look gone"
            notes[source.key] = f"{standing.held_cars:,} held since {survey.local(since)}: {reason}"
    late = survey.late(waiting, deadline)
    trouble = "have cars that look gone and are held back from delisting for want of a second witness"
    return Result(of_sources(late, waiting, survey.enabled, trouble), late, waiting, notes, unsettled=notes)
