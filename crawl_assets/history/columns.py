"""The columns of a history: a stock file's, and those that say where, when and how it ended."""

from crawl_assets.feeds.formats import LAYOUT as STOCK_FILE
from crawl_assets.tabular import Layout, quoted
from resources.errors import BadInput

_TIMES = {
    "seen_at": "seen at, last seen, last seen at, last seen on, date last seen, last seen date, "
    "seen, seen on, date seen, observed at, crawled at, scraped at, fetched at, captured at, "
    "recorded at, checked at, crawl date, scrape date, snapshot date, timestamp, at, date, datetime, day",
    "first_seen": "first seen, first seen at, first seen on, date first seen, first seen date, listed at, "
    "listed on, date listed",
    "ended_at": "ended at, ended, ended on, date ended, end date, delisted at, delisted on, date delisted, "
    "removed at, gone at, sold at, sold on, date sold, sold date",
    # Our own exports'.
    **{name: name for name in ("began_at", "last_read_at", "last_alive_at", "doubt_since")},
}
_OTHERS = {
    "source": "source, source key, source name, dealer, dealer name, dealership, yard, site, seller",
    "is_active": "active, is active, is live, live",
    "category": "category",
}
_OF_OUR_EXPORTS = (
    *("listing_id", "vehicle_id", "opening_stock", "doubt", "ended_because", "ended_as", "slip", "corrected"),
    *("kind", "evidence", "previous_price", "previous_url", "corroborated_at", "corroboration", "imported"),
)
# An `id` here is the row's, and not the car's stock number.
_ONLY_IN_STOCK_FILES = ("id", "sold_on", "seller", "sale_dates")

TIME_COLUMNS = tuple(_TIMES)


def history_layout(pairs: str | None = None) -> Layout:
    """`pairs` gives columns the file's own headings, as in `seen_at=crawl_time,url=href`."""
    own = {name: words.split(", ") for name, words in (_TIMES | _OTHERS).items()}
    own["category"] += STOCK_FILE.columns["category"]
    cars = {
        name: words for name, words in STOCK_FILE.columns.items() if name not in (*_ONLY_IN_STOCK_FILES, *own)
    }
    columns = {**cars, **own, **{name: [name] for name in _OF_OUR_EXPORTS}}
    named = {}
    for pair in pairs.split(",") if pairs else ():
        column, _, heading = map(str.strip, pair.partition("="))
        column = {"last_seen": "seen_at", "odometer_km": "km"}.get(column, column)
        if column not in columns or not heading:
            raise BadInput(
                f"{quoted(pair)} does not name a column. Write pairs such as seen_at=crawl_time,url=href."
            )
        named[column] = heading
    return Layout(columns, needs=("url", "first_seen", "seen_at"), takes_all=True).renamed(named)
