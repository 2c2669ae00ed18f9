"""The practice web's businesses, and the habits of each one's site."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from string import ascii_uppercase
from typing import TypeVar

from crawl_assets.model import SourceKind
from crawl_assets.practice.habits import Habit, Loading

T = TypeVar("T")


class Style(StrEnum):
    """How a car's page carries its facts."""

    JSON_LD = "json_ld"
    MICRODATA = "microdata"
    NEXT_DATA = "next_data"
    NEXT_FLIGHT = "next_flight"
    NUXT = "nuxt"
    LABELLED = "labelled"


class IndexStyle(StrEnum):
    """How a site says which pages it has."""

    FLAT = "flat"  # one sitemap of cars
    NESTED = "nested"  # a sitemap index with gzip children
    MIXED = "mixed"  # one sitemap of cars, reviews and other pages
    OPAQUE = "opaque"  # mixed, and cars' URLs say nothing
    UNANNOUNCED = "unannounced"  # /sitemap.xml, which robots.txt does not name
    STOCK_LIST = "stock_list"  # no sitemap: a paged stock list only


SITEMAP_STYLES = tuple(style for style in IndexStyle if style is not IndexStyle.STOCK_LIST)


class WhenSold(StrEnum):
    """What a sold car's URL answers."""

    NOT_FOUND = "not_found"
    GONE = "gone"
    TO_STOCK_LIST = "to_stock_list"
    TO_HOME = "to_home"
    SOLD_PAGE = "sold_page"
    STALE_SOLD_PAGE = "stale_sold_page"  # the banner says sold, the embedded data still says in stock


@dataclass(frozen=True, slots=True)
class Yard:
    index: int
    name: str
    kind: SourceKind
    suburb: str
    size: int  # cars in stock when the market starts
    style: Style
    index_style: IndexStyle
    when_sold: WhenSold
    sold_urls_leave_index: bool
    has_lastmod: bool
    has_etags: bool
    shows_vins: bool
    price_basis: str
    markup: float  # its prices against the market's
    first_ad_number: int
    shares_stock_of: int | None = None  # the yard whose cars it lists too
    group: str | None = None  # as the source list declares it
    habit: Habit | None = None
    loading: Loading | None = None

    @property
    def key(self) -> str:
        return self.name.lower().replace(" ", "-")

    @property
    def stock_prefix(self) -> str:
        """Letters that no other yard uses, so that a stock number names one physical car."""
        letters, rest = "", self.index + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters += ascii_uppercase[letter]
        return f"U{letters}"


_MOODS = """Amiable Bashful Bouncy Breezy Cheerful Curious Dapper Dizzy Drowsy Earnest Fearless Frugal Gallant
Giddy Honest Humble Jaunty Jolly Lanky Mellow Merry Nimble Patient Peckish Plucky Polite Punctual Rowdy
Rumpled Scruffy Sleepy Snappy Sprightly Thrifty Tidy Unruffled Whistling Wistful Wobbly Zesty"""
_ANIMALS = """Bandicoot Bilby Brolga Budgie Cassowary Cockatoo Dingo Dugong Dunnart Echidna Emu Galah Gecko
Goanna Ibis Koala Kookaburra Lorikeet Magpie Numbat Pelican Platypus Possum Potoroo Quokka Quoll Skink Wallaby
Wombat Yabby"""
_NAMES = tuple(f"{mood} {animal}" for mood in _MOODS.split() for animal in _ANIMALS.split())
_NAME_STRIDE = 247  # coprime with the number of names, so every name is used before any repeats
_TRADES = ("Motors", "Autos", "Car Sales", "Motor Company", "Wholesale", "Auto Centre")
_SUBURBS = (
    *("Cannington", "Osborne Park", "Victoria Park", "Wangara", "Midland", "Maddington", "Rockingham"),
    *("Myaree", "Welshpool", "Mandurah", "Morley", "Joondalup", "Bibra Lake", "Kenwick"),
)
_SOLD_PAGES = (WhenSold.SOLD_PAGE, WhenSold.STALE_SOLD_PAGE)
_YARDS_PER_GROUP = 8


def dealer(
    seed: int,
    index: int,
    typical_size: int,
    even: bool,
    styles: Sequence[Style],
    index_styles: Sequence[IndexStyle],
    when_sold: Sequence[WhenSold],
    habits: Sequence[Habit | None],
    loadings: Sequence[Loading | None],
) -> Yard:
    rng = Random(f"{seed}/yard/{index}")
    spread = min(rng.lognormvariate(-0.1, 0.45), 3)
    habit, loading = _dealt(habits, f"{seed}/habit", index), _dealt(loadings, f"{seed}/loading", index)
    index_style = IndexStyle.STOCK_LIST if loading else _dealt(index_styles, f"{seed}/index", index)
    shares_stock = index % _YARDS_PER_GROUP == _YARDS_PER_GROUP - 1 or (habit is Habit.BRANCH and index > 0)
    sold = _dealt(when_sold, f"{seed}/sold", index)
    keeps_sold_urls = (
        sold in _SOLD_PAGES
        and habit is not Habit.PAGES_LEFT_UP
        and index_style is not IndexStyle.STOCK_LIST
        and index // len(when_sold) % 2 == _SOLD_PAGES.index(sold)
    )
    lap, place = divmod(index, len(_NAMES))
    name = f"{_NAMES[(seed + place) * _NAME_STRIDE % len(_NAMES)]} {rng.choice(_TRADES)}"
    return Yard(
        index=index,
        name=f"{name} {lap + 1}" if lap else name,
        kind=SourceKind.DEALER,
        suburb=rng.choice(_SUBURBS),
        size=typical_size if even else max(round(typical_size * spread), min(typical_size, 3)),
        style=_dealt(styles, f"{seed}/style", index),
        index_style=index_style,
        when_sold=sold,
        sold_urls_leave_index=not keeps_sold_urls,
        has_lastmod=_dealt((True, False), f"{seed}/lastmod", index) or habit is Habit.RESTLESS_LASTMOD,
        has_etags=_dealt((True, True, True, True, False), f"{seed}/etags", index)
        or habit is Habit.STUCK_VALIDATORS,
        shows_vins=_dealt((True, True, True, False), f"{seed}/vins", index) and habit is not Habit.BRANCH,
        price_basis=_dealt(("drive_away", "drive_away", "excl_charges"), f"{seed}/basis", index),
        markup=rng.gauss(1, 0.02),
        first_ad_number=rng.randrange(1_000_000, 3_000_000),
        shares_stock_of=index - 1 if shares_stock else None,
        habit=habit,
        loading=loading,
    )


def marketplace(index: int, size: int) -> Yard:
    return Yard(
        index=index,
        name="Make Believe Car Market",
        kind=SourceKind.MARKETPLACE,
        suburb="Perth",
        size=size,
        style=Style.NUXT,
        index_style=IndexStyle.NESTED,
        when_sold=WhenSold.GONE,
        sold_urls_leave_index=True,
        has_lastmod=True,
        has_etags=True,
        shows_vins=True,
        price_basis="excl_charges",
        markup=0.98,
        first_ad_number=14_000_000,
    )


def _dealt(deck: Sequence[T], seed: str, index: int) -> T:
    """Deals from a deck that is reshuffled when it runs out, so that a small market has one of each."""
    lap, place = divmod(index, len(deck))
    return Random(f"{seed}/{lap}").sample(deck, len(deck))[place]
