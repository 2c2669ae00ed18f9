"""One page in the browser: opened, and then pressed and scrolled until nothing more comes."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.async_api import Error, Frame, Page

from resources.browser.chromium import chromium, first_line
from resources.browser.gateway import Gateway
from resources.browser.results import BrowserFailed, DataCall, Rendering
from resources.browser.snapshots import Snapshots, View
from resources.fetcher import AskedToWait, Fetcher, FetchError, Reply
from resources.fetcher.client import MAX_BYTES

MOST_STEPS = 400
MOST_FRAMES = 10
QUIET_SECONDS = 0.3
LAST_QUIET_SECONDS = 1.5  # before we call it the end: some pages show a spinner for a while first

_SCRIPT = Path(__file__).with_name("page.js").read_text(encoding="utf-8")

Enough = Callable[[Sequence[DataCall]], bool] | None


async def browse(fetcher: Fetcher, url: str, enough: Enough, seconds: float) -> Rendering:
    tab = None
    try:
        async with asyncio.timeout(seconds), chromium() as (browser, session):
            context = await browser.new_context(
                user_agent=fetcher.user_agent,
                viewport={"width": 1366, "height": 900},
                service_workers="block",
                accept_downloads=False,
            )
            page = await context.new_page()
            frames = await (await context.new_cdp_session(page)).send("Page.getFrameTree")
            async with Gateway(fetcher, session, frames["frameTree"]["frame"]["id"]) as gateway:
                tab = _Tab(page, gateway)
                if refusal := await tab.open(url):
                    return Rendering((refusal,), (), False, f"{url[:200]} answered {refusal.status}")
                return tab.rendering(await tab.exhaust(enough))
    except TimeoutError:
        words = f"the browser took longer than our limit of {seconds:g} s"
        if tab and tab.snapshots.pages:
            return tab.rendering(words)
        raise BrowserFailed(words) from None
    except (Error, OSError, psutil.Error) as error:
        raise BrowserFailed(f"the browser failed ({first_line(error)})") from None


class _Tab:
    def __init__(self, page: Page, gateway: Gateway) -> None:
        self.snapshots = Snapshots()
        self._page, self._gateway = page, gateway

    def rendering(self, stopped: str) -> Rendering:
        note = self._gateway.problem or stopped
        return Rendering(
            self.snapshots.pages, self._gateway.calls, not note, note, tuple(self._gateway.failures)
        )

    async def open(self, url: str) -> Reply | None:
        """Gives the site's reply if that is no page to run."""
        try:
            await self._page.goto(url, wait_until="commit", timeout=0)
        except Error:
            if isinstance(self._gateway.page, FetchError):
                raise self._gateway.page from None
            if self._gateway.page and self._gateway.page.status != 200:
                return self._gateway.page
            raise
        await self._look(QUIET_SECONDS)
        return None

    async def exhaust(self, enough: Enough) -> str:
        """Gives the reason for stopping, unless it is that nothing more came."""
        spent: dict[Frame, list[str]] = {}
        while not (enough and enough(self._gateway.calls)):
            if self._gateway.step >= MOST_STEPS or self.snapshots.is_full:
                return f"the list was still growing at our limit, after {self._gateway.step} steps"
            self._gateway.step += 1
            if await self._press(spent, only_sure=True):
                grew = await self._look(QUIET_SECONDS)
            elif await self._scroll():  # before a less sure control, which may lead away from the list
                grew = True
            elif await self._press(spent, only_sure=False):
                grew = await self._look(QUIET_SECONDS)
            elif not (grew := await self._look(LAST_QUIET_SECONDS)):
                return ""
            if grew:
                spent.clear()
        return "the browser stopped once it had seen enough"

    async def _press(self, spent: dict[Frame, list[str]], *, only_sure: bool) -> bool:
        """`spent` has the controls that were pressed and brought nothing."""
        for frame in self._frames():
            choice = {"spent": spent.setdefault(frame, []), "onlySure": only_sure}
            if key := await self._run(frame, "press", choice):
                spent[frame].append(key)
                return True
        return False

    async def _scroll(self) -> bool:
        for frame in self._frames():
            await self._run(frame, "scroll")
        return await self._look(QUIET_SECONDS, scrolled=True)

    async def _look(self, quiet_seconds: float, *, scrolled: bool = False) -> bool:
        """True if the page, once it is quiet, shows something new."""
        await self._gateway.settle(quiet_seconds)
        if isinstance(self._gateway.page, AskedToWait):
            raise self._gateway.page
        grew = False
        for frame in self._frames():
            if not (seen := await self._run(frame, "look", MAX_BYTES)):
                continue
            html = seen["html"].encode(errors="replace")
            if len(html) > MAX_BYTES:
                self._gateway.note(f"the rendered page is larger than our limit of {MAX_BYTES:,} bytes")
            page = Reply(frame.url, 200, html[:MAX_BYTES], "utf-8")
            grew |= self.snapshots.add(frame, View(page, frozenset(seen["links"]), frozenset(seen["lines"])))
            if scrolled and self.snapshots.links_left:
                self._gateway.note(
                    "the list drops what is scrolled past, so some of it may not have been seen"
                )
        return grew

    def _frames(self) -> list[Frame]:
        return [frame for frame in self._page.frames if frame.url.startswith("http")][:MOST_FRAMES]

    async def _run(self, frame: Frame, action: str, argument: object = None) -> Any:
        with suppress(Error):  # as when the frame is leaving for another page
            return await frame.evaluate(_SCRIPT, [action, argument])
        await self._gateway.settle(QUIET_SECONDS)
        try:
            return await frame.evaluate(_SCRIPT, [action, argument])
        except Error:
            if frame is self._page.main_frame:
                raise
        return None
