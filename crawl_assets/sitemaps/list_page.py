"""What one page of a stock list holds: links, cars in embedded data, and its own words. No I/O."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urljoin

from lxml import etree
from w3lib.encoding import html_to_unicode

from crawl_assets.pages.data.frameworks import flight_chunk, flight_values, nuxt_values
from crawl_assets.pages.data.literals import json_value, literals_in
from crawl_assets.sitemaps import paging
from crawl_assets.sitemaps.embedded_stock import EmbeddedStock, embedded_stock
from crawl_assets.sitemaps.paging import Link
from crawl_assets.sitemaps.parsing import is_usable_url
from crawl_assets.sitemaps.scope import origin_of, without_tracking
from resources.fetcher import Reply

_LINKS = etree.XPath("//a[@href] | //link[@rel='next'] | (//@data-href | //@data-url)/.. | //iframe[@src]")
_SECOND_PAGE_BUTTON = etree.XPath(
    "//@class[contains(., 'agination') or contains(., 'pager')]/..//text()[normalize-space() = '2']"
)
# A list that scripts fill has its "no cars found" ready and hidden.
_UNSEEN = etree.XPath(
    "(//@hidden | //@v-if | //@v-show | //@x-show | //@ng-if | //@ng-show"
    " | //@style[contains(translate(., ' ', ''), 'display:none')])/.."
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


def read_list_page(reply: Reply) -> ListPage:
    html = html_to_unicode(f"charset={reply.charset}" if reply.charset else None, reply.body)[1]
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if root is None:
        return ListPage(reply.url)
    declared = root.find(".//base[@href]")
    base = (absolute(reply.url, declared.get("href", "")) if declared is not None else None) or reply.url
    links = list(_links(root, base))
    scripts = [(script.text or "").encode() for script in root.iter("script")]
    embedded = embedded_stock(_documents(scripts))
    has_pager = bool(_SECOND_PAGE_BUTTON(root))
    text = _visible_text(root)
    goes_on = embedded.has_more or paging.next_page(links, reply.url, 1)
    counts_this_page_only = goes_on and (embedded.total or 0) <= len(embedded.cars)
    stated = (paging.stated_total(text), None if counts_this_page_only else embedded.total)
    totals = [total for total in stated if total is not None]
    more = embedded.has_more or paging.promises_more(text) or (has_pager and _is_first_page(reply.url))
    return ListPage(reply.url, links, text, embedded, max(totals, default=None), more, bool(scripts))


def absolute(base: str, link: str) -> str | None:
    link = link.strip()
    from_root = (
        link.startswith("/") and "//" not in link and "/." not in link
    )  # most are, and urljoin is slow
    try:
        url = without_tracking(origin_of(base) + link if from_root else urljoin(base, link))
    except ValueError:
        return None
    return url if is_usable_url(url) and not _UNFILLED.search(url) else None


def _is_first_page(url: str) -> bool:
    return "?" not in url and paging.page_number(url) is None and not url.rstrip("/")[-1].isdigit()


def _links(root: etree._Element, base: str) -> Iterator[Link]:
    for element in _LINKS(root):
        targets = (element.get(name) for name in ("href", "data-href", "data-url", "src"))
        target = next((each for each in targets if each and not each.startswith(("#", "javascript:"))), None)
        if target and (url := absolute(base, target)):
            marks = " ".join(element.get(name, "") for name in ("rel", "class", "aria-label", "title"))
            text = " ".join("".join(element.itertext()).split())
            yield Link(url, text[:80], bool(_MARKED_NEXT.search(marks)))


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
    yield from flight_values(b"".join(flight), [_CAR_KEY])
