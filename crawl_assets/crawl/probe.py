"""A dry run on one site: its index, and a few of its cars. Nothing is stored."""

from dataclasses import dataclass
from itertools import islice

from crawl_assets.model import Source
from crawl_assets.sitemaps.pages_seen import Abandoned, PagesSeen, SeenPage
from crawl_assets.sitemaps.walk import Walk, walk_index
from resources.fetcher import AskedToWait, Fetcher
from resources.settings import Settings


@dataclass(frozen=True, slots=True)
class Probe:
    walk: Walk
    pages: list[SeenPage]  # some taken for cars' or, if there are none, some that were sampled
    stopped: str  # why fewer pages were read than were asked for
    requests: int


async def probe_site(settings: Settings, source: Source, cars: int) -> Probe:
    async with Fetcher(settings) as fetcher:
        walk = await walk_index(fetcher, source, {}, {})
        seen = PagesSeen(fetcher)
        likeliest = sorted(
            filter(walk.shapes.taken_for_car, walk.entries), key=lambda url: url not in walk.fetched
        )
        pages, stopped = [], ""
        try:
            for url in islice(likeliest or walk.fetched, cars):
                pages.append(walk.fetched.get(url) or await seen.page(url))
        except (AskedToWait, Abandoned) as error:
            stopped = str(error)
        return Probe(walk, pages, stopped, fetcher.requests_sent)
