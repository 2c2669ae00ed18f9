"""How a board is laid out on its page: what it shows, and what it can be searched, filtered and sorted by."""

from dataclasses import dataclass

from crawl_assets.market.filters import FILTERS, Filter


@dataclass(frozen=True)
class Column:
    label: str
    cell: str  # the function in cells.js that draws it
    field: str  # what it shows and sorts by
    orders: tuple[str, str]  # ascending and descending, in words; one that is "" is not offered
    also: tuple[str, ...] = ()  # the other fields that it reads
    numeric: bool = True
    meaning: str = ""  # for the key under the table


@dataclass(frozen=True)
class Layout:
    noun: str
    order: str  # the board's own
    empty: str  # why it may have no rows
    columns: tuple[Column, ...]
    filters: tuple[Filter, ...]
    searched: tuple[str, ...]  # where a word with no other meaning is looked for
    example: str  # of a search
    remark: str = ""  # under a row's figure on the front page, with fields in braces

    @property
    def fields(self) -> list[str]:
        shown = (field for column in self.columns for field in (column.field, *column.also))
        return sorted({*shown, *(each.field for each in self.filters), *self.searched})


_SPECS = ("body", "transmission", "fuel", "drive")
_FLAGS = ("condition", "reserved", "written_off", "in_doubt", "unread_since")
_NAMING = (
    Column(
        "Car", "car", "make", ("Make, A to Z", ""), ("model", "variant", "shelf", *_FLAGS, *_SPECS), False
    ),
    Column("Year", "plain", "year", ("Oldest year", "Newest year")),
    Column("Odometer", "km", "odometer_km", ("Fewest km", "Most km")),
    Column(
        "Price",
        "price",
        "price",
        ("Lowest price", "Highest price"),
        ("priced_in", "price_basis", "poa", "stand_in", "rating", "drive_away_estimate"),
    ),
)
_YARD = Column(
    "Yard", "yard", "source_name", ("Yard, A to Z", ""), ("suburb", "state", "latitude", "longitude"), False
)
_CAR_WORDS = ("year", "make", "model", "variant", *_SPECS, "colour", "suburb", "state", "source_names")
# A car is at every yard that lists it.
_AT_EVERY_YARD = {"yard": "source_names", "source": "sources"}
_CAR_FILTERS = tuple(
    Filter(name, each.label, _AT_EVERY_YARD.get(name, each.field), each.test)
    for name, each in FILTERS.items()
)

DAYS_LISTED = Column("Listed for", "days", "days_on_yard", ("Latest listed", "Longest listed"), ("at_least",))
STOCK = Column("For sale", "stock", "live_cars", ("Fewest for sale", ""))


def of_cars(order: str, empty: str, *columns: Column, remark: str = "") -> Layout:
    shown = (*_NAMING, *columns, _YARD)
    return Layout(
        "car", order, empty, shown, _CAR_FILTERS, _CAR_WORDS, "hilux auto under 45k near perth", remark
    )


def turnover(days: int) -> tuple[Column, ...]:
    lately = f"in the last {days} days"
    return (
        Column("Arrived", "count", "arrived", ("", "Most arrived"), meaning=f"Cars first listed {lately}."),
        Column("Gone", "count", "gone", ("", "Most gone"), meaning=f"Cars taken down {lately}."),
        Column(
            "Lost sight of",
            "count",
            "lapsed",
            ("", "Most lost sight of"),
            meaning=f"Cars that we stopped being able to read {lately}. They may not have sold.",
        ),
        Column(
            "Time to go",
            "days",
            "median_days_to_go",
            ("Quickest to go", "Slowest to go"),
            meaning="How long half of new arrivals take to go. Blank until half, and five cars, have.",
        ),
    )
