"""Writes every file of one edition of the site. Each page holds its own style, script and data."""

import base64
import hashlib
import shutil
from collections.abc import Mapping
from datetime import datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any

import orjson
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from crawl_assets.boards.building import plain_rows
from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.editions import MANIFEST
from crawl_assets.boards.site.downloads import script_safe_json, write_downloads
from crawl_assets.boards.site.highlights import counted, highlight
from crawl_assets.boards.site.layouts import LAYOUTS
from crawl_assets.boards.site.page_data import page_data
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.boards.valuation.valuer import usual_currency

TEMPLATES = Path(__file__).with_name("templates")
HIGHLIGHTS = 5


def write_site(
    folder: Path, boards: Mapping[str, pd.DataFrame], snapshot: Snapshot, zone: tzinfo, *, previous: Path
) -> None:
    """Boards that are not given are carried over from the `previous` edition."""
    currency = usual_currency(snapshot.listings)
    coverage = _coverage(snapshot, zone)
    manifest = {}
    for name, board in BOARDS.items():
        page = {"board": board, "layout": LAYOUTS[name]}
        if name in boards:
            rows = boards[name]
            first = [highlight(name, row, currency, zone) for row in plain_rows(rows.head(HIGHLIGHTS))]
            manifest[name] = {"published": coverage["published"], "rows": len(rows), "highlights": first}
            write_downloads(folder, name, rows, zone)
            data = script_safe_json(page_data(rows, LAYOUTS[name], currency, zone)).decode()
            valued = _valued(snapshot) if name == "best_value" else None
            _render(
                folder / f"{name}.html",
                "board.html",
                **page,
                coverage=coverage,
                rows=len(rows),
                data=data,
                valued=valued,
            )
        elif (previous / f"{name}.jsonl").exists():
            manifest[name] = orjson.loads((previous / MANIFEST).read_bytes())[name]
            for path in previous.glob(f"{name}.*"):
                shutil.copy(path, folder)
        else:
            _render(folder / f"{name}.html", "unpublished.html", **page, coverage=None)
    (folder / MANIFEST).write_bytes(script_safe_json(manifest))
    _render(
        folder / "index.html", "index.html", board=None, coverage=coverage, manifest=manifest, layouts=LAYOUTS
    )


def _coverage(snapshot: Snapshot, zone: tzinfo) -> dict[str, Any]:
    last_read = snapshot.sources["last_read_at"].dropna()
    return {
        "published": snapshot.at.astimezone(zone).isoformat(timespec="seconds"),
        "last_read": None
        if last_read.empty
        else last_read.max().astimezone(zone).isoformat(timespec="seconds"),
        "zone": str(zone),
        "cars": snapshot.live["vehicle_id"].nunique(),
        "sources": len(snapshot.sources),
        "sources_with_cars": snapshot.live["source"].nunique(),
    }


def _valued(snapshot: Snapshot) -> int:
    return snapshot.live.loc[snapshot.appraisals["estimate"].notna(), "vehicle_id"].nunique()


def _render(path: Path, template: str, **values: Any) -> None:
    _environment().get_template(template).stream(values).dump(str(path), encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in ("rows.js", "cells.js", "board.js"))
    environment.globals |= {
        "boards": BOARDS,
        "style": (TEMPLATES / "site.css").read_text("utf-8"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    environment.filters |= {"counted": counted, "commas": "{:,}".format, "moment": _moment}
    return environment


def _moment(local: str) -> str:
    moment = datetime.fromisoformat(local)
    return f"{moment.day} {moment:%b %Y, %H:%M}"
