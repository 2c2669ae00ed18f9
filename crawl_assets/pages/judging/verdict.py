"""Does the page offer one car, and is that car still for sale?"""

from collections.abc import Mapping
from typing import Any

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.judging.description import Description, describe
from crawl_assets.pages.judging.faults import fault, not_a_vehicle
from crawl_assets.pages.judging.other_pages import is_a_list, is_editorial, other_page
from crawl_assets.pages.markup.outline import Outline


def verdict_on(page: Outline, url: str | None, taught: Mapping[str, Any]) -> Reading:
    found = describe(page, url, taught)
    name, notices = found.subject.name, found.notices
    is_a_car = _has_enough_for_a_car(found) and not is_a_list(found) and not is_editorial(found)
    shows_facts = found.shows("price", "odometer_km", "vin")
    # An error page may keep the data and the title of the page that it stands in for.
    in_plain_view = is_a_car and shows_facts and (name or found.shows("vin", "stock_number"))
    trouble = None if in_plain_view else fault(page)
    if trouble and not (trouble.kind is PageKind.NOT_FOUND and notices.gone):
        return trouble
    sold = _evidence_of_sale(found, is_a_car, shows_facts)
    if is_a_car or (sold and name and name.year):
        verdict = Verdict.SOLD if sold else Verdict.VEHICLE
        return Reading(verdict, found.car(), evidence=sold, origins=found.origins())
    if page.tree.problem:
        return not_a_vehicle(PageKind.ERROR, f"the page {page.tree.problem}")
    return Reading(Verdict.SOLD, evidence=sold) if sold else other_page(found)


def _has_enough_for_a_car(found: Description) -> bool:
    """A name is not enough: reviews, model pages and filtered lists have one too."""
    subject, fields, notices, facts = found.subject, found.fields, found.notices, found.facts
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
    return bool(plainly_named and (facts or notices.marked_sold or notices.reserved))


def _is_marked(found: Description) -> bool:
    return bool(found.notices.marked_sold or found.notices.reserved) and found.subject.headline is not None


def _evidence_of_sale(found: Description, is_a_car: bool, shows_facts: bool) -> str:
    """What is in view outranks the page's data, which is often stale."""
    notices = found.notices
    if notices.gone and not (notices.reserved and shows_facts):
        return notices.gone
    if notices.maybe_gone and not shows_facts:
        return notices.maybe_gone
    if not is_a_car:
        return ""
    if notices.marked_sold or notices.available or notices.reserved:
        return notices.marked_sold
    return notices.sold_in_data or ("" if found.has("price") or notices.poa else notices.hinted)
