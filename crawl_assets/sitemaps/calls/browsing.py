"""Opens a stock list in a browser, and gives what will serve: a learnt call, else the rendered list."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from crawl_assets.model import Verdict
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.calls.called_list import CalledList
from crawl_assets.sitemaps.calls.learning import Learner
from crawl_assets.sitemaps.lists.list_page import ListPage
from crawl_assets.sitemaps.lists.listed_cars import ListedCars
from crawl_assets.sitemaps.lists.paged_list import fetch_list_page
from crawl_assets.sitemaps.lists.stock_list import NEARLY_ALL, End, StockList
from crawl_assets.sitemaps.shortfalls import Shortfall
from crawl_assets.sitemaps.url_traits import Promise
from resources import browser
from resources.fetcher import Call, Disallowed, FetchError

MOST_CALLS_TRIED = 3
MOST_SCRIPTS_TRIED = 4

_NAMED_FOR_STOCK = re.compile("data|stock|vehicle|cars|inventory", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Browsed:
    best: StockList
    pages: list[ListPage]


async def browse(listed: ListedCars, url: str) -> Browsed:
    """Raises a FetchError if the page or the browser fails."""
    learner, fetcher = Learner(url), listed.seen.fetcher
    with listed.seen.untimed():
        rendering = await browser.render(fetcher, url, enough=learner.has_seen_enough)
    pages = _pages_of(listed, rendering)
    if called := await _learn(listed, url, learner, rendering, pages):
        return Browsed(called, pages)
    was_stopped_early = not rendering.ended and learner.has_seen_enough(rendering.calls)
    if was_stopped_early:
        with listed.seen.untimed():
            rendering = await browser.render(fetcher, url)
        pages = _pages_of(listed, rendering)
    total = next((page.total for page in pages if page.total), None)
    cars = {url for page in pages for url in await listed.take(page, Promise.POSSIBLE)}
    rendered = StockList(url, cars, total, End.REAL if rendering.ended else End.SHORT)
    if not rendering.ended:
        forbidden = any(isinstance(error, Disallowed) for error in rendering.failures)
        reason = Reason.ROBOTS if forbidden else Reason.BROWSER_FAILED
        rendered.why = Shortfall(reason, f"in a browser, {rendering.note}").discreet()
    return Browsed(rendered, pages)


async def _learn(
    listed: ListedCars, url: str, learner: Learner, rendering: browser.Rendering, pages: list[ListPage]
) -> CalledList | None:
    """A call is believed once repeating it has given the cars that the browser showed."""
    shown = [*listed.spellings.named, *(link.url for page in pages for link in (*page.routes, *page.links))]
    calls = list(learner.stock_calls(rendering.calls, shown))
    if pages and not calls:
        scripts = await _own_scripts(listed, pages[0])
        calls = [replace(call, is_a_script=True) for call in learner.stock_calls(scripts, shown)]
    for call in calls[:MOST_CALLS_TRIED]:
        called = CalledList(listed, url, replace(call, currency=pages[0].currency if pages else None))
        page = None if call.first else (await fetch_list_page(listed.seen, url))[1]
        if not (call.first or page):
            continue
        others = set(listed.cars)
        await called.open(page)
        if called.end is End.UNREAD:
            await called.read_on()
        cars = {url for page in pages for url in await listed.take_links(page, Promise.POSSIBLE)}
        is_broken = called.why is not None and called.why.reason is not Reason.OUR_LIMIT
        if called.cars and not is_broken and await _accounts_for(listed, called, cars):
            listed.forget(listed.from_cards - called.cars)  # the call has those cars by its own keys
            return called
        listed.forget(called.cars - cars - others)
    return None


async def _accounts_for(listed: ListedCars, called: CalledList, rendered: set[str]) -> bool:
    """A page may also link to a few cars lately sold, but one for sale means that it has another source."""
    missed = sorted(rendered - called.cars - called.left_out)
    if len(missed) > (1 - NEARLY_ALL) * len(rendered):
        return False
    reading = (await listed.seen.page(missed[0])).reading if missed else None
    return not (reading and reading.verdict is Verdict.VEHICLE)


def _pages_of(listed: ListedCars, rendering: browser.Rendering) -> list[ListPage]:
    with listed.seen.working():
        return [ListPage(reply) for reply in rendering.pages if reply.status == 200]


async def _own_scripts(listed: ListedCars, page: ListPage) -> list[browser.DataCall]:
    """A small site may keep its whole stock in a script, which is then asked for like any call."""
    own = sorted(filter(listed.scope.on_site, page.scripts), key=lambda url: not _NAMED_FOR_STOCK.search(url))
    calls = []
    for call in map(Call, own[:MOST_SCRIPTS_TRIED]):
        with suppress(FetchError):
            calls.append(browser.DataCall(call, await listed.seen.fetcher.call(call), 0))
    return calls
