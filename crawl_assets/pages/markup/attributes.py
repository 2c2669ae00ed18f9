"""The facts that an element's attributes carry, and the words that a picture stands for."""

import re
from functools import lru_cache
from typing import NamedTuple

from crawl_assets.vocabulary.labels import class_words, field_of_class, field_of_key, field_of_label


class Fact(NamedTuple):
    field: str  # or "data", for JSON
    value: str
    origin: str


ODOMETER_ICON = re.compile(r"(?:tacho|speedo)meter|[-#](?:gauge|road)\b")
_MAP_PIN = re.compile(r"map-(?:marker|pin)|location-(?:dot|pin|arrow)|geo-alt")
_RIBBON = "(?:banner|ribbon|overlay|badge|sticker|sign|stamp)"
_SOLD_PICTURE = re.compile(
    rf"/sold(?:[-_]?(?:out|{_RIBBON}[\w-]{{0,20}}|\d+x\d+))?\.(?:png|svg|gif|webp|jpe?g)"
)
_SOLD_WORDS = re.compile(
    rf"(?:(?:this )?(?:vehicle|car) (?:is |has been )?|now )?sold\W*|sold (?:out|{_RIBBON})"
)
_OF_A_HANDOVER = re.compile(r"customer|happy|owner|deliver|congrat|\bwith (?:his|her|their)\b")
TAGS_WITH_FACTS = frozenset(("meta", "link", "html", "input", "img", "i"))
PLAIN_ATTRIBUTES = frozenset(("class", "id", "href", "style", "target", "rel", "role", "type", "tabindex"))
_PAGE_FACTS = {
    **{"og:title": "page_title", "twitter:title": "page_title", "og:url": "page_url"},
    **{"description": "summary", "og:description": "summary", "og:locale": "language"},
    **{"og:image": "image_url", "twitter:image": "image_url"},
}
_PARTS_OF_A_QUANTITY = {"value": "value", "unitCode": "unit", "unitText": "unit"}
_NOT_FROM_TEXT = {"seller", "description", "url", "name", "image_url", "location", "value", "unit"}
_NOT_FROM_ATTRIBUTES = _NOT_FROM_TEXT - {"unit"} | {"id", "status", "variant", "sku", "is_sold", "sold_on"}


def facts_in(tag: str, attributes: dict[str, str]) -> list[Fact]:
    facts = _facts_of_tag(tag, attributes)
    for name, value in attributes.items():
        if value.startswith(("{", "[")):
            facts.append(Fact("data", value, name))
        elif value and name.startswith("data-") and (field := _attribute_field(name[5:])):
            facts.append(Fact(field, value, "data attribute"))
    get = attributes.get
    if field := _itemprop_field(get("itemprop")):
        content = get("content") or (get("href") or get("src") if tag in ("link", "img") else None)
        facts += [Fact(field, content, "microdata")] if content else []
    return facts


def microdata_field(attributes: dict[str, str]) -> str | None:
    """The field that an element's `itemprop` says its text is."""
    field = _itemprop_field(attributes.get("itemprop"))
    return None if field in _NOT_FROM_TEXT or attributes.get("content") else field


def words_of_picture(tag: str, attributes: dict[str, str]) -> str | None:
    """A "Sold" ribbon may be an image, and an odometer's label an icon or a tooltip."""
    get = attributes.get
    if tag == "i":
        return words_of_icon(get("class", "")[:200])
    words = (get("alt") or get("title") or get("aria-label") or get("data-label") or "").lower()
    is_a_stamp = _SOLD_PICTURE.search(get("src", "")) and not _OF_A_HANDOVER.search(words)
    if tag == "img" and (is_a_stamp or _SOLD_WORDS.fullmatch(words)):
        return "Sold"
    may_label = 3 < len(words) < 20 and tag in ("img", "li", "td", "span", "div")
    return words if may_label and field_of_label(words) in ("odometer", "km") else None


@lru_cache(maxsize=1024)
def words_of_icon(names: str) -> str | None:
    """By its classes, or by the "#id" of the drawing that it uses."""
    is_icon = "icon" in names or "#" in names
    fields = (field_of_class(class_words(name)) for name in names.split() if is_icon)
    if ODOMETER_ICON.search(names) or any(field in ("odometer", "km") for field in fields):
        return "odometer"
    return "distance" if _MAP_PIN.search(names) else None


def _itemprop_field(itemprop: str | None) -> str | None:
    name = itemprop and itemprop.partition(" ")[0][:60]
    return _PARTS_OF_A_QUANTITY.get(name) or field_of_key(name) if name else None


def _facts_of_tag(tag: str, attributes: dict[str, str]) -> list[Fact]:
    get = attributes.get
    if tag == "meta" and (content := get("content")):
        name = (get("property") or get("name") or "").lower()
        if name in _PAGE_FACTS:
            return [Fact(_PAGE_FACTS[name], content, "meta")]
        field = field_of_key(name) if ":" in name or name.startswith("vehicle") else None
        field = "reserved" if name.endswith("is-reserved") else field
        return [Fact(field, content, "meta")] if field and name != "og:type" else []
    if tag == "link" and get("rel", "").lower() == "canonical" and get("href"):
        return [Fact("canonical_url", get("href", ""), "meta")]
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
