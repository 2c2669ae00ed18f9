"""A shard on this machine, in the standard library's process pool."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from multiprocessing import forkserver
from pathlib import Path

from crawl_assets.crawl.shards.task import take_shard
from resources.settings import Settings

_CRAWLING_CODE = [__name__, "crawl_assets.crawl.shards.visit_loop", "resources.fetcher.wire"]


def start_loading() -> None:
    """Has the process that workers are forked from load their code, while this one goes on."""
    multiprocessing.set_forkserver_preload(_CRAWLING_CODE)
    with chdir(Path(__file__).parents[3]):  # before Python 3.12.8 it looks for code in its own folder first
        forkserver.ensure_running()


class LocalWorker:
    """Each has a pool of one, since a death in a pool ends all of that pool's processes."""

    def __init__(self, settings: Settings, shard_id: int) -> None:
        start_loading()
        context = multiprocessing.get_context("forkserver")
        others = set(multiprocessing.active_children())
        self._pool = ProcessPoolExecutor(1, context, _follow_parent, (dict(os.environ),))
        self.future = self._pool.submit(take_shard, settings, shard_id, "on this machine")
        self._processes = set(multiprocessing.active_children()) - others

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._pool.shutdown()


def _follow_parent(environment: dict[str, str]) -> None:
    """Ctrl-C is for the parent, and this process dies when it does."""
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def die_with_it() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=die_with_it, daemon=True).start()
