"""Turns templates into the pages of one edition. They share a style sheet, and each holds its own script."""

import base64
import hashlib
from datetime import datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any

import orjson
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from crawl_assets.boards import wording
from crawl_assets.boards.catalogue import BOARDS, SEARCH
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.filters import FILTERS, INCLUDES, NEARBY_KM
from crawl_assets.market.valuation import evidence
from crawl_assets.market.windows import UNREAD_AFTER
from crawl_assets.model import Outcome
from crawl_assets.vocabulary import gazetteer
from crawl_assets.vocabulary.places import STATES
from resources.counts import counted

# Each may have `templates`, `scripts` and `styles`.
_HOMES = (Path(__file__).parent, Path(__file__).parent.with_name("reports"))

# Every script begins with these.
_CONSTANTS = {
    "SYMBOLS": wording.SYMBOLS,
    "BASES": wording.BASES,
    "INCLUDES": INCLUDES,
    "CAR_PARAMETERS": [*FILTERS, "near"],
    "NEARBY_KM": NEARBY_KM,
    "STATES": STATES,
    "COMPARABLE_YEARS": evidence.COMPARABLE_YEARS,
}


class Pages:
    def __init__(self, folder: Path, snapshot: Snapshot, zone: tzinfo) -> None:
        self.folder = folder
        self.coverage = _coverage(snapshot, zone)
        (folder / "site.css").write_bytes(b"\n".join(path.read_bytes() for path in _files("styles")))

    def write(self, address: str, template: str, scripts: tuple[str, ...] = (), **values: Any) -> None:
        """The template is given `root`, the way from the page's folder to the site's, and `coverage`."""
        script, digest = joined_script(("words", "saved", "page", *scripts))
        given = {"root": "../" * address.count("/"), "coverage": self.coverage, "board": None} | values
        page = _environment().get_template(template).render(given, script=script, script_hash=digest)
        path = self.folder / address
        path.parent.mkdir(exist_ok=True)
        path.write_text(page, "utf-8")


def _coverage(snapshot: Snapshot, zone: tzinfo) -> dict[str, Any]:
    def local(moment: datetime) -> str | None:
        return None if pd.isna(moment) else moment.astimezone(zone).isoformat(timespec="seconds")

    live, sources = snapshot.live, snapshot.sources
    sold_out = ~sources["source"].isin(live["source"].unique()) & (
        sources["last_outcome"] == Outcome.COMPLETE
    )
    return {
        "published": local(snapshot.at),
        "last_read": local(live["last_read_at"].max()),
        "zone": str(zone),
        "cars": len(snapshot.for_sale),
        "sources": len(sources),
        "sources_read": live["source"][~live["unread"]].nunique() + int(sold_out.sum()),
        "lately_days": UNREAD_AFTER.days,
    }


def _files(kind: str) -> list[Path]:
    return [path for home in _HOMES for path in sorted(home.glob(f"{kind}/*"))]


@cache
def joined_script(names: tuple[str, ...]) -> tuple[str, str]:
    """With the digest by which the page's policy lets it run."""
    paths = {path.stem: path for path in _files("scripts")}
    constants = (f"const {name} = {orjson.dumps(value).decode()};" for name, value in _CONSTANTS.items())
    script = "\n".join([*constants, *(paths[name].read_text("utf-8") for name in names)])
    return script, base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([home / "templates" for home in _HOMES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"boards": BOARDS, "tabs": [SEARCH, *BOARDS.values()], "credit": gazetteer.CREDIT}
    environment.filters |= {"counted": counted, "commas": "{:,}".format, "moment": _moment}
    return environment


def _moment(local: str) -> str:
    moment = datetime.fromisoformat(local)
    return f"{wording.day(moment)}, {moment:%H:%M}"
