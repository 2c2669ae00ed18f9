"""Which URLs are a source's own: its site's hosts and, where dealers share a host, its path."""

import re
from collections.abc import Callable, Iterable

from crawl_assets.sitemaps.url_traits import is_stock_list_url, split_url

_ORDINARY_PAGE = re.compile(
    r"(index|default|home|welcome|about|contact)([-_]?(us|page))?(\.\w+)?|en([-_]\w\w)?"
)
_DEALER_IN_QUERY = re.compile(r"dealer|seller|store|yard|branch|location|account|client|site", re.IGNORECASE)


class Scope:
    def __init__(self, url: str) -> None:
        host, path, query = split_url(url)
        self.url = url
        self.origin = origin_of(url)
        self._names = {site_name(host)}
        segments = path.strip("/").split("/")
        while segments and _is_any_sites_page(segments[-1]):
            segments.pop()
        self.path = "".join(f"/{segment}" for segment in segments if segment)  # "" for the whole site
        self.by_query = any(_DEALER_IN_QUERY.search(pair.partition("=")[0]) for pair in query.split("&"))

    def adopt(self, url: str) -> None:
        """The site has redirected here, so this host is its own too."""
        self._names.add(site_name(split_url(url)[0]))

    def is_own_host(self, host: str) -> bool:
        name = site_name(host)
        return any(name == own or name.endswith(f".{own}") for own in self._names)

    def on_site(self, url: str) -> bool:
        return self.is_own_host(split_url(url)[0])

    def on_path(self, url: str) -> bool:
        return f"{split_url(url)[1]}/".lower().startswith(f"{self.path}/".lower())

    def narrowed(self, urls: Iterable[str]) -> list[str]:
        """Those under the source's path; all of them if none is."""
        urls = list(urls)
        return [url for url in urls if self.on_path(url)] or urls


def origin_of(url: str) -> str:
    return f"{url.partition('//')[0]}//{split_url(url)[0]}"


def site_name(host: str) -> str:
    """What www and bare names, and http and https, have in common."""
    return host.lower().removeprefix("www.").removesuffix(":80").removesuffix(":443")


def without_twins(urls: Iterable[str], prefer: Callable[[str], bool]) -> list[str]:
    """One spelling of each page that is listed under both www and bare names, or both http and https."""
    chosen: dict[tuple[str, str, str], str] = {}
    for url in urls:
        host, path, query = split_url(url)
        page = (site_name(host), path, query)
        if page not in chosen or prefer(url):
            chosen[page] = url
    return list(chosen.values())


def _is_any_sites_page(segment: str) -> bool:
    return bool(_ORDINARY_PAGE.fullmatch(segment.lower())) or is_stock_list_url(
        f"//site/{segment}", strict=True
    )
