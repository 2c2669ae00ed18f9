"""Which of a stock list's links may be cars' pages, each car once."""

import re
from collections import Counter

from crawl_assets.sitemaps.list_page import ListPage, absolute
from crawl_assets.sitemaps.paging import is_later_page
from crawl_assets.sitemaps.scope import Scope
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, names_one_car, traits_of

FEWEST_CARS_ELSEWHERE = 3

_BELOW_A_CAR = re.compile(
    r"/(enquir[ey]|inquir[ey]|contact|gallery|photos|video|finance|print|reserve|checkout|share|compare"
    r"|brochure|(book-)?(a-)?test-?drive|trade-?in)/?$"
)


def car_links(page: ListPage, scope: Scope, least: Promise, pattern: str | None) -> dict[str, bool]:
    """Each link of at least that promise, and whether it looks like a car's before any page is read."""
    shown = [_steady(link.url) for link in page.links]
    embedded = (absolute(page.url, link) for link in page.embedded.addresses(shown, page.url))
    stated = {_steady(url): True for url in embedded if url}
    if pattern:
        return {url: True for url in (*shown, *stated) if re.search(pattern, url)}
    traits = {url: traits_of(url) for url in shown}
    likely_on = Counter(each.host for each in traits.values() if each.promise is Promise.LIKELY)
    links = {}
    for url, each in traits.items():
        # Another host may hold the stock, but a lone link to it is a map or an advertisement.
        elsewhere = each.promise is Promise.LIKELY and likely_on[each.host] >= FEWEST_CARS_ELSEWHERE
        wanted = each.promise >= least if scope.is_own_host(each.host) else elsewhere
        if wanted and not is_stock_list_url(url, strict=True) and not is_later_page(url, page.url):
            links[url] = each.promise >= Promise.POSSIBLE
    return {url: looks for url, looks in (links | stated).items() if not _BELOW_A_CAR.search(url)}


def _steady(url: str) -> str:
    """Lists add a car's place in the results to its link, which would make it a new URL each day."""
    address, _, query = url.partition("?")
    if not query or names_one_car(query.lower()):
        return url
    traits = traits_of(address)
    return address if traits.has_id and (traits.has_year or traits.has_make) else url
