"""The requests of one walk: no page is asked for twice, and each answer is put in plain words."""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from backports import zstd

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.reader import Reader, read_page
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.shortfalls import Abandoned, Shortfall, answered, not_read
from crawl_assets.sitemaps.url_traits import is_only_a_list, is_stock_list_url, split_url
from resources.fetcher import AskedToWait, Disallowed, Fetcher, FetchError, Reply, TooSlow

MISSING = (404, 410)
MAX_HELD_BYTES = 100 * 1024 * 1024  # of the pages that are kept until the walk ends
MAX_WORK_SECONDS = 60.0  # of CPU, during which the other sources in this process wait


@dataclass(frozen=True, slots=True)
class SeenPage:
    url: str
    head: Reply | None = None  # the reply, less its body
    packed: bytes = field(default=b"", repr=False)  # the body: a thousand visits each hold a few
    reading: Reading | None = None
    trouble: Shortfall | None = None  # why it gave no clear answer, in words that follow its address
    forbidden: bool = False  # by robots.txt

    @property
    def reply(self) -> Reply | None:
        return self.head and replace(self.head, body=zstd.decompress(self.packed))

    @property
    def size(self) -> int:
        return (self.head and zstd.get_frame_info(self.packed).decompressed_size) or 0

    @property
    def missing(self) -> bool:
        if self.reading:
            return self.reading.kind is PageKind.NOT_FOUND
        return self.head is not None and self.head.status in MISSING

    @property
    def is_car(self) -> bool | None:
        """None when the page says nothing about its URL's shape."""
        if self.trouble or self.missing or not (self.head and self.reading):
            return None
        if self.reading.verdict in (Verdict.VEHICLE, Verdict.SOLD) and not is_only_a_list(self.head.url):
            return True
        to_front = is_stock_list_url(self.head.url) or split_url(self.head.url)[1] == "/"
        return None if self.head.redirects and to_front else False  # a gone car's page does that

    @property
    def needs_browser(self) -> bool:
        return self.reading is not None and self.reading.kind is PageKind.NEEDS_BROWSER


class PagesSeen:
    MOST_TIMEOUTS = 2

    def __init__(self, fetcher: Fetcher, read: Reader = read_page) -> None:
        self._read = read
        self.fetcher = fetcher
        self.pages: dict[str, SeenPage] = {}
        self.answered = False  # whether anything but robots.txt has been asked for
        self.time_limit: asyncio.Timeout | None = None  # the walk's
        self._timeouts = 0
        self._worked = 0.0

    async def page(self, url: str, read: Reader | None = None) -> SeenPage:
        if url not in self.pages:
            if sum(each.size for each in self.pages.values()) > MAX_HELD_BYTES:
                raise Abandoned(
                    f"the walk stopped after {len(self.pages):,} pages, "
                    f"which are larger in all than our limit of {MAX_HELD_BYTES:,} bytes"
                )
            try:
                reply = await self.fetcher.get(url)
                with self.working():
                    self.pages[url] = page_of(url, reply, read or self._read)
            except AskedToWait:
                raise
            except FetchError as error:
                self.pages[url] = SeenPage(
                    url, trouble=not_read(error), forbidden=isinstance(error, Disallowed)
                )
                self.count_timeout(error)
            self.answered = True
        return self.pages[url]

    @contextmanager
    def working(self) -> Iterator[None]:
        """Around the reading of one reply, with no `await` inside."""
        if self._worked > MAX_WORK_SECONDS:
            raise Abandoned(
                f"the walk stopped: its files took over our limit of {MAX_WORK_SECONDS:g} s to read"
            )
        began = time.thread_time()
        yield
        self._worked += time.thread_time() - began

    @contextmanager
    def untimed(self) -> Iterator[None]:
        """Around a browser, which has a limit of its own and may be long in coming free."""
        limit, clock = self.time_limit, asyncio.get_running_loop().time
        assert limit
        left = (limit.when() or 0.0) - clock()
        limit.reschedule(None)
        try:
            yield
        finally:
            if not limit.expired():
                limit.reschedule(clock() + left)

    def count_timeout(self, error: FetchError) -> None:
        self._timeouts += isinstance(error, TooSlow)
        if self._timeouts >= self.MOST_TIMEOUTS:
            raise Abandoned(f"the walk stopped after {self._timeouts} timeouts: {error}", Reason.UNREACHABLE)


def page_of(url: str, reply: Reply, read: Reader = read_page) -> SeenPage:
    page = SeenPage(url, replace(reply, body=b""), zstd.compress(reply.body, 1))
    if reply.status in MISSING:
        return page
    if reply.status != 200:
        return replace(page, trouble=answered(reply.status))
    reading = read(reply.body, reply.url, reply.charset)
    return replace(page, reading=reading, trouble=_trouble_with(reading))


def _trouble_with(reading: Reading) -> Shortfall | None:
    evidence = f" ({reading.evidence[:120]})" if reading.evidence else ""
    if reading.verdict is Verdict.BLOCKED:
        return Shortfall(Reason.BLOCKED, f"is a challenge page that blocks us{evidence}")
    if reading.kind is PageKind.ERROR and re.search("our limit|too deep", reading.evidence):
        return Shortfall(Reason.OUR_LIMIT, f"was not read{evidence}")
    if reading.kind is PageKind.ERROR:
        return Shortfall(Reason.SERVER_ERROR, f"is an error or maintenance page{evidence}")
    if reading.kind is PageKind.NEEDS_BROWSER:
        return Shortfall(Reason.NEEDS_BROWSER, "needs a browser: it is empty until its scripts run")
    return None
