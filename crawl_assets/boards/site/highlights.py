"""A board's first rows in a few words each, for the front page."""

from datetime import datetime, tzinfo
from string import Formatter
from typing import TypedDict
from urllib.parse import urlencode

from crawl_assets.boards import wording
from crawl_assets.boards.catalogue import Row
from crawl_assets.boards.layouts import Layout
from crawl_assets.boards.wording import joined
from resources.counts import counted


class Highlight(TypedDict):
    title: str
    link: str | None
    about: str
    figure: str
    remark: str


def highlight(layout: Layout, row: Row, currency: str, zone: tzinfo) -> Highlight:
    """`currency` is the market's usual one. A car's row also has its `key`, and whether we are `unsure`."""
    said = {
        name: _in_words(name, row, currency, zone)
        for _, name, _, _ in Formatter().parse(layout.remark)
        if name
    }
    remark = layout.remark.format_map(said) if all(said.values()) else ""
    if layout.noun == "car":
        return Highlight(
            title=wording.car_name(row),
            link=f"car.html?car={row['key']}",
            about=joined(" · ", row["unsure"] and "May have sold", wording.distance(row), row["source_name"]),
            figure=wording.asking_price(row, currency),
            remark=remark,
        )
    if layout.noun == "source":
        title, wanted = row["name"], {"source": row["source"]}
    else:
        title = joined(" ", row["make"], row["model"])
        wanted = {"make": row["make"], "model": row["model"]}
        if row["currency"]:
            wanted["currency"] = row["currency"]
    return Highlight(
        title=title or "Unknown model",
        link=f"search.html?{urlencode(wanted)}" if all(wanted.values()) else None,
        about=f"{row['arrived']:,} arrived · {row['gone']:,} gone",
        figure=f"{row['live_cars']:,} for sale",
        remark=remark,
    )


def _in_words(field: str, row: Row, currency: str, zone: tzinfo) -> str:
    """A day, a number of days or an amount of money; "" where it would say nothing."""
    if not (value := row[field]):
        return ""
    if isinstance(value, datetime):
        return wording.day(value.astimezone(zone))
    if field == "days_on_yard":
        return f"{'at least ' * row['at_least']}{counted(value, 'day')}"
    return wording.money(value, row["currency"], currency)
