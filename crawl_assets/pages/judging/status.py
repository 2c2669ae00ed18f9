"""Whether the page's own car is sold, reserved or offered without a price."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crawl_assets.pages.data.records import Record
from crawl_assets.pages.judging.claims import IN_VIEW, FieldClaims
from crawl_assets.pages.judging.sections import Section, section_of
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.style_sheets import hidden_by_style_sheet
from crawl_assets.pages.sense import sense_of
from crawl_assets.vocabulary.names import lower_words
from crawl_assets.vocabulary.notices import Notice, notices_in_title

_STATUS_CLASS = re.compile(r"sold|status|ribbon|banner|overlay|badge|sash|price|reserved|alert|stamp", re.I)
# "2,400 Sold" is a boast and "Sold: No" an answer. A year, or a count of photos, may stand beside a ribbon.
_TALLY = re.compile(r"(?!(?:19|20)\d\d$)\d[\d,.]{2,9}\+?|\d+[k+]+|no|false|cars|vehicles|by|as.is.*", re.I)
_CAN_BE_BOUGHT = re.compile(r"add to (?:cart|bag|basket)", re.IGNORECASE)
_MOST_NOTICES = 40
_LONGEST_NOTICE = 320
LONGEST_EVIDENCE = 200


@dataclass(slots=True)
class Notices:
    """Each holds the page's own words, or nothing."""

    gone: str = ""
    maybe_gone: str = ""
    marked_sold: str = ""
    sold_in_data: str = ""
    reserved: str = ""
    available: str = ""
    poa: str = ""
    written_off: str = ""


_FIELDS = {
    **{Notice.GONE: "gone", Notice.MAYBE_GONE: "maybe_gone", Notice.SOLD_MARK: "marked_sold"},
    **{Notice.RESERVED: "reserved", Notice.AVAILABLE: "available", Notice.POA: "poa"},
    Notice.WRITTEN_OFF: "written_off",
}


def status_of(subject: Subject, claims: FieldClaims, records: list[Record]) -> Notices:
    status = Notices()
    for notice, words in (*_notices_in_view(subject), *_notices_in_data(claims, records)):
        if notice in _FIELDS and not getattr(status, _FIELDS[notice]):
            setattr(status, _FIELDS[notice], words[:LONGEST_EVIDENCE])
    status.sold_in_data = next(_sales_in_data(claims, records), "")
    return status


def _notices_in_view(subject: Subject) -> Iterator[tuple[Notice | None, str]]:
    page = subject.page
    for at in [at for at in subject.own if page.pieces[at].sense.notice][:_MOST_NOTICES]:
        if page.pieces[at].sense.notice in _FIELDS and _speaks_of_this_car(subject, at):
            yield _in_its_sentence(subject, at)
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


def _visible_headline(subject: Subject) -> str:
    page, place = subject.page, subject.page.pieces[subject.anchor].place
    span = page.block(subject.anchor, place.heading_depth, 12) if place.heading else [subject.anchor]
    marks = [at for at in span if page.pieces[at].sense.notice and at != subject.anchor]
    unseen = [at for at in marks if not _speaks_of_this_car(subject, at)]
    return " ".join(page.pieces[at].text for at in span if subject.in_view(at) and at not in unseen)


def _in_its_sentence(subject: Subject, at: int) -> tuple[Notice | None, str]:
    """Reads "is <b>sold</b> as is" whole, where a mark is only a word of a longer line."""
    page, piece = subject.page, subject.page.pieces[at]
    emphasised = piece.place.tag in ("b", "strong", "em", "i", "u") and not piece.place.heading
    if emphasised:
        line = page.block(at, piece.place.depth - 1, 4)
        if any(
            page.pieces[other].place is piece.place.parent and not page.pieces[other].sense.label
            for other in line
        ):
            sentence = page.text(line)
            if len(sentence.split()) > 3 and not sense_of(sentence).amounts:
                return sense_of(sentence).notice, sentence
    return piece.sense.notice, piece.text


def _speaks_of_this_car(subject: Subject, at: int) -> bool:
    page, piece = subject.page, subject.page.pieces[at]
    notice = piece.sense.notice
    if not subject.in_view(at) or subject.in_fine_print(at) or subject.in_link(at):
        return False
    if notice is not Notice.POA and notice is not Notice.AVAILABLE and page.is_template(at):
        return False
    if any(element.tag == "label" for element in piece.place.ancestry(2)):  # a choice in a form
        return False
    if notice is Notice.WRITTEN_OFF:
        later = page.after(at)[0]
        answer = page.pieces[later].text.lower() if later is not None else ""
        return not piece.sense.label and not answer.startswith(("no", "clear", "pass", "n/a"))
    if notice is Notice.GONE or notice is Notice.MAYBE_GONE:
        stands_out = len(piece.text) <= _LONGEST_NOTICE and (notice is Notice.GONE or subject.is_near(at))
    else:
        stands_out = _marks_the_car(subject, at)
    return stands_out and (
        notice is Notice.AVAILABLE or not hidden_by_style_sheet(piece.place, subject.page.tree)
    )


def _marks_the_car(subject: Subject, at: int) -> bool:
    """A lone word counts near the car's name, or where a label or a class says that it is a status."""
    page, place = subject.page, subject.page.pieces[at].place
    (earlier, before), (later, after) = page.before(at), page.after(at)
    if page.pieces[at].sense.notice in (Notice.SOLD_MARK, Notice.RESERVED) and _is_in_a_key(subject, at):
        return False
    if page.pieces[at].sense.notice is Notice.SOLD_MARK:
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
    return subject.is_near(at) or labelled or classed or place.field == "price"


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
    if place.control and at and pieces[at - 1].place is place.parent and pieces[at - 1].place.control:
        return True
    return any(
        each.place.control
        and _CAN_BE_BOUGHT.match(each.text)
        and subject.in_view(on)
        and not subject.in_card(on)
        for on, each in enumerate(pieces[at + 1 : at + 30], at + 1)
    )
