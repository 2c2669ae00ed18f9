"""Puts the judgements together: what car does the page describe, and is it for sale?"""

from typing import Any

from crawl_assets.model import Car, PageKind, Reading, Verdict
from crawl_assets.pages import normalise
from crawl_assets.pages.data.records import Record
from crawl_assets.pages.data.scripts import records_of
from crawl_assets.pages.judging.claims import Claim, Claims
from crawl_assets.pages.judging.figures import figures_in
from crawl_assets.pages.judging.headline import name_in_address
from crawl_assets.pages.judging.identity import identify
from crawl_assets.pages.judging.matching import add_records, own_records
from crawl_assets.pages.judging.other_pages import (
    about_a_model,
    fault,
    heads_a_list,
    lines_in_view,
    other_page,
)
from crawl_assets.pages.judging.price import asking_price
from crawl_assets.pages.judging.scope import Scope
from crawl_assets.pages.judging.specs import claims_in_text
from crawl_assets.pages.judging.status import Status, status_of
from crawl_assets.pages.judging.units import currency_of, odometer_km
from crawl_assets.pages.markup.outline import Outline

_BY_VOTE = (
    "vin",
    "stock_number",
    "body",
    "transmission",
    "fuel",
    "drivetrain",
    "engine",
    "colour",
    "location",
)
_SHOWN = ("text", "label", "class name")

Fields = dict[str, Claim]


def judge(page: Outline, source: bytes, url: str | None) -> Reading:
    urls = [each for each in (url, *page.stated("page_url")) if each]
    addressed = name_in_address(urls[0] if urls else None)
    scope = Scope(page, addressed)
    claims, figures = claims_in_text(scope), figures_in(scope)
    records = list(records_of(page.scripts))
    own = own_records(
        records, scope.name, claims, {figure.value for figure in figures if figure.strength}, urls
    )
    add_records(claims, own)
    status = status_of(scope, claims, own, source)

    fields = identify(scope, claims, addressed)
    price = asking_price(scope, figures, claims, bool(status.poa))
    currency = currency_of(page, price, claims, urls)
    found = {field: claims.first(field) for field in _BY_VOTE}
    found |= {
        "odometer_km": odometer_km(page, claims, currency and currency.value),
        "image_url": _image(claims, urls),
    }
    if price:
        values = {"price": price.value, "price_basis": price.basis, "price_excl_charges": price.excl_charges}
        found |= {field: Claim(value, 1, price.origin) for field, value in values.items() if value}
        found["currency"] = currency
    fields |= {field: claim for field, claim in found.items() if claim}

    shows_facts = any(
        origin in fields[field].origin
        for field in ("price", "odometer_km", "vin")
        if field in fields
        for origin in _SHOWN
    )
    is_a_car = _is_one_car(scope, fields, own, status) and not _is_editorial(scope, fields, records)
    trouble = (
        None
        if is_a_car and shows_facts and (scope.name or "vin" in fields or "stock_number" in fields)
        else fault(page, source)
    )
    if trouble and (trouble.kind is not PageKind.NOT_FOUND or not status.gone):
        return trouble
    sold = _evidence_of_sale(status, is_a_car, shows_facts)
    if not is_a_car and not sold:
        return other_page(scope, records)
    if not is_a_car and not (scope.name and scope.name.year):
        return Reading(Verdict.SOLD, evidence=sold)
    flags = {"poa": status.poa and not price, "reserved": status.reserved, "written_off": status.written_off}
    values: dict[str, Any] = {field: claim.value for field, claim in fields.items()}
    car = Car(**values, **{flag: bool(said) for flag, said in flags.items()})
    origins = {field: claim.origin for field, claim in fields.items()}
    return Reading(Verdict.SOLD if sold else Verdict.VEHICLE, car, evidence=sold, origins=origins)


def _image(claims: Claims, urls: list[str]) -> Claim | None:
    base = next((url for url in urls if url.startswith("http")), None)
    for raw, weight, origin in sorted(claims.of("image_url"), key=lambda claim: -claim.weight):
        if (address := normalise.web_address(raw, base)) and "logo" not in address.lower():
            return Claim(address, weight, origin)
    return None


def _is_editorial(scope: Scope, fields: Fields, records: list[Record]) -> bool:
    if "vin" in fields or ("stock_number" in fields and "odometer_km" in fields):
        return False
    return about_a_model(scope) is not None or any(record.aside == "itemReviewed" for record in records)


def _is_one_car(scope: Scope, fields: Fields, records: list[Record], status: Status) -> bool:
    """A name is not enough: reviews, model pages and filtered lists have one too."""
    identified = "vin" in fields or "stock_number" in fields
    has_odometer, priced = "odometer_km" in fields, "price" in fields or bool(status.poa)
    if any(record.typed_as_car for record in records):
        if identified or has_odometer or priced or ("model" in fields and not lines_in_view(scope.page)):
            return True
        records = [record for record in records if not record.stub]
    if "make" not in fields or "model" not in fields:
        return "vin" in fields and has_odometer and priced and not scope.cards
    headline = scope.headline
    prominent = (
        bool(records)
        or scope.titled is not None
        or (headline is not None and scope.page.pieces[headline.at].place.heading > 0)
    )
    facts = identified + has_odometer + priced
    if len(scope.cards) >= 2 and not records:
        is_list = any(heads_a_list(text) for text in scope.page.headings(1)) and scope.titled is None
        if is_list or "year" not in fields or not prominent:
            return facts == 3 or (facts == 2 and "year" in fields and not is_list)
    if not prominent:
        return facts >= 2
    if "year" not in fields:
        return facts >= 2 or (bool(records) and facts == 1)
    marked = bool(status.marked_sold or status.reserved or status.sold_in_data)
    leads = scope.name is None or scope.name.leads
    return facts >= 2 or (leads and (facts == 1 or marked))


def _evidence_of_sale(status: Status, is_a_car: bool, shows_facts: bool) -> str:
    """What is in view outranks the page's data, which is often stale."""
    if status.gone and not (status.reserved and shows_facts):
        return status.gone
    if status.maybe_gone and not shows_facts:
        return status.maybe_gone
    if not is_a_car:
        return ""
    if status.marked_sold:
        return status.marked_sold
    return "" if status.available or status.reserved else status.sold_in_data
