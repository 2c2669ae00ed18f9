"""Finds the cards of other cars and goods on a page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from crawl_assets.pages.judging.headline import Mention, depth_of_cards
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.places import Place
from crawl_assets.vocabulary.names import name_in

_LARGEST_CARD = 30


def find_cards(subject: Subject) -> None:
    for group in subject.groups:
        depth = depth_of_cards(subject.page, [each.at for each in group])
        for mention in group:
            if mention != subject.headline:
                _add_card(subject, mention, _around(subject, mention.at, depth))
    for mention in subject.mentions:
        if mention == subject.headline or subject.in_card(mention.at):
            continue
        smallest = _depth_of_card(subject, mention.at)
        if smallest and _heads_a_card(subject, mention, card := _around(subject, mention.at, smallest)):
            _add_card(subject, mention, card)
    _find_cards_beside(subject)
    _find_unnamed_cards(subject)
    _find_hidden_cars(subject)
    if subject.headline:
        _find_other_goods(subject)


def _find_cards_beside(subject: Subject) -> None:
    """One whose name we do not know is a card too, next to one that opens with a like link."""
    page = subject.page
    for card in subject.cards:  # which grows
        for at, edge in ((card.start - 1, card.start), (card.stop, card.stop)):
            if (
                0 <= at < len(page.pieces)
                and not subject.in_card(at)
                and (link := _first_link(subject, card))
            ):
                block = page.block(at, page.common_ancestor_depths[edge] + 1, _LARGEST_CARD)
                is_alike = _first_link(subject, block) is link and len(block) <= len(card) + 2
                if is_alike and subject.has_figures(block) and not _may_be_its_own(subject, block):
                    subject.cards.append(block)
                    subject.set_aside(block)


def _may_be_its_own(subject: Subject, block: range) -> bool:
    """The car's own box holds its name, or is the first after it with figures."""
    above = range(subject.anchor, block.start)
    return subject.anchor in block or bool(subject.headline and above and not subject.has_figures(above))


def _first_link(subject: Subject, card: range) -> Place | None:
    """Where it stands, if that is above the card's figures."""
    above = takewhile(lambda at: not subject.has_figures(range(at, at + 1)), card)
    return next((subject.page.pieces[at].place for at in above if subject.in_link(at)), None)


def _find_unnamed_cards(subject: Subject) -> None:
    """Like blocks, each with an odometer. Beside a headline, each must have a link too."""
    distances = (at for at in subject.page.notable if subject.page.pieces[at].sense.distances)
    for cards in _like_blocks(subject, distances):
        are_apart = (subject.anchor not in card and any(map(subject.in_link, card)) for card in cards)
        if not subject.headline or all(are_apart):
            subject.cards += cards
            subject.set_aside(*cards)


def _find_hidden_cars(subject: Subject) -> None:
    """A hidden box labelled with another make and year. An HSV's own may give its make as Holden."""
    page, own = subject.page, subject.name
    for at in page.notable:
        if own and own.year and page.pieces[at].sense.label == "make" and not subject.in_view(at):
            box = page.hidden_with(at, _LARGEST_CARD)
            values = {page.pieces[on - 1].sense.label: page.pieces[on].text for on in box[1:]}
            name = name_in(f"{values.get('year')} {values.get('make')}")
            if name and name.make != own.make and name.year not in (None, own.year):
                subject.set_aside(box)


def _find_other_goods(subject: Subject) -> None:
    """Like blocks, each with a heading that links to its own page, as a shop's are."""
    for cards in _like_blocks(subject, filter(subject.in_link, subject.page.headed)):
        if not any(subject.anchor in card for card in cards):
            subject.set_aside(*cards)


def _like_blocks(subject: Subject, marked: Iterable[int]) -> Iterator[list[range]]:
    """The priced blocks around those of these pieces that differ, and are laid out alike."""
    page, alike = subject.page, defaultdict(list)
    for at in marked:
        if not subject.in_card(at):
            alike[page.pieces[at].place].append(at)
    for group in alike.values():
        if len({page.pieces[at].text for at in group}) > 1:
            depth = depth_of_cards(page, group)
            cards = [page.block(at, depth, _LARGEST_CARD) for at in group]
            if all(map(page.amounts, cards)):
                yield cards


def _around(subject: Subject, at: int, depth: int) -> range:
    """The element at that depth, or the largest below it that leaves out the headline."""
    return subject.page.block(at, max(depth, subject.shared[at] + 1) if subject.headline else depth)


def _heads_a_card(subject: Subject, mention: Mention, card: range) -> bool:
    """For a name that is in no list. "Toyota Safety Sense" and a breadcrumb read like names too."""
    pieces, name, linked = subject.page.pieces, mention.name, subject.in_link(mention.at)
    place = pieces[mention.at].place
    if not (name.year or linked):
        return False
    if subject.name is None or not subject.name.fits(name._replace(year=None)):
        return True
    if linked and subject.has_figures(subject.page.block(mention.at, place.link)):
        return True
    if subject.name.fits(name):
        ends_a_trail = mention.at > card.start and pieces[mention.at - 1].place is place
        return linked and name.year is not None and not ends_a_trail
    # A page's own car may be named again by its model year.
    a_year_apart = abs((name.year or 0) - (subject.name.year or 0)) == 1
    return not a_year_apart or any(map(subject.in_link, card))


def _add_card(subject: Subject, mention: Mention, card: range) -> None:
    if mention.name.year or subject.in_link(mention.at) or subject.page.amounts(card):
        subject.set_aside(card)
        if subject.has_figures(card):
            subject.cards.append(card)


def _depth_of_card(subject: Subject, at: int) -> int | None:
    """The depth of the smallest element around a name that also holds a price or an odometer."""
    place = subject.page.pieces[at].place
    floor = subject.shared[at] if subject.headline or at != subject.anchor else 0
    found = None
    for depth in range(place.link or place.depth, max(floor, place.depth - 8), -1):
        card = subject.page.block(at, depth, _LARGEST_CARD)
        if len(card) > _LARGEST_CARD:
            break
        if subject.page.amounts(card):
            return depth
        if found is None and subject.has_figures(card):
            found = depth
    return found
