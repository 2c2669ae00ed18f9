"""Whether a page is a list of cars, even of one."""

import re

from crawl_assets.pages.judging.description import Description
from crawl_assets.pages.judging.faults import saying
from crawl_assets.pages.judging.headline import Mention, is_a_teaser
from crawl_assets.pages.judging.matching import distinct_cars, path_of
from crawl_assets.pages.judging.sections import SHORTLIST, STOCK
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.pieces import SORTING
from crawl_assets.vocabulary.roles import Role

HOME_PAGE = re.compile(r"https?://[^/?]+(?:/(?:index\.\w+|(?:home|specials|deals)/?)?)?")
_OF_ONE_CAR = re.compile(r"[^/]/.*\d\d|[?=]")  # an address with an id
_ID = re.compile(r"\d{5}")
_NUMBER = re.compile(r"\d{3,}")
_LIST_HEADING = re.compile(
    rf"\b(?:used|new|demo|pre.?owned|our|all|current|search|browse|view)\b[\w ,&/-]{{0,30}}\b{STOCK}\b|"
    rf"\b{STOCK} (?:for sale|in stock|found|list)|^(?:stock|inventory|showroom|stocklist)\b|"
    r"^(?!(?:19|20)\d\d )\d[\d,]* .*for sale"
)
_CARS_FOR_SALE = re.compile(rf"\b{STOCK} for sale")
_SHOPS_FOR_CARS = re.compile(r"^(?:shop|browse) (?:new|used)\b|^(?:new|used) (?!\d{4}).* for sale")
_LIST_ADDRESS = re.compile(rf"{STOCK}(?:/|/index\.\w+)?$")
_MODELS_ADDRESS = re.compile(rf"{STOCK}(?:/\d?[a-z-]+\d?)?/?$")
_SORTING = re.compile(r"^sort(?:ed)?(?:[ _]by\b|:)|^save (?:this )?search$")
_RESULTS = re.compile(
    rf"{_SORTING.pattern}|^(?:showing|displaying|records|results) (?:all )?\d|"
    r"^\d[\d,]* (?:(?:\w+ ){0,3}(?:results?|match(?:e[sd]|ing)?|found)\b|(?:cars|vehicles) available)|"
    r"^your search (?:returned|found)"
)
_NO_RESULTS = re.compile(rf"^0 (?:(?:matching )?{STOCK} (?:found|match)|results)")
_COUNTS_ONE = re.compile(r"(?<![\d,])1\D*$")
_SHORTLIST = re.compile(rf"^(?:your |my )?{SHORTLIST}")
_CATALOGUE = re.compile(r"\b(?:auction|sale) (?:results|catalog)|\b(?:auction|lots)(?:\W*$|\W+\d)")
_COUNT_OF_CARS = re.compile(rf"\b(?:\d[\d,]*|no) (?:\w+ ){{0,2}}(?:{STOCK}|matches)\b|showing \d")
_FILTERS = 200  # pieces that may stand before a list's first car


def is_a_list(found: Description) -> bool:
    """A list's filters and featured car can look like the facts of one car."""
    subject, titled = found.subject, found.subject.titled
    if _is_a_short_list(found):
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
    if (is_headed or subject.url) and len(cards) > 1 and is_unannounced(found):
        return True
    if found.shows("vin", "stock_number", "odometer_km"):
        is_one_car = found.own_records or found.facts == 3 or found.has("year") or _ID.search(subject.url)
        return len(subject.cards) > 1 and not is_one_car
    if subject.headline and len(subject.cards) > 1 and saying(_LIST_HEADING, [subject.headline.text]):
        return True
    return is_headed and not (subject.name and subject.name.year and (titled or found.shows("price")))


def _is_a_short_list(found: Description) -> bool:
    """Of one car, or of none."""
    subject = found.subject
    is_of_one = _is_a_lone_card(subject) or _calls_itself_a_list(subject) or _sorts_its_namesakes(subject)
    return is_of_one or _is_an_empty_list(found)


def _is_an_empty_list(found: Description) -> bool:
    """Its heading is the search's words, and its odometer a filter's."""
    page, headline = found.subject.page, found.subject.headline
    is_offered = found.notices or found.has("price", "vin", "stock_number")
    is_a_search = headline and "for sale" in headline.text.lower() and not is_offered
    return bool(is_a_search and saying(_NO_RESULTS, page.lines()))


def _calls_itself_a_list(subject: Subject) -> bool:
    """By its heading or its count of results, unless its title or top heading is that of one car."""
    titled, top = subject.titled, subject.name if subject.top_heading else None
    is_a_search = top and saying(_CARS_FOR_SALE, subject.page.headings(1))
    if (titled and (titled.year or (titled.variant and not is_a_search))) or (top and top.year):
        return False
    first_car = subject.anchor if subject.headline else _FILTERS
    above = [] if top else _lines(subject, range(first_car))
    is_a_card = subject.headline and _leads_to_a_page(subject)
    if subject.headline and not is_a_card:
        above = [line for line in above if _COUNTS_ONE.search(line)]  # any other is a search beside the car
    if _numbers_in(subject.url):  # a car's own page may count results too, as in "3 of 42 results"
        return bool(saying(_SORTING, above))
    is_undated = not (subject.name and subject.name.year)
    has_cards = is_a_card or (is_undated and subject.main_cards())
    is_headed = has_cards and saying(_LIST_HEADING, subject.page.headings(1))
    return bool(is_headed or saying(_RESULTS, above))


def _leads_to_a_page(subject: Subject) -> bool:
    return bool(subject.page.pieces[subject.anchor].place.link) or is_a_teaser(subject.page, subject.anchor)


def _sorts_its_namesakes(subject: Subject) -> bool:
    """Whether a choice of order, and no price, stands between the heading and the next car of that name."""
    name, start = subject.name, subject.anchor
    namesakes = (each.at for each in subject.mentions if each.at > start and name and name.fits(each.name))
    span = range(start, next(namesakes, start))
    is_priced = any(amount.role is not Role.OTHER for amount in subject.page.amounts(span))
    return not is_priced and bool(_sorts_by_a_menu(subject, span) or saying(_SORTING, _lines(subject, span)))


def _sorts_by_a_menu(subject: Subject, span: range) -> bool:
    """A search beside a car may have one too, so what follows must be a link among the page's content."""
    if not any(piece.field == SORTING for piece in subject.page.pieces[span.start : span.stop]):
        return False
    return subject.in_link(span.stop) and not (subject.is_sidelined(span.stop) or subject.has_figures(span))


def _is_a_lone_card(subject: Subject) -> bool:
    """In a list of one, the car's name links to an address with a number, which the page's own lacks."""
    pieces, name = subject.page.pieces, subject.headline or _card_for_the_title(subject)
    if not (subject.url and name and pieces[name.at].place.link and " " in name.text):
        return False
    own = _numbers_in(subject.url)  # which may be those of its model, as in "/lexus-lc-500"
    link = str(pieces[name.at].element.xpath("string(ancestor-or-self::a/@href)"))
    return own <= _numbers_in(name.text) - {str(name.name.year)} and bool(_numbers_in(link) - own)


def _card_for_the_title(subject: Subject) -> Mention | None:
    """The heading of a card of the title's model, above every price."""
    pieces, titled = subject.page.pieces, subject.titled
    alike = (one for one in subject.mentions if titled and titled.fits(one.name))
    above = (one for one in alike if one.at < subject.sections.first_price and pieces[one.at].place.heading)
    return next((one for one in above if not subject.is_sidelined(one.at)), None)


def _numbers_in(address: str) -> set[str]:
    return {*_NUMBER.findall(path_of(address))}


def lists_ended_cars(subject: Subject) -> bool:
    """An auction's lots, or cars that a visitor has saved or is comparing. No notice there is of one car."""
    if subject.titled:
        return False
    headings = subject.page.headings(1)
    is_a_catalogue = not subject.name and len(subject.main_cards()) > 1 and saying(_CATALOGUE, headings)
    return bool(is_a_catalogue or saying(_SHORTLIST, headings))


def lists_cars(found: Description, headings: list[str]) -> bool:
    """For a page that offers no one car."""
    subject, name = found.subject, found.subject.name
    heading = saying(_LIST_HEADING, headings)
    cards = subject.cards if heading else subject.main_cards()
    cars = max(len(cards), len(distinct_cars([record for record in found.records if not record.reviewed])))
    # A page that names one car and then shows others is more likely a car's page that we failed to read.
    names_one_car = name and name.year and not heading and not subject.has_a_card_for(name)
    names_one_car = names_one_car and name and not all(name.fits(each.name) for each in subject.mentions)
    is_a_search = heading or saying(_SHOPS_FOR_CARS, headings)
    has_cards = (cars >= 2 and not names_one_car) or (is_a_search and cars) or _is_a_lone_card(subject)
    return bool(has_cards or _shows_results(subject) or (found.facts and _is_a_short_list(found)))


def heads_a_list(subject: Subject, headings: list[str]) -> str | None:
    """Of a list with no cards in view. A site's slogan in its title does not make every page one."""
    page, heading = subject.page, saying(_LIST_HEADING, headings)
    links = sum(bool(page.pieces[mention.at].place.link) for mention in subject.mentions)
    if heading and (links >= 2 or saying(_COUNT_OF_CARS, page.lines()[:200])):
        return heading
    if any(map(_MODELS_ADDRESS.search, page.addresses)) and (search := saying(_SHOPS_FOR_CARS, headings)):
        return search
    leads = heading and _LIST_HEADING.match(heading.lower())
    return heading if leads and any(map(_LIST_ADDRESS.search, page.addresses)) else None


def _shows_results(subject: Subject) -> bool:
    """Whether a count of results or a choice of order stands between the page's heading and its cards."""
    cards = subject.main_cards()
    above = range(subject.anchor if subject.headline else 0, min((card.start for card in cards), default=0))
    return bool(saying(_RESULTS, _lines(subject, above)))


def _lines(subject: Subject, span: range) -> list[str]:
    """In view, and outside links."""
    pieces = enumerate(subject.page.pieces[span.start : span.stop], span.start)
    return [piece.text for at, piece in pieces if subject.in_view(at) and not subject.in_link(at)]


def is_unannounced(found: Description) -> bool:
    """Whether nothing says that the page is this car's: not its title, address, top heading or an id."""
    subject = found.subject
    is_named = subject.titled or subject.addressed or subject.top_heading
    is_identified = found.has("vin", "stock_number") or _OF_ONE_CAR.search(subject.url)
    return not is_named and (not is_identified or HOME_PAGE.fullmatch(subject.url) is not None)
