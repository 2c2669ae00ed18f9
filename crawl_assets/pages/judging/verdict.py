"""Does the page offer one car, and is that car still for sale?"""

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.judging.description import Description, describe
from crawl_assets.pages.judging.other_pages import (
    about_a_model,
    fault,
    heads_a_list,
    lines_in_view,
    offers_parts,
    other_page,
    promotes_a_model,
    reads_as_prose,
)
from crawl_assets.pages.judging.status import Status
from crawl_assets.pages.markup.outline import Outline


def judge(page: Outline, source: bytes, url: str | None) -> Reading:
    found = describe(page, source, url)
    name, status = found.scope.name, found.status
    is_a_car = _has_enough_for_a_car(found) and not _is_a_list(found) and not _is_editorial(found)
    shows_facts = found.shows("price", "odometer_km", "vin")
    # An error page may keep the data and the title of the page that it stands in for.
    in_plain_view = is_a_car and shows_facts and (name or found.shows("vin", "stock_number"))
    trouble = None if in_plain_view else fault(page, source)
    if trouble and not (trouble.kind is PageKind.NOT_FOUND and status.gone):
        return trouble
    sold = _evidence_of_sale(status, is_a_car, shows_facts)
    if is_a_car or (sold and name and name.year):
        verdict = Verdict.SOLD if sold else Verdict.VEHICLE
        return Reading(verdict, found.car(), evidence=sold, origins=found.origins())
    return Reading(Verdict.SOLD, evidence=sold) if sold else other_page(found.scope, found.records)


def _facts(found: Description) -> int:
    """How many of an identifier, an odometer and a price the page gives."""
    fields = found.fields
    identified = "vin" in fields or "stock_number" in fields
    return identified + ("odometer_km" in fields) + ("price" in fields or bool(found.status.poa))


def _has_enough_for_a_car(found: Description) -> bool:
    """A name is not enough: reviews, model pages and filtered lists have one too."""
    scope, fields, status, facts = found.scope, found.fields, found.status, _facts(found)
    if any(record.typed_as_car for record in found.own_records):
        return facts > 0 or ("model" in fields and not lines_in_view(scope.page)) or _is_marked(found)
    if "make" not in fields or "model" not in fields:
        return "vin" in fields and facts == 3 and not scope.cards
    in_heading = scope.headline is not None and scope.page.pieces[scope.anchor].place.heading > 0
    if facts >= 2 or (facts == 1 and found.own_records):
        return True
    plainly_named = (in_heading or scope.titled) and "year" in fields and scope.name and scope.name.leads
    return bool(plainly_named and (facts or status.marked_sold or status.reserved))


def _is_marked(found: Description) -> bool:
    return bool(found.status.marked_sold or found.status.reserved) and found.scope.headline is not None


def _is_a_list(found: Description) -> bool:
    """A list's filters and featured car can look like the facts of one car."""
    scope = found.scope
    if not scope.cards:
        return False
    if found.shows("vin", "stock_number", "odometer_km"):
        return (
            len(scope.cards) > 1
            and not found.own_records
            and _facts(found) < 3
            and "year" not in found.fields
        )
    if scope.headline and len(scope.cards) > 1 and heads_a_list(scope.headline.text):
        return True
    names_one_car = scope.name and scope.name.year and (scope.titled or found.shows("price"))
    return not names_one_car and any(map(heads_a_list, scope.page.headings(1)))


def _is_editorial(found: Description) -> bool:
    fields, scope = found.fields, found.scope
    only_priced = "price" in fields and fields.keys().isdisjoint(("odometer_km", "vin"))
    has_specs = "transmission" in fields or "fuel" in fields
    if offers_parts(scope, only_priced and not has_specs):
        return True
    if ("vin" in fields and _facts(found) > 1) or ("stock_number" in fields and "odometer_km" in fields):
        return False
    if about_a_model(scope) or any(record.reviewed for record in found.records):
        return True
    if not only_priced or "stock_number" in fields or found.own_records or scope.headline is None:
        return False
    return reads_as_prose(scope.headline.text) or (not has_specs and promotes_a_model(scope))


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
