"""Everything that a page says of its own car, before we know whether it has one."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from crawl_assets.model import Car
from crawl_assets.pages.data.records import MOST_RECORDS, Record
from crawl_assets.pages.data.scripts import records_of
from crawl_assets.pages.judging.claims import IN_VIEW, Claim, FieldClaims
from crawl_assets.pages.judging.figures import figures_in
from crawl_assets.pages.judging.identity import identify
from crawl_assets.pages.judging.matching import add_records, own_records
from crawl_assets.pages.judging.price import asking_price
from crawl_assets.pages.judging.specs import claims_in_text
from crawl_assets.pages.judging.status import Notices, status_of
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.judging.units import currency_of, odometer_km
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.finishing import finished

_BY_VOTE = (
    *("vin", "stock_number", "body", "transmission", "fuel"),
    *("drivetrain", "engine", "colour", "location", "category"),
)


@dataclass(slots=True)
class Description:
    subject: Subject
    fields: dict[str, Claim]
    status: Notices
    records: list[Record]  # every car in the page's data
    own_records: list[Record]

    def shows(self, *names: str) -> bool:
        """Whether any of these fields was read from the page's text, as against its data alone."""
        origins = [self.fields[name].origin for name in names if name in self.fields]
        return any(seen in origin for origin in origins for seen in IN_VIEW)

    def car(self) -> Car:
        values: dict[str, Any] = {field: claim.value for field, claim in self.fields.items()}
        car = Car(
            **values,
            poa=bool(self.status.poa) and "price" not in values,
            reserved=bool(self.status.reserved),
            written_off=bool(self.status.written_off),
        )
        return finished(car)

    def origins(self) -> dict[str, str]:
        return {field: claim.origin for field, claim in self.fields.items()}


def describe(page: Outline, url: str | None) -> Description:
    urls = [each for each in (url, *page.addresses) if each]
    subject = Subject(page, urls[0] if urls else None)
    claims, figures = claims_in_text(subject), figures_in(subject)
    records = list(islice(records_of(page.scripts), MOST_RECORDS))
    possible_prices = {figure.value for figure in figures if figure.strength}
    own = own_records(records, subject.name, claims, possible_prices, urls)
    add_records(claims, own)
    status = status_of(subject, claims, own)

    price = asking_price(subject, figures, claims, says_poa=bool(status.poa))
    currency = currency_of(page, price, claims, urls)
    found = {field: claims.first(field) for field in _BY_VOTE}
    found["odometer_km"] = odometer_km(page, claims, currency)
    found["image_url"] = _image(claims, urls)
    if price:
        parts = {"price": price.value, "price_basis": price.basis, "price_excl_charges": price.excl_charges}
        found |= {field: Claim(value, 1, price.origin) for field, value in parts.items() if value}
        found["currency"] = currency
    fields = identify(subject, claims) | {field: claim for field, claim in found.items() if claim}
    return Description(subject, fields, status, records, own)


def _image(claims: FieldClaims, urls: list[str]) -> Claim | None:
    base = next((url for url in urls if url.startswith("http")), None)
    for raw, weight, origin in sorted(claims.of("image_url"), key=lambda claim: -claim.weight):
        if (address := normalise.web_address(raw, base)) and "logo" not in address.lower():
            return Claim(address, weight, origin)
    return None
