"""Cars' URLs, in the shapes that dealers' platforms give them."""

import re
from functools import cache

from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.catalogue import MODELS
from crawl_assets.practice.habits import Loading
from crawl_assets.practice.yards import IndexStyle, Style, Yard

STOCK_LIST_PATH = "/used-cars"

_AD_NUMBER = re.compile(r"\d{7,12}")
_OPAQUE_PATH = re.compile(r"/p/([0-9a-f]{10})")
_TOKENS = 16**10
_SCRAMBLE = 0x9E3779B97F  # odd, so multiplying by it can be undone
_UNSCRAMBLE = pow(_SCRAMBLE, -1, _TOKENS)


@cache
def slug(words: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", words.lower())


MODEL_LISTS = {f"{STOCK_LIST_PATH}/{slug(model.make)}/{slug(model.name)}": model.name for model in MODELS}


def ad_number(yard: Yard, car: PracticeCar) -> int:
    return yard.first_ad_number + car.serial


def car_path(yard: Yard, car: PracticeCar, redesigns: int = 0) -> str:
    number, make, model = ad_number(yard, car), slug(car.make), slug(car.model)
    if yard.loading is Loading.SINGLE_PAGE_APP:
        return f"/cars/{number}"
    if redesigns:
        edition = "" if redesigns == 1 else f"-{redesigns}"
        return f"/showroom{edition}/{car.year}-{make}-{model}/{number}"
    if yard.index_style is IndexStyle.OPAQUE:
        return f"/p/{number * _SCRAMBLE % _TOKENS:010x}"
    match yard.style:
        case Style.JSON_LD:
            return f"/vehicle/{car.year}-{make}-{model}-{slug(car.variant)}-{number}/"
        case Style.MICRODATA:
            return f"/stock/details/{number}/{car.year}-{make}-{model}"
        case Style.NEXT_DATA:
            return f"/used-cars/for-sale/{make}/{model}/{car.year}/{number}/"
        case Style.NEXT_FLIGHT:
            return f"/cars/used-{slug(car.colour)}-{car.year}-{make}-{model}-{number}"
        case Style.NUXT:
            return f"/car/{number}/{make}/{model}/wa/{slug(car.body)}"
        case Style.LABELLED:
            return f"/buy/{car.year}-{make}-{model.replace('-', '_')}-{slug(car.body)}-{number}"


def serial_in(yard: Yard, path: str) -> int | None:
    """The serial of the only car that could have this path."""
    if token := _OPAQUE_PATH.fullmatch(path):
        return int(token[1], 16) * _UNSCRAMBLE % _TOKENS - yard.first_ad_number
    number = _AD_NUMBER.search(path)
    return int(number[0]) - yard.first_ad_number if number else None
