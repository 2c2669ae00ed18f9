"""What the author of a scraper for each site would write: a URL pattern, and XPath for each field."""

import re
from typing import NamedTuple

from parsel import Selector

CAR_URL = re.compile(r"-\d{7}$")
KM_IN_A_MILE = 1.609344


class Paths(NamedTuple):
    content: str  # searching within it spares each of the others a walk of the menus
    title: str
    year: str
    price: str
    miles: str
    stock_number: str | None = None


PATHS = {
    "buyacar.co.uk": Paths(
        "id('main')",
        ".//h1",
        ".//li[starts-with(@class, 'reg-date')]",
        ".//p[starts-with(@class, 'finance-info-price')]",
        ".//li[starts-with(@class, 'mileage')]",
    ),
    "marblesautomotive.com": Paths(
        "id('inventory-wrapper')",
        ".//h2",
        ".//h2/span",
        ".//span[@itemprop='price']",
        "id('info-odometer')",
        "id('info-stock-number')/span[2]",
    ),
    "munstermanauto.com": Paths(
        "/html/body/div/div/div/div/div[starts-with(@class, 'ar_vp')]",
        ".//h1",
        ".//h1",
        ".//span[contains(., 'Price :')]/following-sibling::span",
        ".//td[b='Mileage']/text()",
        ".//td[b='Stock']/text()",
    ),
}


def read_texts(page: Selector, site: str) -> dict[str, str]:
    paths = PATHS[site]._asdict()
    content = page.xpath(paths.pop("content"))[0]
    return {field: content.xpath(f"string({path})").get() for field, path in paths.items() if path}


def car_of(texts: dict[str, str]) -> dict[str, object]:
    return {
        "title": texts["title"],
        "year": _number(texts["year"]),
        "price": _number(texts["price"]),
        "odometer_km": round(_number(texts["miles"]) * KM_IN_A_MILE),
        "stock_number": texts.get("stock_number", "").strip(":* \r\n\t") or None,
    }


def read_car(url: str, page: Selector, site: str) -> dict[str, object]:
    return {"url": url, **car_of(read_texts(page, site))}


def _number(text: str) -> int:
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))
