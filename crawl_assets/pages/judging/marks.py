"""Whether a notice is about the page's own car, by where it stands."""

import re

from crawl_assets.pages.judging.other_values import is_in_a_dated_row
from crawl_assets.pages.judging.sections import Section
from crawl_assets.pages.judging.sizes import SMALL_AMOUNT
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.style_sheets import hidden_by_style_sheet
from crawl_assets.pages.sense import NO_SENSE
from crawl_assets.vocabulary.notices import (
    AMOUNT_AND_MARK,
    NAMES_THE_CAR,
    OF_A_SALE,
    OTHER_MATTERS,
    TRADE_WORDS,
    Notice,
)
from crawl_assets.vocabulary.roles import Role, role_before

_STATUS_CLASS = re.compile(r"sold|status|ribbon|banner|overlay|badge|sash|price|reserved|alert|stamp", re.I)
_RIBBON = re.compile(r"ribbon|sash|overlay|stamp", re.IGNORECASE)
# "2,400 Sold" and "Bought, Sold" are boasts.
# A year, a rating or a count of photos may stand beside a ribbon.
_TALLY = re.compile(
    r"(?!(?:19|20)\d\d$|\d+[.,]\d\d?$)\d[\d,.]{2,9}\+?|\d+[k+]+|0|cars|vehicles|by|with .*|as.is\b.*|"
    + TRADE_WORDS.pattern,
    re.I,
)
# Below a price, these tell of an earlier sale, of the seller's other sales, or of the visitor's shortlist.
_DATE_OR_COUNT = re.compile(r"(?:\d\d?\W)?(?:[A-Za-z]{3,9}|\d\d?)\W(?:\d\d?,? )?20\d\d|\d\d?")
_OF_SOMETHING_ELSE = re.compile(r".* was sold|(?:vehicle|car|item) removed\W*$")
_SAID_OF_ANYTHING = re.compile(r"out of stock|no longer available", re.IGNORECASE)
_NO_FILTER = ("All", "Any")
_SAYS_YES = re.compile(r"yes|true|\D{0,10}\d", re.IGNORECASE)  # or gives the date or the price
_FINDS_NONE = re.compile(
    r"(?:no|not|none|nothing|nil|clear|pass(?:ed)?|n/a)\b(?: ?[-–,.(].*)?", re.IGNORECASE
)
_OF_A_CHECK = re.compile(r"\b(?:record|report|list|found|register|writ|histor|issue|known)", re.IGNORECASE)
_OF_OTHER_SALES = (Section.REVIEWS, Section.HISTORY, Section.SHORTLIST)
_BOX_TOP = 4  # pieces
_CAN_BE_BOUGHT = re.compile(r"add to (?:cart|bag|basket)", re.IGNORECASE)


def speaks_of_this_car(subject: Subject, at: int, notice: Notice) -> bool:
    page, piece = subject.page, subject.page.pieces[at]
    if not subject.in_view(at) or subject.in_fine_print(at):
        return False
    is_a_hint = notice is Notice.FRAGMENT and _is_a_sold_category(subject, at)
    if subject.in_link(at) and not (is_a_hint or _is_a_linked_banner(subject, at, notice)):
        return False
    if notice not in (Notice.POA, Notice.AVAILABLE) and page.is_template(at):
        return False
    if any(place.tag == "label" and place.control for place in piece.place.ancestry(2)):  # a choice in a form
        return False
    if _is_said_of_an_extra(subject, at, notice) or _follows_another_car(subject, at):
        return False
    if notice is Notice.WRITTEN_OFF:
        return not piece.sense.label and not _is_a_check_passed(subject, at)
    if notice in OF_A_SALE and is_in_a_dated_row(page, at) and _follows_the_price(subject, at):
        return False
    if notice is Notice.GONE or notice is Notice.MAYBE_GONE:
        is_near = notice is Notice.GONE or subject.is_near(at)
        is_other = _OF_SOMETHING_ELSE.match(piece.text.lower()) and _follows_the_price(subject, at)
        is_other = is_other or is_of_another_matter(subject, at)
        stands_out = is_near and not is_other and subject.sections.of(at) not in _OF_OTHER_SALES
    else:
        stands_out = _marks_the_car(subject, at, notice)
    return stands_out and (notice is Notice.AVAILABLE or not hidden_by_style_sheet(piece.place, page.tree))


def is_of_another_matter(subject: Subject, at: int) -> bool:
    """Whether words that name no car are in a box, or under a heading, for a warranty or a promotion."""
    page, piece = subject.page, subject.page.pieces[at]
    if NAMES_THE_CAR.search(piece.text.lower()):
        return False
    box = page.block(at, subject.shared[at] + 1, 3)
    context = [page.pieces[on].text for on in range(box.start, at) if not subject.in_link(on)]
    context.append(subject.sections.heading_over(at))
    context += [each.selectors for each in piece.place.ancestry(3) if each.depth > subject.shared[at]]
    return OTHER_MATTERS.search(" | ".join(context).lower()) is not None


def _is_said_of_an_extra(subject: Subject, at: int, notice: Notice) -> bool:
    """Anything that a yard offers can be out of stock or POA, as in "Floor mats: Out of stock"."""
    page, (earlier, before) = subject.page, subject.page.before(at)
    if notice is not Notice.POA and not _SAID_OF_ANYTHING.match(page.pieces[at].text):
        return False
    if subject.sections.of(at) in (Section.EXTRAS, Section.UPKEEP):
        return True
    if earlier is None or before < page.after(at)[1]:
        return False
    label = page.pieces[earlier]
    is_unknown = label.sense is NO_SENSE and role_before(label.text) in (Role.VAGUE, Role.OTHER)
    if notice is Notice.POA:
        return is_unknown and label.is_set_as_a_label
    is_cheap = any(each.role is Role.BARE and each.value < SMALL_AMOUNT for each in label.sense.amounts)
    is_a_row = label.place is page.pieces[at].place and len(page.block(at, before, 2)) == 2
    return is_cheap or (is_unknown and (is_a_row or label.is_set_as_a_label))


def _follows_another_car(subject: Subject, at: int) -> bool:
    """Straight after the link to one, in a box below this car's name whose cards have no elements."""
    earlier, depth = subject.page.before(at)
    if earlier is None or earlier < subject.anchor or depth <= subject.shared[at]:
        return False
    name = subject.page.pieces[earlier].sense.name
    return bool(subject.name and subject.name.rules_out(name) and subject.in_link(earlier))


def _is_a_sold_category(subject: Subject, at: int) -> bool:
    """Just below the name, where a post shows what it is filed under."""
    piece, is_below = subject.page.pieces[at], 0 < at - subject.anchor < _BOX_TOP
    return is_below and piece.sense.notice is Notice.SOLD_MARK and "categor" in piece.place.selectors


def _is_a_linked_banner(subject: Subject, at: int, notice: Notice) -> bool:
    """Above the car's name, a sentence that leads to other cars or a ribbon on a picture that enlarges."""
    piece = subject.page.pieces[at]
    is_alone = len(subject.page.block(at, piece.place.link, 3)) == 1
    is_a_sentence = notice is Notice.GONE and len(piece.text.split()) > 5
    return at < subject.anchor and is_alone and (is_a_sentence or bool(_RIBBON.search(piece.place.selectors)))


def _marks_the_car(subject: Subject, at: int, notice: Notice) -> bool:
    """A lone word counts near the car's name, or where a label or a class says that it is a status."""
    page, place = subject.page, subject.page.pieces[at].place
    earlier = page.before(at)[0]
    is_a_sale = notice in (Notice.SOLD_MARK, Notice.FRAGMENT)
    if (is_a_sale or notice is Notice.RESERVED) and (_is_in_a_key(subject, at) or _is_denied(subject, at)):
        return False
    if is_a_sale and _tells_of_other_sales(subject, at):
        return False
    if AMOUNT_AND_MARK.match(page.pieces[at].text.lower()) and not _is_the_prices_line(subject, at):
        return False
    labelled = earlier is not None and page.pieces[earlier].sense.label in ("status", "price")
    classed = any(_STATUS_CLASS.search(element.selectors) for element in place.ancestry(2))
    is_near = subject.is_near(at) or _opens_the_prices_column(subject, at)
    return notice is Notice.FRAGMENT or is_near or labelled or classed or place.field == "price"


def _is_the_prices_line(subject: Subject, at: int) -> bool:
    """As against "$800 - SOLD" on spare wheels, or among other cars' results."""
    place = subject.page.pieces[at].place
    is_first = at <= subject.sections.first_price and not subject.page.amounts(range(subject.anchor, at))
    return is_first and bool(place.heading or place.field == "price" or at - subject.anchor < _BOX_TOP)


def _opens_the_prices_column(subject: Subject, at: int) -> bool:
    """The price's box may be beside the name on screen, and after the description in the markup."""
    page, price = subject.page, subject.sections.first_price
    start = page.block(at, subject.shared[at] + 1, _BOX_TOP).start
    follows_the_name = start > subject.anchor and subject.shared[start - 1] > subject.shared[at]
    leads_the_price = at <= price < min(at + 2, len(page.pieces)) and at - start < _BOX_TOP
    has_a_title = page.pieces[at].place.heading or any(one.sense is NO_SENSE for one in page.pieces[start:at])
    return follows_the_name and leads_the_price and not has_a_title


def _tells_of_other_sales(subject: Subject, at: int) -> bool:
    """A "Sold" in the car's history, on an accessory, in a tally, as a label, or over other cars."""
    page, place = subject.page, subject.page.pieces[at].place
    if subject.sections.of(at) in (*_OF_OTHER_SALES, Section.EXTRAS) or _is_a_shops_spare_badge(subject, at):
        return True
    (_, before), (later, after) = neighbours = page.before(at), page.after(at)
    beside = [page.pieces[on].text for on, depth in neighbours if on is not None and depth >= place.depth - 1]
    if any(map(_TALLY.fullmatch, beside)):
        return True
    is_styled = page.pieces[at].text.isupper() or _STATUS_CLASS.search(place.selectors)
    is_a_record = _follows_the_price(subject, at) or (not is_styled and any(map(str.isdigit, beside)))
    if is_a_record and any(map(_DATE_OR_COUNT.fullmatch, beside)) and not _RIBBON.search(place.selectors):
        return True
    is_a_label = page.pieces[at].text.endswith(":") or (page.pieces[at].is_set_as_a_label and after > before)
    if is_a_label and not (later is not None and _SAYS_YES.match(page.pieces[later].text)):
        return True
    heads_cards = place.heading and later is not None and subject.in_card(later) and after >= before
    return bool(heads_cards) and not 0 <= at - subject.anchor <= 1


def _follows_the_price(subject: Subject, at: int) -> bool:
    return bool(subject.page.amounts(range(subject.anchor, at - 1)))


def _is_denied(subject: Subject, at: int) -> bool:
    """By the closer of its neighbours, as in "Reserved: No"."""
    page = subject.page
    other, _ = max(page.after(at), page.before(at), key=lambda neighbour: neighbour[1])
    return other is not None and page.pieces[other].text.lower() in ("no", "false")


def _is_a_check_passed(subject: Subject, at: int) -> bool:
    """By "No record found" after it, as against the next feature's "No reserve"."""
    page, later = subject.page, subject.page.after(at)[0]
    answer = "" if later is None else page.pieces[later].text
    if not (found := _FINDS_NONE.match(answer)):
        return False
    return found[0] == answer or page.pieces[at].is_set_as_a_label or bool(_OF_A_CHECK.search(answer))


def _is_in_a_key(subject: Subject, at: int) -> bool:
    """A key or a filter shows every status alike: "Available", "Reserved", "Sold"."""
    pieces = subject.page.pieces
    place, near = pieces[at].place, pieces[max(0, at - 2) : at + 3]
    others = (each.place for each in near if each.sense.notice is Notice.AVAILABLE or each.text in _NO_FILTER)
    return any(each is place or (each.tag == "li" and each.shape == place.shape) for each in others)


def _is_a_shops_spare_badge(subject: Subject, at: int) -> bool:
    """Shops print "Sold out" for every product, for a style sheet to hide, and on one choice's button."""
    pieces, place = subject.page.pieces, subject.page.pieces[at].place
    if "out" not in pieces[at].text.lower():
        return False
    earlier = pieces[at - 1]
    if earlier.text.lower() == "sale" and earlier.place.parent is place.parent:
        return True
    if earlier.place.control and earlier.place is place.parent:
        return True
    ahead = (on for on in range(at + 1, min(at + 30, len(pieces))) if pieces[on].place.control)
    buttons = (pieces[on].text for on in ahead if subject.in_view(on) and not subject.in_card(on))
    return any(map(_CAN_BE_BOUGHT.match, buttons))
