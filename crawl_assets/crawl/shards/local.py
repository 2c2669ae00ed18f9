"""A shard on this machine, in the standard library's process pool."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

from crawl_assets.crawl.shards.task import take_shard
from resources.settings import Settings


class LocalWorker:
    """Each has a pool of one, since a death in a pool ends all of that pool's processes."""

    def __init__(self, settings: Settings, shard_id: int) -> None:
        others = set(multiprocessing.active_children())
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_parent)
        self.future = self._pool.submit(take_shard, settings, shard_id, "on this machine")
        self._processes = set(multiprocessing.active_children()) - others

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._pool.shutdown()


def _follow_parent() -> None:
    """Ctrl-C is for the parent, and this process dies when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def die_with_it() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=die_with_it, daemon=True).start()
