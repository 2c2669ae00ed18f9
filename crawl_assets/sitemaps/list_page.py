"""What one page of a stock list holds: links, cars in embedded data, and its own words. No I/O."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urljoin

from lxml import etree
from w3lib.encoding import html_to_unicode

from crawl_assets.sitemaps.embedded_stock import EmbeddedStock, embedded_stock, json_blocks
from crawl_assets.sitemaps.paging import Link
from crawl_assets.sitemaps.parsing import is_usable_url
from crawl_assets.sitemaps.scope import without_tracking
from crawl_assets.sitemaps.url_traits import traits_of
from resources.fetcher import Reply

_LINKS = etree.XPath("//a[@href] | //link[@rel='next'] | //*[@data-href or @data-url] | //iframe[@src]")
_TEXT = etree.XPath(
    "//body//text()[not(ancestor::script|ancestor::style|ancestor::template|ancestor::select)]"
)
_MARKED_NEXT = re.compile(r"(?<![a-z])next(?![a-z])", re.IGNORECASE)
_OPEN_SHAPE = re.compile(r"\{\{|\$\{|%7B%7B")


@dataclass(frozen=True, slots=True)
class ListPage:
    url: str
    links: list[Link] = field(default_factory=list)
    text: str = ""  # a line for each run of text
    embedded: EmbeddedStock = field(default_factory=EmbeddedStock)
    has_scripts: bool = False


def read_list_page(reply: Reply) -> ListPage:
    html = html_to_unicode(f"charset={reply.charset}" if reply.charset else None, reply.body)[1]
    root = etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return ListPage(reply.url)
    declared = root.find(".//base[@href]")
    base = (absolute(reply.url, declared.get("href", "")) if declared is not None else None) or reply.url
    lines = (" ".join(text.split()) for text in _TEXT(root))
    return ListPage(
        reply.url,
        list(_links(root, base)),
        "\n".join(filter(None, lines)),
        embedded_stock(json_blocks(html)),
        root.find(".//script") is not None,
    )


def absolute(base: str, link: str) -> str | None:
    try:
        url = without_tracking(urljoin(base, link.strip()))
    except ValueError:
        return None
    return url if is_usable_url(url) and not _OPEN_SHAPE.search(url) else None


def car_address(url: str) -> str:
    """Lists add a car's place in the results to its link, which would make it a new URL each day."""
    address, _, query = url.partition("?")
    if query and (traits := traits_of(address)).has_id and traits.has_year + traits.has_make > 0:
        return address
    return url


def _links(root: etree._Element, base: str) -> Iterator[Link]:
    for element in _LINKS(root):
        target = next(filter(None, map(element.get, ("data-href", "data-url", "href", "src"))), "#")
        if not target.startswith("#") and (url := absolute(base, target)):
            marks = " ".join(element.get(name, "") for name in ("rel", "class", "aria-label", "title"))
            text = " ".join("".join(element.itertext()).split())
            yield Link(url, text[:80], bool(_MARKED_NEXT.search(marks)))
