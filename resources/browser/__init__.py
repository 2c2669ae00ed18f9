"""Opens a page in Chromium, for a site whose stock needs scripts. The fetcher makes all its requests."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec

from resources.browser.results import BrowserFailed, BrowserMissing, DataCall, Rendering
from resources.browser.slots import browser_slot
from resources.fetcher import Fetcher

__all__ = ["BrowserFailed", "BrowserMissing", "DataCall", "Rendering", "render"]

SECONDS = 300.0


async def render(
    fetcher: Fetcher,
    url: str,
    *,
    enough: Callable[[Sequence[DataCall]], bool] | None = None,
    seconds: float = SECONDS,
) -> Rendering:
    """Presses "Load more" and scrolls until nothing more comes, or until the calls so far are `enough`.

    Raises a FetchError. The wait for a free browser does not spend `seconds`.
    """
    if not (find_spec("playwright") and find_spec("psutil")):
        raise BrowserMissing("install Yardwatch's `browser` extra, as with `uv sync --extra browser`")
    from resources.browser.browsing import browse

    await fetcher.robots(url)  # a site that is down is not worth a browser
    async with browser_slot(fetcher.settings.home):
        return await browse(fetcher, url, enough, seconds)
