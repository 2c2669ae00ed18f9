"""The lasting ways in which a practice site misleads a crawler, or keeps its stock out of its pages."""

from datetime import timedelta
from enum import StrEnum

SITEMAP_REBUILT_EVERY = timedelta(days=9)


class Habit(StrEnum):
    STALE_SITEMAP = "stale_sitemap"  # rebuilt only every SITEMAP_REBUILT_EVERY
    CAPPED_SITEMAP = "capped_sitemap"  # names half of the stock
    PAGES_LEFT_UP = "pages_left_up"  # a sold car leaves the index, and only a style sheet marks its page
    STUCK_VALIDATORS = "stuck_validators"  # no ETag or lastmod ever changes
    RESTLESS_LASTMOD = "restless_lastmod"  # every lastmod is the time of asking
    SESSION_IDS = "session_ids"  # each reply's links to cars carry a new value
    SLIPS = "slips"  # some prices are mistyped for a day or two
    BRANCH = "branch"  # lists half of the last yard's cars, under its own stock numbers and with no VINs


# Half of the yards behave.
MIXED_HABITS = (*Habit, *[None] * len(Habit))


class Loading(StrEnum):
    """How the cars get into a stock list. A yard that needs any of these has no sitemap."""

    IFRAME = "iframe"
    GET_CALL = "get_call"  # numbered pages of JSON
    POST_CALL = "post_call"  # a search service, with a key and an offset
    LOAD_MORE = "load_more"  # a button posts a form, and gets cards as HTML
    ENDLESS_SCROLL = "endless_scroll"  # pages by a cursor, and states no total
    SINGLE_PAGE_APP = "single_page_app"  # every page is an empty shell, and no record has a link
