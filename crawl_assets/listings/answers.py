"""What one page's answer does to a source's stock. Anything that might be a move waits for settlement."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from crawl_assets.cadence import SECOND_READING_AFTER
from crawl_assets.listings.addresses import form_of, has_parameters
from crawl_assets.listings.hints import Validators, note_change
from crawl_assets.listings.identity import are_copies, is_plainly_another, is_replacement
from crawl_assets.listings.lifecycle import ForSale, LooksGone, Unchanged
from crawl_assets.listings.stock import Confirmation, Page, PageVerdict, Stock
from crawl_assets.model import Car, Listing, SourceKind, Status


class Said(StrEnum):
    CAR = "car"
    UNCHANGED = "unchanged"
    SOLD = "sold"  # a car's page that says the car is gone
    NOTHING_THERE = "nothing_there"  # 404, 410, or a redirect to the stock list or the home page
    OTHER = "other"  # a readable page that is not a car
    SHELL = "shell"  # a page that scripts would fill
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Answer:
    said: Said
    evidence: str = ""
    car: Car | None = None
    moved_to: str | None = None  # where the car was found, after a redirect
    validators: Validators = (None, None)
    canonical_url: str | None = None
    edition: str = ""
    digest: str | None = None
    repriced: bool = False  # the last price is nowhere on the page, so no rule of ours could read it now
    is_a_list: bool = False  # a stock list, at the address that was asked for
    from_record: bool = False  # the page is a shell, and this is what the stock list says of its car


def record(stock: Stock, page: Page, answer: Answer, now: datetime) -> None:
    listing = stock.listing_at(page)
    page.tried_at, page.note = now, answer.evidence or None
    stock.touch(page)
    match answer.said:
        case Said.UNCHANGED if listing:
            page.failures = 0
            stock.see(listing, Unchanged(), now)
        case Said.CAR if answer.car and answer.moved_to and not _stays(stock, page, answer):
            _record_redirect(stock, page, answer.moved_to, answer.car, answer, now)
        case Said.CAR if answer.car:
            _record_car(stock, page, answer.car, answer, now, _is_original(stock, page))
        case Said.SOLD | Said.NOTHING_THERE if listing or answer.said is Said.SOLD:
            if listing and not _has_same_bytes(page, answer):
                note_change(stock, page, answer.validators)
            _answered(stock, page, PageVerdict.GONE, now)
            if listing:
                stock.see(listing, LooksGone(answer.evidence, _says_sold(listing, answer)), now)
        case Said.NOTHING_THERE | Said.OTHER | Said.SHELL if not listing:
            failures = page.failures + 1
            verdict = PageVerdict.MISSING if answer.said is Said.NOTHING_THERE else PageVerdict.OTHER
            _answered(stock, page, verdict, now)
            page.failures = failures
        case _:
            page.failures += 1
            if listing and listing.status is Status.LAPSED and listing.unindexed_since:
                page.wanted = None  # both witnesses are silent, perhaps for good


def _has_same_bytes(page: Page, answer: Answer) -> bool:
    """As when it last showed its listing's car."""
    return page.digest is not None and page.digest == answer.digest and not page.arrival


def _says_sold(listing: Listing, answer: Answer) -> bool:
    """Of this car. A broken route, too, may say that a car is "not available"."""
    if answer.said is not Said.SOLD:
        return False
    return not is_replacement(listing.car, answer.car) if answer.car else "sold" in answer.evidence.lower()


def _stays(stock: Stock, page: Page, answer: Answer) -> bool:
    """A redirect to the same car that changes only the values in its URL has not moved it."""
    assert answer.moved_to and answer.car
    listing = stock.listing_at(page)
    if answer.moved_to == page.url:
        return True
    varied = has_parameters(page.url) and form_of(answer.moved_to) == form_of(page.url)
    return varied and listing is not None and are_copies(listing.car, answer.car)


def _answered(stock: Stock, page: Page, verdict: PageVerdict, now: datetime) -> None:
    page.verdict, page.wanted, page.failures, page.redirects_to = verdict, None, 0, None
    page.etag = page.last_modified = page.digest = None
    if verdict is not PageVerdict.SHELL:
        page.fresh_at = now
    if verdict not in (PageVerdict.CAR, PageVerdict.SHELL):
        page.arrival = page.arrival_at = None
    if page.confirm_after and now >= page.confirm_after:
        page.confirm_after = None
        second = Confirmation(now - SECOND_READING_AFTER, now, "a second reading of its page")
        stock.changes.confirmations[page.url] = second


def _is_original(stock: Stock, page: Page) -> bool:
    """A first answer, from a page as old as any listing: its car cannot have moved here from another."""
    return page.verdict is None and page.found_in_pass <= (stock.first_pass or page.found_in_pass)


def _record_car(stock: Stock, page: Page, car: Car, answer: Answer, now: datetime, original: bool) -> None:
    listing = stock.listing_at(page)
    same_bytes = _has_same_bytes(page, answer)
    reread = listing is not None and (same_bytes or listing.edition != answer.edition)
    by_us = reread and (same_bytes or not answer.repriced)
    offer = ForSale(page.url, car, _where_shown(stock, answer), answer.edition)
    if listing and not by_us and car.price and car.price != listing.car.price:
        note_change(stock, page, answer.validators)
    _answered(stock, page, PageVerdict.SHELL if answer.from_record else PageVerdict.CAR, now)
    stock.may_have_copies |= (reread and not same_bytes) or page.canonical_url != answer.canonical_url
    page.etag, page.last_modified = answer.validators
    page.digest, page.canonical_url = answer.digest, answer.canonical_url
    if listing and not (is_plainly_another if reread else is_replacement)(listing.car, car):
        stock.seat(page, stock.see(listing, replace(offer, by_us=by_us), now))
    elif original and not listing and not _may_be_a_copy(stock, page, car):
        stock.start_listing(page, offer, now)
    else:
        page.arrival, page.arrival_at = offer, page.arrival_at or now
        stock.may_have_copies = True
        if listing:
            # The address is old, but this car is not.
            page.found_in_pass, page.opening_stock = stock.pass_id or page.found_in_pass, False
            evidence = f"its page now shows a different car ({describe(car)})"
            stock.see(listing, LooksGone(evidence, says_sold=True), now)


def _may_be_a_copy(stock: Stock, page: Page, car: Car) -> bool:
    is_varied = bool(page.canonical_url) or has_parameters(page.url) or stock.shares_its_name(page.url)
    return is_varied or car.vin in stock.started_vins


def _where_shown(stock: Stock, answer: Answer) -> str:
    if stock.source.kind is SourceKind.FEED:
        return "it is in the stock file"
    return "the stock list shows it for sale" if answer.from_record else "its page shows it for sale"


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
