"""What a browser brings back, and how it fails."""

from dataclasses import dataclass

from resources.fetcher import Call, FetchError, Reply


@dataclass(frozen=True, slots=True)
class DataCall:
    """A request that the page's scripts made. `call` can be given to the fetcher as it is."""

    call: Call
    reply: Reply
    step: int  # 0 while the page loaded, and then the number of presses and scrolls so far


@dataclass(frozen=True, slots=True)
class Rendering:
    pages: tuple[Reply, ...]  # as rendered: the page, what "Next" put in its place, and its frames
    calls: tuple[DataCall, ...]  # in the order in which they were made
    ended: bool  # nothing more came, and nothing failed that might have brought more
    note: str  # why it has not ended
    failures: tuple[FetchError, ...] = ()  # of scripts, frames and data calls, on any host


class BrowserMissing(FetchError):
    reason = "needs_browser"

    def __str__(self) -> str:
        return f"its stock needs a browser: {self.args[0]}"


class BrowserFailed(FetchError):
    """Chromium did not start, crashed, or passed a limit before it showed the page."""

    reason = "browser_failed"
