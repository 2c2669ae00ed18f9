"""The source queue, in fair order, and the host map that divides it into shards."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, Row, exists, func, select

from crawl_assets.crawl.plan import QueuedSource, Work
from crawl_assets.listings.corroboration import uncorroborated
from crawl_assets.model import SourceKind, Status
from crawl_assets.store.rows import to_source
from crawl_assets.store.tables import listings, sources, traversals, visits
from resources.fetcher import host_of

NEW_SOURCE_WEIGHT = 100
REQUESTS_WORTH_A_PROCESS = 250  # fewer are done before another process has started

_FETCHED = sources.c.enabled & sources.c.url.is_not(None)  # a feed with no URL is imported by hand
_CRAWLED = exists().where(traversals.c.source_id == sources.c.id)


def source_queue(connection: Connection, work: Work, pass_id: int) -> list[QueuedSource]:
    """Dealers before marketplaces; then work left over, corroboration owed, and the longest waiting."""
    finished = exists().where(
        visits.c.pass_id == pass_id, visits.c.source_id == sources.c.id, visits.c.deferred.is_(None)
    )
    rows = connection.execute(
        select(sources, _CRAWLED.label("crawled"))
        .where(_FETCHED, ~finished)
        .order_by(sources.c.last_visited_at.nulls_first(), sources.c.id)
    ).all()
    if keys := set(work.keys):
        rows = [row for row in rows if row.key in keys]
    if work.only_new:
        rows = [row for row in rows if not row.crawled]
    owing = _owing_corroboration(connection)
    stock = _live_counts(connection)

    def place(row: Row[Any]) -> tuple[bool, ...]:
        owed_walk = row.walk_owed or not row.crawled
        return row.kind == SourceKind.MARKETPLACE, not owed_walk, not row.pages_owed, row.id not in owing

    queue = [_queued(row, work, stock.get(row.id, 0)) for row in sorted(rows, key=place)]
    return [queued for queued in queue if queued.walk or queued.source.kind is not SourceKind.FEED]


def never_crawled(connection: Connection) -> list[int]:
    waiting = select(sources.c.id).where(_FETCHED, ~_CRAWLED)
    return list(connection.scalars(waiting.order_by(sources.c.id)))


def any_crawled(connection: Connection) -> bool:
    return connection.scalar(select(sources.c.id).where(_FETCHED, _CRAWLED).limit(1)) is not None


def divide(queue: list[QueuedSource], most_shards: int) -> list[list[QueuedSource]]:
    """Shards of like weight, each in queue order. Sources that share a host share a shard."""
    groups = _host_groups(queue)
    worthwhile = sum(queued.weight for queued in queue) // REQUESTS_WORTH_A_PROCESS
    loads = [0] * max(1, min(most_shards, len(groups), worthwhile))
    shard_of: dict[int, int] = {}
    for group in sorted(groups, key=lambda group: -sum(queued.weight for queued in group)):
        lightest = loads.index(min(loads))
        loads[lightest] += sum(queued.weight for queued in group)
        shard_of |= {queued.source.id: lightest for queued in group}
    return [
        [queued for queued in queue if shard_of[queued.source.id] == shard] for shard in range(len(loads))
    ]


def _host_groups(queue: list[QueuedSource]) -> list[list[QueuedSource]]:
    leader: dict[str, str] = {}

    def find(host: str) -> str:
        while (next_host := leader.setdefault(host, host)) != host:
            leader[host] = leader[next_host]
            host = next_host
        return host

    for queued in queue:
        for host in queued.hosts:
            leader[find(host)] = find(queued.hosts[0])
    groups = defaultdict(list)
    for queued in queue:
        groups[find(queued.hosts[0])].append(queued)
    return list(groups.values())


def _queued(row: Row[Any], work: Work, live: int) -> QueuedSource:
    source = to_source(row)
    named = [host_of(url) for url in (source.url, source.sitemap_url) if url]
    owed_walk = row.walk_owed or not row.crawled
    weight = 3 + row.pages_owed + live // (1 if work.reread else 12) if row.crawled else NEW_SOURCE_WEIGHT
    return QueuedSource(
        source, work.walk or (work.rotate and owed_walk), (*named, *(row.hosts or ())), weight
    )


def _owing_corroboration(connection: Connection) -> set[int]:
    held = select(listings.c.source_id).where(listings.c.held_since.is_not(None))
    return set(connection.scalars(uncorroborated(listings.c.source_id).union(held)))


def _live_counts(connection: Connection) -> dict[int, int]:
    live = select(listings.c.source_id, func.count()).where(
        listings.c.status == Status.LIVE, listings.c.merged_into.is_(None)
    )
    return dict(connection.execute(live.group_by(listings.c.source_id)).all())
