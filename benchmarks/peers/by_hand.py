"""What the author of a scraper for each platform would write: a URL pattern, and XPath for each field."""

import re
from typing import NamedTuple

from parsel import Selector

CAR_URL = re.compile(r"\d{7}|/p/")


class Paths(NamedTuple):
    price: str
    odometer: str
    stock_number: str


_PATHS = {
    "json_ld": Paths(
        "//span[@class='vehicle-price__amount']/text()",
        "//dt[.='Odometer']/following-sibling::dd[1]/text()",
        "//dt[.='Stock #']/following-sibling::dd[1]/text()",
    ),
    "microdata": Paths(
        "//span[@class='pricing__amount']/text()",
        "//ul[@class='details']//span[@itemprop='mileageFromOdometer']/text()",
        "//ul[@class='details']//span[@itemprop='sku']/text()",
    ),
    "next_data": Paths(
        "//span[@class='css-q6j5ul__amount']/text()",
        "//p[.='Odometer']/following-sibling::p/text()",
        "//p[.='Stock no.']/following-sibling::p/text()",
    ),
    "next_flight": Paths(
        "//span[@class='headline__amount']/text()",
        "//span[text()='Kilometres']/span/text()",
        "//span[text()='Stock no']/span/text()",
    ),
    "nuxt": Paths(
        "//span[@class='listingPrice__amount']/text()",
        "//th[.='Kilometres']/following-sibling::td/text()",
        "//th[.='Stock No']/following-sibling::td/text()",
    ),
    "labelled": Paths(
        "//span[@class='cost__amount']/text()",
        "//td[.='Odometer']/following-sibling::td/text()",
        "//td[.='Stock No.']/following-sibling::td/text()",
    ),
}


def read_car(url: str, page: Selector, style: str) -> dict[str, object]:
    # Searching within <main> spares each path a walk of the menus.
    main, paths = page.xpath("/html/body/main")[0], _PATHS[style]
    return {
        "url": url,
        "title": main.xpath("string(.//h1)").get(),
        "price": _digits(main.xpath(f".{paths.price}").get()),
        "odometer_km": _digits(main.xpath(f".{paths.odometer}").get()),
        "stock_number": main.xpath(f".{paths.stock_number}").get(),
    }


def _digits(text: str | None) -> int | None:
    digits = re.sub(r"\D", "", text or "")
    return int(digits) if digits else None
