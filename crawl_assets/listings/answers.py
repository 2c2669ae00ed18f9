"""What one page's answer does to a source's stock. Anything that might be a move waits for settlement."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from crawl_assets.listings.identity import are_different
from crawl_assets.listings.lifecycle import ForSale, LooksGone, Unchanged
from crawl_assets.listings.stock import Page, PageVerdict, Stock
from crawl_assets.model import Car, SourceKind, Status


class Said(StrEnum):
    CAR = "car"
    UNCHANGED = "unchanged"
    SOLD = "sold"  # a car's page that says the car is gone
    NOTHING_THERE = "nothing_there"  # 404, 410, or a redirect to the stock list or the home page
    OTHER = "other"  # a readable page that is not a car
    UNKNOWN = "unknown"


@dataclass(slots=True)
class Answer:
    said: Said
    evidence: str = ""
    car: Car | None = None
    moved_to: str | None = None  # where the car was found, after a redirect
    etag: str | None = None
    last_modified: str | None = None


def validators(stock: Stock, page: Page) -> tuple[str | None, str | None]:
    """Only for a page last seen with its live car, so that a 304 can mean nothing else."""
    listing = stock.listing_at(page)
    if listing and listing.status is Status.LIVE and not listing.gone_since:
        return page.etag, page.last_modified
    return None, None


def record(stock: Stock, page: Page, answer: Answer, now: datetime) -> None:
    listing = stock.listing_at(page)
    page.tried_at, page.note = now, answer.evidence or None
    stock.touch(page)
    match answer.said:
        case Said.UNCHANGED if listing and any(validators(stock, page)):
            _answered(stock, page, PageVerdict.CAR, now)
            stock.see(listing, Unchanged(), now)
        case Said.CAR if answer.car and answer.moved_to:
            _record_redirect(stock, page, answer.moved_to, answer.car, answer, now)
        case Said.CAR if answer.car:
            _record_car(stock, page, answer.car, answer, now, _is_original(stock, page))
        case Said.SOLD | Said.NOTHING_THERE if listing or answer.said is Said.SOLD:
            _answered(stock, page, PageVerdict.GONE, now)
            if listing:
                stock.see(listing, LooksGone(answer.evidence), now)
        case Said.NOTHING_THERE | Said.OTHER if not listing:
            failures = page.failures + 1
            _answered(
                stock, page, PageVerdict.OTHER if answer.said is Said.OTHER else PageVerdict.MISSING, now
            )
            page.failures = failures
        case _:
            page.failures += 1


def for_sale(stock: Stock, url: str, car: Car) -> ForSale:
    if stock.source.kind is SourceKind.FEED:
        return ForSale(url, car, "it is in the stock file")
    return ForSale(url, car)


def _answered(stock: Stock, page: Page, verdict: PageVerdict, now: datetime) -> None:
    page.verdict, page.wanted, page.failures, page.redirects_to = verdict, None, 0, None
    if verdict is not PageVerdict.CAR:
        page.etag = page.last_modified = page.arrival = page.arrival_at = None
    if page.confirm_after and now >= page.confirm_after:
        page.confirm_after = None
        stock.changes.confirmed_urls[page.url] = now


def _is_original(stock: Stock, page: Page) -> bool:
    """A first answer, from a page as old as any listing: its car cannot have moved here from another."""
    return page.verdict is None and page.found_in_pass <= (stock.first_pass or page.found_in_pass)


def _record_car(stock: Stock, page: Page, car: Car, answer: Answer, now: datetime, original: bool) -> None:
    listing = stock.listing_at(page)
    _answered(stock, page, PageVerdict.CAR, now)
    page.etag, page.last_modified = answer.etag, answer.last_modified
    if listing and not are_different(listing.car, car):
        stock.seat(page, stock.see(listing, for_sale(stock, page.url, car), now))
    elif original and not listing:
        stock.start_listing(page, for_sale(stock, page.url, car), now)
    else:
        page.arrival, page.arrival_at = car, page.arrival_at or now
        if listing:
            # The address is old, but this car is not.
            page.found_in_pass, page.opening_stock = stock.pass_id or page.found_in_pass, False
            stock.see(listing, LooksGone(f"its page now shows a different car ({describe(car)})"), now)


def _record_redirect(stock: Stock, page: Page, url: str, car: Car, answer: Answer, now: datetime) -> None:
    listing, original = stock.listing_at(page), _is_original(stock, page)
    _answered(stock, page, PageVerdict.REDIRECT, now)
    page.redirects_to = url
    if listing:
        stock.see(listing, LooksGone(f"{answer.evidence} ({describe(car)})"), now)
    target = stock.pages.get(url) or Page(url, page.found_in_pass, page.opening_stock, page.in_index)
    target.tried_at, target.note = now, None
    stock.touch(target)
    _record_car(stock, target, car, answer, now, original and _is_original(stock, target))


def describe(car: Car) -> str:
    name = " ".join(str(part) for part in (car.year, car.make, car.model) if part) or "a car"
    label = f"VIN {car.vin}" if car.vin else car.stock_number and f"stock number {car.stock_number}"
    return f"{name}, {label}" if label else name
