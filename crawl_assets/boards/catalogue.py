"""What each board is. Every Dagster run loads this, so it imports nothing heavy."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from crawl_assets.listings.queries import LISTING_COLUMNS
from crawl_assets.market.windows import HISTORY_WINDOW
from resources.errors import BadInput

Row = dict[str, Any]

ARRIVALS_WINDOW = timedelta(days=7)
DROPS_WINDOW = timedelta(days=14)
GONE_WINDOW = timedelta(days=14)
TURNOVER_WINDOW = timedelta(days=30)

_CAR = (
    *LISTING_COLUMNS,
    "source_name",
    "suburb",
    "state",
    "also_at",
    "drive_away_estimate",
    "latitude",
    "longitude",
    "last_read_at",
)
_NAME = ("year", "make", "model", "odometer_km", "price")
_TURNOVER = ("arrived", "gone", "lapsed", "median_days_to_go")


@dataclass(frozen=True)
class Board:
    name: str
    title: str
    description: str
    columns: tuple[str, ...]
    brief: tuple[str, ...]  # the columns that fit a terminal


@dataclass(frozen=True)
class Published:
    rows: int
    preview: list[Row]


_BOARDS = (
    Board(
        "new_arrivals",
        "New arrivals",
        f"Cars for sale that were first seen in the last {ARRIVALS_WINDOW.days} days, newest first. "
        "Not a yard's opening stock, a relisted car, or one already known at another address.",
        _CAR,
        (*_NAME, "first_seen", "source", "url"),
    ),
    Board(
        "price_drops",
        "Price drops",
        f"Cars for sale whose latest price change, in the last {DROPS_WINDOW.days} days, was a cut that "
        "still stands. Cuts in that time add up. Largest share of the price first.",
        (*_CAR, "previous_price", "drop", "drop_percent", "dropped_at"),
        (*_NAME, "previous_price", "drop_percent", "source", "url"),
    ),
    Board(
        "best_value",
        "Best value",
        "Cars for sale now that are furthest under their estimate, for how sure the estimate is, best first. "
        "Not new, reserved, written-off, worn-out, doubtful or long unread cars, or prices too low "
        "to believe.",
        (*_CAR, "estimate", "low", "high", "comparables", "rating", "saving", "saving_percent", "score"),
        (*_NAME, "estimate", "saving_percent", "source", "url"),
    ),
    Board(
        "days_on_yard",
        "Days on yard",
        "Every car for sale now, longest on offer first. "
        "A car that was already there when we first read its yard has been there at least that long.",
        (*_CAR, "days_on_yard", "at_least"),
        (*_NAME, "days_on_yard", "at_least", "source", "url"),
    ),
    Board(
        "recently_gone",
        "Recently gone",
        f"Cars taken down in the last {GONE_WINDOW.days} days and for sale nowhere else, latest first, each "
        "with the evidence. A car that we only lost sight of is not here.",
        (*_CAR, "evidence", "last_alive_at", "days_on_yard", "at_least"),
        (*_NAME, "ended_at", "source", "evidence"),
    ),
    Board(
        "market",
        "Market",
        "A row for each model and currency, most cars for sale first: today's asking prices, turnover in the "
        f"last {TURNOVER_WINDOW.days} days, and how long arrivals of the last {HISTORY_WINDOW.days} days "
        "took to go.",
        (
            *("make", "model", "currency", "live_cars", "median_price", "low_price", "high_price"),
            *("price_trend_percent", "median_year", "median_odometer_km", *_TURNOVER),
        ),
        ("make", "model", "currency", "live_cars", "median_price", "arrived", "gone", "median_days_to_go"),
    ),
    Board(
        "yards",
        "Yards",
        "A row for each enabled source, most cars for sale first: today's stock, its prices against the "
        f"market, turnover in the last {TURNOVER_WINDOW.days} days, and when it was last read.",
        (
            *("source", "name", "kind", "url", "live_cars", "currency", "median_price"),
            *("against_market_percent", *_TURNOVER, "last_outcome", "last_read_at"),
        ),
        ("source", "live_cars", "median_price", "against_market_percent", "arrived", "gone", "last_read_at"),
    ),
)
BOARDS = {board.name: board for board in _BOARDS}


def board_named(name: str) -> Board:
    """As people type it: `Best-Value` will do."""
    if board := BOARDS.get(name.lower().replace("-", "_")):
        return board
    raise BadInput(f"There is no board called {name!r}. The boards are {', '.join(BOARDS)}.")
