"""Which of a stock list's links may be cars' pages, each car once."""

import re
from collections import Counter
from collections.abc import Callable

from crawl_assets.sitemaps.lists.list_page import ListPage, absolute
from crawl_assets.sitemaps.lists.paging import is_later_page
from crawl_assets.sitemaps.parameters import MOST_LINKS_A_CAR
from crawl_assets.sitemaps.scope import Scope
from crawl_assets.sitemaps.spellings import ids_in, route, without_position
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, split_url, traits_of

FEWEST_CARS_ELSEWHERE = 3

_BELOW_A_CAR = re.compile(
    r"/(enquir[ey]|inquir[ey]|contact|gallery|photos|video|finance|print|reserve|checkout|share|compare"
    r"|brochure|(book-)?(a-)?test-?drive|trade-?in)/?$"
)


def car_links(
    page: ListPage, scope: Scope, least: Promise, pattern: str | None, steady: Callable[[str], str] = str
) -> dict[str, bool]:
    """Each link of at least that promise, and whether it looks like a car's before any page is read."""
    shown = list(dict.fromkeys(steady(without_position(link.url)) for link in page.links))
    embedded = (absolute(page.url, link) for link in page.stock.addresses(shown, page.url))
    stated = {steady(without_position(url)): True for url in embedded if url}
    if pattern:
        return {url: True for url in (*shown, *stated) if re.search(pattern, url)}
    traits = {url: traits_of(url) for url in shown}
    likely_on = Counter(each.host for each in traits.values() if each.promise is Promise.LIKELY)
    links, host = {}, split_url(page.url.lower())[0]
    for url, each in traits.items():
        # Another host may hold the stock, but a lone link to it is a map or an advertisement.
        elsewhere = each.promise is Promise.LIKELY and likely_on[each.host] >= FEWEST_CARS_ELSEWHERE
        wanted = each.promise >= least if scope.is_own_host(each.host) or each.host == host else elsewhere
        if wanted and not is_stock_list_url(url, strict=True) and not is_later_page(url, page.url):
            links[url] = each.promise >= Promise.POSSIBLE
    return _one_route_a_car(
        {url: looks for url, looks in (links | stated).items() if not _BELOW_A_CAR.search(url)}
    )


def _one_route_a_car(links: dict[str, bool]) -> dict[str, bool]:
    """A card links to its car's page, and with the same id to forms and short addresses."""
    routes: dict[frozenset[str], list[str]] = {}
    for url in links:
        routes.setdefault(ids_in(url), []).append(url)
    for ids, urls in routes.items():
        if ids and 1 < len(urls) <= MOST_LINKS_A_CAR + 2:
            best = route(max(urls, key=_standing))
            others = [url for url in urls if route(url) != best]
            for url in others if len(others) == len(urls) - 1 else ():  # else the id is the dealer's
                del links[url]
    return links


def _standing(url: str) -> tuple[int, int, bool]:
    traits = traits_of(url)
    return traits.promise, traits.has_year + traits.has_make, "?" not in url
