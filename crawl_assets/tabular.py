"""Rows from a spreadsheet as people save it: any separator, a title above the header, loose headings."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice
from operator import itemgetter
from pathlib import Path

from resources.errors import BadInput

LARGEST_FILE = 256 * 2**20
LARGEST_UNPACKED_WORKBOOK = 1024 * 2**20
MOST_ROWS = 1_000_000
MOST_WORKBOOK_CELLS = 50_000_000
HEADER_WITHIN = 50  # rows

_SEPARATORS = ",;\t|"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMULA_GUARD = re.compile(r"'(?=[\t\r\n]|\s*[=+\-@＝＋－＠])")  # as spreadsheet.safe_cell writes it
_MARKUP = re.compile(r'\s*(?:<[!?]|<[a-zA-Z]+[\s/>]|(?:\[\s*)?\{\s*")')
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")

_Record = tuple[int, tuple[str, ...]]  # a line number and its cells


@dataclass(frozen=True)
class Layout:
    """The columns that a reader wants."""

    columns: Mapping[str, Sequence[str]]  # each one's headings, the most telling first
    needs: Sequence[str]  # a header has at least one of these
    bare_column: str | None = None  # what a plain list with no header holds

    @cached_property
    def _ranks(self) -> dict[str, tuple[str, int]]:
        return {
            _plain(heading): (column, rank)
            for column, headings in self.columns.items()
            for rank, heading in enumerate(headings)
        }

    def renamed(self, headings: Mapping[str, str]) -> "Layout":
        """With these columns under these headings alone."""
        taken = set(map(_plain, headings.values()))
        usual = {
            column: [heading for heading in known if _plain(heading) not in taken]
            for column, known in self.columns.items()
        }
        return replace(self, columns=usual | {column: [heading] for column, heading in headings.items()})

    def locate(self, headings: Sequence[str]) -> dict[str, list[int]]:
        """Where each column stands under its most telling heading; empty if this is no header."""
        found: dict[str, dict[int, list[int]]] = {}
        for position, heading in enumerate(headings):
            known = self._ranks.get(_plain(heading)) or self._ranks.get(_plain(_BRACKETED.sub("", heading)))
            if known:
                found.setdefault(known[0], {}).setdefault(known[1], []).append(position)
        if not any(column in found for column in self.needs):
            return {}
        return {column: by_rank[min(by_rank)] for column, by_rank in found.items()}


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]  # by column, stripped, with the empty ones left out


@dataclass(frozen=True, slots=True)
class Table:
    lines: list[int]  # where each row starts
    columns: dict[str, list[str]]  # a stripped cell for each row
    headings: dict[str, str]  # each column's heading as written, which may state a unit
    unread: list[str]  # the other headings
    cut_off: bool = False  # the file seems to stop in the middle of its last row

    @property
    def rows(self) -> list[Row]:
        return [
            Row(line, {column: cell for column, cell in zip(self.columns, cells, strict=True) if cell})
            for line, *cells in zip(self.lines, *self.columns.values(), strict=True)
        ]

    def only(self, kept: Sequence[bool]) -> "Table":
        columns = {column: list(compress(cells, kept)) for column, cells in self.columns.items()}
        return replace(self, lines=list(compress(self.lines, kept)), columns=columns)


def quoted(value: str) -> str:
    """A cell's value, short enough for a one-line message."""
    return repr(value if len(value) <= 80 else f"{value[:79]}…")


def unread_notes(headings: Sequence[str]) -> list[str]:
    return [f"Columns not read: {', '.join(map(quoted, headings))}."] if headings else []


def read_table(path: Path, layout: Layout) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    return parse_table(data, str(path), layout)


def parse_table(data: bytes, origin: str, layout: Layout) -> Table:
    """Every row below the header that is not empty, in order. `origin` names the file in messages."""
    if len(data) > LARGEST_FILE:
        raise BadInput(f"{origin} is larger than {LARGEST_FILE // 2**20} MB, which is the limit.")
    if data.startswith(_WORKBOOK_STARTS):
        records = _workbook_records(origin, data, layout)
    else:
        records = _text_records(origin, data, layout)
    if len(records) > MOST_ROWS:
        raise BadInput(f"{origin} has more than {MOST_ROWS:,} rows, which is the limit.")
    if not records:
        raise BadInput(f"{origin} is empty.")
    if (header := _header(records, layout)) is not None:
        cut_off = not data.endswith((b"\n", b"\r")) and _stops_short(records[header:])
        return replace(_table(origin, records[header], records[header + 1 :], layout), cut_off=cut_off)
    listed = [(line, cells) for line, cells in records if not cells[0].startswith("#")]
    if layout.bare_column and sum(sum(map(bool, cells)) == 1 for _, cells in listed) * 2 > len(listed):
        values = [", ".join(filter(None, cells)) for _, cells in listed]
        return Table([line for line, _ in listed], {layout.bare_column: values}, {}, [])
    line, cells = max(records[:HEADER_WITHIN], key=lambda record: sum(map(bool, record[1])))
    raise BadInput(
        f"{origin} has no header with a column named {' or '.join(layout.needs)}. "
        f"Line {line} reads {quoted(', '.join(cells))}."
    )


def _plain(heading: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", heading.casefold())


def _header(records: Sequence[_Record], layout: Layout) -> int | None:
    """The index of the first of the rows that name the most columns."""
    named = [len(layout.locate(cells)) for _, cells in records[:HEADER_WITHIN]]
    return named.index(max(named)) if any(named) else None


def _stops_short(records: Sequence[_Record]) -> bool:
    *earlier, last = (len(cells) for _, cells in records)
    return last < min(earlier, default=0)


def _filled(records: Iterable[tuple[int, Iterable[str]]], most: int) -> list[_Record]:
    stripped = ((line, tuple(map(str.strip, cells))) for line, cells in records)
    return list(islice((record for record in stripped if any(record[1])), most))


def _text_records(origin: str, data: bytes, layout: Layout) -> list[_Record]:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\x00" in text:
        line = (text or "").partition("\x00")[0].count("\n") + 1
        raise BadInput(
            f"{origin} is neither text nor a workbook (see line {line}). Save it as CSV (UTF-8) or .xlsx."
        )
    if _MARKUP.match(text):
        raise BadInput(f"{origin} holds a web page, XML or JSON, not rows of CSV or a workbook.")

    def fit(separator: str) -> tuple[int, int]:
        opening = _filled(_split(origin, text[:100_000], separator, strict=False), HEADER_WITHIN)
        named = [(len(layout.locate(cells)), len(cells)) for _, cells in opening]
        return max(named, default=(0, 0))

    return _filled(_split(origin, text, max(_SEPARATORS, key=fit), strict=True), MOST_ROWS + 1)


def _split(origin: str, text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    if '" ' in text:  # spaces after a closing quote are harmless, and would trip the check for one left open
        text = re.sub(rf'"(?<!"") +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(
            f"{origin}, line {line}: a quotation mark is unmatched or misplaced ({error})."
        ) from None


def _workbook_records(origin: str, data: bytes, layout: Layout) -> list[_Record]:
    from python_calamine import CalamineError

    try:
        sheets = {name: records for name, records in _sheets(origin, data) if records}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadInput(f"{origin} cannot be read as a workbook: {error}.") from None
    names = [name for name, records in sheets.items() if _header(records, layout) is not None] or list(sheets)
    if len(names) > 1:
        raise BadInput(
            f"{origin} has rows on the sheets {', '.join(map(quoted, names))}. "
            "Put them on one sheet with a header, or hide the others."
        )
    return sheets[names[0]] if names else []


def _sheets(origin: str, data: bytes) -> Iterator[tuple[str, list[_Record]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED_WORKBOOK:
                raise BadInput(
                    f"{origin} unpacks to over {LARGEST_UNPACKED_WORKBOOK // 2**20:,} MB, the limit."
                )
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if (sheet.total_height + 1) * (sheet.total_width + 1) > MOST_WORKBOOK_CELLS:
                    raise BadInput(f"{origin} spans over {MOST_WORKBOOK_CELLS:,} cells, which is the limit.")
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield about.name, _filled(enumerate((map(_as_text, row) for row in rows), 1), MOST_ROWS + 1)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(getattr(cell, "value", cell))  # an error cell, such as #N/A, has its text as a value


def _table(origin: str, header: _Record, records: Sequence[_Record], layout: Layout) -> Table:
    header_line, headings = header
    positions = {}
    for column, found in layout.locate(headings).items():
        if len(found) > 1:
            both = " and ".join(quoted(headings[position]) for position in found)
            raise BadInput(
                f"{origin}, line {header_line}: the columns {both} both give the {column}. Keep one."
            )
        positions[column] = found[0]
    width = len(headings)
    # Lists pasted together, or printed pages, repeat the header.
    records = [record for record in records if record[1] != headings]
    for line, cells in records:
        if len(cells) > width and any(cells[width:]):
            raise BadInput(
                f"{origin}, line {line}: {len(cells)} cells stand under {width} headings. "
                "Put quotation marks round a value that holds the separator."
            )
    rows = [cells if len(cells) >= width else cells + ("",) * width for _, cells in records]
    return Table(
        lines=[line for line, _ in records],
        columns={column: _unguarded(list(map(itemgetter(at), rows))) for column, at in positions.items()},
        headings={column: headings[at] for column, at in positions.items()},
        unread=[heading for at, heading in enumerate(headings) if heading and at not in positions.values()],
    )


def _unguarded(cells: list[str]) -> list[str]:
    if "'" not in "".join(cells):
        return cells
    return [cell[1:].strip() if _FORMULA_GUARD.match(cell) else cell for cell in cells]
