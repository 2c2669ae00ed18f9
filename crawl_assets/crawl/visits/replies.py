"""What a reply says about the car that was asked for."""

import re
from dataclasses import replace
from importlib.metadata import version
from urllib.parse import parse_qsl, urlsplit

from crawl_assets.listings.addresses import path_of, plain
from crawl_assets.listings.answers import Answer, Said
from crawl_assets.model import Listing, PageKind, Reading, Source, Verdict
from crawl_assets.pages.reader import Reader
from crawl_assets.sitemaps.url_traits import is_only_a_list, is_stock_list_url
from resources.fetcher import Disallowed, FetchError, Reply, host_of

RELEASE = version("yardwatch")  # another release may read a page in another way
LONGEST_URL_BYTES = 2047
LARGEST_USUAL_CHANGE = 0.25  # of a price

_WAY_BACK = re.compile(r"return|redirect_?(to|ur[il])|^(next|continue|goto|back_?url|dest(ination)?)$", re.I)
_FORMER = re.compile(
    rb"(?:<(?:s|del|strike)\b|(?<![a-z])"
    rb"(?:was|old|before[_-]?price|previous|original|(?:reduced|down) from|strike|line-through))\D*$",
    re.I,
)
_ID = re.compile(r"(?=.*\d\d)[\w-]+")
_NOTICE = re.compile(r"sold|found|gone|expired|unavailable|error", re.I)


def interpret(source: Source, url: str, reply: Reply, read: Reader) -> Answer:
    moved = bool(reply.redirects) and not _only_decorated(url, reply.url)
    redirect = _redirect_words(reply.redirects) if moved else ""
    status = f"{redirect}, then HTTP {reply.status}" if moved else f"HTTP {reply.status}"
    if moved and _is_gate(url, reply.url):
        return Answer(Said.UNKNOWN, f"{redirect}, a gate")
    if reply.status not in (200, 203, 404, 410):
        return Answer(Said.UNKNOWN, status)
    reading = read(reply.body, reply.url, reply.charset)
    words = f"{status}: {reading.evidence}" if reading.evidence else status
    if reading.verdict is Verdict.BLOCKED:
        return Answer(Said.UNKNOWN, f"a bot challenge; {words}")
    if reply.status in (404, 410):
        return Answer(Said.NOTHING_THERE, status)
    if reading.kind is PageKind.ERROR:
        return Answer(Said.UNKNOWN, words)
    if moved and (place := _dead_end(source, url, reply.url, reading)):
        return Answer(Said.NOTHING_THERE, f"{redirect}, {place}")
    if reading.kind is PageKind.NOT_FOUND:
        return Answer(Said.NOTHING_THERE, words)
    edition = f"{RELEASE} {reading.edition}".rstrip()
    shown = Answer(Said.SOLD, words, reading.car, None, (reply.etag, reply.last_modified), None, edition)
    if reading.car and is_only_a_list(reply.url):
        return Answer(Said.OTHER, f"{status}: a stock list of one car", is_a_list=True)
    if reading.verdict is Verdict.SOLD:
        return shown
    if reading.verdict is Verdict.VEHICLE and len(reply.url.encode()) <= LONGEST_URL_BYTES:
        target, link = reply.url if moved else None, reading.canonical_url
        elsewhere = link and plain(link) != plain(target or url) and len(link.encode()) <= LONGEST_URL_BYTES
        canonical_url = link if elsewhere else None
        return replace(shown, said=Said.CAR, evidence=redirect, moved_to=target, canonical_url=canonical_url)
    said = Said.SHELL if reading.kind is PageKind.NEEDS_BROWSER and not moved else Said.OTHER
    return Answer(said, words, is_a_list=reading.kind is PageKind.STOCK_LIST)


def interpret_error(url: str, error: FetchError) -> Answer:
    """Many sites send a sold car's visitors to a search page that robots.txt keeps us out of."""
    if isinstance(error, Disallowed) and error.redirects:
        landed = error.redirects[-1][1]
        moved = host_of(landed) == host_of(url) and not _only_decorated(url, landed)
        if moved and is_stock_list_url(landed) and not _is_gate(url, landed):
            return Answer(Said.NOTHING_THERE, f"{_redirect_words(error.redirects)}, a stock list")
    return Answer(Said.UNKNOWN, str(error))


def was_repriced(listing: Listing, answer: Answer, body: bytes) -> bool:
    """When our rules have changed: whether the seller changed the price too, as the old figure is gone.

    After a cut it often stays, marked as the former price, which no rule of ours would have read.
    """
    old, new = listing.car.price, answer.car.price if answer.car else None
    if not old or not new or listing.edition == answer.edition:
        return False
    figure = rb"\D{0,6}".join(part.encode() for part in f"{old:,}".split(","))
    places = [each.start() for each in re.finditer(rb"(?<!\d)%b(?:00)?(?!\d)" % figure, body)]
    if not places:  # a figure far off may have been another car's, which the page no longer shows
        return abs(new - old) <= LARGEST_USUAL_CHANGE * old
    return all(_FORMER.search(body[max(place - 120, 0) : place]) for place in places)


def _redirect_words(redirects: tuple[tuple[int, str], ...]) -> str:
    return f"HTTP {redirects[0][0]} redirect to {redirects[-1][1][:300]}"


def _only_decorated(asked: str, landed: str) -> bool:
    """A redirect that only adds a session or tracking value has not moved the page."""
    old, new = urlsplit(asked), urlsplit(landed)
    same_page = old[:2] == new[:2] and old.path.partition(";")[0] == new.path.partition(";")[0]
    return same_page and {*parse_qsl(old.query)} <= {*parse_qsl(new.query)}


def _is_gate(asked: str, landed: str) -> bool:
    """A sign-in, consent or postcode page, which keeps the way back to the car."""
    if path_of(asked) == path_of(landed) != "":
        return False
    path = urlsplit(asked).path
    return any(
        _WAY_BACK.search(name) or (len(path) > 1 and path in value and not _NOTICE.search(name))
        for name, value in parse_qsl(urlsplit(landed).query)
    )


def _dead_end(source: Source, asked: str, landed: str, reading: Reading) -> str | None:
    """Where sites send the visitors of a car that is gone. A featured car on such a page is not ours."""
    old, new = urlsplit(asked), urlsplit(landed)
    path, is_car = new.path.partition(";")[0].rstrip("/"), reading.verdict is Verdict.VEHICLE
    names_a_car = is_car and any(
        _ID.fullmatch(value) and not _NOTICE.search(name) for name, value in parse_qsl(new.query)
    )
    if (path == old.path.rstrip("/") and new.query == old.query) or names_a_car:
        return None
    if path in ("", urlsplit(source.url or "").path.rstrip("/")):
        return "the home page"
    above = old.path.startswith(f"{path}/") and not is_car
    if reading.kind is PageKind.STOCK_LIST or above or is_stock_list_url(landed, strict=is_car):
        return "a stock list"
    return None
