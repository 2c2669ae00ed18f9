"""Shards on other machines: a plain Celery worker, whose one task is the one that local processes run."""

import logging
import multiprocessing
import os
import re
import socket
from ctypes import c_bool
from importlib import import_module
from importlib.util import find_spec

from resources.counts import counted
from resources.database import database_url
from resources.errors import BadInput, YardwatchError
from resources.settings import Settings

_REDIS_URL = re.compile(r"rediss?://([^/?#\s]*@)?([\w.-]+|\[[\w:.]+\])(:\d{1,5})?(/\d*)?(\?\S*)?")


def check_setup(settings: Settings) -> None:
    if not _REDIS_URL.fullmatch(settings.broker_url or ""):
        raise BadInput("Workers need YARDWATCH_BROKER_URL, which must look like redis://host:6379/0.")
    if database_url(settings).get_backend_name() == "sqlite":
        raise BadInput("YARDWATCH_BROKER_URL needs a Postgres YARDWATCH_DATABASE_URL: workers share no disk.")
    if not (find_spec("celery") and find_spec("redis")):
        raise BadInput("YARDWATCH_BROKER_URL needs the celery extra: install yardwatch[celery].")


def serve(settings: Settings) -> int:
    """Until a signal stops it, when its shards are given up for others to take. Gives the exit status."""
    check_setup(settings)

    from celery import signals

    from crawl_assets.crawl.shards.task import log, take_shard
    from crawl_assets.store.opening import open_store
    from resources.broker import QUEUE, TASK, Broker

    open_store(settings).close()
    broker = Broker(settings)
    broker.check()
    import_module("crawl_assets.crawl.shards.visit_loop")  # once, and not in each shard's process
    name = f"{os.getpid()}@{socket.gethostname()}"
    stopping = multiprocessing.RawValue(c_bool)  # not an Event, whose lock a killed process could keep

    def take(shard_id: int) -> None:
        try:
            take_shard(settings, shard_id, name, lambda: stopping.value)
        except YardwatchError as outage:
            log.error(f"Shard {shard_id}: {outage}")

    broker.app.task(name=TASK, shared=False)(take)
    log.setLevel(logging.INFO)
    ready = f"Worker {name} is ready, and runs up to {counted(settings.workers, 'shard')} at once."
    signals.worker_ready.connect(lambda **_: log.info(ready), weak=False)
    signals.worker_shutting_down.connect(lambda **_: setattr(stopping, "value", True), weak=False)
    worker = broker.app.Worker(
        hostname=f"{QUEUE}-{name}",
        concurrency=settings.workers,
        max_tasks_per_child=1,  # which gives back a shard's memory
        loglevel=logging.WARNING,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.start()
    return 0 if stopping.value else int(worker.exitcode or 0)
