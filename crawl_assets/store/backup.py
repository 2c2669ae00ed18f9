"""Writes a backup from one snapshot, in flat memory, without holding up a crawl."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson
from sqlalchemy import JSON, Connection, LargeBinary, Table, Text, cast, select, type_coerce

from crawl_assets.store import archive
from crawl_assets.store.archive import Manifest, TableEntry
from crawl_assets.store.opening import format_of
from crawl_assets.store.tables import metadata
from resources.database import Database
from resources.files import written_whole

ROWS_AT_ONCE = 2000
FILES_AT_ONCE = 20  # for a table whose rows hold whole files


def data_tables() -> list[Table]:
    return [table for table in metadata.sorted_tables if not table.info.get("local")]


def back_up(database: Database, home: Path, path: Path, now: datetime) -> Manifest:
    with written_whole(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as packed:
        with database.read() as connection:
            version = format_of(connection)
            tables = {str(table.name): _write_table(connection, table, packed) for table in data_tables()}
        assert version
        manifest = Manifest(
            format=version, made_at=now.isoformat(), tables=tables, saved_pages=_write_evidence(home, packed)
        )
        packed.writestr(archive.MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    return manifest


def _write_table(connection: Connection, table: Table, packed: ZipFile) -> TableEntry:
    columns = [
        cast(each, Text) if isinstance(each.type, JSON) else type_coerce(each, archive.stored_type(each))
        for each in table.c
    ]
    holds_files = any(isinstance(each.type, LargeBinary) for each in table.c)
    at_once = FILES_AT_ONCE if holds_files else ROWS_AT_ONCE
    query = select(*columns).order_by(*table.primary_key).execution_options(yield_per=at_once)
    count = 0
    with packed.open(archive.member_of(table.name), "w", force_zip64=True) as member:
        for rows in connection.execute(query).partitions():
            member.write(b"".join(orjson.dumps(tuple(row), archive.encode) + b"\n" for row in rows))
            count += len(rows)
    return TableEntry(columns=[str(each.name) for each in table.c], rows=count)


def _write_evidence(home: Path, packed: ZipFile) -> int:
    count = 0
    for path in sorted((home / archive.EVIDENCE).rglob("*.gz")):
        with suppress(FileNotFoundError), path.open("rb") as page:  # a crawl may have just pruned it
            entry = ZipInfo.from_file(path, path.relative_to(home), strict_timestamps=False)
            with packed.open(entry, "w") as member:
                shutil.copyfileobj(page, member)
            count += 1
    return count
