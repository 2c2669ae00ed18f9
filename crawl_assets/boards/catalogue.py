"""Each board, declared once. Its rows come from the function of its name in `car_boards` or `summary_boards`.

Every Dagster run loads this, so it imports nothing heavy.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from crawl_assets.boards.layouts import DAYS_LISTED, STOCK, Column, Layout, of_cars, turnover
from crawl_assets.listings.queries import LISTING_COLUMNS
from crawl_assets.market.filters import Filter
from crawl_assets.market.windows import HISTORY_WINDOW
from resources.errors import BadInput

Row = dict[str, Any]

ARRIVALS_WINDOW = timedelta(days=7)
DROPS_WINDOW = timedelta(days=14)
GONE_WINDOW = timedelta(days=14)
TURNOVER_WINDOW = timedelta(days=30)

_CAR = (
    *LISTING_COLUMNS,
    *("source_name", "suburb", "state", "also_at"),
    *("drive_away_estimate", "latitude", "longitude", "last_read_at"),
)
_NAME = ("year", "make", "model", "odometer_km", "price")
_TURNOVER = ("arrived", "gone", "lapsed", "median_days_to_go")
_NO_STOCK = "No car is for sale at any enabled source."
_BY_PRICE = ("Lowest median price", "Highest median price")
_BY_STOCK = Filter("min_cars", "For sale from", "live_cars", "min")
_BY_CURRENCY = Filter("currency", "Currency", "currency")


@dataclass(frozen=True)
class Board:
    name: str
    title: str
    description: str
    columns: tuple[str, ...]
    brief: tuple[str, ...]  # the columns that fit a terminal
    layout: Layout


@dataclass(frozen=True)
class Published:
    rows: int
    preview: list[Row]


# A page of the site, with no files or asset of its own.
SEARCH = Board(
    "search",
    "Search",
    "Every car for sale, each once, at its lowest price.",
    (),
    (),
    of_cars("Newest first", _NO_STOCK, DAYS_LISTED),
)
_BOARDS = (
    Board(
        "new_arrivals",
        "New arrivals",
        f"Cars for sale that were first seen in the last {ARRIVALS_WINDOW.days} days, newest first. "
        "Not a yard's opening stock, a relisted car, or one already known at another address.",
        _CAR,
        (*_NAME, "first_seen", "source", "url"),
        of_cars(
            "Newest first",
            "No car has arrived lately. Cars that were already at a yard when we first read it do not count.",
            Column("First seen", "time", "first_seen", ("Earliest first", "")),
            remark="seen {first_seen}",
        ),
    ),
    Board(
        "price_drops",
        "Price drops",
        f"Cars for sale whose latest price change, in the last {DROPS_WINDOW.days} days, was a cut that "
        "still stands. Cuts in that time add up. Largest share of the price first.",
        (*_CAR, "previous_price", "drop", "drop_percent", "dropped_at"),
        (*_NAME, "previous_price", "drop_percent", "source", "url"),
        of_cars(
            "Largest cut first",
            "We have seen no price cut lately.",
            Column("Cut", "cut", "drop_percent", ("Smallest cut", ""), ("drop", "previous_price")),
            Column("Cut on", "day", "dropped_at", ("", "Latest cut")),
            remark="was {previous_price}",
        ),
    ),
    Board(
        "best_value",
        "Best value",
        "A short list of believable bargains: cars priced under their range and under most of their "
        "comparables, which match them on badge, drive, gearbox and condition. Best first. Not new, "
        "reserved, written-off, worn-out, doubtful or long unread cars, or prices and odometers too low to "
        "believe.",
        (*_CAR, "estimate", "low", "high", "comparables", "rating", "saving", "saving_percent", "score"),
        (*_NAME, "estimate", "saving_percent", "source", "url"),
        of_cars(
            "Best first",
            "No car is clearly under a sound estimate. Estimates need several listings of the same model.",
            Column("Under estimate", "saving", "saving_percent", ("", "Furthest under"), ("saving",)),
            Column("Estimate", "estimate", "estimate", ("", "Highest estimate"), ("low", "high")),
            remark="{saving} under",
        ),
    ),
    Board(
        "days_on_yard",
        "Days on yard",
        "Every car for sale now, longest on offer first. "
        "A car that was already there when we first read its yard has been there at least that long.",
        (*_CAR, "days_on_yard", "at_least"),
        (*_NAME, "days_on_yard", "at_least", "source", "url"),
        of_cars("Longest first", _NO_STOCK, DAYS_LISTED, remark="{days_on_yard}"),
    ),
    Board(
        "recently_gone",
        "Recently gone",
        f"Cars taken down in the last {GONE_WINDOW.days} days and for sale nowhere else, latest first, each "
        "with the evidence. A car that we only lost sight of is not here.",
        (*_CAR, "evidence", "last_alive_at", "days_on_yard", "at_least"),
        (*_NAME, "ended_at", "source", "evidence"),
        of_cars(
            "Latest first",
            "No car has been taken down lately.",
            DAYS_LISTED,
            Column("Gone", "gone", "ended_at", ("Earliest gone", ""), ("how_gone",), False),
            remark="gone {ended_at}",
        ),
    ),
    Board(
        "market",
        "Market",
        "A row for each model and currency, most cars for sale first: today's asking prices, how the prices "
        f"of like cars have moved in four weeks, turnover in the last {TURNOVER_WINDOW.days} days, and how "
        f"long arrivals of the last {HISTORY_WINDOW.days} days took to go.",
        (
            *("make", "model", "currency", "live_cars", "median_price", "low_price", "high_price"),
            *("price_trend_percent", "median_year", "median_odometer_km", *_TURNOVER),
            *("days_supply", "index_cars"),
        ),
        ("make", "model", "currency", "live_cars", "median_price", "arrived", "gone", "median_days_to_go"),
        Layout(
            "model",
            "Most for sale first",
            _NO_STOCK,
            (
                Column(
                    "Model",
                    "model",
                    "make",
                    ("Make, A to Z", ""),
                    ("model", "median_year", "median_odometer_km"),
                    False,
                ),
                STOCK,
                Column(
                    "Median price",
                    "median",
                    "median_price",
                    _BY_PRICE,
                    ("currency", "low_price", "high_price"),
                    meaning="Half of the cars ask less. Blank if none shows a price.",
                ),
                Column(
                    "Price trend",
                    "percent",
                    "price_trend_percent",
                    ("Falling fastest", "Rising fastest"),
                    meaning="Like cars against four weeks ago. Blank without 15 priced cars then and now.",
                ),
                *turnover(TURNOVER_WINDOW.days),
                Column(
                    "Days' supply",
                    "count",
                    "days_supply",
                    ("Shortest supply", "Longest supply"),
                    meaning="How long its stock would last at this rate. Blank with under five gone.",
                ),
            ),
            (
                Filter("make", "Make", "make"),
                Filter("model", "Model", "model"),
                Filter("min_price", "Median price from", "median_price", "min"),
                Filter("max_price", "Median price to", "median_price", "max"),
                _BY_STOCK,
                _BY_CURRENCY,
            ),
            ("make", "model"),
            "mazda cx-5",
            "median {median_price}",
        ),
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
        Layout(
            "source",
            "Most for sale first",
            "No source is enabled. Add some with: yardwatch sources import FILE",
            (
                Column("Yard", "source", "name", ("Yard, A to Z", ""), ("source", "url", "kind"), False),
                STOCK,
                Column("Median price", "median", "median_price", _BY_PRICE, ("currency",)),
                Column(
                    "Against market",
                    "percent",
                    "against_market_percent",
                    ("Cheapest against the market", "Dearest against the market"),
                    meaning="Its typical price against our estimate. Blank with under five estimates.",
                ),
                *turnover(TURNOVER_WINDOW.days),
                Column("Last read", "read", "last_read_at", ("Longest unread", ""), ("last_outcome",)),
            ),
            (
                Filter("kind", "Kind", "kind"),
                Filter("last_crawl", "Last crawl", "last_outcome"),
                _BY_STOCK,
                _BY_CURRENCY,
            ),
            ("name", "url"),
            "a yard's name",
            "median {median_price}",
        ),
    ),
)
BOARDS = {board.name: board for board in _BOARDS}
BOARD_NAMES = tuple(BOARDS)


def board_named(name: str) -> Board:
    """As people type it: `Best-Value` will do."""
    if board := BOARDS.get(name.lower().replace("-", "_")):
        return board
    raise BadInput(f"There is no board called {name!r}. The boards are {', '.join(BOARDS)}.")
