"""A process that runs one shard. It takes its assignment on standard input, and dies when that closes."""

import os
import pickle
import signal
import sys
import threading

from crawl_assets.crawl.plan import Tally
from resources.process import loading

NICENESS = 5  # a crawl fills every core, and must not keep Dagster or the boards waiting for one


def main() -> None:
    os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with loading():  # while the assignment is still being drawn up
        import resources.fetcher.wire  # noqa: F401
        from crawl_assets.crawl.shards.visit_loop import run_shard
        from crawl_assets.store.outages import outage_in
    try:
        assignment = pickle.load(sys.stdin.buffer)
    except EOFError:
        return

    def report(word: Tally | str) -> None:
        pickle.dump(word, reports)
        try:
            reports.flush()
        except BrokenPipeError:
            os._exit(1)

    threading.Thread(target=_die_with_parent, daemon=True).start()
    try:
        run_shard(assignment, report)
    except Exception as error:
        if not (outage := outage_in(error)) and not isinstance(error, OSError):
            raise
        report(outage or f"A worker cannot go on: {error}.")
        os._exit(1)
    os._exit(0)  # all is saved, and the pass is waiting


def _die_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
