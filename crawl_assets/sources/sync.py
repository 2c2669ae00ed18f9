"""The source list from PostgREST, by hand or before each deep pass."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, insert

from crawl_assets.sources.editing import import_sources
from crawl_assets.sources.entries import LAYOUT, Entry, to_entry
from crawl_assets.store.tables import source_syncs
from crawl_assets.tabular import quoted
from resources.database import Database
from resources.errors import BadInput, YardwatchError
from resources.postgrest import IncompleteRead, read_whole
from resources.settings import Settings


@dataclass(frozen=True, slots=True)
class SyncReport:
    whole: bool
    note: str  # the counts, or why nothing was changed
    details: tuple[str, ...] = ()


def sync_sources(database: Database, settings: Settings) -> SyncReport | None:
    """A list that cannot be read whole changes nothing, so the crawl goes on with the last good one."""
    if settings.postgrest_url is None:
        return None
    try:
        entries = fetch_entries(settings.postgrest_url, settings.postgrest_key)
        with database.write() as connection:
            imported = import_sources(connection, entries, settings.clock.now())
            # Renames and moves go on record with the counts, since nobody watches a sync.
            note = " ".join([imported.summary, *imported.details[: len(imported.changed)]])
            return _record(connection, settings, SyncReport(True, note, tuple(imported.details)))
    except YardwatchError as error:
        with database.write() as connection:
            return _record(connection, settings, SyncReport(False, str(error)))


def fetch_entries(url: str, key: str | None) -> list[Entry]:
    where = public_name(url)
    try:
        listed = read_whole(url, key)
    except IncompleteRead as error:
        raise type(error)(f"Cannot read {where} whole: {error}.") from None
    if not listed.rows:
        raise IncompleteRead(f"{where} lists no sources. Row-level security may hide them from this key.")
    headings = list(listed.rows[0])
    columns = {column: headings[found[0]] for column, found in LAYOUT.locate(headings).items()}
    if not columns:
        raise BadInput(
            f"{where} has no column named url, only {quoted(', '.join(headings))}. "
            "Name the columns in the URL, as in ?select=id,name:trading_as,url:home."
        )
    try:
        return [
            to_entry(f"the row with {listed.order} {row[listed.order]!r}", _cells(row, columns))
            for row in listed.rows
        ]
    except BadInput as error:
        raise BadInput(f"{where}, {error}") from None


def public_name(url: str) -> str:
    """The URL without its login and query, where a key may stand."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise BadInput("The PostgREST URL is not a valid URL.") from None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _cells(row: dict[str, Any], columns: dict[str, str]) -> dict[str, str]:
    values = {column: row.get(heading) for column, heading in columns.items()}
    return {
        column: text for column, value in values.items() if value is not None and (text := str(value).strip())
    }


def _record(connection: Connection, settings: Settings, report: SyncReport) -> SyncReport:
    connection.execute(
        insert(source_syncs).values(at=settings.clock.now(), whole=report.whole, note=report.note)
    )
    return report
