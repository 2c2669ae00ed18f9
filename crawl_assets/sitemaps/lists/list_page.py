"""What one page of a stock list holds: links, cars in embedded data, and its own words. No I/O."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from urllib.parse import urljoin

from lxml import etree

from crawl_assets.model import Car
from crawl_assets.pages.data.stock import MOST_OBJECTS, Stock, stock_in_page
from crawl_assets.pages.tree import Element, Tree, is_hidden, lines_in_view, load
from crawl_assets.sitemaps.lists import paging
from crawl_assets.sitemaps.lists.cards import cars_in_cards
from crawl_assets.sitemaps.lists.paging import Link
from crawl_assets.sitemaps.lists.totals import Total, says_empty, stated_total
from crawl_assets.sitemaps.parameters import without_tracking
from crawl_assets.sitemaps.parsing import is_usable_url
from crawl_assets.sitemaps.url_traits import Promise, split_url, traits_of
from crawl_assets.vocabulary.countries import CURRENCIES, country_in
from resources.fetcher import Reply

MOST_IN_A_LABEL = 100  # elements; a link that holds more is a car's card
MOST_PAGERS = 50
LONGEST_OWN_SCRIPT = 5000  # characters; a library has every word somewhere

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
_SIGNS_OF_SCROLLING = (
    re.compile(r"""["']scroll["']|onscroll|\.scroll\(|IntersectionObserver"""),
    re.compile(r"fetch\(|XMLHttpRequest|\.(?:ajax|getJSON|get|post)\("),
    re.compile(r"(?:\b(?:paged?|offset|skip|cursor)|[?&]pg?)\b[\"']?\s?[=:]", re.IGNORECASE),
)
_MARKED_NEXT = re.compile(r"(?<![a-z])next(?![a-z])", re.IGNORECASE)
_UNFILLED = re.compile(r"\{\{|\$\{|%7B%7B")


class ListPage:
    """Each part is worked out when it is first asked for, as a front page is wanted only for its links."""

    def __init__(self, reply: Reply, tree: Tree | None = None) -> None:
        self.url = reply.url
        self._tree = tree or load(reply.body, reply.charset)
        self._root = self._tree.root
        declared = self._root.find(".//base[@href]")
        self._base = (declared is not None and absolute(self.url, declared.get("href", ""))) or self.url

    @cached_property
    def links(self) -> list[Link]:
        return list(_links(self._root, self._base))

    @property
    def routes(self) -> list[Link]:
        """Links that only an app can follow, such as #/stock."""
        return list(_routes(self._root, self._base))

    @property
    def frames(self) -> list[str]:
        """Less maps, videos and trackers."""
        return list(_frames(self._root, self._base))

    @property
    def scripts(self) -> list[str]:
        sources = (script.get("src") for script in self._root.iter("script"))
        return [url for source in sources if source and (url := absolute(self._base, source))]

    @property
    def has_scripts(self) -> bool:
        return any("json" not in script.get("type", "") for script in self._root.iter("script"))

    @cached_property
    def stock(self) -> Stock:
        return stock_in_page(self._tree, is_car_link)

    @cached_property
    def cards(self) -> dict[str, Car]:
        return cars_in_cards(self._root)

    @cached_property
    def lines(self) -> list[str]:
        return lines_in_view(self._tree)

    @property
    def _text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def total(self) -> Total | None:
        """The cars that it says the whole list has."""
        in_words, stock = stated_total(self._text), self.stock
        if stock.total is None:
            return in_words
        if stock.total <= len(stock.cars):  # which may count this page only
            goes_on = stock.has_more or paging.next_page(self.links, self.url, 1)
            return in_words if goes_on or (in_words and in_words.cars >= stock.total) else Total(stock.total)
        return (
            in_words
            if in_words and in_words.is_a_count and in_words.cars >= stock.total
            else Total(stock.total)
        )

    @property
    def currency(self) -> str | None:
        """Records seldom say, and it decides whether a bare odometer is in miles."""
        ending = split_url(self.url)[0].rpartition(".")[2].upper().replace("UK", "GB")
        signs = (country_in(line, line.lower().split(), True) for line in self.lines)
        countries = Counter(country for country in signs if country in CURRENCIES)
        return CURRENCIES.get(ending) or next(
            (CURRENCIES[each] for each, _ in countries.most_common(1)), None
        )

    @property
    def says_empty(self) -> bool:
        return says_empty(self._text)

    @cached_property
    def promises_more(self) -> bool:
        """By a button, its markup or its data, whether or not it links to a next page."""
        return bool(
            self.stock.has_more
            or paging.promises_more(self._text)
            or (_is_first_page(self.url) and any(map(_HOLDS_A_TWO, _PAGERS(self._root)[:MOST_PAGERS])))
            or _SCROLLS_ON.search(self._tree.source)
            or any(_fetches_on_scroll(script.text or "") for script in self._root.iter("script"))
        )

    @property
    def problem(self) -> str:
        """Why some of it was not read, in words that follow its address."""
        if self.stock.is_too_large:
            return f"holds more data than our limit of {MOST_OBJECTS:,} objects"
        return self._tree.problem


def absolute(base: str, link: str) -> str | None:
    try:
        url = without_tracking(urljoin(base, link.strip()))
    except ValueError:
        return None
    return url if is_usable_url(url) and not _UNFILLED.search(url) else None


def is_car_link(link: str) -> bool:
    return traits_of(link if "//" in link else f"//site/{link.lstrip('/')}").promise is Promise.LIKELY


def _fetches_on_scroll(script: str) -> bool:
    return len(script) < LONGEST_OWN_SCRIPT and all(sign.search(script) for sign in _SIGNS_OF_SCROLLING)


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
    if next(islice(link.iterdescendants(), MOST_IN_A_LABEL, None), None) is not None:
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
