"""Whether the page's own car is sold, reserved or offered without a price."""

import re
from collections.abc import Iterator

from crawl_assets.pages.data.records import Record
from crawl_assets.pages.judging.claims import IN_VIEW, FieldClaims
from crawl_assets.pages.judging.marks import is_of_another_matter, speaks_of_this_car
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.sense import sense_of
from crawl_assets.vocabulary.names import lower_words
from crawl_assets.vocabulary.notices import ENDED, Notice, notices_in_title

_MOST_NOTICES = 40
_BESIDE = 6
_NOTICE_CLASS = re.compile(r"(?i:status|alert|banner|notice|badge|ribbon|expired|(?<![a-z])ended)|Ended")
_SOLD_ARCHIVE = re.compile(r"\w/(?:previously-|recently-)?sold(?:-(?:cars|vehicles|stock))?/\w")
_DOUBTFUL = (Notice.FRAGMENT, Notice.OFFER_ENDED)
_EMPHASIS = ("b", "strong", "em", "i", "u")
_STATUSES = {"sold": Notice.SOLD_IN_DATA, "reserved": Notice.RESERVED}
LONGEST_EVIDENCE = 200


def notices_of(subject: Subject, claims: FieldClaims, records: list[Record]) -> dict[Notice | None, str]:
    """Each kind, with the page's first words for it. A FRAGMENT is enough only on a page with no price."""
    in_data = list(_notices_in_data(claims, records))
    if any(map(_was_reserved_and_sold, records)):
        in_data = [each for each in in_data if each[0] is not Notice.RESERVED]
    found = [*_notices_in_view(subject), *in_data]
    return {notice: words[:LONGEST_EVIDENCE] for notice, words in reversed(found)}


def _notices_in_view(subject: Subject) -> Iterator[tuple[Notice | None, str]]:
    page = subject.page
    marked = [at for at in subject.own if page.pieces[at].sense.notice not in (None, Notice.OTHER_CARS)]
    for at in marked[:_MOST_NOTICES]:
        notice, words = _in_its_sentence(page, at)
        if notice and notice not in _DOUBTFUL and speaks_of_this_car(subject, at, notice):
            yield notice, words
        elif hint := _hint_of_an_end(subject, at):
            yield hint, page.pieces[at].text
    # An ended advert's notice often heads the other cars that are offered instead.
    for at in [at for at in page.notable if page.pieces[at].sense.notice is Notice.GONE][:_MOST_NOTICES]:
        leads = subject.cards and at < min(card.start for card in subject.cards)
        if leads and not page.pieces[at].place.menu and speaks_of_this_car(subject, at, Notice.GONE):
            yield Notice.MAYBE_GONE, page.pieces[at].text
    if _SOLD_ARCHIVE.search(subject.url):
        yield Notice.FRAGMENT, "it is filed under sold cars, with no price"
    headlines = [_visible_headline(subject)] if subject.headline else []
    for title in (*headlines, *page.stated("page_title")[:1]):
        lower = title.lower()
        for notice in notices_in_title(lower, lower_words(lower)):
            if subject.name or notice is Notice.GONE:
                yield notice, title


def _notices_in_data(claims: FieldClaims, records: list[Record]) -> Iterator[tuple[Notice, str]]:
    for record in records:
        if record.is_sold:
            yield Notice.SOLD_IN_DATA, f"{record.origin} marks it as sold or ended"
    for status, _, origin in claims.of("status"):
        if origin not in IN_VIEW and status in _STATUSES:
            yield _STATUSES[status], f"{origin} marks it as {status}"
    for notice in (Notice.RESERVED, Notice.POA, Notice.WRITTEN_OFF):
        if any(claims.values(flag := notice.name.lower())):
            yield notice, flag


def _was_reserved_and_sold(record: Record) -> bool:
    """Sites leave the flag set after the sale. Another record's "out of stock" may mean only reserved."""
    get = record.values.get
    return bool(get("reserved") and (get("status") == "sold" or get("is_sold")))


def _hint_of_an_end(subject: Subject, at: int) -> Notice | None:
    """A "Sold" far from the car's name, or an "Ended" beside it, which is certain if it heads the advert."""
    page, piece = subject.page, subject.page.pieces[at]
    if piece.sense.notice not in _DOUBTFUL:
        is_sold = _in_its_sentence(page, at)[0] is Notice.SOLD_MARK
        return Notice.FRAGMENT if is_sold and speaks_of_this_car(subject, at, Notice.FRAGMENT) else None
    is_a_sentence = piece.sense.notice is Notice.OFFER_ENDED
    is_a_value = piece.place.tag in ("dd", "td") or page.pieces[at - 1].sense.label
    if (
        is_a_value
        or abs(at - subject.anchor) > _BESIDE
        or not (is_a_sentence or ENDED.match(piece.text.lower()))
    ):
        return None
    if is_of_another_matter(subject, at) or not speaks_of_this_car(subject, at, Notice.FRAGMENT):
        return None
    replaces_the_price = piece.place.field == "price" and piece.text.lower() == "previously sold"
    stands_out = is_a_sentence or replaces_the_price or _NOTICE_CLASS.search(piece.place.selectors)
    return Notice.SOLD_MARK if stands_out and not page.amounts(range(subject.anchor, at)) else Notice.FRAGMENT


def _visible_headline(subject: Subject) -> str:
    page, span = subject.page, subject.page.whole_heading(subject.anchor)
    marks = {at: mark for at in span if (mark := page.pieces[at].sense.notice) and at != subject.anchor}
    unseen = [at for at, mark in marks.items() if not speaks_of_this_car(subject, at, mark)]
    return " ".join(page.pieces[at].text for at in span if subject.in_view(at) and at not in unseen)


def _in_its_sentence(page: Outline, at: int) -> tuple[Notice | None, str]:
    """Reads "is <b>sold</b> as is" and "<b>This car</b> has ended" whole."""
    piece = page.pieces[at]
    place = piece.place
    if piece.sense.notice is Notice.FRAGMENT:
        line = page.block(at, place.depth - 1, 3)
        spans = [range(start, at + 1) for start in range(line.start, at)]
        names_a_buyer = piece.text.lower() == "sold to"  # and then the amount
        spans.append(page.block(at, place.depth, 5) if names_a_buyer else range(at, min(at + 2, line.stop)))
        sentences = [(sense_of(text).notice, text) for text in map(page.text, spans)]
        return next((each for each in sentences if each[0] in (Notice.GONE, Notice.SOLD_MARK)), (None, ""))
    line = page.block(at, place.depth - 1, 4)
    around = (each for each in page.pieces[line.start : line.stop] if each.place is place.parent)
    if place.tag in _EMPHASIS and not place.heading and any(not each.sense.label for each in around):
        sentence = page.text(line)
        if len(sentence.split()) > 3 and not sense_of(sentence).amounts:
            return sense_of(sentence).notice, sentence
    return piece.sense.notice, piece.text
