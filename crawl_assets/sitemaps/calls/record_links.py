"""How a record gives the URL of its car's page. No I/O."""

import re
from collections.abc import Sequence

from crawl_assets.pages.data.links import examples_in, filled, pattern_of, values_of
from crawl_assets.pages.data.stock import ListedCar
from crawl_assets.sitemaps.lists.list_page import absolute
from crawl_assets.sitemaps.spellings import without_page, without_position

MOST_EXAMPLES = 60
LEAST_FIT = 0.9  # of the examples


def learn_link(cars: Sequence[ListedCar], shown: Sequence[str], page_url: str) -> tuple[str, ...]:
    """The pattern that the site's own links to these cars follow. Empty if the records' links serve."""
    shown = [url if "#" in url else without_position(url) for url in shown]
    if not {*shown}.isdisjoint(url_of(car, (), page_url) for car in cars):
        return ()
    examples = examples_in([values_of(car.raw) for car in cars], shown)[:MOST_EXAMPLES]
    fits = {
        pattern: sum(_fill(pattern, values) == url for values, url in examples)
        for pattern in dict.fromkeys(tuple(pattern_of(*each)) for each in examples)
    }
    best = max(fits, key=lambda pattern: (fits[pattern], len(pattern)), default=())
    return best if best and fits[best] >= LEAST_FIT * len(examples) else ()


def can_be_followed(cars: Sequence[ListedCar], pattern: Sequence[str]) -> bool:
    """Records with no page are stock only if they are particular cars, and not a maker's range of models."""
    particular = (
        each.link or (each.car and (each.car.vin or each.car.stock_number or each.car.odometer_km))
        for each in cars
    )
    return bool(pattern) or 2 * sum(map(bool, particular)) >= len(cars)


def url_of(car: ListedCar, pattern: Sequence[str], page_url: str) -> str:
    """A car with no page is known by a fragment of its list's URL."""
    if pattern:
        return _fill(pattern, values_of(car.raw))
    url = car.link and absolute(page_url, car.link)
    return without_position(url) if url else without_page(page_url, car.key)


def _fill(pattern: Sequence[str], values: dict[str, str]) -> str:
    """A car that lacks a value, such as a badge, has a URL without that part."""
    if url := filled(list(pattern), values):
        return url
    marked = filled(list(pattern), dict.fromkeys(pattern[1::2], "\0") | values) or ""
    return re.sub(r"(?<=/)\0[-_/]|[-_/]?\0", "", marked)
