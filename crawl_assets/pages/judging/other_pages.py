"""Pages that name cars and offer no one car: lists, reviews, parts, new models and marketing."""

import re

from crawl_assets.model import PageKind, Reading
from crawl_assets.pages.judging.description import Description
from crawl_assets.pages.judging.faults import BARE_PAGE, FEW_PIECES, not_a_vehicle, saying
from crawl_assets.pages.judging.matching import distinct_cars
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.vocabulary.normalise import one_line

_ABOUT_A_MODEL = re.compile(
    r"\b(?:reviews?|reviewed|road test|long.term|first drive|(?<!fully )tested|vs\.?|versus|comparison|"
    r"pric(?:es?|ing) (?:and|&) spec\w*|buy(?:er'?s|ing) guide|revealed|unveiled|recall(?:ed|s)?|wrecking|"
    r"floor mats?|seat covers?|brochure|valuation|what is|how to|how much is|for (?:hire|rent))\b|"
    r"^(?!(?:19|20)\d\d ).*\b(?:to suit|suits|fits|why)\b|^sell (?:your|my) |^(?:wanted|wtb)\b"
)
# A wreck, or a model by its scale.
_BROKEN_UP = re.compile(r"^(?:now )?(?:wrecking|dismantling|breaking|parting out|1:\d\d)\b")
_A_PART = re.compile(
    r"\b(?:(?:bull|nudge|tow|sports) ?bar|canopy|roof racks?|tonneau|snorkel|wheels|rims|tyres|tires|"
    r"(?:head|tail) ?(?:light|lamp)s?|bumper|bonnet|tailgate|grille|mirror|radiator|alternator|engine|"
    r"gearbox|kit|die.?cast)\b"
)
_FITTED = re.compile(r"\b(?:with|new|inc\w*|plus)\b|[,+]| - ")
_PART_NUMBER = re.compile(r"(?:oem |manufacturer )?part (?:no|number|#)", re.IGNORECASE)
_HEADS_A_MODEL = re.compile(r"\ball.new\b|\b(?:spec(?:ification)?s|deals|offers|range|line.?up|overview)\W*$")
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
    r"/(?:new-(?:cars|vehicles)|showroom|models|range|(?:special-)?offers)/[a-z/-]+\d?/?$|/research/"
)
_STORY = re.compile(
    r"\w/(?:car-)?(?:news|blogs?|reviews?|articles?|editorial|advice|stories|forums?|threads|topic)/"
)
_HOME_PAGE = re.compile(r"https?://[^/?]+(?:/(?:index\.\w+|(?:home|specials|deals)/?)?)?")
_OF_ONE_CAR = re.compile(r"[^/]/.*\d\d|[?=]")  # an address with an id
_ID = re.compile(r"\d{5}")
_NUMBERED = re.compile(r"(?<!/)/(?!/).*\d{3}")  # after the host
_STOCK = r"(?:cars|vehicles|stock|inventory|utes|suvs|trucks|vans|listings|results)"
_LIST_HEADING = re.compile(
    rf"\b(?:used|new|demo|pre.?owned|our|all|current|search|browse|view)\b[\w ,&/-]{{0,30}}\b{_STOCK}\b|"
    rf"\b{_STOCK} (?:for sale|in stock|found|list)|^(?:stock|inventory|showroom|stocklist)\b|"
    r"^(?!(?:19|20)\d\d )\d[\d,]* .*for sale"
)
_SHOPS_FOR_CARS = re.compile(r"^(?:shop|browse) (?:new|used)\b|^(?:new|used) (?!\d{4}).* for sale")
_LIST_ADDRESS = re.compile(rf"{_STOCK}(?:/|/index\.\w+)?$")
_MODELS_ADDRESS = re.compile(rf"{_STOCK}(?:/\d?[a-z-]+\d?)?/?$")
_SORTING = re.compile(r"^sort(?:ed)?[ _]by\b")
_RESULTS = re.compile(
    rf"{_SORTING.pattern}|^(?:showing|displaying|records|results) (?:all )?\d|"
    r"^\d[\d,]* (?:(?:\w+ ){0,3}(?:results?|match(?:e[sd]|ing)?|found)\b|(?:cars|vehicles) available)"
)
_SHORTLIST = re.compile(rf"^(?:your |my )?(?:saved {_STOCK}|shortlist|watchlist|favou?rites|compare)\b")
_COUNT_OF_CARS = re.compile(rf"\b(?:\d[\d,]*|no) (?:\w+ ){{0,2}}(?:{_STOCK}|matches)\b|showing \d")
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|requires?|turn on|needs?|without) javascript|javascript (?:is )?(?:required|disabled|must)"
)
_FILTERS = 200  # pieces that may stand before a list's first car
_LINKING_WORDS = {"for", "sale", "in", "at", "from", "near", "with", "and", "used", "auto", "manual", "door"}


def is_a_list(found: Description) -> bool:
    """A list's filters and featured car can look like the facts of one car."""
    subject, titled = found.subject, found.subject.titled
    if _is_a_lone_card(subject) or _calls_itself_a_list(subject):
        return True
    if not subject.cards:
        return False
    is_dated = subject.headline and subject.headline.name.year
    shows_facts = found.shows("price", "odometer_km", "vin", "stock_number")
    if not is_dated and not shows_facts:
        # What we read is a card's, given again in the title or in the data.
        names = [record.name for record in found.own_records if not (titled and titled.year)]
        if any(map(subject.has_a_card_for, names if found.own_records else [titled])):
            return True
    cards = subject.main_cards()
    if (
        len(cards) > 1
        and not shows_facts
        and not found.notices
        and subject.is_near(min(one.start for one in cards))
    ):
        return True  # every car has its figures in view but the one in the heading, whose data is stale
    is_one_of_several = len(subject.cards) > 1 and not found.has("vin", "stock_number")
    if (is_one_of_several or not shows_facts) and _shows_results(subject):
        return True
    is_headed = bool(saying(_LIST_HEADING, subject.page.headings(1)))
    if (is_headed or subject.url) and len(cards) > 1 and _is_unannounced(found):
        return True
    if found.shows("vin", "stock_number", "odometer_km"):
        is_one_car = found.own_records or found.facts == 3 or found.has("year") or _ID.search(subject.url)
        return len(subject.cards) > 1 and not is_one_car
    if subject.headline and len(subject.cards) > 1 and saying(_LIST_HEADING, [subject.headline.text]):
        return True
    return is_headed and not (subject.name and subject.name.year and (titled or found.shows("price")))


def _calls_itself_a_list(subject: Subject) -> bool:
    """Even with only one car, if its title and top heading give no car's year."""
    names = (subject.titled, subject.name if subject.top_heading else None)
    if any(name and name.year for name in names):
        return False
    above = (
        []
        if subject.top_heading
        else _lines(subject, range(subject.anchor if subject.headline else _FILTERS))
    )
    if _NUMBERED.search(subject.url):  # a car's own page may count results too, as in "3 of 42 results"
        return bool(saying(_SORTING, above))
    is_undated = not (subject.name and subject.name.year)
    is_headed = is_undated and subject.main_cards() and saying(_LIST_HEADING, subject.page.headings(1))
    return bool(is_headed or saying(_RESULTS, above))


def _is_a_lone_card(subject: Subject) -> bool:
    """In a list of one, the car's name links to an address with a number, which the page's own lacks."""
    if not (subject.url and subject.headline) or _NUMBERED.search(subject.url):
        return False
    name = subject.page.pieces[subject.anchor]
    links = subject.page.tree.root.iter("a") if name.place.link and " " in name.text else ()
    numbered = (link for link in links if _NUMBERED.search(link.get("href", "")[:300]))
    return any(name.text in one_line("".join(map(str, link.itertext()))) for link in numbered)


def is_a_shortlist(subject: Subject) -> bool:
    """Cars that a visitor has saved or is comparing, any of which may have gone."""
    return not subject.titled and bool(saying(_SHORTLIST, subject.page.headings(1)))


def is_editorial(found: Description) -> bool:
    """Reviews, parts, new models and home pages have a car's name, and often a price."""
    subject = found.subject
    heading = subject.headline.text if subject.headline else ""
    only_priced = found.has("price") and not found.has("odometer_km", "vin")
    if _offers_parts(subject, heading.lower(), only_priced and not found.has("transmission", "fuel")):
        return True
    of_the_yard = subject.page.headings(1) and saying(_OF_THE_YARD, subject.page.headings(2))
    is_home = _HOME_PAGE.fullmatch(subject.url)
    if _is_unannounced(found) and (is_home or of_the_yard):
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


def other_page(found: Description) -> Reading:
    subject, page = found.subject, found.subject.page
    headings = [*page.headings(1), *page.stated("page_title")[:1]]
    heading = saying(_LIST_HEADING, headings)
    cards = subject.cards if heading else subject.main_cards()
    cars = max(len(cards), len(distinct_cars([record for record in found.records if not record.reviewed])))
    if review := _about_a_model(subject):
        return not_a_vehicle(PageKind.OTHER, review)
    # A page that names one car and then shows others is more likely a car's page that we failed to read.
    name = subject.name
    names_one_car = name and name.year and not heading and not subject.has_a_card_for(name)
    names_one_car = names_one_car and name and not all(name.fits(each.name) for each in subject.mentions)
    under = f" under “{headings[0][:120]}”" if headings else ""
    is_a_search = heading or saying(_SHOPS_FOR_CARS, headings)
    has_cards = (cars >= 2 and not names_one_car) or (is_a_search and cars) or _is_a_lone_card(subject)
    if has_cards or _shows_results(subject) or (found.facts and _calls_itself_a_list(subject)):
        return not_a_vehicle(PageKind.STOCK_LIST, f"a list of cars{under}")
    lines = page.lines()
    links = sum(bool(page.pieces[mention.at].place.link) for mention in subject.mentions)
    if heading and (links >= 2 or saying(_COUNT_OF_CARS, lines[:200])):
        return not_a_vehicle(PageKind.STOCK_LIST, heading)
    if unfilled := _heads_an_unfilled_list(subject, headings):
        return not_a_vehicle(PageKind.STOCK_LIST, unfilled)
    asks = saying(_NEEDS_SCRIPTS, [piece.text for piece in page.pieces[:FEW_PIECES]])
    runs_scripts = any("ld+json" not in script.media_type for script in page.scripts)
    if runs_scripts and (sum(map(len, lines)) < 40 or (asks and len(lines) <= BARE_PAGE)):
        return not_a_vehicle(PageKind.NEEDS_BROWSER, asks or "scripts and almost no text")
    return not_a_vehicle(PageKind.OTHER, f"no car for sale{under}")


def _shows_results(subject: Subject) -> bool:
    """Whether a count of results or a choice of order stands between the page's heading and its cards."""
    cards = subject.main_cards()
    above = range(subject.anchor if subject.headline else 0, min((card.start for card in cards), default=0))
    return bool(saying(_RESULTS, _lines(subject, above)))


def _lines(subject: Subject, span: range) -> list[str]:
    """In view, and outside links."""
    pieces = enumerate(subject.page.pieces[span.start : span.stop], span.start)
    return [piece.text for at, piece in pieces if subject.in_view(at) and not subject.in_link(at)]


def _heads_an_unfilled_list(subject: Subject, headings: list[str]) -> str | None:
    """A list whose cars a script would fetch. A site's slogan in its title does not make every page one."""
    addresses = subject.page.addresses
    if any(map(_MODELS_ADDRESS.search, addresses)) and (heading := saying(_SHOPS_FOR_CARS, headings)):
        return heading
    heading = saying(_LIST_HEADING, headings)
    leads = heading and _LIST_HEADING.match(heading.lower())
    return heading if leads and any(map(_LIST_ADDRESS.search, addresses)) else None


def _is_unannounced(found: Description) -> bool:
    """Whether nothing says that the page is this car's: not its title, address, top heading or an id."""
    subject = found.subject
    is_named = subject.titled or subject.addressed or subject.top_heading
    is_identified = found.has("vin", "stock_number") or _OF_ONE_CAR.search(subject.url)
    return not is_named and (not is_identified or _HOME_PAGE.fullmatch(subject.url) is not None)


def _about_a_model(subject: Subject) -> str | None:
    """The heading of a review, a news story or an accessory, which name cars without offering one."""
    titles = [title.split("|")[0] for title in subject.page.stated("page_title")[:1]]
    return saying(_ABOUT_A_MODEL, [subject.headline.text, *titles] if subject.headline else titles)


def _offers_parts(subject: Subject, heading: str, only_priced: bool) -> bool:
    """A wreck or a part is named after a car, and may have the odometer of the car that it came from."""
    if _BROKEN_UP.match(heading) or "/parts/" in subject.url:
        return True
    if not _A_PART.search(heading) or _FITTED.search(heading):
        return False
    return only_priced or any(_PART_NUMBER.match(piece.text) for piece in subject.page.pieces)


def _promotes_a_model(subject: Subject, heading: str) -> bool:
    own = subject.page.pieces[subject.anchor : subject.anchor + 2 * FEW_PIECES]
    lines = [piece.text for piece in own if not piece.place.menu]
    is_worded_so = saying(_HEADS_A_MODEL, [heading]) or saying(_OF_A_NEW_MODEL, lines)
    return bool(is_worded_so or _SHOWROOM.search(subject.url))


def _reads_as_prose(heading: str) -> bool:
    """A story's headline has ordinary words where a car's name has capitals and codes."""
    words = [word for word in heading.split() if word.isalpha() and word.islower()]
    return sum(word not in _LINKING_WORDS for word in words) >= 3 and not heading.islower()
