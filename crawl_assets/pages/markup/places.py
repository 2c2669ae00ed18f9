"""An element with its ancestors, reduced to what bears on the text inside it."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

from crawl_assets.vocabulary.labels import class_words, field_of_class


class Trait(IntEnum):
    MENU = auto()
    OTHER_CARS = auto()
    HIDDEN = auto()
    FINANCE = auto()
    FINE_PRINT = auto()  # disclaimers, customers' reviews and questions
    STRUCK = auto()
    CURRENT = auto()  # marks the price that replaces a struck one
    LINK = auto()
    CONTROL = auto()
    TITLE = auto()


class Element(NamedTuple):
    tag: str
    selectors: str = ""  # its classes and id, as a style sheet would name them
    traits: frozenset[Trait] = frozenset()
    field: str | None = None  # the field that its classes or `itemprop` say it holds
    microdata: bool = False


_TAG_TRAITS = {
    **dict.fromkeys(("nav", "footer"), Trait.MENU),
    **dict.fromkeys(("del", "s", "strike"), Trait.STRUCK),
    **dict.fromkeys(("button", "label"), Trait.CONTROL),
    **dict.fromkeys(("template", "noscript"), Trait.HIDDEN),
    "blockquote": Trait.FINE_PRINT,
}
_CARS = "vehicles|cars|stock|listings|inventory|products|ads"
_CLASS_TRAITS = {
    Trait.MENU: r"(?:^| )(?:(?:sub|mega)?menu|breadcrumbs?|cookies?|consent|facets?|filters)\b|"
    r"^(?:(?:site|main|page|global) )?(?:footer|nav|navigation)$",
    Trait.OTHER_CARS: r"\b(?:similar|related|recommend|ymal|recently|suggest|upsell|cross sell|also like|"
    rf"(?:other|more|featured|recent|latest|sold) (?:{_CARS})\b)",
    Trait.HIDDEN: r"^(?:popup|w form fail|tooltip|w condition invisible|ng hide|is hidden|uk hidden|"
    r"template)$",
    Trait.FINANCE: r"\b(?:financ|repay|payment|loan|lease|weekly|monthly|calculator|deposit|saving|save\b|"
    r"discount|drop\b|msrp|rrp|retail|fee\b|original price|price original)",
    Trait.FINE_PRINT: r"\b(?:disclaimer|testimonial|faq|legal|terms\b|fine print|reviews\b)",
    Trait.STRUCK: r"\b(?:strike|struck|slashed|compare at|line through|crossed|was\b(?! now)|"
    r"wasprice|oldprice|"
    r"(?:old|previous|prev|before|former) price|price (?:old|previous|before)|^old$)",
    Trait.CURRENT: r"\b(?:now|(?:sale|final|current|special|our|internet|main|primary) price|"
    r"price (?:sale|final|current|main))\b",
    Trait.TITLE: r"\b(?:title|heading|headline|(?:vehicle|car) name)\b",
}
_CLASS_PATTERNS = [(trait, re.compile(words)) for trait, words in _CLASS_TRAITS.items()]
_STATES = {"has", "with", "no", "not", "without"}  # "has-was-price" describes a wrapper, not a price
_HIDING = {"hidden", "hide", "d-none", "invisible", "elementor-hidden-desktop"}
_OPEN = {"show", "in", "open", "is-open", "active", "is-active"}
_SHOWN_WHEN_WIDE = re.compile(
    r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:block|flex|inline|grid|table)"
)
_WHOLE_PAGE = {"html", "body", "main"}
_ENDED_BY_NO_START_TAG = {"div", "section", "aside", "ul"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_NO_TRAITS: frozenset[Trait] = frozenset()
# A wrapper named for one page ("post-4471") would make every place inside it new to a site's reader.
_SERIAL = re.compile(r"\d{3}")
_FIELD_REACH = 3


@lru_cache(maxsize=8192)
def element_of(tag: str, classes: str, identifier: str, test_id: str) -> Element:
    if tag in _WHOLE_PAGE:
        return Element(tag, "".join(f".{name}" for name in classes.split() if "sold" in name))
    traits = {_TAG_TRAITS[tag]} if tag in _TAG_TRAITS else set()
    names = classes.split()
    is_closed_dialog = "modal" in names and _OPEN.isdisjoint(names)
    if is_closed_dialog or not (_HIDING.isdisjoint(names) or _SHOWN_WHEN_WIDE.search(classes)):
        traits.add(Trait.HIDDEN)
    field, selectors = None, ""
    for name in names:
        its_traits, its_field, is_serial = _meaning_of(name)
        traits.update(its_traits)
        field = field or its_field
        selectors += "" if is_serial else f".{name}"
    for name in (identifier, test_id):
        if name:
            its_traits, its_field, _ = _meaning_of(name)
            traits.update(its_traits)
            field = field or its_field
    if identifier and not _SERIAL.search(identifier):
        selectors += f"#{identifier}"
    return Element(tag, selectors, frozenset(traits) if traits else _NO_TRAITS, field)


@lru_cache(maxsize=8192)
def _meaning_of(name: str) -> tuple[tuple[Trait, ...], str | None, bool]:
    """Its traits, its field, and whether it is named for one page."""
    traits, field = _meaning_of_words(" ".join(class_words(name)), ":" in name)
    return traits, field, _SERIAL.search(name) is not None


@lru_cache(maxsize=8192)
def _meaning_of_words(spaced: str, is_conditional: bool) -> tuple[tuple[Trait, ...], str | None]:
    words = spaced.split()
    if spaced == "regular price with sale":
        return (Trait.STRUCK,), "price"
    if is_conditional or not _STATES.isdisjoint(words[:-1]):
        return (), None
    traits = [trait for trait, pattern in _CLASS_PATTERNS if pattern.search(spaced)]
    return tuple(traits), field_of_class(words)


class Place:
    """Where text stands. Elements that look alike and have the same ancestors share one place.

    A class on a wrapper of the whole page ("page related-enabled") says nothing of the text inside. So
    `aside`, `hidden` and the like are the depth of the innermost such element, or 0, and count only
    when that element does not also hold the car's name.
    """

    __slots__ = (
        *("element", "parent", "depth", "shape", "__weakref__"),
        *("aside", "menu", "other_cars", "hidden", "finance", "fine_print", "link", "struck", "control"),
        *("heading", "heading_depth", "title", "field", "field_depth", "microdata", "current"),
    )

    def __init__(self, element: Element, parent: "Place | None" = None) -> None:
        self.element, self.parent = element, parent
        traits = element.traits
        depth: int = parent.depth + 1 if parent else 0
        self.depth: int = depth
        self.shape: int = hash((parent.shape, element.tag)) if parent else 0  # its ancestors' tags alone
        self.menu: int = parent.menu if parent else 0
        self.aside: int = parent.aside if parent else 0
        self.other_cars: bool = parent.other_cars if parent else False
        self.hidden: int = parent.hidden if parent else 0
        self.finance: int = parent.finance if parent else 0
        self.fine_print: int = parent.fine_print if parent else 0
        self.link: int = parent.link if parent else 0
        self.struck: int = parent.struck if parent else 0
        self.control: bool = parent.control if parent else False
        self.heading: int = parent.heading if parent else 0
        self.heading_depth: int = parent.heading_depth if parent else 0
        near = parent if parent and depth - parent.field_depth <= _FIELD_REACH else None
        self.field: str | None = near.field if near else None
        self.field_depth: int = near.field_depth if near else 0
        self.microdata: bool = near.microdata if near else False
        self.current: bool = near.current if near else False
        self.title = bool(traits) and Trait.TITLE in traits
        if element.field:
            self.field, self.field_depth, self.microdata = element.field, depth, element.microdata
        if element.tag in _HEADINGS:
            self.heading, self.heading_depth = _HEADINGS[element.tag], depth
        if traits:
            self._take(traits)

    def _take(self, traits: frozenset[Trait]) -> None:
        depth = self.depth
        if Trait.MENU in traits:
            self.menu = self.aside = depth
        if Trait.OTHER_CARS in traits:
            self.aside = depth
            self.other_cars |= self.element.tag in _ENDED_BY_NO_START_TAG
        if Trait.HIDDEN in traits:
            self.hidden = depth
        if Trait.FINANCE in traits:
            self.finance = depth
        if Trait.FINE_PRINT in traits:
            self.fine_print = depth
        if Trait.LINK in traits:
            self.link = depth
        if Trait.STRUCK in traits:
            self.struck, self.current = depth, False
        elif Trait.CURRENT in traits:
            self.current = True
        self.control |= Trait.CONTROL in traits

    def ancestry(self) -> list[Element]:
        """Its own element first."""
        elements = []
        place: Place | None = self
        while place:
            elements.append(place.element)
            place = place.parent
        return elements


_PLACES: WeakValueDictionary[tuple[Place, Element], Place] = WeakValueDictionary()


def place_in(parent: Place, element: Element) -> Place:
    """There is one such place for as long as any piece or reader needs it."""
    return _PLACES.get((parent, element)) or _PLACES.setdefault((parent, element), Place(element, parent))
