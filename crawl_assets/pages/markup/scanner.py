"""Reads markup one token at a time.

No tree is built. What a token gives depends only on its own bytes and on the position before it, so a site's
repeated markup need be read only once: see `site_scanner`.
"""

import re
from dataclasses import dataclass
from itertools import islice

from crawl_assets.pages.data.scripts import Script
from crawl_assets.pages.markup.places import Element, Place, place_in
from crawl_assets.pages.markup.tags import attributes_of, start_tag
from crawl_assets.pages.sense import NO_SENSE, Sense, sense_of
from crawl_assets.vocabulary.entities import unescaped
from crawl_assets.vocabulary.normalise import one_line

MOST_TOKENS = 60_000
_DEEPEST = 200
_LONGEST_TEXT = 1500

# Every part is possessive and none can fail, so the time is linear whatever the bytes.
ATTRIBUTES = rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+"""
# A menu says nothing of the car and can be most of a page's elements, so it is passed in one token.
_MENU = rb"(?:[^<]++|<(?!/?nav|h1|main|script))*+"
# So is a gallery, unless a picture in it stands for words or its frame holds data.
_PLAIN = rb"""(?=(?:[^<>mlL]++|m(?!prop|eter"|etres")|l(?!eage"|(?<=[Ss]ol)d)|L(?!(?<=SOL)D))*+(?![mlL]))"""
_PICTURE = rb"img " + _PLAIN + ATTRIBUTES + rb">"
_FRAMED = (
    rb"(?P<frame>li|div|a|figure)(?=[ >])(?=[^<>]*+>\s*+<img )(?!(?:[^<>-]*+-)+?(?<=data-))"
    + _PLAIN
    + ATTRIBUTES
    + rb">"
    rb"\s*+<" + _PICTURE + rb"\s*+</(?P=frame)>"
)
_PLAIN_PICTURES = rb"(?:\s*+<(?:" + _PICTURE + rb"|" + _FRAMED + rb"))*+"
TOKEN = re.compile(
    _PLAIN_PICTURES + rb"(?P<text>(?:[^<]++|<!-- ?-->|<(?![a-zA-Z/!?]))*+)(?:"
    rb"</(?P<end>[a-zA-Z][^\s>]*+)?[^>]*+>?"
    rb"|<(?P<raw>(?i:script|style|title|textarea|select|svg|iframe))(?=[\s/>])(?P<its>" + ATTRIBUTES + rb")"
    rb"(?:(?<=/)>|>?(?P<content>(?:[^<]++|<(?!/(?i:(?P=raw))))*+)[^>]*+>?)"
    rb"|<(?P<start>(?P<nav>nav(?=[\s>]))|[a-zA-Z][^\s/>]*+)(?P<attributes>" + ATTRIBUTES + rb")>?"
    rb"(?(nav)" + _MENU + rb")"
    rb"|<!--(?:[^-]++|-(?!->))*+(?:-->)?|<[^>]*+>?|\Z)"
)
VOID = frozenset(re.findall(r"\w+", "area base br col embed hr img input link meta param source track wbr"))
_INLINE = frozenset(("a", "b", "i", "em", "strong", "span", "font", "small", "u", "sup", "s", "del", "p"))
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
# A start tag ends these elements, when they are open.
_ENDS = {
    **dict.fromkeys(("dt", "dd"), ("dt", "dd")),
    **dict.fromkeys(("td", "th"), ("td", "th")),
    **dict.fromkeys(("p", "div", "ul", "ol", "dl", "table", "section", *_HEADINGS), ("p",)),
    **{"li": ("li",), "tr": ("tr",), "a": ("a",), "body": ("head",)},
}
_MAY_BE_ENDED = {tag: _INLINE.union(ended, ("td", "th")) for tag, ended in _ENDS.items()}
_SAYS_SOMETHING = re.compile(r"[\w$£€₹]")


@dataclass(slots=True)
class Piece:
    """One run of text, or one fact from an attribute."""

    text: str
    place: Place
    joint: int  # the depth of the deepest element that holds both this and the piece before
    sense: Sense = NO_SENSE
    field: str | None = None  # for a fact
    origin: str | None = None  # for a fact


Position = tuple[Place, int]  # a place, and the least depth since the last piece
Found = tuple[Piece | Script, ...]
START: Position = Place(Element("")), 0


def scan(page: bytes) -> list[Piece | Script]:
    found: list[Piece | Script] = []
    scan_into(found, page, START)
    return found


def scan_into(found: list[Piece | Script], markup: bytes, position: Position) -> Position:
    for token in islice(TOKEN.finditer(markup), MOST_TOKENS):
        position, more = step(position, token)
        found += more
    return position


def bytes_seen_past(token: re.Match[bytes]) -> int:
    """A menu ends at the tag that follows it."""
    return len(b"<script") if token["nav"] else 0


def step(position: Position, token: re.Match[bytes]) -> tuple[Position, Found]:
    place, joint = position
    _, text, end, raw, raw_attributes, content, start, _, attributes = token.groups()
    found: Found = ()
    if text and not text.isspace():
        in_menu_link = place.link > place.menu > 0 and place.heading != 1 and b"+" not in text
        if not in_menu_link and (words := words_of(text)):
            found, joint = (Piece(words, place, joint, sense_of(words)),), place.depth
    if start:
        return _open(place, joint, start.decode("latin-1").lower(), attributes, found)
    if end:
        place = _after_end_tag(place, end.decode("latin-1").lower())
    elif raw:
        found += _raw_content(raw.lower(), raw_attributes, content or b"", place, joint)
    return (place, joint if joint < place.depth else place.depth), found


def _open(place: Place, joint: int, tag: str, attributes: bytes, found: Found) -> tuple[Position, Found]:
    if tag in _ENDS and place.element.tag in _MAY_BE_ENDED[tag]:
        place = _after_implied_end(place, tag)
        joint = joint if joint < place.depth else place.depth
    opened = start_tag(tag, attributes)
    facts, data, shows = opened.facts, opened.data, opened.shows
    empty = tag in VOID or place.depth >= _DEEPEST
    if not (facts or data or shows):
        return (place if empty else place_in(place, opened.element), joint), found
    inside = place_in(place, opened.element)
    for field, value, origin in facts:
        found, joint = (*found, Piece(value, inside, joint, NO_SENSE, field, origin)), inside.depth
    if shows:
        found, joint = (*found, Piece(shows, inside, joint, sense_of(shows))), inside.depth
    if data:
        found += tuple(Script("application/json", each.encode(errors="replace")) for each in data)
    return ((place, min(joint, place.depth)) if empty else (inside, joint)), found


def words_of(source: bytes) -> str:
    try:
        text = source.decode()
    except UnicodeDecodeError:  # an older database's text in a page that claims to be UTF-8
        text = source.decode("cp1252", "replace")
    text = text.strip()[: 4 * _LONGEST_TEXT]
    if "<!--" in text:
        text = text.replace("<!-- -->", "").replace("<!---->", "")
    words = one_line(unescaped(text)).lstrip(":•|· ")[:_LONGEST_TEXT]
    return words if words[:1].isalnum() or _SAYS_SOMETHING.search(words) else ""


def _raw_content(tag: bytes, attributes: bytes, content: bytes, place: Place, joint: int) -> Found:
    if tag == b"script":
        named = attributes_of(attributes)
        return (Script(named.get("type", "").lower(), content),)
    if tag == b"title" and (title := words_of(content)):
        return (Piece(title, place, joint, field="page_title", origin="title"),)
    return ()


def _after_end_tag(place: Place, tag: str) -> Place:
    """Closes the nearest open element of that name. A stray end tag closes nothing."""
    if tag in ("body", "html"):
        return place
    if tag == place.element.tag and place.parent:
        return place.parent
    wanted = _HEADINGS if tag in _HEADINGS else (tag,)
    open_place = place
    while open_place.parent:
        open_tag = open_place.element.tag
        if open_tag in wanted:
            return open_place.parent
        if open_tag in ("td", "th", "table") and tag not in ("tr", "tbody", "thead", "table"):
            break
        if open_tag == "nav" or (tag in _INLINE and tag != "a" and open_tag in ("div", "li", "section")):
            break
        open_place = open_place.parent
    return place


def _after_implied_end(place: Place, tag: str) -> Place:
    open_place = place
    while open_place.parent:
        open_tag = open_place.element.tag
        if open_tag in _ENDS[tag]:
            return open_place.parent
        if open_tag not in _INLINE and not (tag == "tr" and open_tag in ("td", "th")):
            break
        open_place = open_place.parent
    return place
