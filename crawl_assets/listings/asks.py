"""Tells a seller's cuts and rises from slips, flaps and changes of terms. No I/O."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from crawl_assets.cadence import FLAP_WINDOW
from crawl_assets.model import Ask, Car, EventKind

LEAST_PRICE, MOST_PRICE = 500, 50_000_000
PLACEHOLDERS = (1_234, 12_345, 123_456, 1_234_567, 111_111, 999_999, 9_999_999)
SLIP_RATIO = 4  # no seller cuts or raises a price so many times over
STAND_IN_RATIO = 1.5  # $99,999 is a real price beside $94,990, and a stand-in beside $45,000
BASIS_WORDS = {"drive_away": " drive away", "excl_charges": " excluding government charges"}


@dataclass(frozen=True, slots=True)
class PriceChange:
    at: datetime
    previous_price: int
    price: int


def ask_of(car: Car, since: datetime) -> Ask:
    return Ask(since, car.price, car.price_basis, car.currency, car.poa)


def in_words(ask: Ask) -> str:
    if ask.price is None:
        return "POA" if ask.poa else "no price"
    return f"{ask.price:,}{BASIS_WORDS.get(ask.price_basis or '', '')}"


def is_placeholder(price: int) -> bool:
    """Sites that must fill in a price put $1 or $999,999 for "ask us"."""
    return not LEAST_PRICE <= price <= MOST_PRICE or price in PLACEHOLDERS


def continues(old: Ask, new: Ask) -> bool:
    """The same ask, of which more may be known now."""
    return (
        (old.price, old.poa) == (new.price, new.poa)
        and old.price_basis in (None, new.price_basis)
        and old.currency in (None, new.currency)
    )


def are_comparable(one: Ask, other: Ask) -> bool:
    """Two figures on one basis and in one currency. An unknown basis or currency matches any."""
    return (
        None not in (one.price, other.price)
        and len({one.price_basis, other.price_basis} - {None}) < 2
        and len({one.currency, other.currency} - {None}) < 2
    )


def are_a_slip_apart(one: int | None, other: int | None) -> bool:
    if one is None or other is None or one == other:
        return False
    low, high = sorted((one, other))
    if is_placeholder(low) or is_placeholder(high) or high >= SLIP_RATIO * low:
        return True
    digits = str(high)
    if any(digits[:place] + digits[place + 1 :] == str(low) for place in range(len(digits))):
        return True
    return high >= STAND_IN_RATIO * low and any(
        each > 9_999 and len({*str(each)}) == 1 for each in (low, high)
    )


def classify(earlier: Sequence[Ask], new: Ask) -> tuple[EventKind, Ask]:
    """What kind of change `new` is, and the earlier ask to compare it with."""
    last = earlier[-1]
    baseline = _baseline(earlier, new)
    if baseline and baseline.price != new.price:
        return EventKind.PRICE_FLAPPED if _is_return(earlier, new) else EventKind.PRICE_CHANGED, baseline
    slipped = are_comparable(last, new) and are_a_slip_apart(last.price, new.price)
    return EventKind.PRICE_SLIPPED if slipped else EventKind.TERMS_CHANGED, last


def real_changes(asks: Sequence[Ask], now: datetime) -> list[PriceChange]:
    """The cuts and rises that stand. A flap's halves are neither, until one price has stood for two days."""
    returns = [_is_return(asks[max(place - 2, 0) : place], ask) for place, ask in enumerate(asks)]
    unsettled = bool(asks) and returns[-1] and now - asks[-1].since < FLAP_WINDOW
    standing = [ask for ask, undone in zip(asks, [*returns[1:], unsettled], strict=False) if not undone]
    changes = []
    for place, ask in enumerate(standing):
        baseline = _baseline(standing[:place], ask)
        if baseline and baseline.price and ask.price and baseline.price != ask.price:
            changes.append(PriceChange(ask.since, baseline.price, ask.price))
    return changes


def _baseline(earlier: Sequence[Ask], new: Ask) -> Ask | None:
    """The last price on that basis, passing over slips."""
    return next(
        (
            each
            for each in reversed(earlier)
            if are_comparable(each, new) and not are_a_slip_apart(each.price, new.price)
        ),
        None,
    )


def _is_return(earlier: Sequence[Ask], new: Ask) -> bool:
    if len(earlier) < 2:
        return False
    before, last = earlier[-2:]
    soon = new.since - last.since <= FLAP_WINDOW
    return soon and are_comparable(before, new) and before.price == new.price != last.price
