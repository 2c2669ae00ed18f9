"""A dry run on one site: its index, and a few of its cars. Nothing is stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from crawl_assets.listings.asks import BASIS_WORDS
from crawl_assets.model import Car, Outcome, PageKind, Source, Verdict
from crawl_assets.sitemaps.memory import Memory
from crawl_assets.sitemaps.pages_seen import PagesSeen, SeenPage
from crawl_assets.sitemaps.shortfalls import Abandoned
from crawl_assets.sitemaps.walk import Walk
from crawl_assets.sitemaps.walker import Walker
from crawl_assets.store.waits import stored_waits
from resources.errors import YardwatchError
from resources.fetcher import AskedToWait, Fetcher, own_cookies
from resources.settings import Settings

FILES_SHOWN = 5
_OUTCOMES = {
    Outcome.COMPLETE: "complete",
    Outcome.PARTIAL: "partial (it shows that a car is there, never that one is gone)",
    Outcome.FAILED: "failed",
}


@dataclass(frozen=True, slots=True)
class Probe:
    walk: Walk
    pages: list[SeenPage]  # some taken for cars' or, if there are none, some that were sampled
    stopped: str  # why fewer pages were read than were asked for
    requests: int


async def probe_site(settings: Settings, source: Source, cars: int) -> Probe:
    async with Fetcher(settings, stored_waits(settings)) as fetcher:
        with own_cookies():
            return await _probe(fetcher, source, cars, settings.clock.now())


async def _probe(fetcher: Fetcher, source: Source, cars: int, now: datetime) -> Probe:
    try:
        walk = await Walker(fetcher, source, Memory(), now).walk({})
    except AskedToWait as error:
        raise YardwatchError(f"Nothing was probed, since {error}.") from None
    seen = PagesSeen(fetcher)
    likeliest = sorted(
        filter(walk.shapes.taken_for_car, walk.entries), key=lambda url: url not in walk.fetched
    )
    pages, stopped = [], ""
    try:
        for url in islice(likeliest or walk.fetched, cars):
            pages.append(walk.fetched.get(url) or (SeenPage(url) if "#" in url else await seen.page(url)))
    except (AskedToWait, Abandoned) as error:
        stopped = str(error)
    return Probe(walk, pages, stopped, fetcher.requests_sent)


def probe_lines(found: Probe) -> Iterator[str]:
    traversal, files = found.walk.traversal, found.walk.read_from
    yield f"Traversal: {_OUTCOMES[traversal.outcome]}"
    if files:
        yield f"Method:    {traversal.method.replace('_', ' ').replace('+', ' and ')}"
        yield from (f"Read:      {url}" for url in files[:FILES_SHOWN])
        if len(files) > FILES_SHOWN:
            yield f"           ({FILES_SHOWN} of {len(files):,} shown)"
    yield f"Found:     {traversal.urls:,} URLs, {traversal.car_urls:,} of them taken for cars"
    if traversal.stated_cars is not None:
        yield f"Stated:    {traversal.stated_cars:,} cars"
    if found.walk.moved_to:
        yield f"Moved to:  {found.walk.moved_to}"
    if traversal.reason:
        yield f"Reason:    {traversal.reason}"
    if traversal.note:
        yield f"{'Note:' if traversal.car_urls else 'Why:':<11}{traversal.note}"
    yield f"Requests:  {found.requests:,}"
    for page in found.pages:
        yield from ("", page.url, f"  {_page_in_words(page, found.walk.records.get(page.url))}")
    if found.stopped:
        yield from ("", f"No more pages were read: {found.stopped}")


def _page_in_words(page: SeenPage, record: Car | None) -> str:
    reading = page.reading
    if record and ("#" in page.url or page.needs_browser or page.is_car is False):
        return f"{_car_in_words(record)} (from the stock list's data)"
    if page.trouble:
        return page.trouble.words
    if page.missing or reading is None:
        return "does not exist"
    if reading.verdict is Verdict.VEHICLE and reading.car:
        return _car_in_words(reading.car)
    if reading.verdict is Verdict.SOLD:
        return f"is a sold car: {reading.evidence}"
    return f"is {'a stock list' if reading.kind is PageKind.STOCK_LIST else 'not a car'}: {reading.evidence}"


def _car_in_words(car: Car) -> str:
    name = " ".join(str(word) for word in (car.year, car.make, car.model, car.variant) if word)
    price = "price on application" if car.poa else "price not read"
    if car.price is not None:
        price = f"{car.price:,} {car.currency or ''}".strip() + BASIS_WORDS.get(car.price_basis or "", "")
    facts = (
        name or "name not read",
        price,
        "odometer not read" if car.odometer_km is None else f"{car.odometer_km:,} km",
        car.vin and f"VIN {car.vin}",
        car.stock_number and f"stock number {car.stock_number}",
        "reserved" if car.reserved else None,
        "written off" if car.written_off else None,
    )
    return ", ".join(filter(None, facts))
