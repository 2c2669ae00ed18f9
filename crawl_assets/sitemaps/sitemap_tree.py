"""Finds a site's sitemaps and reads them all, through nested and looping indexes."""

import re
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from crawl_assets.reasons import Reason
from crawl_assets.sitemaps import parsing
from crawl_assets.sitemaps.index_files import IndexFile, pack, unpack
from crawl_assets.sitemaps.pages_seen import MISSING, PagesSeen, page_of
from crawl_assets.sitemaps.parsing import Kind, Sitemap, parse_sitemap
from crawl_assets.sitemaps.scope import Scope
from crawl_assets.sitemaps.shortfalls import Shortfall, answered, not_read
from resources.fetcher import AskedToWait, Disallowed, FetchError, Reply

MAX_FILES = 1_000
MAX_DEPTH = 10  # of indexes within indexes
MAX_URLS = 500_000
MAX_URL_CHARACTERS = 100_000_000  # in all
MOST_FAILURES_RUNNING = 5
FILE_SECONDS = 40.0
USUAL_ADDRESSES = ("/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml", "/sitemap.xml.gz", "/sitemap.txt")

_SITEMAP_NAME = re.compile(r"sitemap[^?]*\.xml(\.gz)?(\?|$)", re.IGNORECASE)
_STOCK_NAME = re.compile(r"vehicle|stock|inventory|used|listing|cars?\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Miss:
    """A file that gave no sitemap. It is `absent` if the site plainly has none at that address."""

    why: Shortfall
    absent: bool = False
    status: int | None = None
    forbidden: bool = False

    def is_a_fault(self, *, usual: bool, had_one: bool) -> bool:
        """At a guessed address. Many servers answer 403, and some 500, for any file that they lack."""
        if self.absent or had_one:
            return not self.absent
        if self.status is None:
            return not self.forbidden
        return self.status == 429 or (usual and self.status >= 500)


class SitemapTree:
    def __init__(
        self, seen: PagesSeen, scope: Scope, remembered: Mapping[str, IndexFile], *, afresh: bool
    ) -> None:
        self.entries: dict[str, str | None] = {}
        self.files: dict[str, IndexFile] = {}
        self.read: list[str] = []  # the files that were sitemaps
        self.problems: list[Shortfall] = []  # each leaves the list of URLs short
        self.remarks: list[str] = []
        self.is_sources_own = False  # as against the sitemap of a host that several dealers share
        self.is_guessed = False  # the site declares no sitemap, and has never had one
        self.used_a_copy = False
        self.validators_stuck = False
        self._seen, self._scope, self._remembered, self._afresh = seen, scope, remembered, afresh
        self._queue: deque[str] = deque()
        self._depths: dict[str, int] = {}  # of every file that has been queued
        self._characters = self._urls_left_out = self._files_left_out = self._files_too_deep = 0

    @property
    def progress(self) -> str:
        unread = len(self._queue) + self._files_left_out + self._files_too_deep
        return f"{len(self.read):,} of {len(self.read) + unread:,} sitemap files"

    async def walk_from(self, url: str) -> None:
        self.is_sources_own = True
        self.problems += [miss.why for miss in await self._walk([url])]

    async def discover(self, declared: Iterable[str]) -> None:
        scope, declared = self._scope, self._scope.narrowed(declared)
        if scope.path and not any(map(scope.on_path, declared)):
            await self._guess([f"{scope.origin}{scope.path}/sitemap.xml"])
        if not self.read and not self.problems:
            for miss in await self._walk(declared):
                if miss.absent and not self.read:
                    self.remarks.append(miss.why.words)
                else:
                    self.problems.append(miss.why)
        if not self.read and not self.problems:
            await self._guess([scope.origin + path for path in USUAL_ADDRESSES])
            self.is_guessed = not self.read and not self._remembered
        self.is_sources_own = all(map(scope.on_path, self.read[:1]))

    async def _guess(self, urls: list[str]) -> None:
        for url in sorted(urls, key=lambda url: url not in self._remembered):
            for miss in await self._walk([url]):
                if miss.is_a_fault(usual=url == urls[0], had_one=url in self._remembered):
                    self.problems.append(miss.why)
                elif url == urls[0] and miss.status not in MISSING:
                    self.remarks.append(miss.why.words)
            if self.read or self.problems:
                return

    async def _walk(self, roots: list[str]) -> list[_Miss]:
        """Reads the roots and all below them, and gives the roots that were no sitemaps."""
        self._enqueue(roots, 1)
        misses, failures = [], 0
        while self._queue and not self._urls_left_out and failures < MOST_FAILURES_RUNNING:
            url = self._queue[0]
            found = await self._fetch(url)
            self._queue.popleft()
            if isinstance(found, Sitemap):
                failures = 0
                with self._seen.working():
                    self._take(url, found)
            else:
                failures += not found.absent
                if url in roots:
                    misses.append(found)
                else:
                    self.problems.append(found.why)
        self._report_caps(failures)
        return misses

    def _report_caps(self, failures: int) -> None:
        reason = Reason.OUR_LIMIT
        if self._urls_left_out:
            named = len(self.entries) + self._urls_left_out
            words = f"took {len(self.entries):,} of {named:,} URLs, from {self.progress} (our limit)"
        elif self._queue:
            reason, words = Reason.BROKEN_INDEX, f"read {self.progress} ({failures} failed in a row)"
        elif self._files_left_out:
            words = f"read {self.progress} (our limit)"
        elif self._files_too_deep:
            words = f"read {self.progress} (our limit is indexes {MAX_DEPTH} deep)"
        else:
            return
        self.problems.insert(0, Shortfall(reason, words))

    def _enqueue(self, urls: Iterable[str], depth: int) -> None:
        new = [url for url in urls if url not in self._depths]
        if depth > MAX_DEPTH:
            self._files_too_deep += len(new)
            return
        # If a cap is reached, it should be the blog that goes unread.
        new.sort(key=lambda url: not _STOCK_NAME.search(url.split("/", 3)[-1]))
        taken = new[: MAX_FILES - len(self._depths)]
        self._files_left_out += len(new) - len(taken)
        self._depths |= dict.fromkeys(taken, depth)
        self._queue.extend(taken)

    def _take(self, url: str, sitemap: Sitemap) -> None:
        self.read.append(url)
        if sitemap.problem:
            self.problems.append(_fault(url, sitemap.problem))
        if sitemap.kind is Kind.INDEX:
            children = sitemap.entries if self._scope.on_path(url) else self._scope.narrowed(sitemap.entries)
            self._enqueue(children, self._depths[url] + 1)
            return
        for entry, lastmod in sitemap.entries.items():
            if ".xml" in entry and _SITEMAP_NAME.search(entry):  # an index that calls itself a urlset
                self._enqueue([entry], self._depths[url])  # or a long list's next part, so no deeper
            elif (page := entry.partition("#")[0]) in self.entries:
                continue
            elif len(self.entries) < MAX_URLS and self._characters < MAX_URL_CHARACTERS:
                self.entries[page] = lastmod
                self._characters += len(page)
            else:
                self._urls_left_out += 1

    async def _fetch(self, url: str) -> Sitemap | _Miss:
        earlier = self._remembered.get(url)
        copy = unpack(earlier) if earlier and earlier.validators and not self._afresh else None
        try:
            reply = await self._seen.fetcher.get(
                url,
                etag=earlier.etag if earlier and copy else None,
                last_modified=earlier.last_modified if earlier and copy else None,
                max_bytes=parsing.MAX_BYTES,
                deadline=FILE_SECONDS,
            )
        except AskedToWait:
            raise
        except FetchError as error:
            self._seen.answered = True
            return self._salvage(url, error)
        self._seen.answered = True
        if reply.status == 304 and earlier and copy:
            self.files[url], self.used_a_copy = earlier, True
            return copy
        with self._seen.working():
            return self._parse(url, reply)

    def _salvage(self, url: str, error: FetchError) -> Sitemap | _Miss:
        with self._seen.working():
            start = parse_sitemap(error.partial, url, cut=True)
        if start.entries:
            return Sitemap(
                start.kind, start.entries, f"gave only its first {len(start.entries):,} URLs: {error}"
            )
        self._seen.count_timeout(error)
        return _Miss(not_read(error).after(url), forbidden=isinstance(error, Disallowed))

    def _parse(self, url: str, reply: Reply) -> Sitemap | _Miss:
        # WordPress serves sound sitemaps under status 404.
        sitemap = parse_sitemap(reply.body if reply.status in (200, 404) else b"", reply.url)
        if reply.status != 200 and not (sitemap.entries and sitemap.complete and b"loc>" in reply.body):
            return _Miss(answered(reply.status).after(url), reply.status in MISSING, reply.status)
        if sitemap.kind is Kind.NONE:
            return _not_a_sitemap(url, reply, sitemap.problem)
        if reply.redirects and self._scope.on_site(url):
            self._scope.adopt(reply.url)
        if sitemap.complete:
            file, earlier = pack(url, reply, sitemap), self._remembered.get(url)
            self.files[url] = file
            if earlier and earlier.validators and earlier.validators & file.validators:
                self.validators_stuck |= earlier.contents != file.contents
        return sitemap


def _fault(url: str, problem: str) -> Shortfall:
    return Shortfall(Reason.OUR_LIMIT if "our limit" in problem else Reason.BROKEN_INDEX, f"{url} {problem}")


def _not_a_sitemap(url: str, reply: Reply, problem: str) -> _Miss:
    if problem not in ("is empty", "is not a sitemap"):
        return _Miss(_fault(url, problem))
    if b"<" not in reply.body[:1024]:
        return _Miss(_fault(url, problem), absent=True)
    page = page_of(url, reply)
    if page.trouble and not page.needs_browser:
        return _Miss(page.trouble.after(url))
    return _Miss(_fault(url, "is a web page, not a sitemap"), absent=True)
