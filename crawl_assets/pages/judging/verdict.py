"""Does the page offer one car, and is that car still for sale?"""

from collections.abc import Mapping
from typing import Any

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.judging.description import Description, describe
from crawl_assets.pages.judging.faults import fault, not_a_vehicle
from crawl_assets.pages.judging.lists import is_a_list, lists_ended_cars
from crawl_assets.pages.judging.other_pages import is_editorial, other_page, tells_a_story
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.vocabulary.notices import Notice


def verdict_on(page: Outline, url: str | None, taught: Mapping[str, Any]) -> Reading:
    found = describe(page, url, taught)
    name = found.subject.name
    is_a_car = _has_enough_for_a_car(found) and not is_a_list(found) and not is_editorial(found)
    shows_facts = found.shows("price", "odometer_km", "vin")
    # An error page may keep the data and the title of the page that it stands in for.
    in_plain_view = is_a_car and shows_facts and (name or found.shows("vin", "stock_number"))
    trouble = None if in_plain_view else fault(page)
    if trouble and not (trouble.kind is PageKind.NOT_FOUND and found.says(Notice.GONE)):
        return trouble
    is_no_advert = lists_ended_cars(found.subject) or tells_a_story(found)
    sold = "" if is_no_advert else _evidence_of_sale(found, is_a_car, shows_facts)
    if is_a_car or (sold and name and name.year):
        verdict = Verdict.SOLD if sold else Verdict.VEHICLE
        origins = {field: claim.origin for field, claim in found.fields.items()}
        return Reading(verdict, found.car(), evidence=sold, origins=origins)
    if page.tree.problem:
        return not_a_vehicle(PageKind.ERROR, f"the page {page.tree.problem}")
    return Reading(Verdict.SOLD, evidence=sold) if sold else other_page(found)


def _has_enough_for_a_car(found: Description) -> bool:
    """A name is not enough: reviews, model pages and filtered lists have one too."""
    subject, fields, facts = found.subject, found.fields, found.facts
    is_marked = subject.name is not None and bool(found.says(Notice.SOLD_MARK, Notice.RESERVED))
    if any(record.typed_as_car for record in found.own_records):
        is_all_data = "model" in fields and not subject.page.lines()
        return facts > 0 or is_all_data or (is_marked and subject.headline is not None)
    if "make" not in fields or "model" not in fields:
        return "vin" in fields and facts == 3 and not subject.cards
    in_heading = subject.headline and subject.page.pieces[subject.anchor].place.heading
    is_named = (in_heading or subject.titled) and "year" in fields and subject.name and subject.name.leads
    return bool(
        facts + is_marked >= 2 or (facts and found.own_records) or (is_named and (facts or is_marked))
    )


def _evidence_of_sale(found: Description, is_a_car: bool, shows_facts: bool) -> str:
    """What is in view outranks the page's data, which is often stale."""
    says = found.says
    if not shows_facts and says(Notice.GONE, Notice.MAYBE_GONE):
        return says(Notice.GONE, Notice.MAYBE_GONE)
    if says(Notice.GONE) and not says(Notice.RESERVED):
        return says(Notice.GONE)
    if not is_a_car:
        return ""
    if says(Notice.SOLD_MARK, Notice.AVAILABLE, Notice.RESERVED):
        return says(Notice.SOLD_MARK)
    return says(Notice.SOLD_IN_DATA) or ("" if found.is_priced else says(Notice.FRAGMENT))
