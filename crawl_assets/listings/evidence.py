"""Compressed copies of the pages that looked gone or could not be read, under a size budget."""

import gzip
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from crawl_assets.store.archive import EVIDENCE
from crawl_assets.store.tables import evidence_in_transit
from resources.database import Database
from resources.settings import Settings

Shelf = Literal["unread", "gone"]
SHELVES: tuple[Shelf, ...] = ("unread", "gone")  # in the order that they give way to the budget
COLLECTED_AT_ONCE = 100


class Evidence:
    """With a broker a shard may be on any machine, so its copies wait in the database to be collected."""

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.home / EVIDENCE
        self._budget = int(settings.evidence_mb * 1_000_000)
        self._unpruned = 0
        self._transit = Database(settings) if settings.broker_url else None

    def path(self, shelf: Shelf, source_id: int, url: str) -> Path:
        name = blake2b(url.encode(), digest_size=10).hexdigest()
        return self._folder / shelf / str(source_id) / f"{name}.html.gz"

    def keep(self, shelf: Shelf, source_id: int, url: str, body: bytes) -> None:
        packed = gzip.compress(body, compresslevel=3)
        if len(packed) > self._budget:
            return
        if self._transit is None:
            self._shelve(shelf, source_id, url, packed)
            return
        with self._transit.write() as connection:
            copy = {"shelf": shelf, "source_id": source_id, "url": url, "packed": packed}
            connection.execute(evidence_in_transit.insert(), copy)

    def collect(self, database: Database) -> None:
        """Moves the copies that wait in the database into this machine's folder."""
        oldest = evidence_in_transit.select().order_by(evidence_in_transit.c.id).limit(COLLECTED_AT_ONCE)
        while True:
            with database.write() as connection:
                if not (copies := connection.execute(oldest).all()):
                    return
                for copy in copies:
                    self._shelve(copy.shelf, copy.source_id, copy.url, copy.packed)
                connection.execute(
                    evidence_in_transit.delete().where(
                        evidence_in_transit.c.id.in_([copy.id for copy in copies])
                    )
                )

    def _shelve(self, shelf: Shelf, source_id: int, url: str, packed: bytes) -> None:
        path = self.path(shelf, source_id, url)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_bytes(packed)
        draft.replace(path)
        self._unpruned += len(packed)
        if self._unpruned > self._budget / 20:
            self.prune()

    def prune(self) -> None:
        """Removes the oldest copies, of unreadable pages first, until the rest fit the budget."""
        if self._transit:
            self._transit.close()  # a shard ends with this
        if not self._unpruned:
            return
        self._unpruned = 0
        copies = [copy for shelf in SHELVES for copy in sorted(_copies(self._folder / shelf))]
        excess = sum(size for _, size, _ in copies) - self._budget
        for _, size, path in copies:
            if excess <= 0:
                break
            path.unlink(missing_ok=True)
            excess -= size


def _copies(folder: Path) -> list[tuple[float, int, Path]]:
    found = []
    for path in folder.glob("*/*.gz"):
        try:
            status = path.stat()
        except FileNotFoundError:  # another shard has just pruned it
            continue
        found.append((status.st_mtime, status.st_size, path))
    return found
