"""Restores a backup into either database, whole or not at all.

The tables are built in the backup's own format, filled, and then migrated, so any later release can read it.
"""

import io
import os
import tempfile
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson
from sqlalchemy import Column, Connection, MetaData, Table, exists, func, select, text
from sqlalchemy.exc import DataError, IntegrityError, SAWarning

from crawl_assets.store import archive
from crawl_assets.store.archive import Manifest, TableEntry
from crawl_assets.store.backup import data_tables
from crawl_assets.store.opening import VERSION_TABLE, migrate, refuse_newer
from crawl_assets.store.outages import cause_of
from crawl_assets.store.public_views import remaking_views
from crawl_assets.store.tables import metadata
from crawl_assets.store.writing import insert_rows
from resources.database import Database
from resources.errors import BadInput

BYTES_AT_ONCE = 1024 * 1024
LONGEST_MANIFEST = 1024 * 1024

_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, AttributeError, RuntimeError)
_KEYS_AND_INDEXES = text(
    """SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid = to_regclass(:table) AND contype = 'f'
    UNION ALL SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = to_regclass(:table) AND NOT indisunique"""
)

Around = Callable[[Connection], AbstractContextManager[None]]


class Backup:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reading() as packed, packed.open(archive.MANIFEST) as member:
            self.manifest: Manifest = orjson.loads(member.read(LONGEST_MANIFEST))
            refuse_newer(str(self.manifest["format"]), "backup", BadInput)
            self.made_at = datetime.fromisoformat(self.manifest["made_at"])

    def restore(self, database: Database, home: Path, around: Around) -> None:
        """Replaces all that is held. `around` sees the data before and after, in the same transaction."""
        with self._reading() as packed, tempfile.TemporaryDirectory(prefix=".restoring-", dir=home) as folder:
            with database.write() as connection, around(connection):
                _unpack_evidence(packed, Path(folder))
                with remaking_views(connection):
                    self._rebuild(connection, packed)
            with suppress(FileNotFoundError):
                (home / archive.EVIDENCE).rename(Path(folder, "replaced"))
            Path(folder, archive.EVIDENCE).rename(home / archive.EVIDENCE)

    def _rebuild(self, connection: Connection, packed: ZipFile) -> None:
        metadata.drop_all(connection)
        connection.execute(text(f"DROP TABLE {VERSION_TABLE}"))
        migrate(connection, self.manifest["format"])
        entries, as_it_was = self.manifest["tables"], MetaData()
        with warnings.catch_warnings(action="ignore", category=SAWarning):  # it skips an index on lower()
            as_it_was.reflect(connection, only=lambda name, _: name in entries)
        if unknown := entries.keys() - as_it_was.tables.keys():
            raise ValueError(f"its format has no table {min(unknown)}")
        for each in as_it_was.sorted_tables:
            if each.name in entries:
                with _checked_afterwards(connection, each):
                    _fill(connection, each, entries[each.name], packed)
                _tell_postgres(connection, each)
        migrate(connection)

    @contextmanager
    def _reading(self) -> Iterator[ZipFile]:
        try:
            file = self._path.open("rb")
        except OSError as error:
            raise BadInput(f"Cannot read {self._path}: {error.strerror}.") from None
        try:
            with file, ZipFile(file) as packed:
                yield packed
        except (*_DAMAGE, DataError, IntegrityError) as error:
            raise BadInput(f"{self._path} is damaged, or is no Yardwatch backup: {cause_of(error)}") from None


def holds_data(connection: Connection) -> bool:
    return any(connection.scalar(select(exists().select_from(each))) for each in data_tables())


def _fill(connection: Connection, target: Table, entry: TableEntry, packed: ZipFile) -> None:
    columns = [target.c[name] for name in entry["columns"]]
    as_stored = Table(
        target.name, MetaData(), *(Column(each.name, archive.stored_type(each)) for each in columns)
    )
    insert_rows(connection, as_stored, entry["columns"], _rows(target.name, columns, entry["rows"], packed))


def _rows(table: str, columns: list[Column[Any]], stated: int, packed: ZipFile) -> Iterator[list[Any]]:
    decoders = [(place, decode) for place, each in enumerate(columns) if (decode := archive.decoder(each))]
    count = 0
    with io.BufferedReader(packed.open(archive.member_of(table))) as buffered:  # type: ignore[type-var]
        while lines := buffered.readlines(BYTES_AT_ONCE):
            rows = list(map(orjson.loads, lines))
            if any(len(row) != len(columns) for row in rows):
                raise ValueError(f"a row of {table} does not fit its columns")
            for place, decode in decoders:
                for row in rows:
                    row[place] = None if row[place] is None else decode(row[place])
            yield from rows
            count += len(rows)
    if count != stated:
        raise ValueError(f"it holds {count:,} of the {stated:,} rows of {table}")


@contextmanager
def _checked_afterwards(connection: Connection, target: Table) -> Iterator[None]:
    """Postgres builds an index, and checks a foreign key, much faster at once than row by row."""
    is_postgres = connection.dialect.name == "postgresql"
    pairs = connection.execute(_KEYS_AND_INDEXES, {"table": target.name}).all() if is_postgres else []
    for drop, _ in pairs:
        connection.execute(text(drop))
    yield
    for _, create in pairs:
        connection.execute(text(create))


def _tell_postgres(connection: Connection, target: Table) -> None:
    """It would hand out the restored ids again, and plan its queries as for an empty table."""
    if connection.dialect.name != "postgresql":
        return
    if (key := target.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(target.name, key.name)
        connection.execute(select(func.setval(sequence, func.max(key))))
    connection.execute(text(f"ANALYZE {connection.dialect.identifier_preparer.format_table(target)}"))


def _unpack_evidence(packed: ZipFile, folder: Path) -> None:
    (folder / archive.EVIDENCE).mkdir()
    for entry in packed.infolist():
        if entry.filename.startswith(f"{archive.EVIDENCE}/"):
            path = packed.extract(entry, folder)  # which keeps any name inside the folder
            saved_at = time.mktime((*entry.date_time, 0, 0, -1))
            os.utime(path, (saved_at, saved_at))  # the oldest give way to the size budget first
