"""Amounts of money in a text, each with its currency and its role."""

import re
from itertools import islice
from typing import NamedTuple

from crawl_assets.vocabulary.countries import CODES
from crawl_assets.vocabulary.numbers import NUMBER, whole
from crawl_assets.vocabulary.roles import (
    BASES,
    LARGEST_EXTRA,
    MAKERS_PRICE,
    MARKS,
    Role,
    role_after,
    role_before,
    role_of_small,
)


class Amount(NamedTuple):
    value: int
    currency: str | None  # None for a sign that several countries use
    role: Role


CURRENCY_OF_SIGN = {
    **{"A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "US$": "USD", "C$": "CAD", "CA$": "CAD"},
    **{"£": "GBP", "€": "EUR", "₹": "INR", "R": "ZAR", "zł": "PLN", "Kč": "CZK"},
    **{"₱": "PHP", "₦": "NGN", "RM": "MYR", "KSh": "KES", "Ksh": "KES", "euro": "EUR", "euros": "EUR"},
    **{code: code for code in CODES.split("|")},
}
_BEFORE = (
    rf"\b(?:AU?|NZ|US|CA?) ?\$|\b(?:{CODES})(?: ?\$)?|[$£€₹¥₱₦]|\b(?:RM|K[Ss]h)(?= ?\d+,\d{{3}})|"
    r"\bR(?= ?\d{2,3}[ ,]\d{3})"
)
_AFTER = rf"(?:[€$]|(?:AU?|NZ|US|CA?)\$|(?:{CODES}|kr|zł|Kč|euros?)\b|:-)(?! ?\$?\d)"
_AMOUNT = re.compile(
    rf"(?=[\dA-Z$£€₹¥₱₦])(?:({_BEFORE}) ?({NUMBER})(?![kKmM]\b)(?: ?({CODES})\b)?"
    rf"|({NUMBER})(?:[.,]-{{1,2}})? ?({_AFTER}))"
)
HAS_SIGN = re.compile(rf"[$£€₹¥₱₦]|:-|{CODES}|kr\b|zł|Kč|euro|K[Ss]h|RM? ?\d\d")
LONE_SIGN = re.compile(rf"(?:AU?|NZ|US|CA?)?\$|[£€₹]|{CODES}|kr")

_OPEN_TO_OFFERS = re.compile(r" ?(?:o\.?[nb]\.?o|neg|negotiable|firm)\b", re.IGNORECASE)
_OF_A_PACK = re.compile(r"(?i) (?:[\w-]+ ){0,2}pack(?:age)?\W*")
_MOST_AMOUNTS = 8
_MINUS = ("-", "−", "–")  # straight before its sign, as a discount is shown
_RANGE = ("-", "–", "—", "to")


def amounts_in(text: str) -> tuple[Amount, ...]:
    found = list(islice(_AMOUNT.finditer(text), _MOST_AMOUNTS))
    amounts: list[Amount] = []
    before = text[: found[0].start()] if found else ""
    last_has_a_note = found and role_after(text[found[-1].end() :])[0] is Role.OTHER
    for each, following in zip(found, [*found[1:], None], strict=False):
        after = text[each.end() : following.start() if following else None]
        value, role = _value(each), role_before(before)
        if amounts and before.strip() in _RANGE:  # a range, unless it is "reduced from one to the other"
            role = Role.SALE if amounts[-1].value > value and "to" in before else Role.OTHER
        elif (not amounts and before in _MINUS) or (role is Role.BARE and _OF_A_PACK.fullmatch(after)):
            role = Role.OTHER
        takes_offers = _OPEN_TO_OFFERS.match(after)
        if role in (Role.BARE, Role.VAGUE) and takes_offers:
            role = Role.PRICE
        elif role is Role.VAGUE and before.strip(MARKS).lower() in ("special", "sale"):
            role = Role.SALE
        elif role is Role.BARE and not following and MAKERS_PRICE.fullmatch(after.strip(MARKS).lower()):
            role = Role.RECOMMENDED
        suffix, rest = role_after(after)
        if value < LARGEST_EXTRA and not suffix and not takes_offers:
            role = role_of_small(role, before, "" if following else after)
        # "Drive away $25,990 Excl. charges $25,086": where labels lead, each belongs to the next amount.
        leads = role in BASES or after.startswith(",") or after.rstrip().endswith(":")
        if following and suffix is Role.OTHER and not last_has_a_note:  # "$38,990 Deposit $3,899"
            leads = leads or _value(following) < value
        if following and after.strip() in _RANGE:
            role = Role.OTHER
        elif suffix and not (following and leads and not rest.strip(MARKS)):
            role, after = role if role is Role.OTHER else suffix, rest
        sign = (each[3] or each[1] or each[5]).replace(" ", "")
        currency = CURRENCY_OF_SIGN.get(sign) or CURRENCY_OF_SIGN.get(sign[:3])
        amounts.append(Amount(value, currency, role))
        before = after
    return tuple(amounts)


def _value(amount: re.Match[str]) -> int:
    return whole(amount[2] or amount[4])
