"""Gives a pass's shards to processes here or to Celery, and hands on the sources of a worker that dies."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import timedelta

from sqlalchemy import select

from crawl_assets.crawl.plan import WORKERS, Assignment, QueuedSource, Tally
from crawl_assets.crawl.shards.brief import BRIEF_JSON, OFFERED_LOCK, TAKEN_LOCK, TALLY_JSON, Brief, is_held
from crawl_assets.crawl.shards.local import LocalWorker
from crawl_assets.crawl.shards.takeover import Takeover, recount
from crawl_assets.crawl.watching import Watcher
from crawl_assets.listings.evidence import Evidence
from crawl_assets.store.tables import shards
from resources.counts import counted
from resources.database import Database
from resources.errors import YardwatchError
from resources.locks import Locks

WATCH_SECONDS = 0.2
OFFER_SECONDS = 10.0  # for a Celery worker to take a shard, before it is run here
OVERTIME = timedelta(minutes=10)  # past the pass's budget, when a worker is taken to be stuck
# After this many deaths a shard runs here and is halved at each, until the source that kills it is alone.
DEATHS_BY_CHANCE = 2
MOST_DEATHS = 30  # in one pass; finding one such source among a thousand takes a dozen

Offer = Callable[[int], bool]  # sends a shard's number to Celery, and says whether it went


@dataclass(eq=False)
class _Shard:
    id: int
    queue: list[QueuedSource]
    deaths: int
    here: LocalWorker | None
    offered_at: float = field(default_factory=time.monotonic)
    tally: Tally = field(default_factory=Tally)


class Dispatch(ExitStack):
    """Use it under the crawl lock. Leaving it stops every worker."""

    def __init__(self, database: Database, whole: Assignment, watcher: Watcher, offer: Offer | None) -> None:
        super().__init__()
        self._database, self._whole, self._watcher, self._offer = database, whole, watcher, offer
        self._locks = self.enter_context(Locks(database))
        self._takeover = Takeover(database, whole.plan)
        self._running: list[_Shard] = []
        self._ended = Tally()
        self._deaths = 0
        self._one_ended = threading.Event()

    def run(self, queues: list[list[QueuedSource]]) -> Tally:
        settings, evidence = self._whole.settings, Evidence(self._whole.settings)
        for queue in queues:
            self._start(queue, 0, self._offer)
        while self._running:
            if settings.clock.now() > self._whole.plan.ends_at + OVERTIME:
                raise YardwatchError("A worker is stuck, long after the pass's budget. Restart it.")
            self._one_ended.wait(WATCH_SECONDS)
            self._one_ended.clear()
            for shard in list(self._running):
                self._look_at(shard)
            self._watcher.on_progress(self._total())
            if settings.broker_url:
                evidence.collect(self._database)
        evidence.prune()
        with self._database.write() as connection:
            connection.execute(shards.delete())  # those of a pass that died, too
        total = self._total()
        if self._deaths:
            recount(self._database, self._whole.plan.pass_id, total)
        return total

    def _start(self, queue: list[QueuedSource], deaths: int, offer: Offer | None) -> None:
        brief = BRIEF_JSON.dump_json(Brief.of(replace(self._whole, queue=queue))).decode()
        with self._database.write() as connection:
            number = connection.execute(shards.insert().returning(shards.c.id), {"brief": brief}).scalar_one()
        self._locks.try_acquire(OFFERED_LOCK, number)
        here = None if offer and offer(number) else LocalWorker(self._whole.settings, number)
        if here:
            self.callback(here.close)
            here.future.add_done_callback(lambda _: self._one_ended.set())
        self._running.append(_Shard(number, queue, deaths, here))

    def _look_at(self, shard: _Shard) -> None:
        with self._database.read() as connection:
            worker = connection.scalar(select(shards.c.worker).where(shards.c.id == shard.id))
        # Asked before its tally is read, since a worker writes its last word and then lets go.
        if shard.here:
            has_ended = shard.here.future.done()
        elif worker:
            has_ended = not is_held(self._locks, TAKEN_LOCK, shard.id)
        else:
            has_ended = time.monotonic() - shard.offered_at > OFFER_SECONDS
        with self._database.read() as connection:
            state = select(*shards.c["tally", "done", "trouble"]).where(shards.c.id == shard.id)
            tally, is_done, trouble = connection.execute(state).one()
        shard.tally = TALLY_JSON.validate_json(tally or "{}")
        if not has_ended:
            return
        self._withdraw(shard)
        if is_done:
            return
        if shard.here and isinstance(outage := shard.here.future.exception(), YardwatchError):
            raise outage
        if worker or shard.here:
            self._hand_on(shard, f"the worker {worker or 'on this machine'} {trouble or 'died'}")
        else:
            self._note(f"no worker was free, so this machine took {counted(len(shard.queue), 'source')}")
            self._start(shard.queue, shard.deaths, None)

    def _withdraw(self, shard: _Shard) -> None:
        self._running.remove(shard)
        self._ended.add(replace(shard.tally, visiting=[]))
        self._locks.release(OFFERED_LOCK, shard.id)
        if shard.here:
            shard.here.close()

    def _hand_on(self, shard: _Shard, cause: str) -> None:
        self._deaths += 1
        what, _, traceback = cause.partition(":\n")
        if traceback:
            self._ended.tracebacks[f"shard {shard.id}"] = traceback
        if self._deaths >= MOST_DEATHS:
            raise YardwatchError(
                f"{self._deaths} workers died in this pass (the last: {what}). "
                "What was read is saved, and the next run carries on."
            )
        time.sleep(self._whole.settings.host_delay)  # the next worker cannot know when each host was asked
        left, deaths = self._takeover.unfinished(shard.queue, shard.tally), shard.deaths + 1
        self._note(f"{what}, leaving {len(left):,} of {counted(len(shard.queue), 'source')} to take over")
        if not left:
            return
        if deaths < DEATHS_BY_CHANCE:
            self._start(left, deaths, self._offer)
        elif len(shard.queue) == 1 and deaths > DEATHS_BY_CHANCE:
            self._ended.add(self._takeover.give_up(left[0], self._whole.settings.clock.now()))
        else:
            for half in filter(None, (left[::2], left[1::2])):
                self._start(half, deaths, None)

    def _note(self, words: str) -> None:
        problems = self._ended.problems
        problems[WORKERS] = "; ".join(filter(None, (problems.get(WORKERS), words)))

    def _total(self) -> Tally:
        total = Tally(sources=len(self._whole.queue))
        for each in (self._ended, *(shard.tally for shard in self._running)):
            total.add(each)
        return total
