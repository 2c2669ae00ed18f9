"""Whether the page's own car is sold, reserved or offered without a price."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crawl_assets.pages.data.records import Record
from crawl_assets.pages.judging.claims import IN_VIEW, FieldClaims
from crawl_assets.pages.judging.sections import Section, section_of
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.markup.style_sheets import hidden_by_style_sheet
from crawl_assets.pages.sense import sense_of
from crawl_assets.vocabulary.names import lower_words
from crawl_assets.vocabulary.notices import ENDED, TRADE_WORDS, Notice, notices_in_title

_STATUS_CLASS = re.compile(r"sold|status|ribbon|banner|overlay|badge|sash|price|reserved|alert|stamp", re.I)
_RIBBON = re.compile(r"ribbon|sash|overlay|stamp", re.IGNORECASE)
# "2,400 Sold" and "Bought, Sold" are boasts and "Sold: No" an answer.
# A year, or a count of photos, may stand beside a ribbon.
_TALLY = re.compile(
    rf"(?!(?:19|20)\d\d$)\d[\d,.]{{2,9}}\+?|\d+[k+]+|no|false|cars|vehicles|by|as.is.*|{TRADE_WORDS.pattern}",
    re.I,
)
_CAN_BE_BOUGHT = re.compile(r"add to (?:cart|bag|basket)", re.IGNORECASE)
_MOST_NOTICES = 40
_BESIDE = 6
LONGEST_EVIDENCE = 200


@dataclass(slots=True)
class Notices:
    """Each holds the page's own words, or nothing."""

    gone: str = ""
    maybe_gone: str = ""
    marked_sold: str = ""
    hinted: str = ""  # enough only on a page with no price
    sold_in_data: str = ""
    reserved: str = ""
    available: str = ""
    poa: str = ""
    written_off: str = ""


_FIELDS = {
    **{Notice.GONE: "gone", Notice.MAYBE_GONE: "maybe_gone", Notice.SOLD_MARK: "marked_sold"},
    **{Notice.RESERVED: "reserved", Notice.AVAILABLE: "available", Notice.POA: "poa"},
    **{Notice.WRITTEN_OFF: "written_off", Notice.FRAGMENT: "hinted"},
}


def notices_of(subject: Subject, claims: FieldClaims, records: list[Record]) -> Notices:
    notices = Notices()
    for notice, words in (*_notices_in_view(subject), *_notices_in_data(claims, records)):
        if notice in _FIELDS and not getattr(notices, _FIELDS[notice]):
            setattr(notices, _FIELDS[notice], words[:LONGEST_EVIDENCE])
    notices.sold_in_data = next(_sales_in_data(claims, records), "")
    return notices


def _notices_in_view(subject: Subject) -> Iterator[tuple[Notice | None, str]]:
    page = subject.page
    for at in [at for at in subject.own if page.pieces[at].sense.notice][:_MOST_NOTICES]:
        notice, words = _in_its_sentence(page, at)
        if notice in _FIELDS and notice is not Notice.FRAGMENT and _speaks_of_this_car(subject, at, notice):
            yield notice, words
        elif hint := _hint_of_an_end(subject, at):
            yield hint, page.pieces[at].text
    # An ended advert's notice often heads the other cars that are offered instead.
    for at in [at for at in page.notable if page.pieces[at].sense.notice is Notice.GONE][:_MOST_NOTICES]:
        leads = subject.cards and at < min(card.start for card in subject.cards)
        if leads and not page.pieces[at].place.menu and _speaks_of_this_car(subject, at, Notice.GONE):
            yield Notice.MAYBE_GONE, page.pieces[at].text
    headlines = [_visible_headline(subject)] if subject.headline else []
    for title in (*headlines, *page.stated("page_title")[:1]):
        lower = title.lower()
        for notice in notices_in_title(lower, lower_words(lower)):
            if subject.name or notice is Notice.GONE:
                yield notice, title


def _notices_in_data(claims: FieldClaims, records: list[Record]) -> Iterator[tuple[Notice, str]]:
    statuses = [record.values.get("status") for record in records]
    statuses += [claim.value for claim in claims.of("status") if claim.origin not in IN_VIEW]
    if "reserved" in statuses:
        yield Notice.RESERVED, "reserved"
    for notice in (Notice.RESERVED, Notice.POA, Notice.WRITTEN_OFF):
        if any(claim.value for claim in claims.of(_FIELDS[notice])):
            yield notice, _FIELDS[notice]


def _sales_in_data(claims: FieldClaims, records: list[Record]) -> Iterator[str]:
    for record in records:
        if record.values.get("status") == "sold":
            yield f"{record.origin} gives its status as {record.values['status_words'][:40]}"
        elif record.is_sold:
            yield f"{record.origin} marks it as sold or inactive"
    for claim in claims.of("status"):
        if claim.value == "sold" and claim.origin not in IN_VIEW:
            yield f"{claim.origin} gives its availability as sold out"


def _hint_of_an_end(subject: Subject, at: int) -> Notice | None:
    """A "Sold" far from the car's name, or an "Ended" beside it, which its class may make certain."""
    page, piece = subject.page, subject.page.pieces[at]
    if piece.sense.notice is Notice.FRAGMENT:
        is_a_value = piece.place.tag in ("dd", "td") or page.pieces[at - 1].sense.label
        if is_a_value or abs(at - subject.anchor) > _BESIDE or not ENDED.match(piece.text.lower()):
            return None
    elif piece.sense.notice is not Notice.SOLD_MARK or _in_its_sentence(page, at)[0] is None:
        return None
    if not _speaks_of_this_car(subject, at, Notice.SOLD_MARK, anywhere=True):
        return None
    is_certain = abs(at - subject.anchor) == 1 and "status" in piece.place.selectors.lower()
    return Notice.SOLD_MARK if is_certain else Notice.FRAGMENT


def _visible_headline(subject: Subject) -> str:
    page, place = subject.page, subject.page.pieces[subject.anchor].place
    span = page.block(subject.anchor, place.heading_depth, 12) if place.heading else [subject.anchor]
    shown = [
        page.pieces[at].text
        for at in span
        if subject.in_view(at)
        and (
            at == subject.anchor
            or not (mark := page.pieces[at].sense.notice)
            or _speaks_of_this_car(subject, at, mark)
        )
    ]
    return " ".join(shown)


def _in_its_sentence(page: Outline, at: int) -> tuple[Notice | None, str]:
    """Reads "is <b>sold</b> as is" and "<b>This car</b> has ended" whole."""
    piece = page.pieces[at]
    place = piece.place
    if piece.sense.notice is Notice.FRAGMENT:
        line = page.block(at, place.depth - 1, 3)
        spans = [range(start, at + 1) for start in range(line.start, at)] + [
            range(at, min(at + 2, line.stop))
        ]
        sentences = [(sense_of(text).notice, text) for text in map(page.text, spans)]
        return next((each for each in sentences if each[0] in (Notice.GONE, Notice.SOLD_MARK)), (None, ""))
    if place.tag in ("b", "strong", "em", "i", "u") and not place.heading:
        line = page.block(at, place.depth - 1, 4)
        if any(
            each.place is place.parent and not each.sense.label
            for each in page.pieces[line.start : line.stop]
        ):
            sentence = page.text(line)
            if len(sentence.split()) > 3 and not sense_of(sentence).amounts:
                return sense_of(sentence).notice, sentence
    return piece.sense.notice, piece.text


def _speaks_of_this_car(subject: Subject, at: int, notice: Notice, anywhere: bool = False) -> bool:
    page, piece = subject.page, subject.page.pieces[at]
    if not subject.in_view(at) or subject.in_fine_print(at):
        return False
    if subject.in_link(at) and not _is_a_linked_banner(subject, at, notice):
        return False
    if notice not in (Notice.POA, Notice.AVAILABLE) and page.is_template(at):
        return False
    if any(place.tag == "label" for place in piece.place.ancestry(2)):  # a choice in a form
        return False
    if notice is Notice.WRITTEN_OFF:
        later = page.after(at)[0]
        answer = page.pieces[later].text.lower() if later is not None else ""
        return not piece.sense.label and not answer.startswith(("no", "clear", "pass", "n/a"))
    if notice is Notice.GONE or notice is Notice.MAYBE_GONE:
        is_near = notice is Notice.GONE or subject.is_near(at)
        stands_out = is_near and section_of(subject, at) not in (Section.REVIEWS, Section.HISTORY)
    else:
        stands_out = _marks_the_car(subject, at, notice, anywhere)
    return stands_out and (notice is Notice.AVAILABLE or not hidden_by_style_sheet(piece.place, page.tree))


def _is_a_linked_banner(subject: Subject, at: int, notice: Notice) -> bool:
    """Above the car's name, a sentence that leads to other cars or a ribbon on a picture that enlarges."""
    piece = subject.page.pieces[at]
    is_alone = len(subject.page.block(at, piece.place.link, 3)) == 1
    is_a_sentence = notice is Notice.GONE and len(piece.text.split()) > 5
    return at < subject.anchor and is_alone and (is_a_sentence or bool(_RIBBON.search(piece.place.selectors)))


def _marks_the_car(subject: Subject, at: int, notice: Notice, anywhere: bool) -> bool:
    """A lone word counts near the car's name, or where a label or a class says that it is a status."""
    page, place = subject.page, subject.page.pieces[at].place
    (earlier, before), (later, after) = page.before(at), page.after(at)
    if notice in (Notice.SOLD_MARK, Notice.RESERVED) and _is_in_a_key(subject, at):
        return False
    if notice is Notice.SOLD_MARK:
        if section_of(subject, at) in (Section.HISTORY, Section.EXTRAS) or _is_a_shops_spare_badge(
            subject, at
        ):
            return False
        for other, common_depth in ((earlier, before), (later, after)):
            if (
                other is not None
                and common_depth >= place.depth - 1
                and _TALLY.fullmatch(page.pieces[other].text)
            ):
                return False
        if (
            place.heading
            and at > subject.anchor + 1
            and later is not None
            and subject.in_card(later)
            and after >= before
        ):
            return False
    labelled = earlier is not None and page.pieces[earlier].sense.label in ("status", "price")
    classed = any(_STATUS_CLASS.search(element.selectors) for element in place.ancestry(2))
    return anywhere or subject.is_near(at) or labelled or classed or place.field == "price"


def _is_in_a_key(subject: Subject, at: int) -> bool:
    """A key or a filter shows every status alike: "Available", "Reserved", "Sold"."""
    pieces = subject.page.pieces
    alike = (each for each in pieces[max(0, at - 2) : at + 3] if each.place is pieces[at].place)
    return any(each.sense.notice is Notice.AVAILABLE for each in alike)


def _is_a_shops_spare_badge(subject: Subject, at: int) -> bool:
    """Shops print "Sold out" for every product, for a style sheet to hide, and on one choice's button."""
    pieces, place = subject.page.pieces, subject.page.pieces[at].place
    if "out" not in pieces[at].text.lower():
        return False
    if at and pieces[at - 1].text.lower() == "sale" and pieces[at - 1].place.parent is place.parent:
        return True
    if place.control and at and pieces[at - 1].place is place.parent and pieces[at - 1].place.control:
        return True
    return any(
        each.place.control
        and _CAN_BE_BOUGHT.match(each.text)
        and subject.in_view(on)
        and not subject.in_card(on)
        for on, each in enumerate(pieces[at + 1 : at + 30], at + 1)
    )
