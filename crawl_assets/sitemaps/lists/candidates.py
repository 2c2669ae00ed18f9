"""Which of a site's links may be stock lists, and which of those are still to be opened. No I/O."""

import re
from collections.abc import Callable, Iterable

from crawl_assets.sitemaps.lists.paging import Link, page_number
from crawl_assets.sitemaps.scope import Scope, site_name
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, split_url, traits_of

MOST_MENU_LINKS = 8

Identity = tuple[str, str, str]  # a host, a path and a query, however they were spelt

_LIST_LABEL = re.compile(
    r"((view|browse|search|see|shop|our|all|current|the|in|quality) )*"
    r"((used|pre-?owned|demo|second[ -]hand)( (cars?|vehicles?|stock|inventory))?"
    r"|stock( list)?|inventory|showroom|cars|vehicles)( (for sale|in stock))?",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"^/[^/]*\b(commercials?|utes|4x4s?|4wds?|suvs|vans|sedans|hatches"
    r"|prestige|classics|clearance|budget|cheapies)\b[^/]*/?$",
    re.IGNORECASE,
)


class Candidates:
    def __init__(self, scope: Scope, steady: Callable[[str], str]) -> None:
        self.urls: dict[str, None] = {}
        self.tried: set[Identity] = set()
        self._scope, self._steady = scope, steady

    def offer(self, links: Iterable[Link]) -> None:
        scope = self._scope
        for url, text, _ in () if scope.by_query else links:
            is_list = is_stock_list_url(url) or (_LIST_LABEL.fullmatch(text) and self.identity(url)[1])
            if is_list and scope.on_site(url) and scope.on_path(url) and (page_number(url) or 1) <= 1:
                self.urls[url] = None

    def is_new(self, url: str) -> bool:
        return self.identity(url) not in self.tried

    def waiting(self, lists: Iterable[str]) -> list[str]:
        """The broadest first, less those that only filter one of `lists`."""
        whole = [self.identity(url) for url in lists if "?" not in url]
        waiting = {
            identity: url
            for url in self.urls
            if (identity := self.identity(url)) not in self.tried
            and not any(_filters(url, identity, each) for each in whole)
        }
        return sorted(waiting.values(), key=lambda url: ("?" in url, not is_plain_list(url), len(url)))

    def in_menu(self, links: Iterable[str], *, only_sections: bool) -> list[str]:
        """Links that nothing marks as lists, or only those named for a kind of car."""
        plain = (url for url in links if self.is_new(url) and traits_of(url).promise is Promise.PLAIN)
        return [url for url in plain if not only_sections or _SECTION.search(split_url(url)[1])][
            :MOST_MENU_LINKS
        ]

    def identity(self, url: str) -> Identity:
        host, path, query = split_url(self._steady(url))
        return site_name(host), path.rstrip("/"), query


def is_list_route(link: Link) -> bool:
    route = link.url.partition("#")[2].lstrip("!/")
    return is_stock_list_url(f"//site/{route}") or bool(route and _LIST_LABEL.fullmatch(link.text))


def is_plain_list(url: str) -> bool:
    return "?" not in url and is_stock_list_url(url, strict=True)


def parts_of(list_url: str, links: Iterable[Link]) -> list[str]:
    """The links one step beneath a list that name no year, as a car's would."""
    beneath = re.compile(rf"{re.escape(list_url.rstrip('/'))}/[^/?]+/?")
    urls = dict.fromkeys(link.url for link in links if beneath.fullmatch(link.url))
    return [url for url in urls if not traits_of(url).has_year]


def _filters(url: str, identity: Identity, of_list: Identity) -> bool:
    (host, path, _), (list_host, list_path, _) = identity, of_list
    below = path.startswith(f"{list_path}/") and not is_stock_list_url(url, strict=True)
    return host == list_host and (path == list_path or below)
