"""The cars in an XML feed: Google's RSS and Atom, Meta's listings, or any other run of like elements."""

from collections.abc import Iterator

from lxml.etree import _Element

from crawl_assets.feeds.records import RecordCells, heading_under
from crawl_assets.tabular import Layout
from crawl_assets.tabular.xml import xml_root
from crawl_assets.vocabulary.roles import Role, role_before
from resources.errors import BadInput

_DEEPEST = 6
_SAMPLE, _MOST_PARTS = 20, 1000
_NAME_A_CAR = {"make", "model", "vin", "price"}  # a title does not: an empty RSS channel has one
_HOLD_THE_VALUE = ("href", "url", "src", "value")
_NAMED_BY_ATTRIBUTE = ("component", "field", "attribute", "param", "spec")
_PRICE_HEADINGS = {
    Role.SALE: "sale price",
    Role.LIST: "list price",
    Role.DRIVE_AWAY: "drive away price",
    Role.EXCL_CHARGES: "egc price",
}


def xml_records(origin: str, text: str, layout: Layout) -> Iterator[tuple[int, RecordCells]]:
    """Those elements whose own parts name the most of a car's fields."""
    level = [xml_root(origin, text)]
    cars: list[_Element] = []
    most = 0
    for _ in range(_DEEPEST):
        alike: dict[str, list[_Element]] = {}
        for element in level:
            alike.setdefault(_name(element), []).append(element)
        named = {name: _columns_named(elements, layout) for name, elements in alike.items()}
        if best := max(named.values(), default=0):
            # What was taken for cars may only hold them, as a dealer holds its vehicles.
            are_more = best * 2 > most and len(alike[max(named, key=named.__getitem__)]) > len(cars)
            if best >= most or are_more:
                cars, most = [each for each in level if named[_name(each)] * 2 > best], best
        level = [child for element in level for child in element if len(child) or child.attrib]
    if not cars:
        raise BadInput(f"{origin} is XML, but lists no cars with a make, a model, a VIN or a price.")
    return ((car.sourceline or 0, _cells(car, "", {})) for car in cars)


def _columns_named(elements: list[_Element], layout: Layout) -> int:
    """None count unless they name a car."""
    headings: RecordCells = {}
    for element in elements[:_SAMPLE]:
        if len(element) <= _MOST_PARTS:
            _cells(element, "", headings)
    columns = layout.locate(list(headings))
    return len(columns) if len(columns) > 1 and not _NAME_A_CAR.isdisjoint(columns) else 0


def _name(element: _Element) -> str:
    name = str(element.tag).rpartition("}")[2]
    return element.get("name", name) if name in _NAMED_BY_ATTRIBUTE else name


def _cells(element: _Element, heading: str, cells: RecordCells) -> RecordCells:
    """The first of each name that has a value. The parser limits the depth."""
    text = (element.text or "").strip()
    for name, value in element.items():
        if heading and not text and name in _HOLD_THE_VALUE:
            text = value.strip()
        elif name not in ("name", "format", "rel") or not heading:
            cells.setdefault(heading_under(heading, name), value.strip())
    if heading and text:
        cells.setdefault(heading, text)
    for child in sorted(element, key=lambda child: len(child) > 0):  # its own values before its parts'
        _cells(child, heading_under(heading, _heading(child)), cells)
    return cells


def _heading(element: _Element) -> str:
    """A car may have a price of each type, of which the first may be a weekly one."""
    name = _name(element)
    if name.lower() != "price" or not (kind := element.get("type")):
        return name
    role = role_before(f"{kind} price")
    return f"{kind} {name}" if role in (Role.OTHER, Role.RECOMMENDED) else _PRICE_HEADINGS.get(role, name)
