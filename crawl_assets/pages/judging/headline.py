"""Finds where a page names cars, and which of those names is the page's own."""

import re
from collections import defaultdict
from itertools import pairwise, takewhile, zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from crawl_assets.pages.markup.outline import Outline
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.models import MAKE_OF_MODEL
from crawl_assets.vocabulary.names import Name, name_in
from crawl_assets.vocabulary.notices import Notice

_LEADS_TO_ITS_PAGE = re.compile(r"(?i)(?:view|see|more|full) (?:\w{4} )?(?:details|info|vehicle|car)\w*$")
_FEATURED = re.compile(r"(?:this \w+.s |today.s |our )?(?:featured|spotlight|top pick)\W*", re.IGNORECASE)
# A blog dates its posts, and a number at the end is as likely an id as a year.
_HOST_AND_DATE = re.compile(r"^[a-z]+://[^/]*|/20\d\d/[01]\d(?=/)|/\d+/?$", re.IGNORECASE)
_SEPARATORS = re.compile(r"[-/+?&=.]+")
_SMALL_BOX = 20  # pieces
_LONGEST_MODEL = 60  # with its badge


class Mention(NamedTuple):
    at: int
    name: Name
    text: str


def name_in_title(page: Outline) -> Name | None:
    names = [name for name in map(name_in, page.stated("page_title")) if name and name.model]
    return min(names, key=lambda name: not name.year, default=None)


def name_in_address(url: str | None) -> Name | None:
    return name_in(_SEPARATORS.sub(" ", unquote(_HOST_AND_DATE.sub("", url[:400])))) if url else None


def mentions_in(page: Outline) -> list[Mention]:
    mentions = []
    read_to = 0
    for at in page.notable:
        piece = page.pieces[at]
        place, name = piece.place, piece.sense.name
        if at < read_to or piece.field or not (place.heading == 1 or (name and not place.menu)):
            continue
        text = piece.text
        if place.heading or not (name and name.year and name.model):
            span = page.whole_heading(at)
            text, read_to = page.text(span), span.stop
            name = name_in(text)
            if name and name.leads and not (name.year and name.model):  # "Midland Kia" is a dealer
                text = _with_neighbours(page, span, text, name)
                name = name_in(text)
        if name and name.model and (name.leads or place.heading):
            mentions.append(Mention(at, name, text))
    return mentions


def _with_neighbours(page: Outline, span: range, text: str, name: Name) -> str:
    """A name is often spread over elements: <span>2016</span> <span>Kia</span> <span>Rio</span>."""
    pieces, near = page.pieces, page.pieces[span.start].place.depth - 2
    earlier, common_depth = page.before(span.start)
    if earlier is not None and pieces[earlier].sense.label:
        return text
    if earlier is not None and common_depth >= near and not name.year and pieces[earlier].text.isdigit():
        text = f"{pieces[earlier].text} {text}"
    at = span.stop - 1
    for is_badge in () if name.model else (False, True):
        later, common_depth = page.after(at)
        if later is None or common_depth < near:
            break
        if is_badge and pieces[at].place.heading and not pieces[later].place.heading:
            break
        leaves_a_link = pieces[at].place.link and not pieces[later].place.link
        is_apart = leaves_a_link or len(pieces[later].text) > _LONGEST_MODEL
        if is_apart and not (is_badge or pieces[at].place.heading):
            break
        sense = pieces[later].sense
        if sense.label or sense.name or sense.amounts or sense.pairs or sense.distances or sense.notice:
            break
        text, at = f"{text} {pieces[later].text[:_LONGEST_MODEL]}", later
    return text


def repeated(page: Outline, mentions: list[Mention]) -> list[list[Mention]]:
    """Groups of names that are laid out alike, as the cards of a list are."""
    alike = defaultdict(list)
    for mention in mentions:
        place = page.pieces[mention.at].place
        alike[place.shape, place.selectors.partition("#")[0]].append(mention)
    return [group for group in alike.values() if len(group) > 1 and _are_several_cars(page, group)]


def depth_of_cards(page: Outline, group: list[int]) -> int:
    """The depth of the largest elements that hold one of these pieces each."""
    return max(page.depth_holding(*pair) for pair in pairwise(group)) + 1


def _are_several_cars(page: Outline, group: list[Mention]) -> bool:
    """Sticky bars and section headings repeat one car's name, but not beside differing prices."""
    if not all(group[0].name.fits(each.name) for each in group):
        return True
    if page.pieces[group[0].at].place.link and len({each.text for each in group}) > 1:
        return True
    depth = depth_of_cards(page, [each.at for each in group])
    prices = [page.amounts(page.block(each.at, depth, 30)) for each in group[:20]]
    return len({amounts[0].value for amounts in prices if amounts}) > 1


def choose_headline(
    page: Outline,
    mentions: list[Mention],
    groups: list[list[Mention]],
    titled: Name | None,
    expected: Name | None,
) -> Mention | None:
    """`expected` is the name in the page's title or, where that gives no year, in its address."""
    group_of = {each.at: group for group in groups for each in group}
    # A title can pick one name out of a list, but not where it fits several.
    fitting = (group for group in groups if expected and sum(expected.fits(each.name) for each in group) > 1)
    ambiguous = {each.at for group in fitting for each in group}
    best, best_score = None, 0
    for mention, following in zip_longest(mentions, mentions[1:]):
        place, name, group = page.pieces[mention.at].place, mention.name, group_of.get(mention.at)
        in_title = expected is not None and expected.fits(name)
        is_expected = in_title and expected and (expected.year or _has_badge(mention, expected))
        if group and (not is_expected or _is_one_of_the_cards(page, mention, group)):
            continue
        if not in_title and (place.in_footer or _is_in_a_small_hidden_box(page, mention.at)):
            continue
        # A link that leaves out the year leads to a search for the model, and not to another car.
        is_linked = place.link and not (len(mentions) == 1 and _follows_its_year(page, mention))
        if place.heading != 1 and (
            place.aside
            or (mention.at in ambiguous and (place.link or len(ambiguous) > 3))
            or (titled and titled.year and not in_title)
            or (not is_expected and (is_linked or is_a_teaser(page, mention.at)))
            or not (name.year or in_title or place.heading or place.is_title or name.variant)
        ):
            continue
        prominence = {0: 1 + place.is_title, 1: 7, 2: 4}.get(place.heading, 3)
        doubts = (place.link, place.hidden, group, not name.leads, _names_a_dealer(page, mention, following))
        score = 10 + prominence + 4 * (name.year is not None) + 3 * in_title - 3 * sum(map(bool, doubts))
        if score > best_score:
            best, best_score = mention, score
    return best


def _is_in_a_small_hidden_box(page: Outline, at: int) -> bool:
    """As a "car of the week" that pops up. A heading may also be hidden by itself, for search engines."""
    box = page.hidden_with(at, _SMALL_BOX)
    is_alone = page.pieces[at].place.heading and all(page.pieces[on].place.heading for on in box)
    return 0 < len(box) <= _SMALL_BOX and not is_alone and not page.shows_on_loading(box)


def _has_badge(mention: Mention, name: Name) -> bool:
    badge = name_key(name.variant or "")
    return bool(badge) and name_key(mention.name.variant or "").startswith(badge)


def _follows_its_year(page: Outline, mention: Mention) -> bool:
    earlier = page.pieces[mention.at - 1]
    return earlier.text == str(mention.name.year) and not earlier.place.link


def _is_one_of_the_cards(page: Outline, mention: Mention, group: list[Mention]) -> bool:
    """A list may be served under one of its cars' titles. That car's own page would say more of it."""
    depth = depth_of_cards(page, [each.at for each in group])
    others = [page.block(each.at, depth, 60) for each in group[:10] if each != mention]
    card = page.block(mention.at, depth, 60)
    is_priced = bool(page.amounts(card)) and any(map(page.amounts, others))
    return is_priced and len(card) <= max(map(len, others)) + 2


def _names_a_dealer(page: Outline, mention: Mention, following: Mention | None) -> bool:
    """Like "Toyota Rockingham": a make and a strange word, with no price before a car's full name."""
    name = mention.name
    if name.year or name.variant or following is None or not following.name.year:
        return False
    is_strange = (name.model or "").isalpha() and name_key(name.model or "") not in MAKE_OF_MODEL
    return is_strange and not page.amounts(range(mention.at, following.at))


def is_a_teaser(page: Outline, at: int) -> bool:
    """Whether a name follows "Featured vehicle" or the like, or is followed by a link to its own page."""
    before, after = page.pieces[max(0, at - 5) : at], page.pieces[at + 1 : at + 9]
    own = page.pieces[at].sense.name
    since_another = takewhile(lambda each: not (own and own.rules_out(each.sense.name)), reversed(before))
    above = (piece for piece in since_another if not piece.place.link)
    featured = any(each.sense.notice is Notice.OTHER_CARS or _FEATURED.fullmatch(each.text) for each in above)
    return featured or any(piece.place.link and _LEADS_TO_ITS_PAGE.match(piece.text) for piece in after)
