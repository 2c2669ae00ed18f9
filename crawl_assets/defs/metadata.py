"""What the UI shows of a pass and of a table of rows."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import dagster as dg

from crawl_assets.crawl.plan import Tally

MOST_ROWS = 50


def table(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> dg.MetadataValue[Any]:
    """Not Markdown, so that a site's words stay words."""
    records = [dg.TableRecord({name: _cell(row[name]) for name in columns}) for row in rows]
    return dg.MetadataValue.table(records, schema=dg.TableSchema([dg.TableColumn(name) for name in columns]))


def of_walks(tally: Tally) -> dict[str, Any]:
    counts = {
        name: tally.counts[name] for name in ("complete", "partial", "failed", "walks_deferred", "urls")
    }
    return {"sources": tally.sources, **counts, **_problems(tally)}


def of_readings(tally: Tally) -> dict[str, Any]:
    names = (
        "listed",
        "price_changed",
        "moved",
        "relisted",
        "delisted",
        "held",
        "pages",
        "pages_left",
        "unread",
    )
    return {
        "summary": " ".join(tally.lines()),
        **{name: tally.counts[name] for name in names},
        **_problems(tally),
    }


def _problems(tally: Tally) -> dict[str, Any]:
    shown = [{"source": key, "problem": words} for key, words in sorted(tally.problems.items())[:MOST_ROWS]]
    if not shown:
        return {}
    return {
        "problems": table(shown, ("source", "problem")),
        "problems_shown": f"{len(shown):,} of {len(tally.problems):,}",
    }


def _cell(value: Any) -> str | int | float | bool | None:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return value if value is None or isinstance(value, int | float) else str(value)
