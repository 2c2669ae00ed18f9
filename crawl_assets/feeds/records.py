"""The nested records of XML and JSON as rows, so that every format is read by the same rules."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from crawl_assets.model import Car
from crawl_assets.tabular import Layout, Table
from crawl_assets.tabular.table import table_of
from crawl_assets.vocabulary.makes import name_key

RecordCells = dict[str, str]  # by heading, such as "mileage.value"

_GROUPS = {"vehicle", "car", "details", "specs", "specifications", "attributes", "pricing", "prices"}
_MOST_UNREAD = 40


@dataclass(frozen=True)
class Sheet:
    table: Table
    place: str = "line"  # what the table's lines count
    found: Mapping[int, Car] = field(default_factory=dict)  # by line, what the finder of cars in JSON read
    shortfall: str = ""  # why the file is only a part of the stock


@lru_cache(maxsize=4096)
def heading_under(parent: str, name: str) -> str:
    """A group's name is dropped: the price in "pricing" is "price", and an "image" in "images" is "image"."""
    if not parent or name_key(parent) in (*_GROUPS, f"{name_key(name)}s"):
        return name
    return f"{parent}.{name}"


def sheet_of(origin: str, records: Iterable[tuple[int, RecordCells]], layout: Layout) -> Sheet:
    """Only the known headings become columns, as each record may bring keys of its own."""
    known: dict[tuple[str, int], str] = {}
    meanings: dict[str, tuple[str, int] | None] = {}

    def by_meaning(cells: RecordCells) -> Iterator[tuple[tuple[str, int], str]]:
        for heading, cell in cells.items():
            if heading not in meanings:
                meanings[heading] = layout.meaning(heading)
            if (meaning := meanings[heading]) and cell:
                known.setdefault(meaning, heading)
                yield meaning, cell

    rows = [(line, dict(by_meaning(cells))) for line, cells in records]
    body = [(line, tuple(cells.get(meaning, "") for meaning in known)) for line, cells in rows]
    table = table_of(origin, [(0, tuple(known.values())), *body], layout)
    read = {heading.partition(".")[0] for heading in meanings if meanings[heading]}
    unread = [name for name in dict.fromkeys(each.partition(".")[0] for each in meanings) if name not in read]
    more = [f"and {len(unread) - _MOST_UNREAD:,} more"] if unread[_MOST_UNREAD:] else []
    return Sheet(replace(table, unread=unread[:_MOST_UNREAD] + more))
