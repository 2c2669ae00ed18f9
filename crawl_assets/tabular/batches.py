"""A file too long to hold as cells, or a stream of records, as tables of some rows each."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from crawl_assets.tabular.files import JSON, MARKUP, opened, read_bytes, table_in
from crawl_assets.tabular.objects import Object, json_objects, table_of_objects
from crawl_assets.tabular.separated import is_cut_off, separated_records
from crawl_assets.tabular.table import Broken, Layout, Table, filled, header_among, table_of
from resources.errors import BadInput

ROWS_AT_ONCE = 10_000
LARGEST_FILE = 2**30

_PARQUET = b"PAR1"


def read_batches(path: Path, layout: Layout) -> Iterator[Table]:
    """From CSV, a workbook, JSON or Parquet. Every row is whole, or the file is refused."""
    origin = str(path)
    for table in _tables(origin, _content(path), layout):
        if table.broken:
            raise BadInput(f"{origin}, line {table.broken[0].line}: {table.broken[0].cause}.")
        if table.cut_off:
            raise BadInput(f"{origin} stops in mid-row. Was it cut off?")
        yield table


def object_batches(origin: str, objects: Iterable[tuple[int, Object]], layout: Layout) -> Iterator[Table]:
    """`objects` are numbered. Each batch has the columns that its own objects have."""
    remaining = iter(objects)
    while some := list(islice(remaining, ROWS_AT_ONCE)):
        yield table_of_objects(origin, some, layout)


def _content(path: Path) -> str | bytes:
    data = read_bytes(path, LARGEST_FILE)
    if data.startswith(_PARQUET) and len(data) <= LARGEST_FILE:
        return data
    return opened(data, str(path), LARGEST_FILE)


def _tables(origin: str, content: str | bytes, layout: Layout) -> Iterable[Table]:
    if isinstance(content, bytes) and content.startswith(_PARQUET):
        return object_batches(origin, enumerate(_parquet_objects(origin, content), 1), layout)
    if isinstance(content, bytes) or MARKUP.match(content):
        return [table_in(content, origin, layout)]
    if JSON.match(content):
        return object_batches(origin, json_objects(origin, content), layout)
    return _separated_batches(origin, content, layout)


def _separated_batches(origin: str, text: str, layout: Layout) -> Iterator[Table]:
    broken: list[Broken] = []
    remaining = separated_records(origin, text, layout, broken)
    records = filled(remaining, ROWS_AT_ONCE)
    yield table_of(origin, records, layout, broken)
    records = records[header_among(records, layout) :]
    while (more := filled(remaining, ROWS_AT_ONCE)) or broken:
        records = [records[0], *more]
        yield table_of(origin, records, layout, broken)
    if is_cut_off(text, records):
        raise BadInput(f"{origin}, line {records[-1][0]}: the file stops in mid-row. Was it cut off?")


def _parquet_objects(origin: str, data: bytes) -> Iterator[Object]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        for batch in ParquetFile(io.BytesIO(data)).iter_batches(ROWS_AT_ONCE):
            yield from batch.to_pylist()
    except (ArrowException, OSError, OverflowError) as error:
        raise BadInput(f"{origin} cannot be read as Parquet: {str(error).rstrip('.')}.") from None
