"""Signs of a page's country, which gives "$" its currency and a bare odometer its unit."""

import re
from collections.abc import Iterable

from crawl_assets.vocabulary.places import STATES

CURRENCIES = {
    **{"AU": "AUD", "NZ": "NZD", "US": "USD", "CA": "CAD", "GB": "GBP", "ZA": "ZAR", "SG": "SGD"},
    **{"SE": "SEK", "NO": "NOK", "DK": "DKK", "CH": "CHF", "PL": "PLN"},
    **dict.fromkeys(("DE", "FR", "NL", "IT", "ES", "AT", "BE", "IE", "FI", "PT"), "EUR"),
}
CODES = "AUD|NZD|USD|CAD|GBP|EUR|CHF|SEK|NOK|DKK|ZAR|PLN|CZK|AED|SGD|INR|JPY|PHP|NGN|MYR|KES"
ABROAD = "abroad"  # a country with no dollar of its own, whose exporters quote the American one
CURRENCIES_OF_MILES = {"USD", "GBP"}

_US_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|"
    "W[AIVY]"
)
_AU_STATES = "|".join([*STATES, "Vic", "Qld"])
AFTER_A_TOWN = re.compile(rf", (?:{_AU_STATES}|{_US_STATES}|[AM]B|BC|ON|QC|SK|N[BLS])\b")  # its state
_ADDRESS = re.compile(
    rf"\b(?:(?P<AU>(?:{_AU_STATES}),? \d{{4}}\b|ABN\b|LMCT|0[2378]\) ?\d{{4}} ?\d{{4}}|"
    rf"1300 \d{{3}} \d{{3}})|(?P<US>(?:{_US_STATES}),? \d{{5}}\b)|(?P<CA>[A-Z]\d[A-Z] \d[A-Z]\d\b))"
)
_NORTH_AMERICAN_PHONE = re.compile(r"\b[2-9]\d\d(?:\) ?|[-.])[2-9]\d\d[-.]\d{4}\b")
_IN_EVERY_ADDRESS = re.compile(r"[\dAL](?:\d{3}|\d\d \d{3}|[A-Z] \d|BN|MCT)")  # and in every telephone number
_DIALLING_CODE = re.compile(r"\+([2-9]\d)\d? ?\(?\d[\d ()-]{7}")
_DIALLING_CODES = {"61": "AU", "64": "NZ", "44": "GB", "27": "ZA", "65": "SG"}
AUSTRALIAN_WORDS = frozenset(("rego", "driveaway", "ancap", "ppsr", "nsw", "qld"))


def country_in(text: str, words: Iterable[str], has_digits: bool) -> str | None:
    """A country, or "US or CA" for a telephone number that could be either's."""
    if not AUSTRALIAN_WORDS.isdisjoint(words):
        return "AU"
    if not has_digits or len(text) < 7:
        return None
    if "+" in text and (found := _DIALLING_CODE.search(text)):
        return _DIALLING_CODES.get(found[1], ABROAD)
    if not _IN_EVERY_ADDRESS.search(text):
        return None
    if found := _ADDRESS.search(text):
        return found.lastgroup
    return "US or CA" if _NORTH_AMERICAN_PHONE.search(text) else None
