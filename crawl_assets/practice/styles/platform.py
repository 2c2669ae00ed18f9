"""What a page style supplies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from crawl_assets.practice.advert import CarPage, as_json
from crawl_assets.practice.theme import StateWriter


class Parts(NamedTuple):
    main: str
    head: str = ""
    state: str = ""  # follows the embedded settings


def settings_script(settings: dict[str, object]) -> str:
    return f"<script>window.siteSettings={as_json(settings)};</script>"


@dataclass(frozen=True, slots=True)
class Platform:
    write_car: Callable[[CarPage], Parts]
    write_state: StateWriter = settings_script
    empty_state: str = ""  # closes the embedded settings on a page with no car
