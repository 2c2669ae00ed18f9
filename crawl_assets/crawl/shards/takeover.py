"""What a dead worker left undone, and what it did. The database knows both better than its last report."""

from collections import Counter
from datetime import datetime

from sqlalchemy import func, select

from crawl_assets.crawl.plan import Plan, Stop, Tally
from crawl_assets.model import EventKind, Outcome
from crawl_assets.store.tables import events, sources, traversals
from resources.database import Database


class Takeover:
    """Make it before any shard starts."""

    def __init__(self, database: Database, plan: Plan) -> None:
        self._database, self._plan = database, plan
        self._visited_before = self._last_visits()
        with database.read() as connection:
            self._last_event = connection.scalar(select(func.max(events.c.id))) or 0
            self._last_traversal = connection.scalar(select(func.max(traversals.c.id))) or 0

    def unfinished(self, stops: list[Stop]) -> list[Stop]:
        before, now = self._visited_before, self._last_visits()
        return [stop for stop in stops if now.get(stop.source.id) == before.get(stop.source.id)]

    def recount(self, tally: Tally) -> None:
        """A visit that was cut short reported nothing of what it had saved."""
        pass_id = self._plan.pass_id
        happened = select(events.c.kind, func.count()).where(
            events.c.id > self._last_event, events.c.pass_id == pass_id
        )
        walked = select(traversals).where(
            traversals.c.id > self._last_traversal, traversals.c.pass_id == pass_id
        )
        with self._database.read() as connection:
            counts = Counter(dict(connection.execute(happened.group_by(events.c.kind)).all()))
            walks = {walk.source_id: walk for walk in connection.execute(walked.order_by(traversals.c.id))}
        counts.update(walk.outcome for walk in walks.values())
        counts.update(done=tally.sources, urls=sum(walk.urls for walk in walks.values()))
        for name in (*EventKind, *Outcome, "done", "urls"):
            tally.counts[str(name)] = counts[name]

    def _last_visits(self) -> dict[int, datetime | None]:
        with self._database.read() as connection:
            return dict(connection.execute(select(sources.c.id, sources.c.last_visited_at)).all())
