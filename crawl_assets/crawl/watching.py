"""Lets a caller follow any pass that runs inside a block, through Dagster or not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from crawl_assets.crawl.plan import Report, Tally


class Watcher(NamedTuple):
    on_progress: Report = lambda _: (
        None
    )  # a few times a second, waiting or not; it may raise, to stop the pass
    on_note: Callable[[str], None] = lambda _: None  # that the pass waits or is resumed, and where it runs


_watcher = ContextVar("watcher", default=Watcher())  # noqa: B039
current_watcher = _watcher.get


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Those that were watching already go on doing so."""
    outer = current_watcher()

    def on_progress(tally: Tally) -> None:
        outer.on_progress(tally)
        watcher.on_progress(tally)

    def on_note(words: str) -> None:
        outer.on_note(words)
        watcher.on_note(words)

    token = _watcher.set(Watcher(on_progress, on_note))
    try:
        yield
    finally:
        _watcher.reset(token)
