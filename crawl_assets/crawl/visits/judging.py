"""What a reply says about the car that was asked for."""

from urllib.parse import parse_qsl, urlsplit

from crawl_assets.listings.answers import Answer, Said
from crawl_assets.model import PageKind, Reading, Source, Verdict
from crawl_assets.pages.reader import Reader
from crawl_assets.sitemaps.url_traits import is_stock_list_url
from resources.fetcher import Disallowed, FetchError, Reply, host_of

LONGEST_URL_BYTES = 2047


def judge(source: Source, url: str, reply: Reply, read: Reader) -> Answer:
    moved = bool(reply.redirects) and not _only_decorated(url, reply.url)
    redirect = _redirect_words(reply.redirects) if moved else ""
    status = f"{redirect}, then HTTP {reply.status}" if moved else f"HTTP {reply.status}"
    if reply.status == 304:
        return Answer(Said.UNCHANGED)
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
    if reading.verdict is Verdict.SOLD:
        return Answer(Said.SOLD, words)
    if reading.kind is PageKind.NOT_FOUND:
        return Answer(Said.NOTHING_THERE, words)
    if reading.verdict is Verdict.VEHICLE and len(reply.url.encode()) <= LONGEST_URL_BYTES:
        target = reply.url if moved else None
        return Answer(Said.CAR, redirect, reading.car, target, reply.etag, reply.last_modified)
    return Answer(Said.OTHER, words)


def judge_error(url: str, error: FetchError) -> Answer:
    """Many sites send a sold car's visitors to a search page that robots.txt keeps us out of."""
    if isinstance(error, Disallowed) and error.redirects:
        landed = error.redirects[-1][1]
        if host_of(landed) == host_of(url) and not _only_decorated(url, landed) and is_stock_list_url(landed):
            return Answer(Said.NOTHING_THERE, f"{_redirect_words(error.redirects)}, a stock list")
    return Answer(Said.UNKNOWN, str(error))


def _redirect_words(redirects: tuple[tuple[int, str], ...]) -> str:
    return f"HTTP {redirects[0][0]} redirect to {redirects[-1][1][:300]}"


def _only_decorated(asked: str, landed: str) -> bool:
    """A redirect that only adds a session or tracking parameter has not moved the page."""
    old, new = urlsplit(asked), urlsplit(landed)
    return old[:3] == new[:3] and {*parse_qsl(old.query)} <= {*parse_qsl(new.query)}


def _dead_end(source: Source, asked: str, landed: str, reading: Reading) -> str | None:
    """Where sites send the visitors of a car that is gone. A featured car on such a page is not ours."""
    old, new = urlsplit(asked), urlsplit(landed)
    path, is_car = new.path.rstrip("/"), reading.verdict is Verdict.VEHICLE
    if (path == old.path.rstrip("/") and new.query == old.query) or (is_car and new.query):
        return None
    if path in ("", urlsplit(source.url or "").path.rstrip("/")):
        return "the home page"
    above = old.path.startswith(f"{path}/") and not is_car
    if reading.kind is PageKind.STOCK_LIST or above or is_stock_list_url(landed, strict=is_car):
        return "a stock list"
    return None
