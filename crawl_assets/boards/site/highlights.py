"""A board's first rows in a few words each, for the front page."""

from collections.abc import Callable
from datetime import datetime, tzinfo
from typing import TypedDict
from urllib.parse import urlencode

from crawl_assets.boards.building import Row

_SYMBOLS = {"GBP": "£", "EUR": "€"} | dict.fromkeys(("AUD", "NZD", "USD", "CAD", ""), "$")


class Highlight(TypedDict):
    title: str
    link: str | None
    about: str
    figure: str
    remark: str


def highlight(board: str, row: Row, currency: str, zone: tzinfo) -> Highlight:
    """`currency` is the market's usual one."""

    def money(field: str) -> str:
        if row[field] is None:
            return "POA" if row.get("poa") else "No price"
        own = row["currency"] or currency
        symbol = _SYMBOLS.get(own) if own == currency else None
        return f"{symbol or own + ' '}{row[field]:,}"

    def day(field: str) -> str:
        local: datetime = row[field].astimezone(zone)
        return f"{local.day} {local:%b}"

    if board in ("market", "yards"):
        wanted = (
            {"source_name": row["name"]}
            if board == "yards"
            else {name: row[name] for name in ("make", "model")}
        )
        return Highlight(
            title=_joined(" ", *wanted.values()) or "Unknown model",
            link=f"days_on_yard.html?{urlencode(wanted)}" if all(wanted.values()) else None,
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
    km = None if row["odometer_km"] is None else f"{row['odometer_km']:,} km"
    return Highlight(
        title=_joined(" ", row["year"], row["make"], row["model"], row["variant"]) or "Unnamed car",
        link=row["url"] if row["url"].lower().startswith(("http://", "https://")) else None,
        about=_joined(" · ", km, row["source_name"]),
        figure=money("price"),
        remark=remarks[board](),
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _joined(separator: str, *parts: object) -> str:
    return separator.join(str(part) for part in parts if part)
