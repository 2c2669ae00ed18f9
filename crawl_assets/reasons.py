"""Short codes for why a source gives less than it should. Users' scripts read them."""

from enum import StrEnum


class Reason(StrEnum):
    UNREACHABLE = "unreachable"  # no address, no connection or no answer in time
    CERTIFICATE = "certificate"
    PRIVATE_ADDRESS = "private_address"
    SERVER_ERROR = "server_error"
    BLOCKED = "blocked"  # 401, 403 or a challenge
    RATE_LIMITED = "rate_limited"
    ROBOTS = "robots"  # its robots.txt forbids the stock
    NO_INDEX = "no_index"  # neither a sitemap nor a stock list
    NO_CARS = "no_cars"  # an index that names none
    NEEDS_BROWSER = "needs_browser"
    BROWSER_FAILED = "browser_failed"
    BROKEN_INDEX = "broken_index"  # a cut-off file, or a failed child sitemap
    SHORT_OF_TOTAL = "short_of_total"  # fewer cars than the site states
    OUR_LIMIT = "our_limit"
    BAD_FEED = "bad_feed"
    OUR_FAULT = "our_fault"
    UNREADABLE_PAGES = "unreadable_pages"
    FEW_PRICES = "few_prices"
    FEW_ODOMETERS = "few_odometers"
    IN_DOUBT = "in_doubt"
    HELD = "held"
