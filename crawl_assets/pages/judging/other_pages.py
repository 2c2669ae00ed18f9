"""Pages that name cars and offer no one car: reviews, parts, new models and marketing."""

import re

from crawl_assets.model import PageKind, Reading
from crawl_assets.pages.judging.description import Description
from crawl_assets.pages.judging.faults import BARE_PAGE, FEW_PIECES, not_a_vehicle, saying
from crawl_assets.pages.judging.lists import HOME_PAGE, heads_a_list, is_unannounced, lists_cars
from crawl_assets.pages.judging.sizes import SMALL_AMOUNT
from crawl_assets.pages.judging.subject import Subject

_ABOUT_A_MODEL = re.compile(
    r"\b(?:reviews?|reviewed|road test|long.term|first drive|(?<!fully )tested|vs\.?|versus|comparison|"
    r"pric(?:es?|ing) (?:and|&) spec\w*|buy(?:er'?s|ing) guide|revealed|unveiled|recall(?:ed|s)?|wrecking|"
    r"floor mats?|seat covers?|brochure|valuation|what is|how to|how much is|for (?:hire|rent))\b|"
    r"^(?!(?:19|20)\d\d ).*\b(?:to suit|suits|fits|(?<!dee )why)\b|^sell (?:your|my) |^(?:wanted|wtb)\b|"
    r"^driven:|^(?:holding|refundable|reservation) (?:deposit|fee)(?: for | ?[-–:])"
)
# A wreck, or a model by its scale.
_BROKEN_UP = re.compile(r"^(?:now )?(?:wrecking|dismantling|breaking|parting out|1:\d\d)\b")
_A_PART = re.compile(
    r"\b(?:(?:bull|nudge|tow|sports) ?bar|canopy|roof racks?|tonneau|snorkel|wheels|rims|tyres|tires|"
    r"(?:head|tail) ?(?:light|lamp)s?|bumper|bonnet|tailgate|grille|mirror|radiator|alternator|engine|"
    r"gearbox|kit|die.?cast|1:(?:18|24|43|64)(?![:\d]| ?[ap]))\b"
)
_FITTED = re.compile(r"\b(?:with|new|inc\w*|plus)\b|,|(?<!20\d\d)\+| - ")
_PART_NUMBER = re.compile(r"(?:oem |manufacturer )?part (?:no|number|#|type)", re.IGNORECASE)
_A_REPORT = re.compile(r"\b(?:history|vin|ppsr|car|vehicle) (?:check|report)\b")
_A_FORM = re.compile(r"^(?:\w+ )?(?:(?:credit|finance) application|apply for (?:credit|financ\w+))$")
_HEADS_A_MODEL = re.compile(
    r"\ball.new\b|\b(?:spec(?:ification)?s|deals|offers|range|line.?up|overview|service pricing)\W*$"
)
_OF_A_NEW_MODEL = re.compile(
    r"^(?:(?:download|request|view) (?:a |the )?(?:e-?)?brochure|build (?:and |& )(?:price|buy)|build your|"
    r"configure|(?:explore|compare|choose|select) (?:the |your |a )?(?:range|grades?|trims?|variants?)|"
    r"[$£€][\d,]+ ?[-–—] ?[$£€][\d,]+\W*$|"  # from its cheapest grade to its dearest
    r"register your interest|start(?:s|ing) (?:at|from|msrp|price)|offer ends)"
)
_OF_THE_YARD = re.compile(
    r"^(?:why (?:choose|buy)|about us|our services|testimonials|what our \w+ say|welcome to)"
)
_SHOWROOM = re.compile(
    r"/(?:new-(?:cars|vehicles)|showroom|models|range|(?:special-)?offers|novated-lease)/[a-z/-]+\d?/?$"
)
_STORY = re.compile(
    r"\w/(?:car-)?(?:news|blogs?|reviews?|articles?|editorial|advice|stories|journal|forums?|threads|topic|"
    r"research)/"
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|requires?|turn on|needs?|without) javascript|javascript (?:is )?(?:required|disabled|must)"
)
_LINKING_WORDS = {"for", "sale", "in", "at", "from", "near", "with", "and", "used", "auto", "manual", "door"}


def is_editorial(found: Description) -> bool:
    """Reviews, parts, new models and home pages have a car's name, and often a price."""
    subject = found.subject
    heading = subject.headline.text if subject.headline else ""
    only_priced = found.has("price") and not found.has("odometer_km", "vin")
    if _offers_parts(found, heading.lower(), only_priced and not found.has("transmission", "fuel")):
        return True
    if not found.is_priced and saying(_A_REPORT, _titles(subject)):
        return True
    if _is_a_form(subject):
        return True
    of_the_yard = subject.page.headings(1) and saying(_OF_THE_YARD, subject.page.headings(2))
    is_home = HOME_PAGE.fullmatch(subject.url)
    if is_unannounced(found) and (is_home or of_the_yard):
        return True
    if is_home and subject.cards and not subject.titled:  # its top heading may be a featured car's
        return True
    if (found.has("vin") and found.facts > 1) or (found.has("stock_number") and found.has("odometer_km")):
        return False
    if _about_a_model(subject) or _STORY.search(subject.url) or any(each.reviewed for each in found.records):
        return True
    if not only_priced or found.has("stock_number") or not heading:
        return False
    is_used = found.has("condition") and found.fields["condition"].value != "new"
    is_a_story = _reads_as_prose(heading) and not found.own_records
    return is_a_story or (not is_used and _promotes_a_model(subject, heading))


def tells_a_story(found: Description) -> bool:
    """Of a model or of someone's car, so that its "no longer available" ends no advert."""
    return bool(found.subject.name and _STORY.search(found.subject.url)) and not found.has(
        "vin", "stock_number"
    )


def other_page(found: Description) -> Reading:
    page = found.subject.page
    headings = [*page.headings(1), *page.stated("page_title")[:1]]
    under = f" under “{headings[0][:120]}”" if headings else ""
    if review := _about_a_model(found.subject):
        return not_a_vehicle(PageKind.OTHER, review)
    if lists_cars(found, headings):
        return not_a_vehicle(PageKind.STOCK_LIST, f"a list of cars{under}")
    if heading := heads_a_list(found.subject, headings):
        return not_a_vehicle(PageKind.STOCK_LIST, heading)
    lines = page.lines()
    asks = saying(_NEEDS_SCRIPTS, [piece.text for piece in page.pieces[:FEW_PIECES]])
    runs_scripts = any("ld+json" not in script.media_type for script in page.scripts)
    if runs_scripts and (sum(map(len, lines)) < 40 or (asks and len(lines) <= BARE_PAGE)):
        return not_a_vehicle(PageKind.NEEDS_BROWSER, asks or "scripts and almost no text")
    return not_a_vehicle(PageKind.OTHER, f"no car for sale{under}")


def _about_a_model(subject: Subject) -> str | None:
    """The heading of a review, a news story or an accessory, which name cars without offering one."""
    return saying(_ABOUT_A_MODEL, _titles(subject))


def _is_a_form(subject: Subject) -> bool:
    """An application for credit, which may repeat a car's facts under its own top heading."""
    if subject.titled or subject.top_heading:
        return False
    above = [each.text for each in subject.page.pieces[: subject.anchor] if each.place.heading == 1]
    return bool(saying(_A_FORM, above))


def _titles(subject: Subject) -> list[str]:
    """The headline, and the page's title without the site's name."""
    titles = [title.split("|")[0] for title in subject.page.stated("page_title")[:1]]
    return [subject.headline.text, *titles] if subject.headline else titles


def _offers_parts(found: Description, heading: str, only_priced: bool) -> bool:
    """A wreck or a part is named after a car, and may have the odometer of the car that it came from."""
    if _BROKEN_UP.match(heading) or "/parts/" in found.subject.url:
        return True
    names_a_part = bool(_A_PART.search(heading)) and not _FITTED.search(heading)
    is_cheap = found.has("price") and found.fields["price"].value < SMALL_AMOUNT
    numbers = (_PART_NUMBER.match(piece.text) for piece in found.subject.page.pieces)
    return (names_a_part and only_priced) or ((names_a_part or is_cheap) and any(numbers))


def _promotes_a_model(subject: Subject, heading: str) -> bool:
    own = subject.page.pieces[subject.anchor : subject.anchor + 2 * FEW_PIECES]
    lines = [piece.text for piece in own if not piece.place.menu]
    is_worded_so = saying(_HEADS_A_MODEL, [heading]) or saying(_OF_A_NEW_MODEL, lines)
    return bool(is_worded_so or _SHOWROOM.search(subject.url))


def _reads_as_prose(heading: str) -> bool:
    """A story's headline has ordinary words where a car's name has capitals and codes."""
    words = [word for word in heading.split() if word.isalpha() and word.islower()]
    return sum(word not in _LINKING_WORDS for word in words) >= 3 and not heading.islower()
