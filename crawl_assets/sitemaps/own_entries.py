"""Which of a sitemap's URLs are the source's own. Whatever is left out is counted."""

from collections import Counter
from collections.abc import Mapping

from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.scope import Scope, without_twins
from crawl_assets.sitemaps.shortfalls import Shortfall
from crawl_assets.sitemaps.sitemap_tree import SitemapTree
from crawl_assets.sitemaps.url_traits import Promise, split_url, traits_of


def own_entries(
    tree: SitemapTree, scope: Scope, known: Mapping[str, bool], *, by_pattern: bool
) -> dict[str, str | None]:
    """The tree's URLs, less other dealers' and other sites'. Adds to the tree's remarks and problems."""
    named = tree.entries
    urls = list(named)
    if scope.path and not tree.is_sources_own:
        urls = [url for url in urls if scope.on_path(url)]
        if len(urls) < len(named):
            tree.remarks.append(f"{len(urls):,} of {len(named):,} URLs are under {scope.path}")
    origins = Counter(url[: url.find("/", 8) + 1] or url for url in urls)
    if len(origins) > 1:
        urls = without_twins(urls, prefer=known.__contains__)
    if foreign := [origin for origin in origins if not scope.on_site(origin)]:
        own = {url for url in urls if scope.on_site(url)}
        if by_pattern or not any(_may_be_car(url, known) for url in own):
            # The cars must be elsewhere: at a new domain, or at the platform that holds the stock.
            host = split_url(max(foreign, key=origins.__getitem__))[0]
            tree.remarks.append(
                f"{len(urls) - len(own):,} of {len(urls):,} URLs are on other hosts, such as {host}"
            )
        else:
            urls = _without_other_sites(tree, urls, own, known)
    return named if len(urls) == len(named) else {url: named[url] for url in urls}


def _without_other_sites(
    tree: SitemapTree, urls: list[str], own: set[str], known: Mapping[str, bool]
) -> list[str]:
    hosts_with_cars = {split_url(url)[0] for url in urls if known.get(url)}
    kept = {url: None for url in urls if url in own or split_url(url)[0] in hosts_with_cars}
    if left_out := [url for url in urls if url not in kept]:
        words = f"left out {len(left_out):,} of {len(urls):,} URLs on other hosts, such as {left_out[0]}"
        if any(_may_be_car(url, known) for url in left_out):
            tree.problems.append(Shortfall(Reason.BROKEN_INDEX, words))
        else:
            tree.remarks.append(words)
    return list(kept)


def _may_be_car(url: str, known: Mapping[str, bool]) -> bool:
    return known[url] if url in known else traits_of(url).promise is Promise.LIKELY
