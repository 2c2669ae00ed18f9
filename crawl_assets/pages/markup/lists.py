"""Passes over the middle of a long list: links, cards or paragraphs by the hundred, which are not one car.

Only whole elements are left out, so the scanner goes on from where it would have been.
"""

import re
from collections.abc import Iterator

from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.markup.scanner import ATTRIBUTES, VOID, Found, Piece, Position, scan_into
from crawl_assets.pages.markup.telling_items import odd_items, telling_items

_FEWEST_ITEMS, _FEWEST_TAGS = 30, 200
_FEWEST_LINKS, _FEWEST_TAGS_WITH_LINKS = 14, 100  # items that lead to other pages are seldom about this one
_FEWEST_IN_BULK, _TAGS_IN_BULK = 6, 1500  # so many tags are a long list, though they make few items
_LONGEST_ITEM = 6000
_DEEPEST_ITEM = 10
_PIECES_LEFT_OUT = 41  # blanks stand for them, so that what was far from the car's name stays far

_EMPTY = (
    rb"(?i:%s)(?=[\s/>])%s>" % ("|".join(VOID).encode(), ATTRIBUTES)
    + rb"|script(?=[\s>])(?:[^<]++|<(?!/(?i:script)))*+</script>"
    + rb"|svg(?=[\s>])(?:[^<]++|<(?!/svg))*+</svg>|!--(?:[^-]++|-(?!->))*+-->"
)


def _element(depth: int) -> bytes:
    """From after its "<" to the end of its own end tag."""
    inner = rb"(?:<(?!/)(?:%s)[^<]*+)*+" % _element(depth - 1) if depth else b""
    tag = rb"(?!(?i:h1|main|script|nav))(?P<t%d>[a-zA-Z][\w-]*+)%s>" % (depth, ATTRIBUTES)
    return rb"%s|%s[^<]*+%s</(?P=t%d)>" % (_EMPTY, tag, inner, depth)


_ITEM = re.compile(rb"[^<]*+<(?:%s)" % _element(_DEEPEST_ITEM))
_END_TAG = re.compile(rb"[^<]*+</[a-zA-Z][\w-]*+>")


def end_of_items(page: bytes, at: int) -> int:
    """Up to the first that holds a script."""
    for end in _ends_of_items(page, at):
        if b"<script" in page[at:end]:
            break
        at = end
    return at


def start_near(page: bytes, at: int) -> int | None:
    """Where the next item begins, if this is in a long list or just before one."""
    furthest = at + _LONGEST_ITEM
    for _ in range(_DEEPEST_ITEM):
        end, tags, links = at, 0, 0
        for items, item_end in enumerate(_ends_of_items(page, at), 1):
            item, end = page[end:item_end], item_end
            tags, links = tags + item.count(b"<"), links + (b"<a " in item)
            if _is_long(items, links, tags):
                return at
        if not (end_tag := _END_TAG.match(page, end, furthest)):
            break
        at = end_tag.end()
    return None


def skim(page: bytes, start: int, position: Position, most_tags: int) -> tuple[int, Position, Found, int]:
    """Where the list ends, what the items that may matter give, and how many tags those have."""
    bounds = [start, *_ends_of_items(page, start)]
    odd = odd_items(page, bounds)
    # A footer or the page's own data may stand beside the list, and would keep it from being remembered.
    while len(bounds) - 1 > len(odd) and len(bounds) - 2 in odd:
        bounds.pop()
        odd.remove(len(bounds) - 1)
    found: list[Piece | Script] = []
    left_out, last, tags = _PIECES_LEFT_OUT, -1, 0
    for item in sorted(odd | telling_items(page, bounds)):
        if blanks := min(left_out, item - last - 1):
            if any(isinstance(each, Piece) and each.sense.name for each in found):
                blanks = left_out = 1  # other cars' cards put no distance between things
            place, joint = position
            found += [Piece("", place, joint), *[Piece("", place, place.depth)] * (blanks - 1)]
            position, left_out = (place, place.depth), left_out - blanks
        markup = page[bounds[item] : bounds[item + 1]]
        position, last, tags = scan_into(found, markup, position), item, tags + markup.count(b"<")
        if tags >= most_tags:
            break
    return bounds[-1], position, tuple(found), tags


def _is_long(items: int, links: int, tags: int) -> bool:
    return (
        (items >= _FEWEST_ITEMS and tags >= _FEWEST_TAGS)
        or (links >= _FEWEST_LINKS and tags >= _FEWEST_TAGS_WITH_LINKS)
        or (items >= _FEWEST_IN_BULK and tags >= _TAGS_IN_BULK)
    )


def _ends_of_items(page: bytes, at: int) -> Iterator[int]:
    """For the small elements that stand side by side here."""
    while item := _ITEM.match(page, at, at + _LONGEST_ITEM):
        yield (at := item.end())
