"""What the UI shows of a pass, of an asset's columns and of a table of rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from typing import Any

import dagster as dg

from crawl_assets.crawl.plan import CHANGES, WORKERS, Tally
from crawl_assets.store.tables import Moment, listings, sources, traversals

MOST_ROWS = 50

Rows = Sequence[Mapping[str, Any]]

# Each figure's name in the UI, and in a tally.
_WALKS = {
    "indexes_complete": "complete",
    "indexes_partial": "partial",
    "indexes_failed": "failed",
    "indexes_left_for_later": "walks_deferred",
    "urls": "urls",
}
_READINGS = {
    **{words.replace(" ", "_"): name for name, words in CHANGES.items()},
    "pages_asked_for": "pages",
    "pages_left_for_later": "pages_left",
    "pages_with_no_clear_answer": "unread",
}
_STORED_TYPES = {
    column.name: datetime if isinstance(column.type, Moment) else column.type.python_type
    for stored in (traversals, sources, listings)
    for column in stored.c
}


def table(rows: Rows, columns: Sequence[str], zone: tzinfo = UTC) -> dg.MetadataValue[Any]:
    """Not Markdown, so that a site's words stay words."""
    records = [dg.TableRecord({name: _cell(row[name], zone) for name in columns}) for row in rows]
    return dg.MetadataValue.table(records, schema=dg.TableSchema([dg.TableColumn(name) for name in columns]))


def markdown_table(rows: Rows, columns: Sequence[str], zone: tzinfo) -> str:
    def cell(value: Any) -> str:
        text = "" if value is None else " ".join(str(_cell(value, zone)).split())
        if not isinstance(value, str) or re.fullmatch(r"[\w -]*", text):
            return text
        return "`" + re.sub(r"[`|\\]", " ", text) + "`"  # as code, so that a site's words stay words

    heading = [[name.replace("_", " ") for name in columns], ["-"] * len(columns)]
    lines = [*heading, *([cell(row[name]) for name in columns] for row in rows)]
    return "\n".join(f"|{'|'.join(line)}|" for line in lines)


def as_words(text: str) -> str:
    """For where the UI reads Markdown: no image or tag."""
    return re.sub(r"[\[<\\]", r"\\\g<0>", text)


def first_rows(label: str, rows: Rows, columns: Sequence[str]) -> dict[str, Any]:
    if not (shown := rows[:MOST_ROWS]):
        return {}
    return {label: table(shown, columns), f"{label}_shown": f"{len(shown):,} of {len(rows):,}"}


def column_schema(
    columns: Iterable[str], rows: Rows = (), meanings: Mapping[str, str] | None = None
) -> dict[str, dg.TableSchema]:
    """A column has the type of its values or, where there are none, of the stored column of its name."""

    def described(name: str) -> dg.TableColumn:
        seen = (type(row[name]) for row in rows if row.get(name) is not None)
        kind = next(seen, _STORED_TYPES.get(name))
        return dg.TableColumn(name, kind.__name__ if kind else "", (meanings or {}).get(name))

    return {"dagster/column_schema": dg.TableSchema([described(name) for name in columns])}


def of_walks(tally: Tally) -> dict[str, Any]:
    return {"sources": tally.sources, **{label: tally.counts[name] for label, name in _WALKS.items()}}


def of_readings(tally: Tally) -> dict[str, Any]:
    return {
        "summary": " ".join(tally.lines()),
        **{label: tally.counts[name] for label, name in _READINGS.items()},
    }


def of_problems(tally: Tally, worst_first: Rows) -> dict[str, Any]:
    keys = [WORKERS, *(source["key"] for source in worst_first)]
    rows = [{"source": key, "problem": tally.problems[key]} for key in keys if key in tally.problems]
    return first_rows("problems", rows, ("source", "problem"))


def _cell(value: Any, zone: tzinfo) -> str | int | float | bool | None:
    if isinstance(value, datetime):
        return f"{value.astimezone(zone):%Y-%m-%d %H:%M %Z}"
    return value if value is None or isinstance(value, int | float) else str(value)
