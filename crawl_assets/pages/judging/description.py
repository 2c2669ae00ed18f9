"""Everything that a page says of its own car, before we know whether it has one."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from crawl_assets.model import Car
from crawl_assets.pages.data.records import AS_GIVEN, MOST_RECORDS, Record
from crawl_assets.pages.data.scripts import records_of
from crawl_assets.pages.judging.claims import IN_VIEW, LABEL, TAUGHT, Claim, FieldClaims, vote
from crawl_assets.pages.judging.figures import figures_in
from crawl_assets.pages.judging.identity import identify
from crawl_assets.pages.judging.matching import add_records, own_records
from crawl_assets.pages.judging.notices import notices_of
from crawl_assets.pages.judging.other_cars import subject_of
from crawl_assets.pages.judging.price import asking_price
from crawl_assets.pages.judging.specs import claims_in_text
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.judging.units import currency_of, odometer_km
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.finishing import finished
from crawl_assets.vocabulary.notices import Notice


@dataclass(slots=True)
class Description:
    subject: Subject
    fields: dict[str, Claim]
    notices: dict[Notice | None, str]
    records: list[Record]  # every car in the page's data
    own_records: list[Record]

    @property
    def facts(self) -> int:
        """How many of an identifier, an odometer and a price the page gives."""
        return self.has("vin", "stock_number") + self.has("odometer_km") + self.is_priced

    @property
    def is_priced(self) -> bool:
        return self.has("price") or Notice.POA in self.notices

    def says(self, *notices: Notice) -> str:
        """The page's words for the first of these that it has."""
        return next(filter(None, map(self.notices.get, notices)), "")

    def has(self, *names: str) -> bool:
        return not self.fields.keys().isdisjoint(names)

    def shows(self, *names: str) -> bool:
        """Whether any of these fields was read from the page's text, as against its data alone."""
        origins = [self.fields[name].origin for name in names if name in self.fields]
        return any(seen in origin for origin in origins for seen in IN_VIEW)

    def car(self) -> Car:
        values: dict[str, Any] = {field: claim.value for field, claim in self.fields.items()}
        for flag in ("reserved", "written_off", *["poa"] * ("price" not in values)):
            values.setdefault(flag, Notice[flag.upper()] in self.notices)
        return finished(Car(**values))


def describe(page: Outline, url: str | None, taught: Mapping[str, Any]) -> Description:
    urls = [each for each in (url, *page.addresses) if each]
    subject = subject_of(page, url)
    claims, figures = claims_in_text(subject), figures_in(subject)
    records = list(islice(records_of(page.scripts), MOST_RECORDS))
    possible_prices = {figure.value for figure in figures if figure.strength}
    own = own_records(records, subject.name, claims, possible_prices, urls)
    add_records(claims, own)
    notices = notices_of(subject, claims, own)

    price = asking_price(subject, figures, claims, says_poa=Notice.POA in notices)
    currency = currency_of(page, price, claims, subject.url)
    identity = identify(subject, claims)
    named = {field: claim.value for field, claim in identity.items()}
    found = {field: claims.first(field) for field in AS_GIVEN}
    found["odometer_km"] = odometer_km(page, claims, currency, named)
    if found["odometer_km"] and not found["stock_number"]:  # without one, a shop's SKU may be a part's
        found["stock_number"] = vote([claim for claim in claims.of("sku") if claim.origin == LABEL])
    found["image_url"] = _image(claims, urls)
    if price:
        parts = {"price": price.value, "price_basis": price.basis, "price_excl_charges": price.excl_charges}
        found |= {field: Claim(value, 1, price.origin) for field, value in parts.items() if value}
        found["currency"] = currency
    found |= {field: Claim(value, 1, TAUGHT) for field, value in taught.items()}
    fields = identity | {field: claim for field, claim in found.items() if claim}
    return Description(subject, fields, notices, records, own)


def _image(claims: FieldClaims, urls: list[str]) -> Claim | None:
    base = next((url for url in urls if url.startswith("http")), None)
    for raw, weight, origin in sorted(claims.of("image_url"), key=lambda claim: -claim.weight):
        if (address := normalise.web_address(raw, base)) and "logo" not in address.lower():
            return Claim(address, weight, origin)
    return None
