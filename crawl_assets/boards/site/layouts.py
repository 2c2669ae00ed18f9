"""What each board's page shows, and what it can be searched, filtered and sorted by."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    label: str
    cell: str  # the function in cells.js that draws it
    field: str  # what it shows and sorts by
    also: tuple[str, ...] = ()  # the other fields that it reads
    numeric: bool = True


@dataclass(frozen=True)
class Filter:
    label: str
    field: str
    test: str = "is"  # or "min" or "max"

    @property
    def parameter(self) -> str:
        return self.field if self.test == "is" else f"{self.test}_{self.field}"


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


_SPECS = ("body", "transmission", "fuel", "drivetrain")
_CAR = Column(
    "Car", "car", "make", ("model", "variant", "url", "condition", "reserved", "written_off", *_SPECS), False
)
_YEAR = Column("Year", "plain", "year")
_KM = Column("Odometer", "km", "odometer_km")
_PRICE = Column("Price", "price", "price", ("currency", "price_basis", "poa"))
_YARD = Column("Yard", "yard", "source_name", ("location", "also_at"), False)
_DAYS = Column("On offer", "days", "days_on_yard", ("at_least",))
_TURNOVER = (
    Column("Arrived", "count", "arrived"),
    Column("Gone", "count", "gone"),
    Column("Lost sight of", "count", "lapsed"),
    Column("Time to go", "days", "median_days_to_go"),
)
_CAR_FILTERS = (
    Filter("Make", "make"),
    Filter("Model", "model"),
    Filter("Year from", "year", "min"),
    Filter("Year to", "year", "max"),
    Filter("Price from", "price", "min"),
    Filter("Price to", "price", "max"),
    Filter("Kilometres to", "odometer_km", "max"),
    Filter("Body", "body"),
    Filter("Gearbox", "transmission"),
    Filter("Drive", "drivetrain"),
    Filter("Fuel", "fuel"),
    Filter("State", "state"),
    Filter("Yard", "source_name"),
    Filter("Currency", "currency"),
)
_CAR_WORDS = ("year", "make", "model", "variant", *_SPECS, "colour", "location", "state", "source_name")


def _cars(order: str, empty: str, *columns: Column) -> Layout:
    shown = (_CAR, _YEAR, _KM, _PRICE, *columns, _YARD)
    return Layout("car", order, empty, shown, _CAR_FILTERS, _CAR_WORDS, "hilux 4x4 automatic")


LAYOUTS = {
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
            Filter("Make", "make"),
            Filter("Median price from", "median_price", "min"),
            Filter("Median price to", "median_price", "max"),
            Filter("Fewest for sale", "live_cars", "min"),
            Filter("Currency", "currency"),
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
            Filter("Kind", "kind"),
            Filter("Last crawl", "last_outcome"),
            Filter("Fewest for sale", "live_cars", "min"),
            Filter("Currency", "currency"),
        ),
        ("name", "url"),
        "a yard's name",
    ),
}
