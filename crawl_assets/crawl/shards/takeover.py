"""What a dead worker or a dead pass left undone, and what it did. The database knows both."""

from collections import Counter
from datetime import datetime

from sqlalchemy import func, select

from crawl_assets.crawl.plan import Plan, QueuedSource, Tally
from crawl_assets.model import EventKind, Outcome
from crawl_assets.store.tables import events, sources, traversals
from resources.database import Database


class ProcessDied(Exception):
    """Each process that visited a source died."""


class Takeover:
    """Make it before any shard starts."""

    def __init__(self, database: Database, plan: Plan) -> None:
        self._database, self._plan = database, plan
        self._visited_before = self._last_visits()

    def unfinished(self, queue: list[QueuedSource], reported: Tally) -> list[QueuedSource]:
        """A visit that was put off, as when its site asks us to wait, shows only in the worker's report."""
        before, now = self._visited_before, self._last_visits()
        unvisited = (each for each in queue if now.get(each.source.id) == before.get(each.source.id))
        return [each for each in unvisited if each.source.key not in reported.problems]

    def give_up(self, queued: QueuedSource, now: datetime) -> Tally:
        from crawl_assets.crawl.visits.visit_log import file_fault  # with the rest of a visit, slow to load

        with self._database.write() as connection:
            return file_fault(connection, self._plan, queued, ProcessDied(), now)

    def _last_visits(self) -> dict[int, datetime | None]:
        with self._database.read() as connection:
            return dict(connection.execute(select(sources.c.id, sources.c.last_visited_at)).all())


def recount(database: Database, pass_id: int, tally: Tally) -> None:
    """A visit that was cut short reported nothing of what it had saved."""
    happened = select(events.c.kind, func.count()).where(events.c.pass_id == pass_id).group_by(events.c.kind)
    walked = select(traversals).where(traversals.c.pass_id == pass_id).order_by(traversals.c.id)
    with database.read() as connection:
        counts = Counter(dict(connection.execute(happened).all()))
        walks = {walk.source_id: walk for walk in connection.execute(walked)}
    counts.update(walk.outcome for walk in walks.values())
    counts.update(done=tally.sources, urls=sum(walk.urls for walk in walks.values()))
    for name in (*EventKind, *Outcome, "done", "urls"):
        tally.counts[str(name)] = counts[name]
