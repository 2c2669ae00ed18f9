"""Starts a Chromium that has no network of its own, keeps it within its memory, and sees that it ends."""

import asyncio
import os
import re
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
from playwright.async_api import Browser, CDPSession, Error, Playwright, async_playwright

from resources.browser.results import BrowserFailed, BrowserMissing

MOST_BYTES = 2 * 1024**3  # of memory, over all its processes
WATCH_SECONDS = 0.5
CLOSE_SECONDS = 5.0

# The shell is first, since a whole browser also loads its own toolbar's pages for each window.
PROGRAMS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
# The gateway answers requests before they reach the network. Whatever it does not see is sent to a proxy
# that cannot be found, since no name or number resolves, and WebRTC may not go round that proxy.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # the same, to the headless shell
    "--disable-quic",
)
_SMALL = ("--disable-gpu", "--js-flags=--max-old-space-size=512", "--blink-settings=imagesEnabled=false")
# Our own environment holds passwords.
_ENVIRONMENT = ("PATH", "HOME", "TMPDIR", "LANG", "XDG_RUNTIME_DIR", "LD_LIBRARY_PATH", "FONTCONFIG_PATH")


def program_on_path() -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


@asynccontextmanager
async def chromium() -> AsyncIterator[tuple[Browser, CDPSession]]:
    """The browser, and a session with the whole of it: every page, frame and worker."""
    async with _driver() as playwright:
        browser = await _launch(playwright)
        session = await browser.new_browser_cdp_session()
        listed = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        process = psutil.Process(next(each["id"] for each in listed if each["type"] == "browser"))
        watch = asyncio.create_task(_kill_when_too_large(process))
        try:
            yield browser, session
        finally:
            too_large = watch.done()
            watch.cancel()
            family = _family(process)
            try:
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(browser.close(), CLOSE_SECONDS)
            finally:
                _kill(family)
            if too_large:
                raise BrowserFailed(f"the browser went over our limit of {MOST_BYTES >> 20:,} MiB of memory")


@asynccontextmanager
async def _driver() -> AsyncIterator[Playwright]:
    try:
        playwright = await async_playwright().start()
    except Exception as error:  # it raises no narrower kind when its process dies
        raise BrowserFailed("Playwright's driver did not start") from error
    try:
        yield playwright
    finally:
        await playwright.stop()


async def _launch(playwright: Playwright) -> Browser:
    program = program_on_path() or playwright.chromium.executable_path
    if not Path(program).exists():
        raise BrowserMissing("put Chromium on the PATH, or run `playwright install chromium`")
    try:
        return await playwright.chromium.launch(
            executable_path=program,
            args=[*_NO_NETWORK, *_SMALL],
            env={name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
            chromium_sandbox=os.geteuid() != 0,  # it cannot have one as root
            handle_sigint=False,  # it ends when this process does
        )
    except Error as error:
        if os.geteuid() != 0 and re.search(r"(?<![\w-])sandbox", error.message, re.IGNORECASE):
            raise BrowserFailed(f"{program} cannot start its sandbox, which needs user namespaces") from None
        raise BrowserFailed(f"{program} did not start ({first_line(error)})") from None


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:200]


async def _kill_when_too_large(process: psutil.Process) -> None:
    while await asyncio.to_thread(_memory, process) <= MOST_BYTES:
        await asyncio.sleep(WATCH_SECONDS)
    _kill(_family(process))


def _memory(process: psutil.Process) -> int:
    total = 0
    for each in _family(process):
        with suppress(psutil.Error):
            memory = each.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)  # they all map the one program
    return total


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _kill(processes: list[psutil.Process]) -> None:
    for each in processes:
        with suppress(psutil.Error):
            each.kill()
