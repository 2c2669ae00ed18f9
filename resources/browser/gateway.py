"""The browser's only way out: each request is paused, made by the fetcher, and its reply handed back.

This uses the DevTools protocol, because Playwright's own routes do not see where a redirect leads.
"""

import asyncio
import re
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from playwright.async_api import CDPSession, Error

from resources.browser.results import DataCall
from resources.browser.unwanted import is_unwanted
from resources.fetcher import AskedToWait, Call, Fetcher, FetchError, Reply, host_of

MOST_REQUESTS = 1000
MOST_BYTES = 100 * 1024 * 1024
# A page that polls is never quiet, so data calls are awaited for this long, and this many turns at its host.
CHATTER_SECONDS = CHATTER_TURNS = 20

_DATA = ("XHR", "Fetch")
_FILES = ("Script", "Stylesheet")
_LOADED = ("Document", *_FILES, *_DATA)
_METHODS = ("GET", "POST", "OPTIONS")
_NOT_REPEATED = re.compile(r"cookie|user-agent|accept-(?:encoding|language)|sec-.*|if-.*|priority", re.I)
_NOT_HANDED_BACK = ("content-encoding", "content-length", "transfer-encoding")
# No popups, downloads, dialogs or other programs.
_SANDBOX = ("content-security-policy", "sandbox allow-scripts allow-same-origin allow-forms")


class Gateway:
    def __init__(self, fetcher: Fetcher, session: CDPSession, main_frame: str) -> None:
        self.step = 0
        self.page: Reply | FetchError | None = None  # how the main frame's last request ended
        self.problem = ""  # the first thing that may have cost us cars
        self.failures: list[FetchError] = []
        self._fetcher, self._session, self._main_frame = fetcher, session, main_frame
        self._calls: dict[int, DataCall] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._files: dict[str, Reply] = {}  # each page of a list asks for the same ones
        self._opened: set[str] = set()
        self._own_hosts: set[str] = set()
        self._requests = self._bytes = self._waiting = 0
        self._last_reply = self._last_file = monotonic()

    @property
    def calls(self) -> tuple[DataCall, ...]:
        return tuple(call for _, call in sorted(self._calls.items()))

    async def __aenter__(self) -> "Gateway":
        self._session.on("Fetch.requestPaused", self._take)
        await self._session.send("Fetch.enable")
        return self

    async def __aexit__(self, *_: object) -> None:
        self._session.remove_listener("Fetch.requestPaused", self._take)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def settle(self, quiet_seconds: float) -> None:
        """Waits until the page has asked for nothing for that long."""
        self._last_reply = self._last_file = monotonic()
        delays = [self._fetcher.delay_of(url) or 0.0 for url in self._opened]
        patience = CHATTER_SECONDS + CHATTER_TURNS * max([self._fetcher.settings.host_delay, *delays])
        while self._waiting or monotonic() < self._last_reply + quiet_seconds:
            if monotonic() > self._last_file + patience:
                self.note("the page never stopped making requests")
                return
            await asyncio.sleep(0.05)

    def note(self, problem: str) -> None:
        self.problem = self.problem or problem

    def _take(self, event: dict[str, Any]) -> None:
        task = asyncio.create_task(self._answer(event))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, event: dict[str, Any]) -> None:
        call, kind = _call_of(event["request"]), event["resourceType"]
        is_page = kind == "Document" and event.get("frameId") == self._main_frame
        reply = self._files.get(call.url) if kind in _FILES else None
        if reply:
            self._last_reply = monotonic()
        elif self._admits(call, kind, is_page):
            reply = await self._fetch(call, kind, is_page)
        paused = {"requestId": event["requestId"]}
        # A document that refuses us is not run: its scripts may be a challenge.
        if reply and (kind != "Document" or reply.status == 200 or 300 <= reply.status < 400):
            with suppress(Error):  # as when the page has given up the request, or a header is unfit
                await self._session.send("Fetch.fulfillRequest", paused | _fulfilment(reply))
                return
        with suppress(Error):
            await self._session.send("Fetch.failRequest", paused | {"errorReason": "Aborted"})

    def _admits(self, call: Call, kind: str, is_page: bool) -> bool:
        wanted = call.method in _METHODS and (kind in _LOADED or call.method == "OPTIONS")
        if not wanted or is_unwanted(call):
            return False
        if is_page and not self.step and call.url in self._opened:
            self.note("the page reloads itself, as a challenge does, and we do not pass those")
        elif self._requests >= MOST_REQUESTS:
            self.note(f"the page made more requests than our limit of {MOST_REQUESTS:,}")
        elif self._bytes > MOST_BYTES:
            self.note(f"the page loaded more than our limit of {MOST_BYTES:,} bytes")
        else:
            return True
        return False

    async def _fetch(self, call: Call, kind: str, is_page: bool) -> Reply | None:
        self._requests += 1
        self._waiting += 1
        number, step = self._requests, self.step
        if is_page:
            self._own_hosts.add(host_of(call.url))
        outcome: Reply | FetchError
        try:
            outcome = await self._fetcher.relay(call)
        except FetchError as error:
            outcome = error
        finally:
            self._waiting -= 1
            self._last_reply = monotonic()
            if kind not in _DATA:
                self._last_file = monotonic()
        if is_page:
            self.page = outcome
            if isinstance(outcome, Reply) and outcome.status >= 400:
                self.note(f"{call.url[:200]} answered {outcome.status}")
        if kind != "Stylesheet":
            self._judge(call, outcome, step)
        if isinstance(outcome, FetchError):
            return None
        self._bytes += len(outcome.body)
        if outcome.status == 200 and is_page:
            self._opened.add(call.url)
        elif outcome.status == 200 and kind in _FILES:
            self._files[call.url] = outcome
        if kind in _DATA and call.method != "OPTIONS" and not 300 <= outcome.status < 400:
            headers = {name: text for name, text in call.headers.items() if not _NOT_REPEATED.fullmatch(name)}
            self._calls[number] = DataCall(replace(call, headers=headers), outcome, step)
        return outcome

    def _judge(self, call: Call, outcome: Reply | FetchError, step: int) -> None:
        """Most pages load some widget that fails. What fails after a press or a scroll may be cars."""
        matters = step > 0 or host_of(call.url) in self._own_hosts
        if isinstance(outcome, FetchError):
            self.failures.append(outcome)
            if matters or isinstance(outcome, AskedToWait):
                self.note(f"{call.url[:200]} was not loaded: {outcome}")
        # Pages ask who is logged in, and some lists end in a 404.
        elif (
            matters and outcome.status >= 400 and outcome.status not in ((404,) if step else (400, 401, 404))
        ):
            self.note(f"{call.url[:200]} answered {outcome.status}")


def _call_of(request: dict[str, Any]) -> Call:
    body = b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
    headers = {name.lower(): text for name, text in request["headers"].items()}
    return Call(request["url"], request["method"], headers, body)


def _fulfilment(reply: Reply) -> dict[str, Any]:
    headers = [
        (name, line)
        for name, text in reply.headers.items()
        if name not in _NOT_HANDED_BACK
        for line in text.split("\n")
    ]
    return {
        "responseCode": reply.status,
        "responsePhrase": "Relayed",
        "responseHeaders": [{"name": name, "value": text} for name, text in [*headers, _SANDBOX]],
        "body": b64encode(reply.body).decode(),
    }
