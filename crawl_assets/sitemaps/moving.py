"""Where a source's site is now, when its own address redirects to another domain."""

from dataclasses import replace

from crawl_assets.model import Source
from crawl_assets.sitemaps.pages_seen import SeenPage
from crawl_assets.sitemaps.parameters import without_tracking
from crawl_assets.sitemaps.scope import Scope, origin_of
from crawl_assets.sitemaps.url_traits import split_url


def new_address(scope: Scope, front: SeenPage | None) -> str | None:
    if not (front and front.head and front.head.status == 200) or scope.on_site(front.head.url):
        return None
    landed = Scope(without_tracking(front.head.url))
    if (scope.path or scope.by_query) and not (landed.path or landed.by_query):
        # One dealer of a shared host must not become the whole host.
        return origin_of(landed.url) + scope.url.removeprefix(scope.origin)
    return landed.url


def at_address(source: Source, url: str) -> Source:
    """Less what the operator gave of the old domain, which leads nowhere now."""
    old = split_url(source.url or "")[0]
    sitemap_url, stock_url = (
        None if given and split_url(given)[0] == old else given
        for given in (source.sitemap_url, source.stock_url)
    )
    return replace(source, url=url, sitemap_url=sitemap_url, stock_url=stock_url)
