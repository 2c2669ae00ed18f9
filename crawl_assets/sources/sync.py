"""The source list from PostgREST, by hand or before each deep pass."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, insert

from crawl_assets.sources.addresses import without_secrets
from crawl_assets.sources.editing import import_sources
from crawl_assets.sources.entries import LAYOUT, Entries, named_columns, to_entries
from crawl_assets.store.tables import source_syncs
from crawl_assets.tabular import quoted, unread_notes
from resources.counts import first_few
from resources.database import Database
from resources.errors import BadInput, YardwatchError
from resources.postgrest import IncompleteRead, read_whole
from resources.settings import Settings

CHANGES_IN_A_NOTE = 50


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
        entries = fetch_entries(
            settings.postgrest_url,
            settings.postgrest_key,
            settings.postgrest_columns,
            settings.postgrest_order,
        )
        with database.write() as connection:
            imported = import_sources(connection, entries, settings.clock.now())
            # Renames and moves go on record with the counts, since nobody watches a sync.
            note = f"{imported.summary} {first_few(imported.changes, CHANGES_IN_A_NOTE, ' ')}".rstrip()
            return _record(connection, settings, SyncReport(True, note, tuple(imported.details())))
    except YardwatchError as error:
        with database.write() as connection:
            return _record(connection, settings, SyncReport(False, str(error)))


def fetch_entries(url: str, key: str | None, columns: str | None = None, order: str | None = None) -> Entries:
    where, named = without_secrets(url), named_columns(columns)
    try:
        listed = read_whole(url, key, order)
    except IncompleteRead as error:
        raise type(error)(f"Cannot read {where} whole: {error}.") from None
    if not listed.rows:
        raise IncompleteRead(f"{where} lists no sources. Row-level security may hide them from this key.")
    theirs = list(listed.rows[0])
    located = LAYOUT.renamed(named).locate(theirs)
    headings = {column: theirs[position] for column, [(_, position), *_] in located.items()}
    if not headings:
        raise BadInput(
            f"{where} has no column named {named.get('url', 'url')}, only {quoted(', '.join(theirs))}. "
            "Name the columns with --columns or YARDWATCH_POSTGREST_COLUMNS, as in name=trading_as,url=home."
        )
    rows = {
        f"the row with {listed.order} {row[listed.order]!r}": _cells(row, headings) for row in listed.rows
    }
    unread = [heading for heading in theirs if heading not in (listed.order, *headings.values())]
    return to_entries(where, rows, headings, named, unread_notes(unread))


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
