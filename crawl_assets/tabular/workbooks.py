"""Workbooks, and the HTML tables and XML that some programs save under the name of one."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from crawl_assets.tabular.table import Layout, Record, Table, filled, header_among, quoted, table_of
from resources.errors import BadInput

LARGEST_UNPACKED_WORKBOOK = 1024 * 2**20
MOST_WORKBOOK_CELLS = 50_000_000

# Told by its first element, since a car in XML may have a <body> too.
SHEET_IN_MARKUP = re.compile(
    r"(?:\s|<\?.*?>|<!--.*?-->)*+"
    r"<(?:!doctype html|html|head|meta|style|body|div|center|h\d|p|b|table|(?:ss:)?workbook)[\s>]",
    re.IGNORECASE | re.DOTALL,
)

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_MOST_COLUMNS = 1000

_Sheets = Iterable[tuple[str, list[Record]]]


def workbook_table(origin: str, data: bytes, layout: Layout) -> Table:
    from python_calamine import CalamineError

    try:
        return _table_among(origin, _sheets(origin, data), layout)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadInput(f"{origin} cannot be read as a workbook: {error}.") from None


def markup_table(origin: str, text: str, layout: Layout) -> Table:
    is_excel = re.search(r"<(?:ss:)?Workbook\s", text[:2000]) and "<html" not in text[:2000]
    sheets = list(_xml_sheets(origin, text) if is_excel else _html_sheets(origin, text))
    if all(header_among(records, layout) is None for _, records in sheets):
        raise BadInput(f"{origin} holds a web page or XML, not rows of CSV or a workbook.")
    return _table_among(origin, sheets, layout)


def _table_among(origin: str, every_sheet: _Sheets, layout: Layout) -> Table:
    sheets = {name: records for name, records in every_sheet if records}
    headed = [name for name, records in sheets.items() if header_among(records, layout) is not None]
    if len(names := headed or list(sheets)) > 1:
        raise BadInput(
            f"{origin} has rows on the sheets {', '.join(map(quoted, names))}. "
            "Put them on one sheet with a header, or hide the others."
        )
    return table_of(origin, sheets[names[0]] if names else [], layout)


def _sheets(origin: str, data: bytes) -> _Sheets:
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
                _check_span(origin, (sheet.total_height + 1) * (sheet.total_width + 1))
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield about.name, filled(enumerate((map(_as_text, row) for row in rows), 1))


def _check_span(origin: str, cells: int) -> None:
    if cells > MOST_WORKBOOK_CELLS:
        raise BadInput(f"{origin} spans over {MOST_WORKBOOK_CELLS:,} cells, which is the limit.")


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    return str(getattr(cell, "value", cell))  # an error cell, such as #N/A, has its text as a value


def _html_sheets(origin: str, text: str) -> _Sheets:
    """A dealer's page with a table of a few cars is no export: it has links around the table."""
    from lxml import etree

    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8"))
    if page is None or page.xpath("boolean(//a[@href][not(ancestor::table)])"):
        return
    for number, table in enumerate(page.iter("table"), 1):
        if "</table" not in text[-2000:].lower():
            raise BadInput(f"{origin} holds a web page, or a table that was cut off.")
        rows = (
            [
                ("".join(cell.itertext()), None, cell.get("colspan", "1"))
                for cell in row.iterchildren("td", "th")
            ]
            for row in table.xpath("tr | */tr")
        )
        yield f"table {number}", filled(_placed(origin, rows))


def _xml_sheets(origin: str, text: str) -> _Sheets:
    """Excel's "XML Spreadsheet 2003", in which a cell after empty ones states its place."""
    from crawl_assets.tabular.xml import xml_root

    for sheet in xml_root(origin, text).iter(f"{_SHEET}Worksheet"):
        rows = (
            [
                ("".join(cell.itertext()), cell.get(f"{_SHEET}Index"), "1")
                for cell in row.iterchildren(f"{_SHEET}Cell")
            ]
            for row in sheet.iter(f"{_SHEET}Row")
        )
        yield sheet.get(f"{_SHEET}Name", ""), filled(_placed(origin, rows))


def _placed(
    origin: str, rows: Iterable[Sequence[tuple[str, str | None, str]]]
) -> Iterator[tuple[int, list[str]]]:
    """Each cell is its text, the column that it states, if any, and how many columns it spans."""

    def count(digits: str | None) -> int:
        return min(int(digits[:6]), _MOST_COLUMNS) if digits and digits.isdecimal() else 1

    span = 0
    for line, row in enumerate(rows, 1):
        cells: list[str] = []
        for text, column, width in row:
            cells += [""] * (count(column) - 1 - len(cells)) + [text] + [""] * (count(width) - 1)
            _check_span(origin, span + len(cells))
        span += len(cells)
        yield line, cells
