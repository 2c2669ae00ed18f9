"""A board's first rows in a few words each, for the front page."""

from collections.abc import Callable
from datetime import datetime, tzinfo
from typing import TypedDict
from urllib.parse import urlencode

from crawl_assets.boards import wording
from crawl_assets.boards.catalogue import Row
from crawl_assets.boards.wording import joined
from resources.counts import counted


class Highlight(TypedDict):
    title: str
    link: str | None
    about: str
    figure: str
    remark: str


def highlight(board: str, row: Row, car_key: str | None, currency: str, zone: tzinfo) -> Highlight:
    """`currency` is the market's usual one."""

    def money(field: str) -> str:
        return wording.money(row[field], row["currency"], currency)

    def day(field: str) -> str:
        local: datetime = row[field].astimezone(zone)
        return f"{local.day} {local:%b}"

    if board in ("market", "yards"):
        wanted = (
            {"yard": row["name"]} if board == "yards" else {name: row[name] for name in ("make", "model")}
        )
        return Highlight(
            title=joined(" ", *wanted.values()) or "Unknown model",
            link=f"search.html?{urlencode(wanted)}" if all(wanted.values()) else None,
            about=f"{row['arrived']:,} arrived · {row['gone']:,} gone",
            figure=f"{row['live_cars']:,} for sale",
            remark="" if row["median_price"] is None else f"median {money('median_price')}",
        )
    remarks: dict[str, Callable[[], str]] = {
        "new_arrivals": lambda: f"seen {day('first_seen')}",
        "price_drops": lambda: f"was {money('previous_price')}",
        "best_value": lambda: f"{money('saving')} under",
        "days_on_yard": lambda: f"{'at least ' * row['at_least']}{counted(row['days_on_yard'], 'day')}",
        "recently_gone": lambda: f"gone {day('ended_at')}",
    }
    return Highlight(
        title=wording.car_name(row),
        link=f"car.html?car={car_key}",
        about=joined(" · ", wording.distance(row), row["source_name"]),
        figure=wording.asking_price(row, currency),
        remark=remarks[board](),
    )
