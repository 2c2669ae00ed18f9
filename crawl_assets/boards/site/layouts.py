"""What each board's page shows, and what it can be searched, filtered and sorted by."""

from dataclasses import dataclass

from crawl_assets.boards.catalogue import Board
from crawl_assets.market.filters import CAR_FILTERS, Filter

SEARCH = Board("search", "Search", "Every car for sale, each once, at its lowest price.", (), ())


@dataclass(frozen=True)
class Column:
    label: str
    cell: str  # the function in cells.js that draws it
    field: str  # what it shows and sorts by
    also: tuple[str, ...] = ()  # the other fields that it reads
    numeric: bool = True


@dataclass(frozen=True)
class Layout:
    noun: str
    order: str  # the board's own
    empty: str  # why it may have no rows
    columns: tuple[Column, ...]
    filters: tuple[Filter, ...]
    searched: tuple[str, ...]
    example: str  # of a search

    @property
    def fields(self) -> list[str]:
        shown = (field for column in self.columns for field in (column.field, *column.also))
        return sorted({*shown, *(each.field for each in self.filters), *self.searched})


_SPECS = ("body", "transmission", "fuel", "drive")
_CAR = Column(
    "Car",
    "car",
    "make",
    ("model", "variant", "shelf", "condition", "reserved", "written_off", *_SPECS),
    False,
)
_YEAR = Column("Year", "plain", "year")
_KM = Column("Odometer", "km", "odometer_km")
_PRICE = Column("Price", "price", "price", ("priced_in", "price_basis", "poa", "stand_in", "rating"))
_YARD = Column("Yard", "yard", "source_name", ("suburb", "state", "other_sites"), False)
_DAYS = Column("On offer", "days", "days_on_yard", ("at_least",))
_TURNOVER = (
    Column("Arrived", "count", "arrived"),
    Column("Gone", "count", "gone"),
    Column("Lost sight of", "count", "lapsed"),
    Column("Time to go", "days", "median_days_to_go"),
)
_CAR_WORDS = ("year", "make", "model", "variant", *_SPECS, "colour", "suburb", "state", "source_name")


def _cars(order: str, empty: str, *columns: Column) -> Layout:
    shown = (_CAR, _YEAR, _KM, _PRICE, *columns, _YARD)
    return Layout("car", order, empty, shown, CAR_FILTERS, _CAR_WORDS, "hilux 4x4 automatic")


LAYOUTS = {
    "search": _cars("Newest first", "No car is for sale at any enabled source.", _DAYS),
    "new_arrivals": _cars(
        "Newest first",
        "No car has arrived lately. Cars that were already at a yard when we first read it do not count.",
        Column("First seen", "time", "first_seen"),
    ),
    "price_drops": _cars(
        "Largest cut first",
        "We have seen no price cut lately.",
        Column("Cut", "cut", "drop_percent", ("drop", "previous_price")),
        Column("Cut on", "time", "dropped_at"),
    ),
    "best_value": _cars(
        "Best first",
        "No car is clearly under a sound estimate. Estimates need several listings of the same model.",
        Column("Under estimate", "saving", "saving_percent", ("saving",)),
        Column("Estimate", "estimate", "estimate", ("low", "high", "comparables")),
    ),
    "days_on_yard": _cars("Longest first", "No car is for sale at any enabled source.", _DAYS),
    "recently_gone": _cars(
        "Latest first",
        "No car has been taken down lately.",
        _DAYS,
        Column("Gone", "gone", "ended_at", ("evidence",), False),
    ),
    "market": Layout(
        "model",
        "Most for sale first",
        "No car is for sale at any enabled source.",
        (
            Column("Model", "model", "make", ("model", "median_year", "median_odometer_km"), False),
            Column("For sale", "stock", "live_cars"),
            Column("Median price", "median", "median_price", ("currency", "low_price", "high_price")),
            Column("Price trend", "percent", "price_trend_percent"),
            *_TURNOVER,
        ),
        (
            Filter("make", "Make", "make"),
            Filter("min_price", "Median price from", "median_price", "min"),
            Filter("max_price", "Median price to", "median_price", "max"),
            Filter("min_cars", "Fewest for sale", "live_cars", "min"),
            Filter("currency", "Currency", "currency"),
        ),
        ("make", "model"),
        "mazda cx-5",
    ),
    "yards": Layout(
        "source",
        "Most for sale first",
        "No source is enabled. Add some with: yardwatch sources import FILE",
        (
            Column("Yard", "source", "name", ("url", "kind"), False),
            Column("For sale", "stock", "live_cars"),
            Column("Median price", "median", "median_price", ("currency",)),
            Column("Against market", "percent", "against_market_percent"),
            *_TURNOVER,
            Column("Last read", "read", "last_read_at", ("last_outcome",)),
        ),
        (
            Filter("kind", "Kind", "kind"),
            Filter("last_crawl", "Last crawl", "last_outcome"),
            Filter("min_cars", "Fewest for sale", "live_cars", "min"),
            Filter("currency", "Currency", "currency"),
        ),
        ("name", "url"),
        "a yard's name",
    ),
}
