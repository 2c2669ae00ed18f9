"""Does the page offer one car, and is that car still for sale?"""

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.judging.description import Description, describe
from crawl_assets.pages.judging.other_pages import (
    about_a_model,
    fault,
    heads_a_list,
    offers_parts,
    other_page,
    promotes_a_model,
    reads_as_prose,
)
from crawl_assets.pages.judging.status import Notices
from crawl_assets.pages.markup.outline import Outline


def verdict_on(page: Outline, url: str | None) -> Reading:
    found = describe(page, url)
    name, status = found.subject.name, found.status
    is_a_car = _has_enough_for_a_car(found) and not _is_a_list(found) and not _is_editorial(found)
    shows_facts = found.shows("price", "odometer_km", "vin")
    # An error page may keep the data and the title of the page that it stands in for.
    in_plain_view = is_a_car and shows_facts and (name or found.shows("vin", "stock_number"))
    trouble = None if in_plain_view else fault(page)
    if trouble and not (trouble.kind is PageKind.NOT_FOUND and status.gone):
        return trouble
    sold = _evidence_of_sale(status, is_a_car, shows_facts)
    if is_a_car or (sold and name and name.year):
        verdict = Verdict.SOLD if sold else Verdict.VEHICLE
        return Reading(verdict, found.car(), evidence=sold, origins=found.origins())
    if page.tree.problem:
        return Reading(Verdict.NOT_VEHICLE, kind=PageKind.ERROR, evidence=f"the page {page.tree.problem}")
    return Reading(Verdict.SOLD, evidence=sold) if sold else other_page(found.subject, found.records)


def _facts(found: Description) -> int:
    """How many of an identifier, an odometer and a price the page gives."""
    fields = found.fields
    identified = "vin" in fields or "stock_number" in fields
    return identified + ("odometer_km" in fields) + ("price" in fields or bool(found.status.poa))


def _has_enough_for_a_car(found: Description) -> bool:
    """A name is not enough: reviews, model pages and filtered lists have one too."""
    subject, fields, status, facts = found.subject, found.fields, found.status, _facts(found)
    if any(record.typed_as_car for record in found.own_records):
        return facts > 0 or ("model" in fields and not subject.page.lines()) or _is_marked(found)
    if "make" not in fields or "model" not in fields:
        return "vin" in fields and facts == 3 and not subject.cards
    in_heading = subject.headline is not None and subject.page.pieces[subject.anchor].place.heading > 0
    if facts >= 2 or (facts == 1 and found.own_records):
        return True
    plainly_named = (
        (in_heading or subject.titled) and "year" in fields and subject.name and subject.name.leads
    )
    return bool(plainly_named and (facts or status.marked_sold or status.reserved))


def _is_marked(found: Description) -> bool:
    return bool(found.status.marked_sold or found.status.reserved) and found.subject.headline is not None


def _is_a_list(found: Description) -> bool:
    """A list's filters and featured car can look like the facts of one car."""
    subject = found.subject
    if not subject.cards:
        return False
    if found.shows("vin", "stock_number", "odometer_km"):
        return (
            len(subject.cards) > 1
            and not found.own_records
            and _facts(found) < 3
            and "year" not in found.fields
        )
    if subject.headline and len(subject.cards) > 1 and heads_a_list(subject.headline.text):
        return True
    names_one_car = subject.name and subject.name.year and (subject.titled or found.shows("price"))
    return not names_one_car and any(map(heads_a_list, subject.page.headings(1)))


def _is_editorial(found: Description) -> bool:
    fields, subject = found.fields, found.subject
    only_priced = "price" in fields and fields.keys().isdisjoint(("odometer_km", "vin"))
    has_specs = "transmission" in fields or "fuel" in fields
    if offers_parts(subject, only_priced and not has_specs):
        return True
    if ("vin" in fields and _facts(found) > 1) or ("stock_number" in fields and "odometer_km" in fields):
        return False
    if about_a_model(subject) or any(record.reviewed for record in found.records):
        return True
    if not only_priced or "stock_number" in fields or found.own_records or subject.headline is None:
        return False
    return reads_as_prose(subject.headline.text) or (not has_specs and promotes_a_model(subject))


def _evidence_of_sale(status: Notices, is_a_car: bool, shows_facts: bool) -> str:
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
