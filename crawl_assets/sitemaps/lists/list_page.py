"""What one page of a stock list holds: links, cars in embedded data, and its own words. No I/O."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import urljoin

from lxml import etree

from crawl_assets.pages.data.stock import MOST_OBJECTS, Stock, stock_in_page
from crawl_assets.pages.tree import Element, Tree, is_hidden, lines_in_view, load
from crawl_assets.sitemaps.lists import paging
from crawl_assets.sitemaps.lists.paging import Link
from crawl_assets.sitemaps.lists.totals import Total, says_empty, stated_total
from crawl_assets.sitemaps.parameters import without_tracking
from crawl_assets.sitemaps.parsing import is_usable_url
from crawl_assets.sitemaps.scope import origin_of
from crawl_assets.sitemaps.url_traits import Promise, traits_of
from resources.fetcher import Reply

MOST_IN_A_LABEL = 100  # elements; a link that holds more is a car's card
MOST_PAGERS = 50

# No unions, which libxml2 takes in quadratic time.
_LINKS = etree.XPath(
    "/descendant::*[@href and self::a or @rel = 'next' and self::link or @data-href or @data-url]"
)
_PAGERS = etree.XPath("/descendant::*[contains(@class, 'agination') or contains(@class, 'pager')]")
_HOLDS_A_TWO = etree.XPath("boolean(descendant::text()[normalize-space() = '2'][1])")
_EMBEDS = re.compile(
    r"google|youtu|vimeo|facebook|instagram|doubleclick|captcha|openstreetmap|trustpilot|productreview|/maps?\b"
)
_NO_WIDTH = re.compile(r"(?<![\w-])width: ?[01](?:px)?(?![\w.%])")
_SCROLLS_ON = re.compile(rb"""(?:class=["'][^"'<>]{0,200}|data-)infinite[-_]?scroll""")
_MARKED_NEXT = re.compile(r"(?<![a-z])next(?![a-z])", re.IGNORECASE)
_UNFILLED = re.compile(r"\{\{|\$\{|%7B%7B")


@dataclass(frozen=True, slots=True)
class ListPage:
    url: str
    links: list[Link] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)  # less maps, videos and the like
    stock: Stock = field(default_factory=Stock)
    total: Total | None = None  # the cars that it says the whole list has
    says_empty: bool = False
    promises_more: bool = False  # by a button or its data, whether or not it links to a next page
    has_scripts: bool = False
    scripts: list[str] = field(default_factory=list)  # those that it loads
    routes: list[Link] = field(default_factory=list)  # links that only an app can follow, such as #/stock
    problem: str = ""  # why some of it was not read, in words that follow its address


def read_list_page(reply: Reply, tree: Tree | None = None) -> ListPage:
    tree = tree or load(reply.body, reply.charset)
    root = tree.root
    declared = root.find(".//base[@href]")
    base = (absolute(reply.url, declared.get("href", "")) if declared is not None else None) or reply.url
    links = list(_links(root, base))
    stock = stock_in_page(tree, is_car_link)
    lines, scripts = lines_in_view(tree), list(root.iter("script"))
    text = "\n".join(lines)
    total = _total(stated_total(lines), stock, stock.has_more or bool(paging.next_page(links, reply.url, 1)))
    has_pager = any(map(_HOLDS_A_TWO, _PAGERS(root)[:MOST_PAGERS])) and _is_first_page(reply.url)
    scrolls_on = b"infinite" in tree.source and bool(_SCROLLS_ON.search(tree.source))
    return ListPage(
        reply.url,
        links,
        list(_frames(root, base)),
        stock,
        total,
        says_empty(text),
        stock.has_more or paging.promises_more(text) or has_pager or scrolls_on,
        any("json" not in script.get("type", "") for script in scripts),
        [url for script in scripts if script.get("src") and (url := absolute(base, script.get("src", "")))],
        list(_routes(root, base)) if b"#/" in tree.source or b"#!" in tree.source else [],
        f"holds more data than our limit of {MOST_OBJECTS:,} objects" if stock.is_too_large else tree.problem,
    )


def _total(in_words: Total | None, stock: Stock, goes_on: bool) -> Total | None:
    if stock.total is None or (goes_on and stock.total <= len(stock.cars)):  # it counts this page only
        return in_words
    return (
        in_words
        if in_words
        and in_words.cars >= stock.total
        and (in_words.is_a_count or stock.total <= len(stock.cars))
        else Total(stock.total)
    )


def absolute(base: str, link: str) -> str | None:
    link = link.strip()
    # Most links are, and urljoin is slow.
    from_root = link.startswith("/") and "//" not in link and "/." not in link
    try:
        url = without_tracking(origin_of(base) + link if from_root else urljoin(base, link))
    except ValueError:
        return None
    return url if is_usable_url(url) and not _UNFILLED.search(url) else None


def is_car_link(link: str) -> bool:
    return traits_of(link if "//" in link else f"//site/{link.lstrip('/')}").promise is Promise.LIKELY


def _is_first_page(url: str) -> bool:
    return "?" not in url and paging.page_number(url) is None and not url.rstrip("/")[-1].isdigit()


def _links(root: Element, base: str) -> Iterator[Link]:
    for element in _LINKS(root):
        targets = (element.get(name) for name in ("href", "data-href", "data-url"))
        target = next((each for each in targets if each and not each.startswith(("#", "javascript:"))), None)
        if target and (url := absolute(base, target)):
            marks = " ".join(element.get(name, "") for name in ("rel", "class", "aria-label", "title"))
            yield Link(url, _label(element), bool(_MARKED_NEXT.search(marks)))


def _is_unseen(frame: Element) -> bool:
    is_a_dot = frame.get("width") in ("0", "1") or bool(_NO_WIDTH.search(frame.get("style", "")))
    return is_a_dot or (is_hidden(frame) and not frame.get("data-src"))


def _label(link: Element) -> str:
    if len(link) and next(islice(link.iterdescendants(), MOST_IN_A_LABEL, None), None) is not None:
        return ""
    return " ".join("".join(text[:2000] for text in link.itertext()).split())[:80]


def _routes(root: Element, base: str) -> Iterator[Link]:
    for link in root.iter("a"):
        page, _, route = link.get("href", "").partition("#")
        if route.startswith(("/", "!")) and is_usable_url(url := f"{absolute(base, page)}#{route}"):
            yield Link(url, _label(link))


def _frames(root: Element, base: str) -> Iterator[str]:
    for frame in root.iter("iframe", "frame"):
        if _is_unseen(frame):  # a tracker's
            continue
        targets = (
            absolute(base, frame.get(name) or "about:blank") for name in ("data-src", "data-lazy-src", "src")
        )
        if (url := next(filter(None, targets), None)) and not _EMBEDS.search(url.partition("?")[0]):
            yield url
