"""Sets other cars aside: their cards, and then the sections headed "Similar vehicles" or the like."""

import re

from crawl_assets.pages.judging.cards import find_cards
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.outline import OF_THE_PAGE, Outline
from crawl_assets.vocabulary.notices import OF_THIS_CAR_TOO, Notice

_FULL_STOP = re.compile(r" [a-z]{4,}\.$")  # as against the dot of "o.n.o."


def subject_of(page: Outline, url: str | None) -> Subject:
    subject, pieces = Subject(page, url), page.pieces
    find_cards(subject)
    own_heading = subject.anchor if subject.top_heading else None  # "Just arrived! 2019 Kia Rio"
    for at in subject.own:
        if pieces[at].sense.notice is Notice.OTHER_CARS and at != own_heading and not subject.in_card(at):
            subject.sidelines.append(_section_under(subject, at))
            subject.set_aside(subject.sidelines[-1])
    subject.own = [
        at for at in subject.own if not subject.in_card(at) and pieces[at].origin not in OF_THE_PAGE
    ]
    return subject


def _section_under(subject: Subject, at: int) -> range:
    """What a heading such as "Similar vehicles" stands over."""
    page, place = subject.page, subject.page.pieces[at].place
    if (place.link or place.control) and not place.heading:
        return range(0)
    ahead = enumerate(page.pieces[at + 1 : at + 12], at + 1)
    first = next((other for other, piece in ahead if piece.sense.name or piece.sense.amounts), None)
    if first is None or (subject.headline and at < subject.anchor <= first):
        return range(0)
    if not place.heading and sum(bool(piece.sense.label) for piece in page.pieces[at:first]) > 1:
        return range(0)  # a remark among the car's own specs
    if _is_a_badge(subject, at, first):
        return range(0)
    stop = page.block(at, page.depth_holding(at, first), 2000).stop
    stop = min(stop, subject.anchor) if at < subject.anchor else stop
    may_have_a_subheading = place.heading or page.after(at)[1] >= page.before(at)[1]
    for other in range(at + (2 if may_have_a_subheading else 1), stop):
        piece = page.pieces[other]
        outranks = 0 < piece.place.heading <= (place.heading or 3) and not subject.in_card(other)
        if outranks and not (subject.in_link(other) or piece.sense.name or piece.sense.amounts):
            return range(at, other)
    return range(at, stop)


def _is_a_badge(subject: Subject, at: int, first: int) -> bool:
    """As "Just arrived" is above the car's price or in its description, where no other car is `first`."""
    pieces, name = subject.page.pieces, subject.page.pieces[first].sense.name
    if not subject.headline or at < subject.anchor:
        return False
    is_plain, is_worded = not pieces[at].place.heading, bool(OF_THIS_CAR_TOO.search(pieces[at].text))
    sentences = (one.is_prose or _FULL_STOP.search(one.text) for one in pieces[at + 1 : first + 1])
    is_a_second_price = first > subject.sections.first_price and pieces[first].place.field == "price"
    in_prose = is_plain and is_worded and any(sentences) and not is_a_second_price
    above_the_price = (is_plain or is_worded) and at < subject.sections.first_price
    is_marked = any(each.sense.notice is Notice.SOLD_MARK for each in pieces[at : first + 2])
    is_named = name and (name.leads or name.year) and not subject.headline.name.fits(name)
    is_another = is_marked or is_named or subject.in_card(first) or subject.in_link(first)
    return (in_prose or above_the_price) and not is_another
