"""Turns a template into a page that holds its own style and script."""

import base64
import hashlib
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from crawl_assets.boards import wording
from crawl_assets.boards.catalogue import BOARDS, TURNOVER_WINDOW
from crawl_assets.boards.site.layouts import SEARCH
from crawl_assets.market.valuation import evidence
from resources.counts import counted

TEMPLATES = Path(__file__).with_name("templates")
TABLE_SCRIPTS = ("cars", "plots", "market", "rows", "cells", "board")
CAR_SCRIPTS = ("cars", "plots", "car")

# Every script begins with these.
_CONSTANTS = {
    "SYMBOLS": wording.SYMBOLS,
    "BASES": wording.BASES,
    "COMPARABLE_YEARS": evidence.COMPARABLE_YEARS,
    "KM_WORTH_A_YEAR": evidence.KM_WORTH_A_YEAR,
    "MOST_NAMED": evidence.MOST_NAMED,
    "TREND_DAYS": TURNOVER_WINDOW.days,
}


def render(path: Path, template: str, scripts: tuple[str, ...] = (), **values: Any) -> None:
    script = _script(("words", "page", *scripts))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _environment().get_template(template).stream(values, script=script, script_hash=digest)
    page.dump(str(path), encoding="utf-8")


@cache
def _script(names: tuple[str, ...]) -> str:
    constants = (f"const {name} = {orjson.dumps(value).decode()};" for name, value in _CONSTANTS.items())
    sources = ((TEMPLATES / f"{name}.js").read_text("utf-8") for name in names)
    return "\n".join([*constants, *sources])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = "\n".join((TEMPLATES / name).read_text("utf-8") for name in ("site.css", "cars.css"))
    environment.globals |= {"boards": BOARDS, "pages": [SEARCH, *BOARDS.values()], "style": style}
    environment.filters |= {"counted": counted, "commas": "{:,}".format, "moment": _moment}
    return environment


def _moment(local: str) -> str:
    moment = datetime.fromisoformat(local)
    return f"{moment.day} {moment:%b %Y, %H:%M}"
