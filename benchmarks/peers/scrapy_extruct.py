"""Scrapy with extruct: no code for any page style, so it reads schema.org markup only."""

from collections.abc import Iterator
from typing import Any

import extruct  # type: ignore[import-untyped]

from benchmarks.peers.scrapy_base import CarSpider, crawl

_SYNTAXES = ["json-ld", "microdata"]  # the others cost time and hold no cars


class ExtructSpider(CarSpider):
    name = "extruct"

    def parse(self, response: Any, **_: Any) -> Iterator[dict[str, object]]:
        found = extruct.extract(response.body, response.url, syntaxes=_SYNTAXES, uniform=True)
        items = (item for syntax in _SYNTAXES for top in found[syntax] for item in top.get("@graph", [top]))
        if car := next(filter(_is_car, items), None):
            price = car.get("offers", {}).get("price")
            yield {
                "url": response.url,
                "title": car.get("name"),
                "price": int(price) if price else None,
                "odometer": car.get("mileageFromOdometer"),
                "stock_number": car.get("sku"),
            }


def _is_car(item: dict[str, Any]) -> bool:
    types = item.get("@type", [])
    return not {"Car", "Vehicle"}.isdisjoint([types] if isinstance(types, str) else types)


if __name__ == "__main__":
    crawl(ExtructSpider)
