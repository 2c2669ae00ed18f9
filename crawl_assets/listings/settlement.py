"""Decides, for a whole visit at once, what moved, what is new, and what is delisted, held or in doubt."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from crawl_assets.cadence import DOUBT_PATIENCE, HOLD_AT_LEAST, MASS_DELISTING_WINDOW, SECOND_READING_AFTER
from crawl_assets.listings import witnesses
from crawl_assets.listings.copies import fold_copies
from crawl_assets.listings.indexing import NAMING, Index, Word, consult
from crawl_assets.listings.lifecycle import Dismissed, Doubted, Gone, Held
from crawl_assets.listings.moves import Pairing, apply_move, not_awaited, pair
from crawl_assets.listings.stock import Confirmation, Page, Stock, Wanted
from crawl_assets.model import Listing, SourceKind, Status

MASS_DELISTING_LEAST = 10
NEARLY_ALL = 0.9
NO_WITNESS = "none of the source's other cars still read as a car"


@dataclass(frozen=True, slots=True)
class Inquiry:
    """What a visit found out besides its pages and its index."""

    asked_witnesses: bool = True  # it was not cut short first
    home_is_sound: bool = False
    only_partial: bool = False  # no complete traversal can be expected


def is_unsettled(stock: Stock, *, walked: bool) -> bool:
    """Holds and doubts wait for a visit that hears the index."""
    if stock.may_have_copies or stock.arrivals():
        return True
    if walked:
        return bool(stock.departures()) or any(each.unindexed_since for each in stock.live())
    return any(not (each.held_since or each.doubt) for each in stock.departures())


def reconcile(stock: Stock, index: Index, now: datetime) -> Pairing:
    """Brings the index's word up to date with the readings, and finds the moves."""
    if stock.may_have_copies:
        fold_copies(stock, index, now)
        stock.may_have_copies = False
    consult(stock, index)
    return pair(stock, now)


def settle(stock: Stock, index: Index, inquiry: Inquiry, now: datetime) -> None:
    """What cannot be decided yet stays as it is, for the next visit."""
    pairing = reconcile(stock, index, now)
    if pairing.leavers:
        words = _weighed(index.words(stock), stock, pairing)
        vanished, mass = _vanished(stock, pairing.leavers, words), _mass_delisting(stock, pairing, now)
        held = [each for each in pairing.leavers if each.held_since]
        gone = not_awaited(stock, witnesses.undecided(pairing.leavers, index), now)
        _await_return(stock, [each for each in gone + held if each.id in vanished], now)
        if fresh := [each for each in gone if each.id not in vanished]:
            _judge(stock, fresh, words, mass, inquiry, now)
        _review_holds(stock, [each for each in held if each.id not in vanished], words, index, now)
    _seat_arrivals(stock, pairing, now)
    if pairing.leavers or pairing.moves or pairing.newcomers:
        consult(stock, index)


def release(stock: Stock, remark: str, now: datetime) -> None:
    """Delists what is held, without waiting for corroboration."""
    pairing = pair(stock, now)
    for listing in pairing.leavers:
        if listing.held_since:
            _delist(stock, listing, now, f"held first, because {listing.hold_reason}; {remark}")
    _seat_arrivals(stock, pairing, now)


def dismiss(stock: Stock, listing: Listing, now: datetime) -> None:
    """The site was at fault, so the car is judged afresh."""
    stock.see(listing, Dismissed(), now)
    page = stock.page_of(listing)
    page.arrival = page.arrival_at = page.redirects_to = None
    # Read together, or the rotation would find them gone a few at a time.
    page.wanted = None if stock.source.kind is SourceKind.FEED else Wanted.MISSING
    stock.touch(page)


def _judge(
    stock: Stock,
    gone: list[Listing],
    words: dict[str, Word],
    mass: str | None,
    inquiry: Inquiry,
    now: datetime,
) -> None:
    """A page that looks gone needs a second witness: the index, or its own word over time."""
    witnessed = stock.source.kind is SourceKind.FEED or witnesses.has_witness(stock, gone)
    if not (mass or witnessed or inquiry.asked_witnesses):
        return
    small = witnesses.is_small_yard(stock)
    site_works = inquiry.home_is_sound if small else witnesses.most_cars_read(stock)
    for listing in gone:
        word = words[listing.id]
        if mass or (not witnessed and (word is Word.ABSENT or not small)):
            listing = stock.see(listing, Held(mass or NO_WITNESS), now)
            if word is not Word.ABSENT:
                _doubt(stock, listing, word, now)
        elif witnessed and word in (Word.ABSENT, Word.UNKNOWN):
            _delist(stock, listing, now, read_again=word is Word.UNKNOWN and inquiry.only_partial)
        elif witnessed and listing.says_sold:
            _delist(stock, listing, now, read_again=True)
        elif (
            site_works
            and word in (Word.NAMED, Word.UNKNOWN, Word.DROPPED)
            and witnesses.has_long_looked_gone(listing, readings=2 if small else 3)
        ):
            how = f"{listing.gone_readings} readings of its page over a day or more"
            stock.changes.confirmations[listing.url] = Confirmation(now, now, how)
            _delist(stock, listing, now, f"it looked gone at {how}")
        else:
            _doubt(stock, listing, word, now)


def _vanished(stock: Stock, leavers: list[Listing], words: dict[str, Word]) -> set[str]:
    """The cars that both witnesses say are gone, if a site has next to none left of those that it had."""
    gone = {each.id: each.gone_since for each in leavers if words[each.id] is Word.ABSENT}
    if not gone or stock.source.kind is SourceKind.FEED:
        return set()
    left = [each for each in stock.live() if each.id not in gone]
    if len(gone) < MASS_DELISTING_LEAST:
        return set() if left or stock.arrivals() else set(gone)
    since = sorted(filter(None, gone.values()))[len(gone) // 2]
    kept = sum(each.first_seen < since for each in left)
    return set(gone) if len(gone) >= NEARLY_ALL * (len(gone) + kept) else set()


def _await_return(stock: Stock, gone: list[Listing], now: datetime) -> None:
    """A site that has lost its database looks just like a yard that has sold out, and only time tells."""
    for listing in gone:
        if witnesses.has_long_looked_gone(listing, readings=2, span=DOUBT_PATIENCE):
            _delist(
                stock, listing, now, "nearly all the source's cars went at once, and stayed away for two days"
            )
        else:
            _doubt(stock, listing, Word.DROPPED, now)


def _doubt(stock: Stock, listing: Listing, word: Word, now: datetime) -> None:
    if stock.source.kind is SourceKind.FEED:
        reason = "it was among the last rows of the stock file, which may have been cut short"
    elif word in (Word.UNKNOWN, Word.DROPPED):
        reason = "its page looks gone, but the site may be broken"
    else:
        reason = "its page looks gone, but the index still names it"
    stock.see(listing, Doubted(reason), now)


def _delist(
    stock: Stock, listing: Listing, now: datetime, remark: str = "", *, read_again: bool = False
) -> None:
    stock.see(listing, Gone(remark), now)
    page = stock.page_of(listing)
    page.wanted = None
    if read_again:
        page.confirm_after = now + SECOND_READING_AFTER
    stock.touch(page)


def _review_holds(
    stock: Stock, held: list[Listing], words: dict[str, Word], index: Index, now: datetime
) -> None:
    """A held car is delisted only by a later index that is complete without it, while its page agrees."""
    for listing in held:
        assert listing.held_since and listing.gone_read_at
        word = words[listing.id]
        if min(index.at, listing.gone_read_at) < listing.held_since + HOLD_AT_LEAST:
            continue
        if index.complete and word is Word.ABSENT:
            _delist(stock, listing, now, f"held first, because {listing.hold_reason}")
        elif word in (*NAMING, Word.DROPPED):
            _doubt(stock, listing, word, now)


def _weighed(words: dict[str, Word], stock: Stock, pairing: Pairing) -> dict[str, Word]:
    """An index that has dropped most of the cars still for sale is broken, and proves no car gone."""
    if 2 * len(pairing.strays) <= sum(not each.gone_since for each in stock.live()):
        return words
    return {key: Word.DROPPED if word is Word.ABSENT else word for key, word in words.items()}


def _mass_delisting(stock: Stock, pairing: Pairing, now: datetime) -> str | None:
    """Cars that left the index count, read or not, or a visit cut short would delist the first few."""

    def is_recent(moment: datetime | None) -> bool:
        return moment is not None and timedelta(0) <= now - moment < MASS_DELISTING_WINDOW

    current = [each for each in stock.listings.values() if not each.merged_into]
    lately = sum(
        each.status is Status.DELISTED and not each.hold_reason and is_recent(each.ended_at)
        for each in current
    )
    gone = lately + len(pairing.leavers) + sum(is_recent(each.unindexed_since) for each in pairing.strays)
    total = lately + sum(each.status is Status.LIVE or each.gone_since is not None for each in current)
    if gone >= MASS_DELISTING_LEAST and 2 * gone > total:
        return f"{gone} of its {total} cars looked gone within a day"
    return None


def _seat_arrivals(stock: Stock, pairing: Pairing, now: datetime) -> None:
    """A page is free once its last car is delisted or moves on; cars may swap pages among themselves."""

    def is_free(page: Page, leaving: set[str]) -> bool:
        last = stock.listing_at(page)
        return last is None or last.status is Status.DELISTED or last.id in leaving

    moves = pairing.moves
    while True:
        leaving = {move.listing.id for move in moves}
        possible = [move for move in moves if move.twin or is_free(move.page, leaving)]
        if len(possible) == len(moves):
            break
        moves = possible
    for move in moves:
        apply_move(stock, move, now)
    for page in pairing.newcomers:
        if page.arrival and is_free(page, leaving):
            stock.start_listing(page, page.arrival, now)
    stock.end_merging()
