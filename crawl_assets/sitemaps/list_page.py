"""What one page of a stock list holds: links, cars in embedded data, and its own words. No I/O."""

import re
from collections.abc import Iterator, Sized
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import urljoin

from lxml import etree
from w3lib.encoding import html_to_unicode

from crawl_assets.pages.data.frameworks import flight_chunk, flight_values, nuxt_values
from crawl_assets.pages.data.literals import json_value, literals_in
from crawl_assets.sitemaps import paging
from crawl_assets.sitemaps.embedded_stock import MOST_NODES, EmbeddedStock, embedded_stock
from crawl_assets.sitemaps.paging import Link
from crawl_assets.sitemaps.parsing import is_usable_url
from crawl_assets.sitemaps.scope import origin_of, without_tracking
from resources.fetcher import Reply

MAX_TAGS = 400_000  # twenty times the largest list that we have seen
MAX_ATTRIBUTES = 1000  # of one tag: libxml2 adds them to a tree in quadratic time
UNCHECKED_BYTES = 128 * 1024  # too few to hold enough of them to matter
MOST_IN_A_LABEL = 100  # elements; a link that holds more is a car's card
MOST_PAGERS = 50

# No unions, which libxml2 takes in quadratic time.
_LINKS = etree.XPath(
    "/descendant::*[@href and self::a or @rel = 'next' and self::link or @data-href or @data-url"
    " or @src and self::iframe]"
)
_PAGERS = etree.XPath("/descendant::*[contains(@class, 'agination') or contains(@class, 'pager')]")
_HOLDS_A_TWO = etree.XPath("boolean(descendant::text()[normalize-space() = '2'][1])")
# A list that scripts fill has its "no cars found" ready and hidden.
_UNSEEN = etree.XPath(
    "/descendant::*[@hidden or @v-if or @v-show or @x-show or @ng-if or @ng-show"
    " or @style[contains(translate(., ' ', ''), 'display:none')]]"
)
_MARKED_NEXT = re.compile(r"(?<![a-z])next(?![a-z])", re.IGNORECASE)
_UNFILLED = re.compile(r"\{\{|\$\{|%7B%7B")
_CAR_KEY = re.compile(rb"""(?:ake|rand|rice|dometer|ileage|ListElement)\w{0,12}+\\?["']?\s?:""")


@dataclass(frozen=True, slots=True)
class ListPage:
    url: str
    links: list[Link] = field(default_factory=list)
    text: str = ""  # a line for each run of text
    embedded: EmbeddedStock = field(default_factory=EmbeddedStock)
    total: int | None = None  # the cars that it says the whole list has
    promises_more: bool = False  # by a button or its data, whether or not it links to a next page
    has_scripts: bool = False
    problem: str = ""  # why some of it was not read, in words that follow its address


def read_list_page(reply: Reply) -> ListPage:
    html = html_to_unicode(f"charset={reply.charset}" if reply.charset else None, reply.body)[1]
    markup = html.encode(errors="replace")
    if excess := _excess_in(markup):
        return ListPage(reply.url, problem=excess)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(markup, parser)
    if root is None:
        return ListPage(reply.url)
    declared = root.find(".//base[@href]")
    base = (absolute(reply.url, declared.get("href", "")) if declared is not None else None) or reply.url
    links = list(_links(root, base))
    scripts = [(script.text or "").encode() for script in root.iter("script")]
    embedded = embedded_stock(_documents(scripts))
    has_pager = any(map(_HOLDS_A_TWO, _PAGERS(root)[:MOST_PAGERS]))
    text = _visible_text(root)
    goes_on = embedded.has_more or paging.next_page(links, reply.url, 1)
    counts_this_page_only = goes_on and (embedded.total or 0) <= len(embedded.cars)
    stated = (paging.stated_total(text), None if counts_this_page_only else embedded.total)
    totals = [total for total in stated if total is not None]
    more = embedded.has_more or paging.promises_more(text) or (has_pager and _is_first_page(reply.url))
    gave_up = any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log.filter_from_fatals())
    problem = "is nested too deep to be read to its end" if gave_up else ""
    if embedded.is_too_large:
        problem = f"holds more data than our limit of {MOST_NODES:,} objects"
    return ListPage(reply.url, links, text, embedded, max(totals, default=None), more, bool(scripts), problem)


def absolute(base: str, link: str) -> str | None:
    link = link.strip()
    # Most links are, and urljoin is slow.
    from_root = link.startswith("/") and "//" not in link and "/." not in link
    try:
        url = without_tracking(origin_of(base) + link if from_root else urljoin(base, link))
    except ValueError:
        return None
    return url if is_usable_url(url) and not _UNFILLED.search(url) else None


class _AttributeCount:
    """A parser's target that builds no tree."""

    most = 0

    def start(self, _tag: str, attributes: Sized) -> None:
        self.most = max(self.most, len(attributes))

    def close(self) -> None:
        pass


def _excess_in(markup: bytes) -> str:
    if (tags := markup.count(b"<")) > MAX_TAGS:
        return f"has {tags:,} tags, and our limit is {MAX_TAGS:,}"
    count = _AttributeCount()
    if len(markup) > UNCHECKED_BYTES:
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=count)  # type: ignore[call-overload]
        etree.fromstring(markup, parser)
    if count.most > MAX_ATTRIBUTES:
        return f"has a tag with {count.most:,} attributes, and our limit is {MAX_ATTRIBUTES:,}"
    return ""


def _is_first_page(url: str) -> bool:
    return "?" not in url and paging.page_number(url) is None and not url.rstrip("/")[-1].isdigit()


def _links(root: etree._Element, base: str) -> Iterator[Link]:
    for element in _LINKS(root):
        targets = (element.get(name) for name in ("href", "data-href", "data-url", "src"))
        target = next((each for each in targets if each and not each.startswith(("#", "javascript:"))), None)
        if target and (url := absolute(base, target)):
            marks = " ".join(element.get(name, "") for name in ("rel", "class", "aria-label", "title"))
            yield Link(url, _label(element), bool(_MARKED_NEXT.search(marks)))


def _label(link: etree._Element) -> str:
    if len(link) and next(islice(link.iterdescendants(), MOST_IN_A_LABEL, None), None) is not None:
        return ""
    return " ".join("".join(text[:2000] for text in link.itertext()).split())[:80]


def _visible_text(root: etree._Element) -> str:
    for element in [*root.iter("script", "style", "template", "select"), *_UNSEEN(root)]:
        if element.tag not in ("html", "body"):
            element.clear(keep_tail=True)
    return "\n".join(filter(None, (" ".join(text.split()) for text in root.itertext())))


def _documents(scripts: list[bytes]) -> Iterator[object]:
    flight = []
    for script in scripts:
        if (chunk := flight_chunk(script)) is not None:
            flight.append(chunk)
        elif _CAR_KEY.search(script):
            value = json_value(script)
            yield from literals_in(script.decode()) if value is None else nuxt_values(value) or [value]
    yield from flight_values(b"".join(flight), lambda row: bool(_CAR_KEY.search(row)))
