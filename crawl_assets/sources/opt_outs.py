"""A dealer's opt-out outlasts the restoring of a backup that was made before it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, or_, select

from crawl_assets.model import Source
from crawl_assets.sources.removal import erase_rows
from crawl_assets.store.rows import to_source
from crawl_assets.store.tables import sources


@contextmanager
def keeping_opt_outs(
    connection: Connection, on_erased: Callable[[Source], None], on_disabled: Callable[[str], None]
) -> Iterator[None]:
    """Sources that are removed or disabled before the block stay so, whatever it puts in the tables."""
    stopped = set(
        connection.scalars(select(sources.c.key).where(~sources.c.enabled, sources.c.removed_at.is_(None)))
    )
    removed = connection.execute(select(sources).where(sources.c.removed_at.is_not(None))).all()
    yield
    for key in sorted(
        stopped.intersection(connection.scalars(select(sources.c.key).where(sources.c.enabled)))
    ):
        connection.execute(sources.update().where(sources.c.key == key).values(enabled=False))
        on_disabled(key)
    for tombstone in removed:
        same = [sources.c.key == tombstone.key, *([sources.c.url == tombstone.url] if tombstone.url else [])]
        restored = connection.execute(select(sources).where(or_(*same))).all()
        if not restored:
            connection.execute(
                sources.insert(), {name: each for name, each in tombstone._asdict().items() if name != "id"}
            )
        for source in (to_source(row) for row in restored if row.removed_at is None):
            erase_rows(connection, source, tombstone.removed_at)
            on_erased(source)
