"""An element with its ancestors, reduced to what bears on the text inside it."""

import re
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from crawl_assets.pages.markup.attributes import microdata_field
from crawl_assets.pages.tree import CONDITIONS, HIDING_ATTRIBUTES, Element, hides, is_a_closed_dialog
from crawl_assets.vocabulary.labels import class_words, field_of_class


class Look(NamedTuple):
    """What an element's own tag and attributes say."""

    tag: str = ""
    selectors: str = ""  # its classes and id, as a style sheet would name them
    traits: frozenset[str] = frozenset()  # each is an attribute of `Place`
    field: str | None = None  # the field that its classes or `itemprop` say it holds
    microdata: bool = False


_TAG_TRAITS = {
    **dict.fromkeys(("nav", "footer"), "menu"),
    **dict.fromkeys(("del", "s", "strike"), "struck"),
    "button": "control",
}
_CARS = "vehicles|cars|stock|listings|inventory|products|ads"
_CLASS_TRAITS = re.compile(
    r"\b(?:(?P<menu>(?:(?:sub|mega)?menu|breadcrumbs?|cookies?|consent|facets?|filters)\b|"
    r"^(?:(?:site|main|page|global) )?(?:footer|nav|navigation)$)"
    r"|(?P<aside>similar|related|recommend|ymal|recently|suggest|upsell|cross sell|also like|"
    rf"(?:other|more|featured|recent|latest|sold) (?:{_CARS})\b)"
    r"|(?P<finance>financ|repay|payment|loan|lease|weekly|monthly|calc(?:ulator)?\b|deposit|saving|save\b|"
    r"warranty|discount|drop\b|msrp|rrp|retail|fee\b|original(?= price)|(?<=price )original)"
    r"|(?P<fine_print>disclaimer|testimonial|faq|legal|fine print|reviews?\b|thread\b|^comment\b|"
    r"(?<!post )(?<!dynamic )terms\b)"  # WordPress calls a post's tags its terms
    r"|(?P<struck>strike|struck|slashed|compare at|line through|crossed|was\b(?! now)|wasprice|oldprice|"
    r"bid(?= price| value| amount)|"
    r"(?:old|previous|prev|before|former)(?= price)|(?<=price )(?:old|previous|before)|^old$)"
    r"|(?P<current>(?:now|(?:sale|final|current|special|our|internet|main|primary)(?= price)|"
    r"(?<=price )(?:sale|final|current|main))\b)"
    r"|(?P<title>(?:title|heading|headline|(?:vehicle|car) name)\b))"
)
_STATES = {"has", "with", "no", "not", "without"}  # "has-was-price" describes a wrapper, not a price
_STAYS_HERE = re.compile(r"#|javascript:|tel:|mailto:|sms:|.*\.(?:jpe?g|png|webp)(?:\?|$)", re.IGNORECASE)
_TELLING_ATTRIBUTES = HIDING_ATTRIBUTES | {"class", "id", "data-testid", "itemprop", "content"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"caption": 6, "legend": 6, "summary": 6}
_SERIAL = re.compile(r"\d{3}")  # "post-4471" would set a card apart from its like
_FIELD_REACH = 3
# Any other <label> is a caption, as in <label>Was</label><b>$48,990</b>.
_LABELS_AN_INPUT = etree.XPath(
    "@for or ancestor::form or (. | preceding-sibling::*[1] | following-sibling::*[1])"
    "[(. | *)[self::input or self::select or self::textarea]]"
)


def look_of(element: Element) -> Look:
    tag = str(element.tag)
    trait = _TAG_TRAITS.get(tag)
    if tag == "a" and (href := element.get("href")) and not _STAYS_HERE.match(href):
        trait = "link"
    elif tag == "label" and _LABELS_AN_INPUT(element):
        trait = "control"
    telling = [(name, value[:400]) for name, value in element.items() if name in _TELLING_ATTRIBUTES]
    return _look_of(tag, trait, *telling)


@lru_cache(maxsize=8192)
def _look_of(tag: str, trait: str | None, *telling: tuple[str, str]) -> Look:
    attributes = dict(telling)
    get = attributes.get
    if tag in ("html", "body", "main"):
        return Look(tag, "".join(f".{name}" for name in get("class", "").split() if "sold" in name))
    traits = {trait} if trait else set()
    if hides(tag, attributes):
        traits.add("hidden")
        if not hides(tag, {name: value for name, value in telling if name not in CONDITIONS}):
            traits.add("scripted")
    if is_a_closed_dialog(tag, attributes):
        traits.add("dialog")
    if "line-through" in get("style", ""):
        traits.add("struck")
    is_a_message = "message" in get("class", "")  # Drupal gives its messages a footer's role
    if get("role") in ("navigation", "menu") or (get("role") == "contentinfo" and not is_a_message):
        traits.add("menu")
    field = itemprop = microdata_field(attributes)
    names = get("class", "").split()
    # Beside other names, Bootstrap's "nav" is only a layout.
    meant = [name for name in names if name != "nav" or len(names) == 1 or tag == "ul"]
    for name in filter(None, (*meant, get("id"), get("data-testid"))):
        its_traits, its_field = _meaning_of(name)
        traits.update(its_traits)
        field = field or its_field
    selectors = "".join([f".{name}" for name in names if not _SERIAL.search(name)])
    if get("id") and not _SERIAL.search(attributes["id"]):
        selectors += f"#{attributes['id']}"
    return Look(tag, selectors, frozenset(traits), field, itemprop is not None)


@lru_cache(maxsize=8192)
def _meaning_of(name: str) -> tuple[list[str], str | None]:
    """The traits and the field of one class name or id."""
    words = class_words(name)
    spaced = " ".join(words)
    if spaced == "regular price with sale":
        return ["struck"], "price"
    if ":" in name or not _STATES.isdisjoint(words[:-1]):
        return [], None
    return [found.lastgroup or "" for found in _CLASS_TRAITS.finditer(spaced)], field_of_class(words)


class Place:
    """Where text stands. Elements that look alike and have the same ancestors share one place.

    A class on a wrapper of the whole page ("page related-enabled") says nothing of the text inside. So each
    trait is the depth of the innermost element that has it, or 0, and counts only when that element does not
    also hold the car's name.
    """

    menu = aside = hidden = finance = link = struck = control = 0  # a menu is an aside, as other cars are
    scripted = 0  # hidden only as far as we know, since a script decides
    dialog = 0  # a closed one, which is hidden too
    fine_print = 0  # disclaimers, customers' reviews and questions
    current = 0  # marks the price that replaces a struck one
    title = heading = heading_depth = depth = field_depth = 0
    shape = 0  # its ancestors' tags alone
    field: str | None = None
    microdata = False
    tag = selectors = ""
    parent: "Place | None" = None

    def inside(self, look: Look) -> "Place":
        place = Place()
        place.__dict__ = self.__dict__.copy()
        place.parent, place.tag, place.selectors = self, look.tag, look.selectors
        place.depth = depth = self.depth + 1
        place.shape = hash((self.shape, look.tag))
        if depth - self.field_depth > _FIELD_REACH:
            place.field, place.microdata, place.current = None, False, 0
        if look.field:
            place.field, place.field_depth, place.microdata = look.field, depth, look.microdata
        if look.tag in _HEADINGS:
            place.heading, place.heading_depth = _HEADINGS[look.tag], depth
        ends_a_part = look.tag == "footer" and self.tag in ("article", "section", "aside")  # not the site's
        for trait in () if ends_a_part else look.traits:
            setattr(place, trait, depth)
        if place.menu == depth:
            place.aside = depth
        if place.struck == depth:
            place.current = 0
        return place

    @property
    def is_title(self) -> bool:
        return self.title == self.depth

    @property
    def is_a_term(self) -> bool:
        """A list's term or a table's heading, whose words may have an element of their own."""
        return any(each.tag in ("dt", "th") for each in self.ancestry(2))

    @property
    def in_footer(self) -> bool:
        holders = self.ancestry() if self.menu else ()
        return any(each.tag == "footer" and each.menu == each.depth for each in holders)

    def ancestry(self, most: int = 100) -> list["Place"]:
        """Itself first."""
        places = [self]
        while len(places) < most and (parent := places[-1].parent):
            places.append(parent)
        return places


TOP = Place()
place_inside = lru_cache(maxsize=16384)(Place.inside)  # a site's pages have most of their places in common
