"""A dealer's opt-out outlasts the restoring of a backup that was made before it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, or_, select

from crawl_assets.model import Source
from crawl_assets.sources.removal import erase_rows
from crawl_assets.store.rows import to_source
from crawl_assets.store.tables import sources


@contextmanager
def keeping_opt_outs(connection: Connection, on_erased: Callable[[Source], None]) -> Iterator[None]:
    """The sources that are removed before the block are removed after it, whatever it puts in the tables."""
    removed = connection.execute(select(sources).where(sources.c.removed_at.is_not(None))).all()
    yield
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
