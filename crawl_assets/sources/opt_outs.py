"""A dealer's opt-out outlasts the database, and so the restoring of a backup that was made before it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection, or_, select

from crawl_assets.model import Source
from crawl_assets.sources.removal import erase_rows
from crawl_assets.store.rows import to_source
from crawl_assets.store.tables import sources
from resources.errors import YardwatchError

FOLDER = "opt-outs"  # in the home: a file for each source that is removed or disabled

_STOPS = select(*(sources.c[name] for name in ("key", "name", "url", "kind", "enabled", "removed_at")))


def note_opt_outs(connection: Connection, home: Path) -> None:
    """Brings the files up to date with the database. Those of sources that it lacks stay."""
    folder = home / FOLDER
    try:
        noted = {path.stem for path in folder.glob("*.json")}
        for row in connection.execute(_STOPS):
            path = folder / f"{row.key[:200]}.json"
            if not row.enabled:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft = path.with_suffix(".new")
                draft.write_bytes(orjson.dumps(row._asdict(), option=orjson.OPT_NON_STR_KEYS))
                draft.replace(path)
            elif path.stem in noted:
                path.unlink()
    except OSError as error:
        raise YardwatchError(f"Cannot note the opt-outs in {folder}: {error.strerror}.") from None


@contextmanager
def keeping_opt_outs(
    connection: Connection,
    home: Path,
    on_erased: Callable[[Source], None],
    on_disabled: Callable[[str], None],
) -> Iterator[None]:
    """Sources that are removed or disabled before the block stay so, whatever it puts in the tables."""
    stops = {each["key"]: each for each in _noted(home)}
    stops |= {row.key: row._asdict() for row in connection.execute(_STOPS)}
    yield
    for key, stop in sorted(stops.items()):
        if stop["enabled"]:
            continue
        same = [sources.c.key == key, *([sources.c.url == stop["url"]] if stop["url"] else [])]
        restored = connection.execute(select(sources).where(or_(*same))).all()
        if (removed_at := stop["removed_at"]) and not restored:
            connection.execute(sources.insert(), stop | {"added_at": removed_at, "enabled_at": removed_at})
        for row in restored:
            if removed_at and not row.removed_at:
                erase_rows(connection, to_source(row), removed_at)
                on_erased(to_source(row))
            elif row.enabled:
                connection.execute(sources.update().where(sources.c.id == row.id).values(enabled=False))
                on_disabled(row.key)


def _noted(home: Path) -> Iterator[dict[str, Any]]:
    for path in sorted((home / FOLDER).glob("*.json")):
        try:
            stop = orjson.loads(path.read_bytes())
            yield stop | {"removed_at": stop["removed_at"] and datetime.fromisoformat(stop["removed_at"])}
        except (OSError, ValueError, LookupError, TypeError):
            raise YardwatchError(f"Cannot read the opt-out in {path}. Mend or delete that file.") from None
