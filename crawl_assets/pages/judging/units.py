"""The currency of a price and the unit of an odometer, where the page leaves them to be understood."""

import re
from collections import Counter
from itertools import product
from typing import Any

from crawl_assets.pages.judging.claims import IN_VIEW, LABEL, TEXT, Claim, FieldClaims, parts, vote
from crawl_assets.pages.judging.price import AskingPrice
from crawl_assets.pages.judging.sizes import DELIVERY, SHORT_WAY, is_cut_at_its_comma, is_in_miles
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.vocabulary.countries import ABROAD, CURRENCIES, CURRENCIES_OF_MILES, country_in
from crawl_assets.vocabulary.distances import KM_IN, MOST
from crawl_assets.vocabulary.numbers import PLACEHOLDERS

Known = dict[str, Any]  # the car's year, name and condition

_DOMAIN_ENDING = re.compile(r"https?://[^/?#]*\.([a-z]{2})(?::\d+)?(?:[/?#]|$)", re.IGNORECASE)
_IN_MILES = re.compile(r"\dk?[ -]?mi(?:les?)?\b|mpg\b|title status|clean title")
_METRIC = re.compile(r"km|kilomet")
# With no label, a short distance is the way to the yard or a battery's range, unless the car is hardly used.
_DELIVERED: dict[object, int] = {"new": DELIVERY, "demo": SHORT_WAY}


def currency_of(page: Outline, price: AskingPrice | None, claims: FieldClaims, url: str) -> Claim | None:
    if price and price.currency:
        return Claim(price.currency, 1, price.origin)
    endings = filter(None, map(_DOMAIN_ENDING.match, (url, *page.addresses)))
    ending = next((found[1].upper() for found in endings), "")
    local = CURRENCIES.get("GB" if ending == "UK" else ending)
    stated = claims.first("currency")
    # Themes ship with USD in their markup, and Australian sites leave it there.
    if stated and not (stated.value == "USD" and (local or (price and price.basis))):
        return stated
    if local:
        return Claim(local, 1, "domain")
    if price and price.basis:
        return Claim("AUD", 1, "price basis")
    bids = [] if price else page.amounts(range(len(page.pieces)))  # an auction's still tell the country
    if currency := next((bid.currency for bid in bids if bid.currency), None):
        return Claim(currency, 1, TEXT)
    country = _country_in_text(page, claims)
    if country == ABROAD:
        return Claim("USD", 1, ABROAD) if _shows_dollars(page) else None
    return Claim(CURRENCIES[country], 1, "country") if country in CURRENCIES else None


def _country_in_text(page: Outline, claims: FieldClaims) -> str:
    signs = Counter(country for at in page.notable if (country := page.pieces[at].sense.country))
    signs.update(filter(None, (country_in(title, (), True) for title in page.stated("page_title")[:1])))
    north_american = signs.pop("US or CA", 0)
    if signs:
        return signs.most_common(1)[0][0]
    for language in page.stated("language"):
        region = language.replace("_", "-").rpartition("-")[2].upper()
        if region in CURRENCIES and region != "US":  # en-US is every publishing tool's default
            return region
    units = {distance.unit for distance in claims.values("odometer")}
    if not any(units) and _speaks_in_miles(page):
        units = {"miles"}
    if north_american:
        return "CA" if "km" in units else "US"
    return "" if not _shows_dollars(page) else "US" if "miles" in units else "AU" if "km" in units else ""


def _speaks_in_miles(page: Outline) -> bool:
    """By its warranty, economy or a rounded "48K miles", where the odometer itself has no unit."""
    text = page.text(range(len(page.pieces))).lower()
    return not _METRIC.search(text) and _IN_MILES.search(text) is not None


def _shows_dollars(page: Outline) -> bool:
    return any("$" in page.pieces[at].text for at in page.notable if page.pieces[at].sense.amounts)


def odometer_km(page: Outline, claims: FieldClaims, currency: Claim | None, car: Known) -> Claim | None:
    readings = _in_one_unit([claim for claim in claims.of("odometer") if _is_credible(claim, claims, car)])
    # Data often holds 0 for "not given", where a page that shows 0 km means it.
    if any(claim.value.number for claim in readings) or "new" not in claims.values("condition"):
        readings = [one for one in readings if one.value.number or (one.value.unit and one.origin == LABEL)]
    shown = [claim.value for claim in readings if claim.origin == LABEL and claim.weight > 2.6]
    if len({each.number for each in shown}) == 1:
        readings = [claim for claim in readings if claim.value.number == shown[0].number]
    elif shown:  # a value in a cell of its own is also claimed as text, and must not count twice
        readings = [claim for claim in readings if claim.origin != TEXT]
    best = vote(parts(readings, lambda distance: distance.number), tie_is_unknown=True)
    if best is None:
        return None
    units = parts(readings, lambda distance: distance.unit if distance.number == best.value else None)
    in_view = [claim for claim in units if claim.origin in IN_VIEW]
    # Markup keeps a template's unit code. A figure shown without a unit is in the country's own.
    is_local = currency and (best.value, None) in shown
    unit = vote(in_view) or (None if is_local else vote(units) or claims.first("unit"))
    if unit is None and currency is None and _says_mileage(page):
        return None
    uses_miles = currency and currency.value in CURRENCIES_OF_MILES and currency.origin != ABROAD
    km = round(best.value * KM_IN[unit.value if unit else "miles" if uses_miles else "km"])
    return best._replace(value=km) if km <= MOST else None


def _in_one_unit(readings: list[Claim]) -> list[Claim]:
    """A reading in miles backs the same one in kilometres, as in "68,500 km / 42,564 mi"."""
    in_km, in_miles = ([one.value for one in readings if one.value.unit == unit] for unit in ("km", "miles"))
    twins = {miles: km for miles, km in product(in_miles, in_km) if is_in_miles(miles.number, km.number)}
    return [claim._replace(value=twins.get(claim.value, claim.value)) for claim in readings]


def _is_credible(reading: Claim, claims: FieldClaims, car: Known) -> bool:
    number = reading.value.number
    if number in PLACEHOLDERS or (number <= 1 and "used" in claims.values("condition")):
        return False
    if any(is_cut_at_its_comma(number, other.number) for other in claims.values("odometer")):
        return False
    if reading.value == (car.get("year"), None):  # the neighbour of a label whose own cell is empty
        return False
    return bool(reading.origin != TEXT or not _DELIVERED.get(car.get("condition"), -1) < number < SHORT_WAY)


def _says_mileage(page: Outline) -> bool:
    """With no sign of the country, "Odometer" is taken for kilometres, but "Mileage" could be either."""
    return any(page.pieces[at].text[:7].lower() == "mileage" for at in page.notable)
