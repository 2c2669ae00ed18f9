"""Crawls sites that go past a limit, beside a sound dealer, in a process with a cap on memory and CPU time.

python -m tests.limits.trial [NAME ...]    # each site alone, against the real limits
"""

import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

from crawl_assets.crawl.plan import Work
from crawl_assets.crawl.run_pass import crawl
from crawl_assets.pages import tree
from crawl_assets.pages.data import stock
from crawl_assets.sitemaps import pages_seen, parsing, sitemap_tree
from crawl_assets.sitemaps.lists import listed_cars
from crawl_assets.sources.health import source_rows
from crawl_assets.store import tables
from crawl_assets.store.opening import open_store
from resources.fetcher import Fetcher, client
from resources.settings import Settings
from tests.dealers import Dealer, advert
from tests.limits.sites import EXCESSES, NAME_OUTSIDE, OUTSIDE
from tests.sitemaps.dealer import page
from tests.webserver import serving

SOUND_CARS = 5
REAL_CAPS = {"memory": 1536 * 2**20, "cpu": 90}
SMALL_CAPS = {"memory": 512 * 2**20, "cpu": 30}

_SHRUNK = {
    client: ["MAX_BYTES"],
    parsing: ["MAX_BYTES", "MAX_PARTS", "MAX_ENTRIES"],
    sitemap_tree: ["MAX_FILES", "MAX_URLS", "MAX_URL_CHARACTERS"],
    listed_cars: ["MAX_PAGES"],
    stock: ["MOST_OBJECTS"],
    tree: ["MAX_TAGS"],
    pages_seen: ["MAX_HELD_BYTES"],
}


@dataclass
class Trial:
    sources: dict  # each one's row, by key
    peak_mb: float
    cpu_seconds: float
    outside_was_reached: bool


@contextmanager
def limits(small):
    """A fortieth of each size and count, and 8 s for a reply, so that the suite can afford them all."""
    with ExitStack() as stack:
        if small:
            for module, names in _SHRUNK.items():
                stack.enter_context(
                    patch.multiple(module, **{each: getattr(module, each) // 40 for each in names})
                )
            stack.enter_context(
                patch.object(stock.stock_in, "__defaults__", (None, None, stock.MOST_OBJECTS))
            )
            stack.enter_context(patch.object(sitemap_tree, "FILE_SECONDS", 8))
            stack.enter_context(
                patch.dict(Fetcher.get.__kwdefaults__, max_bytes=client.MAX_BYTES, deadline=8)
            )
        yield


def run_trial(names, *, small):
    with ExitStack() as stack:
        outside = stack.enter_context(socket.create_server((OUTSIDE, 0)))
        urls = {"sound": Dealer(stack.enter_context(serving()), "sound", map(advert, range(SOUND_CARS))).url}
        stack.enter_context(limits(small))
        for name in names:
            site = stack.enter_context(serving())
            site.routes["/"], site.outside = page(), f"http://{OUTSIDE}:{outside.getsockname()[1]}"
            EXCESSES[name].build(site)
            urls[name] = site.url
        environment = {
            name: text for name, text in os.environ.items() if not name.startswith("YARDWATCH_")
        } | {
            "YARDWATCH_HOME": stack.enter_context(tempfile.TemporaryDirectory()),
            "YARDWATCH_ALLOW_NETWORKS": "127.0.0.1/32",
            "YARDWATCH_HOST_DELAY": "0",
            "YARDWATCH_WORKERS": "1",
        }
        script = f"from tests.limits.trial import crawl_capped; crawl_capped({urls!r}, {small})"
        root = Path(__file__).parents[2]
        printed = subprocess.check_output(
            [sys.executable, "-c", script], env=environment, cwd=root, timeout=600
        )
        outside.setblocking(False)
        reached = False
        with suppress(BlockingIOError), outside.accept()[0]:
            reached = True
        return Trial(*json.loads(printed), reached)


def crawl_capped(urls, small):
    caps = SMALL_CAPS if small else REAL_CAPS
    resource.setrlimit(resource.RLIMIT_DATA, (caps["memory"],) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (caps["cpu"],) * 2)
    look_up = socket.getaddrinfo
    socket.getaddrinfo = lambda name, *rest: look_up(OUTSIDE if name == NAME_OUTSIDE else name, *rest)
    settings = Settings.from_env()
    now = settings.clock.now()
    usual = {"kind": "dealer", "added_at": now, "enabled_at": now}
    with limits(small), open_store(settings) as database:
        with database.write() as connection:
            rows = [{"key": key, "name": key, "url": url, **usual} for key, url in urls.items()]
            connection.execute(tables.sources.insert(), rows)
        crawl(database, settings, Work(timedelta(hours=2)))
        with database.read() as connection:
            sources = {row["key"]: row for row in source_rows(connection)}
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line)
    print(json.dumps([sources, int(peak.split()[1]) / 1024, time.process_time()], default=str))


def main(names):
    print(f"{'site':42} {'wall s':>7} {'CPU s':>6} {'MB':>5}  outcome")
    faults = 0
    for name in names:
        began = time.monotonic()
        trial = run_trial([name], small=False)
        row, expected = trial.sources[name], EXCESSES[name]
        right = row["last_outcome"] == expected.outcome and expected.words in (row["last_note"] or "")
        right &= trial.sources["sound"]["live_listings"] == SOUND_CARS and not trial.outside_was_reached
        faults += not right
        figures = f"{time.monotonic() - began:7.1f} {trial.cpu_seconds:6.1f} {trial.peak_mb:5.0f}"
        print(f"{name:42} {figures}  {row['last_outcome']}{'' if right else f' WRONG: {row}'}", flush=True)
    return faults


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or EXCESSES))
