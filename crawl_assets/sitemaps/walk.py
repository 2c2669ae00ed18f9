"""One traversal of one source: from robots.txt to every URL of its index, and how far that can be trusted."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from crawl_assets.model import Car, Outcome, Source, Traversal
from crawl_assets.pages.reader import Reader, read_page
from crawl_assets.sitemaps.index_files import IndexFile
from crawl_assets.sitemaps.pages_seen import Abandoned, PagesSeen, SeenPage
from crawl_assets.sitemaps.sampling import Sampler
from crawl_assets.sitemaps.scope import Scope, without_tracking, without_twins
from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.sitemap_tree import SitemapTree
from crawl_assets.sitemaps.stock_lists import StockLists
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, split_url, traits_of
from resources.fetcher import AskedToWait, Fetcher, FetchError

MAX_SECONDS = 600.0
REASONS_IN_A_NOTE = 3


@dataclass(frozen=True, slots=True)
class Walk:
    traversal: Traversal
    entries: dict[str, str | None]  # every page of the index, in order, with its lastmod as written
    files: dict[str, IndexFile]  # all that should be remembered for the next walk
    fetched: dict[str, SeenPage]  # the entries that answered on the way
    shapes: Shapes
    read_from: tuple[str, ...] = ()  # the sitemaps and stock lists
    on_lists: frozenset[str] = frozenset()  # the cars that a stock list showed in this visit
    withdrawn: frozenset[str] = frozenset()  # still in a sitemap, but gone from a whole list that showed them
    unasked: frozenset[str] = frozenset()  # only a list named them, and it was not read to its end this time
    records: dict[str, Car] = field(default_factory=dict)  # what a stock call or file says of each car
    moved_to: str | None = None  # the origin that the source's domain now redirects to
    steady: Callable[[str], str] = without_tracking  # a URL less the site's session and tracking values


async def walk_index(
    fetcher: Fetcher,
    source: Source,
    known: Mapping[str, bool],
    remembered: Mapping[str, IndexFile],
    read: Reader = read_page,
) -> Walk:
    """Raises only AskedToWait, and only when a stored wait kept us from asking at all."""
    walker = _Walker(PagesSeen(fetcher, read), source, known, remembered)
    try:
        async with asyncio.timeout(MAX_SECONDS):
            await walker.run()
    except TimeoutError:
        walker.problems.append(f"stopped after {walker.progress} (our limit of {MAX_SECONDS:g} s)")
    except (FetchError, Abandoned) as error:
        if isinstance(error, AskedToWait) and not error.asked and not walker.seen.answered:
            raise
        walker.problems.append(str(error))
    return walker.result()


class _Walker:
    def __init__(
        self, seen: PagesSeen, source: Source, known: Mapping[str, bool], remembered: Mapping[str, IndexFile]
    ) -> None:
        self.seen = seen
        self.problems: list[str] = []
        self._remarks: list[str] = []
        self._source, self._known, self._remembered = source, known, remembered
        self._scope = Scope(source.url or source.sitemap_url or "")
        self._sampler = Sampler(self.seen, known, source.url_pattern)
        self._tree = SitemapTree(self.seen, self._scope, remembered)
        self._lists = StockLists(self.seen, self._scope, self._sampler)
        self._entries: dict[str, str | None] | None = None
        self._shapes: Shapes | None = None  # once the sitemap is known to name cars

    @property
    def progress(self) -> str:
        pages = self._lists.pages_read
        return f"{pages} of {pages + 1} or more list pages" if pages else self._tree.progress

    async def run(self) -> None:
        tree, scope = self._tree, self._scope
        if self._source.sitemap_url:
            await tree.walk_from(self._source.sitemap_url)
        elif not scope.by_query:
            robots = await self.seen.fetcher.robots(scope.url)
            if robots.url and split_url(robots.url)[1] == "/robots.txt":
                scope.adopt(robots.url)
            await tree.discover(robots.sitemaps)
        entries = self._entries = self._own_entries()
        shapes = await self._sampler.find_a_car(entries)
        if any(map(shapes.taken_for_car, entries)):
            self._shapes = shapes
        elif (tree.read or not tree.problems) and not self._sampler.is_rebuffed:
            await self._lists.walk(url for url in entries if is_stock_list_url(url, strict=not scope.path))

    def result(self) -> Walk:
        tree, lists = self._tree, self._lists
        entries = self._own_entries() if self._entries is None else self._entries
        entries |= {url: None for url in lists.entries if url not in entries}
        shapes = self._shapes or self._sampler.shapes_of(entries)
        cars = sum(map(shapes.taken_for_car, entries))
        method = "stock_list" if lists.lists else "sitemap" if tree.read else "none"
        problems = [*self.problems, *lists.problems, *tree.problems]
        if not cars:
            problems = list(filter(None, [self._sampler.doubt(), *problems, *lists.doubts]))
            if method == "none" and not problems:
                problems.append(f"found neither a sitemap nor a stock list{self._under_path()}")
            elif method == "sitemap" and not problems:
                self._remarks.append(self._why_empty(len(entries)))
            elif tree.remarks and not tree.read and not problems:
                problems.append("its stock list is empty, and its sitemap is unusable")
        outcome = Outcome.COMPLETE
        if problems:
            # Without a car, a walk has shown something only if its one fault was to end early.
            shown = cars or (tree.read and set(problems) <= {*tree.problems, *self.problems})
            outcome = Outcome.PARTIAL if shown else Outcome.FAILED
        note = _note(problems, [*self._remarks, *tree.remarks, *(lists.doubts if cars else [])])
        # The operator may have put a token there.
        if query := (self._source.sitemap_url or "").partition("?")[2]:
            note = note.replace(f"?{query}", "?…")
        return Walk(
            Traversal(outcome, method, len(entries), cars, note),
            entries,
            tree.files if outcome is Outcome.COMPLETE else {**self._remembered, **tree.files},
            {url: page for url, page in self.seen.pages.items() if page.reply and url in entries},
            shapes,
            (*tree.read, *lists.lists),
            frozenset(filter(shapes.taken_for_car, lists.entries)),
        )

    def _own_entries(self) -> dict[str, str | None]:
        """The sitemap's URLs, less other dealers' and other sites'. Whatever is left out is counted."""
        named, scope = self._tree.entries, self._scope
        urls = list(named)
        if scope.path and not self._tree.is_sources_own:
            urls = [url for url in urls if scope.on_path(url)]
            if len(urls) < len(named):
                self._remarks.append(f"{len(urls):,} of {len(named):,} URLs are under {scope.path}")
        origins = Counter(url[: url.find("/", 8) + 1] or url for url in urls)
        if len(origins) > 1:
            urls = without_twins(urls, prefer=self._known.__contains__)
        if foreign := [origin for origin in origins if not scope.on_site(origin)]:
            urls = self._without_other_sites(urls, split_url(max(foreign, key=origins.__getitem__))[0])
        return named if len(urls) == len(named) else {url: named[url] for url in urls}

    def _without_other_sites(self, urls: list[str], example: str) -> list[str]:
        own = {url for url in urls if self._scope.on_site(url)}
        if self._source.url_pattern or not any(map(self._may_be_car, own)):
            # The cars must be elsewhere: at a new domain, or at the platform that holds the stock.
            self._remarks.append(
                f"{len(urls) - len(own):,} of {len(urls):,} URLs are on other hosts, such as {example}"
            )
            return urls
        hosts_with_cars = {split_url(url)[0] for url in urls if self._known.get(url)}
        kept = {url: None for url in urls if url in own or split_url(url)[0] in hosts_with_cars}
        if left_out := [url for url in urls if url not in kept]:
            words = f"left out {len(left_out):,} of {len(urls):,} URLs on other hosts, such as {left_out[0]}"
            (self.problems if any(map(self._may_be_car, left_out)) else self._remarks).append(words)
        return list(kept)

    def _may_be_car(self, url: str) -> bool:
        return self._known[url] if url in self._known else traits_of(url).promise is Promise.LIKELY

    def _under_path(self) -> str:
        return f" under {self._scope.path}" if self._scope.path else ""

    def _why_empty(self, urls: int) -> str:
        if self._source.url_pattern:
            return f"0 of the sitemap's {urls:,} URLs match the source's pattern"
        return f"no car was found among the sitemap's {urls:,} URLs, and there is no stock list"


def _note(problems: list[str], remarks: list[str]) -> str:
    reasons = list(dict.fromkeys(problems))
    if len(reasons) > REASONS_IN_A_NOTE:
        reasons[REASONS_IN_A_NOTE:] = [f"and {len(reasons) - REASONS_IN_A_NOTE:,} more faults"]
    note = "; ".join(reasons + remarks[:REASONS_IN_A_NOTE])
    return "".join(character if character.isprintable() else " " for character in note)
