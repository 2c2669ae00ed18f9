"""A start tag: the element that it opens, and the facts that its attributes carry."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from crawl_assets.pages.markup.places import Element, Trait, element_of
from crawl_assets.vocabulary.entities import unescaped
from crawl_assets.vocabulary.labels import field_of_key
from crawl_assets.vocabulary.normalise import one_line


class Fact(NamedTuple):
    field: str
    value: str
    origin: str


@dataclass(slots=True)
class StartTag:
    element: Element
    facts: tuple[Fact, ...] = ()
    data: tuple[str, ...] = ()  # JSON held in attributes
    shows: str = ""  # the words that a picture stands for


_ATTRIBUTE = re.compile(r"""([^\s=/>"']++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CLEAR_STYLE = re.compile(r"opacity\s*:\s*0(?![.\d])")
_STAYS_HERE = re.compile(r"#|javascript:|tel:|mailto:|sms:|.*\.(?:jpe?g|png|webp)(?:\?|$)", re.IGNORECASE)
_ONWARD_LINK = re.compile(rb' href="(?:https?://[^/"]*+)?/[^".]*+"')
_PARTS_OF_A_QUANTITY = {"value": "value", "unitCode": "unit", "unitText": "unit"}
_SOLD_PICTURE = re.compile(
    r"/sold(?:[-_]?(?:banner|ribbon|overlay|badge|sticker|sign|stamp))?\.(?:png|svg|gif)"
)
# Whether these show is decided by a script that we do not run.
_CONDITIONS = frozenset(
    ("v-if", "v-else", "v-else-if", "v-show", "x-show", "x-cloak", "ng-if", "ng-show", "ng-hide")
)
_BOUND_CONDITION = re.compile(r"\b(?:visible|if|ifnot) ?:")
_GIVE_TRAITS = _CONDITIONS | {"style", "hidden", "role", "data-bind"}
_ODOMETER_WORDS = frozenset(("odometer", "mileage", "kilometres", "kilometers"))
ODOMETER_ICON = re.compile(r"(?:tacho|speedo)meter")
_MAP_PIN = re.compile(r"map-(?:marker|pin)|location-(?:dot|pin|arrow)|geo-alt")
_PLAIN = frozenset(
    re.findall(r"\w+", "name content property class id href src alt style title target rel role type")
)
_PAGE_FACTS = {
    **{"og:title": "page_title", "twitter:title": "page_title", "og:url": "page_url"},
    **{"description": "summary", "og:description": "summary", "og:locale": "language"},
    **{"og:image": "image_url", "twitter:image": "image_url"},
}
_NOT_FROM_MICRODATA_TEXT = {"seller", "description", "url", "name", "image_url", "location"}
_NOT_FROM_ATTRIBUTES = _NOT_FROM_MICRODATA_TEXT | {"id", "status", "variant", "sku", "is_sold"}
_LONGEST_VALUE = 2000
_LONGEST_CACHED = 500


def start_tag(tag: str, source: bytes) -> StartTag:
    if tag == "a":  # links differ from page to page only in an address that we do not need
        source = _ONWARD_LINK.sub(b' href="/"', source)
    return (_start_tag if len(source) <= _LONGEST_CACHED else _start_tag.__wrapped__)(tag, source)


@lru_cache(maxsize=8192)
def _start_tag(tag: str, source: bytes) -> StartTag:
    attributes = attributes_of(source)
    get = attributes.get
    element = element_of(tag, get("class", "")[:400], get("id", "")[:80], get("data-testid", "")[:80])
    if not attributes:
        return StartTag(_with_traits(element, Trait.HIDDEN) if tag == "dialog" else element)
    may_have_traits = tag in ("a", "dialog") or not _GIVE_TRAITS.isdisjoint(attributes)
    if (
        may_have_traits
        and tag not in ("html", "body", "meta", "link")
        and (traits := _traits_of(tag, attributes))
    ):
        element = _with_traits(element, *traits)
    facts = _facts_of_tag(tag, attributes) if tag in ("meta", "link", "html", "input") else []
    data = []
    if not _PLAIN.issuperset(attributes):
        for name, value in attributes.items():
            if value.startswith(("{", "[")):
                data.append(unescaped(value))
            elif value and name.startswith("data-") and (field := _attribute_field(name[5:])):
                facts.append(Fact(field, value, "data attribute"))
        if "itemprop" in attributes:
            element = _with_microdata(element, attributes, facts)
    for at, (field, value, origin) in enumerate(facts):
        facts[at] = Fact(field, one_line(unescaped(value[:_LONGEST_VALUE])), origin)
    shows = _words_of_picture(element, attributes) if tag in ("img", "i") else ""
    if tag in ("li", "td", "span", "div"):  # a label may be only a tooltip
        label = (get("title") or get("aria-label") or get("data-label") or "").lower()
        shows = label if label in _ODOMETER_WORDS else ""
    return StartTag(element, tuple(facts), tuple(data), shows)


@lru_cache(maxsize=2048)
def _with_traits(element: Element, *traits: Trait) -> Element:
    return element._replace(traits=element.traits.union(traits))


def _with_microdata(element: Element, attributes: dict[str, str], facts: list[Fact]) -> Element:
    """Adds a value held in an attribute to `facts`, else marks the element as holding the property."""
    name, get = attributes["itemprop"].partition(" ")[0][:60], attributes.get
    field = _PARTS_OF_A_QUANTITY.get(name) or field_of_key(name)
    value = get("content") or (get("href") or get("src") if element.tag in ("link", "img") else None)
    if field and value:
        facts.append(Fact(field, value, "microdata"))
    elif field and field not in _NOT_FROM_MICRODATA_TEXT and field not in ("value", "unit"):
        return element._replace(field=field, microdata=True)
    return element


def _words_of_picture(element: Element, attributes: dict[str, str]) -> str:
    """A "Sold" ribbon may be an image, and an odometer's label an icon."""
    if element.tag == "img":
        words = attributes.get("alt", "").lower()
        if words == "sold" or _SOLD_PICTURE.search(attributes.get("src", "")):
            return "Sold"
        return words if words in _ODOMETER_WORDS else ""
    is_named = "icon" in element.selectors and element.field in ("odometer", "km")
    if is_named or ODOMETER_ICON.search(element.selectors):
        return "odometer"
    return "distance" if _MAP_PIN.search(element.selectors) else ""


def attributes_of(source: bytes) -> dict[str, str]:
    found = _ATTRIBUTE.findall(source.decode("utf-8", "replace"))
    return {name.lower(): double or single or bare for name, double, single, bare in reversed(found)}


def _traits_of(tag: str, attributes: dict[str, str]) -> list[Trait]:
    traits = []
    style = attributes.get("style", "")
    # React streams finished parts of a page as <div hidden id="S:1">, then moves them into view.
    hidden = "hidden" in attributes and not attributes.get("id", "").startswith("S:")
    closed = tag == "dialog" and "open" not in attributes
    closed = closed or (attributes.get("role") == "dialog" and attributes.get("aria-hidden") == "true")
    hidden = hidden or ("data-bind" in attributes and bool(_BOUND_CONDITION.search(attributes["data-bind"])))
    # Any other clear element is waiting to fade in.
    hidden = hidden or bool("sold" in attributes.get("class", "") and _CLEAR_STYLE.search(style))
    if hidden or closed or not _CONDITIONS.isdisjoint(attributes) or (style and _HIDING_STYLE.search(style)):
        traits.append(Trait.HIDDEN)
    if "line-through" in style:
        traits.append(Trait.STRUCK)
    if attributes.get("role") in ("navigation", "menu", "contentinfo"):
        traits.append(Trait.MENU)
    if tag == "a" and attributes.get("href") and not _STAYS_HERE.match(attributes["href"]):
        traits.append(Trait.LINK)
    return traits


def _facts_of_tag(tag: str, attributes: dict[str, str]) -> list[Fact]:
    get = attributes.get
    if tag == "meta" and (content := get("content")):
        name = (get("property") or get("name") or "").lower()
        if name in _PAGE_FACTS:
            return [Fact(_PAGE_FACTS[name], content, "meta")]
        field = field_of_key(name) if ":" in name or name.startswith("vehicle") else None
        if field is None and name.endswith("is-reserved"):
            field = "reserved"
        return [Fact(field, content, "meta")] if field and name != "og:type" else []
    if tag == "link" and get("rel") == "canonical" and get("href"):
        return [Fact("page_url", get("href", ""), "meta")]
    if tag == "html" and get("lang"):
        return [Fact("language", get("lang", ""), "meta")]
    if tag == "input" and get("type") == "hidden" and get("value"):
        field = _attribute_field(get("name") or get("id") or "")
        return [Fact(field, get("value", ""), "form field")] if field else []
    return []


@lru_cache(maxsize=2048)
def _attribute_field(name: str) -> str | None:
    field = "vin" if name.endswith("-vin") else field_of_key(name[:60])
    return None if field in _NOT_FROM_ATTRIBUTES else field
