"""A dealer's stock file, or any list of cars, read row by row."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from crawl_assets.feeds.formats import sheet_in
from crawl_assets.feeds.records import Sheet
from crawl_assets.feeds.rows import RowReader, sold_rows
from crawl_assets.feeds.sifting import ends_in_an_error, followable, summary_rows
from crawl_assets.feeds.stock import Skipped, StockRow, StockRows, on_lines
from crawl_assets.tabular.files import read_bytes
from resources.errors import BadInput

__all__ = ["StockRow", "StockRows", "parse_stock", "read_cars", "read_stock_file"]


def read_cars(path: Path, today: datetime | None = None) -> StockRows:
    """One car for each row, in order, sold or not."""
    notes: list[str] = []
    sheet = _without_summaries(sheet_in(read_bytes(path), str(path)), notes)
    reader = RowReader(str(path), sheet, today or datetime.now(UTC))
    rows, skipped = reader.rows(), _broken(sheet)
    notes += _skipped_notes(str(path), sheet, skipped, len(rows))
    return StockRows(rows, reader.notes() + notes, skipped)


def read_stock_file(path: Path, today: datetime | None = None) -> StockRows:
    """The cars for sale. Each has a URL, else a VIN, else a stock number, that no other row goes by."""
    return _stock(read_bytes(path), str(path), today)


def parse_stock(data: bytes, name: str, today: datetime | None = None) -> StockRows:
    """As `read_stock_file`, from bytes. Messages name only the file, as the rest of a URL may be secret."""
    parts = urlsplit(name)
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.netloc else None
    return _stock(data, parts.path.rpartition("/")[2] or "the stock file", today, site)


def _stock(data: bytes, origin: str, today: datetime | None, site: str | None = None) -> StockRows:
    sheet = sheet_in(data, origin)
    _refuse_unless_whole(origin, sheet)
    notes: list[str] = []
    sheet = _without_summaries(sheet, notes)
    if any(sold := sold_rows(sheet)):
        sheet = replace(sheet, table=sheet.table.only([not gone for gone in sold]))
        notes.append(f"{sum(sold):,} of {len(sold):,} rows are marked sold or gone, and are not stock.")
    if not sold and not sheet.table.broken:
        raise BadInput(f"{origin} lists no cars. To say that all have gone, list them with the status sold.")
    # A site's own search links to its own pages. Any other file may be served by a third party.
    reader = RowReader(origin, sheet, today or datetime.now(UTC), site if sheet.found else None)
    rows, skipped = followable(reader.rows(), notes, sheet.place)
    skipped = sorted([*skipped, *_broken(sheet)], key=lambda row: row.line)
    notes += _skipped_notes(origin, sheet, skipped, len(rows) + sum(sold))
    if sheet.shortfall:
        notes.append(f"{sheet.shortfall}, so no car is taken to have gone.")
    return StockRows(rows, reader.notes() + notes, skipped, is_part=bool(sheet.shortfall))


def _refuse_unless_whole(origin: str, sheet: Sheet) -> None:
    table = sheet.table
    if not table.ranked("vin", "stock_number", "id", "sku", "url") and not sheet.found:
        raise BadInput(
            f"{origin} has no column named vin, stock_number or url, so its cars cannot be followed."
        )
    last = max([*table.lines[-1:], *(row.line for row in table.broken)], default=0)
    if table.lines and ends_in_an_error(sheet):
        raise BadInput(f"{origin}, {sheet.place} {last}: the file ends in an error message. Was it cut off?")
    if table.cut_off and not (table.lines[-1:] == [last] and summary_rows(sheet)[-1]):
        raise BadInput(f"{origin}, line {last}: the file stops in mid-row. Was it cut off?")


def _without_summaries(sheet: Sheet, notes: list[str]) -> Sheet:
    if not any(summaries := summary_rows(sheet)):
        return sheet
    notes.append(
        f"Totals and footers are not cars: {on_lines(sheet.table.only(summaries).lines, sheet.place)}."
    )
    return replace(sheet, table=sheet.table.only([not summary for summary in summaries]))


def _broken(sheet: Sheet) -> list[Skipped]:
    return [Skipped(*row) for row in sheet.table.broken]


def _skipped_notes(origin: str, sheet: Sheet, skipped: list[Skipped], taken: int) -> list[str]:
    if not skipped:
        return []
    share = f"{len(skipped):,} of {len(skipped) + taken:,} rows"
    first = f"{sheet.place} {skipped[0].line}: {skipped[0].cause}"
    if len(skipped) > taken:
        raise BadInput(f"{origin}, {first}. {share} cannot be read.")
    return [f"{share} were skipped, on {on_lines([row.line for row in skipped], sheet.place)}. On {first}."]
