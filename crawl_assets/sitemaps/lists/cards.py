"""The cars of a list that gives them no pages of their own, each read from its card. No I/O."""

from collections import Counter, defaultdict
from html import escape

from lxml import etree

from crawl_assets.model import Car, Verdict
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.tree import WITHOUT_TEXT, Element, is_hidden
from crawl_assets.vocabulary.names import name_in

MOST_CARDS = 500
LONGEST_TITLE = 160


def cars_in_cards(root: Element) -> dict[str, Car]:
    """By a key that outlasts a new price. A maker's range of models has no odometers, and gives none."""
    titles = _titles(root)
    holding = Counter(each for title in titles for each in title.iterancestors())
    cars = [car for title in titles if (car := _read(title, holding))]
    if not any(car.price or car.poa for car in cars):
        return {}
    keys = [car.vin or car.stock_number or f"{car.year}-{car.make}-{car.model}".lower() for car in cars]
    uses = Counter(keys)
    return {
        key if uses[key] == 1 else f"{key}-{car.odometer_km}": car
        for key, car in zip(keys, cars, strict=True)
    }


def _titles(root: Element) -> list[Element]:
    """A card may name its car twice, so only the commonest kind of element counts."""
    by_kind = defaultdict(list)
    for element in root.iterfind("body//*"):
        text = "" if element.tag in WITHOUT_TEXT else (element.text or "").strip()
        name = name_in(text) if 0 < len(text) < LONGEST_TITLE else None
        if name and name.year and name.leads and not any(map(is_hidden, (element, *element.iterancestors()))):
            by_kind[element.tag].append(element)
    titles: list[Element] = max(by_kind.values(), key=len, default=[])
    return titles if len(titles) <= MOST_CARDS else []


def _read(title: Element, holding: Counter[Element]) -> Car | None:
    card = title
    while (parent := card.getparent()) is not None and holding[parent] == 1 and parent.tag != "body":
        card = parent
    parts = [card]
    # Hand-made pages put a car's words after its heading, with no box around them.
    for sibling in card.itersiblings() if card is title else ():
        if holding[sibling] or sibling.tag == title.tag:
            break
        parts.append(sibling)
    html = "".join(etree.tostring(each, encoding="unicode", method="html") for each in parts)
    reading = read_page(f"<h1>{escape(title.text or '')}</h1>{html}".encode(), None, "utf-8")
    car = reading.car if reading.verdict is Verdict.VEHICLE else None
    return car if car and car.odometer_km else None
