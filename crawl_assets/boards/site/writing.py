"""Writes every file of one edition of the site."""

import shutil
from collections.abc import Collection
from dataclasses import asdict
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from crawl_assets.boards.building import build
from crawl_assets.boards.catalogue import BOARDS, SEARCH, Board, Published
from crawl_assets.boards.editions import MANIFEST
from crawl_assets.boards.reports.addresses import model_page, yard_page
from crawl_assets.boards.reports.writing import write_reports
from crawl_assets.boards.site.car_fields import CarFields
from crawl_assets.boards.site.car_files import write_car_files
from crawl_assets.boards.site.downloads import write_downloads
from crawl_assets.boards.site.highlights import highlight
from crawl_assets.boards.site.page_data import page_parts
from crawl_assets.boards.site.rendering import Pages
from crawl_assets.boards.site.script_values import script_safe_json, write_script
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import derived, distinct_rows
from crawl_assets.vocabulary import gazetteer
from crawl_assets.vocabulary.search import market_terms

HIGHLIGHTS = 5
PREVIEW_ROWS = 10

_CAR_SCRIPTS = ("loading", "cars")
SEARCH_SCRIPTS = ("rows", "places", "amounts", "slips", "lexicon", "query", "filters", "search", "nearest")
_BOARD_SCRIPTS = (*_CAR_SCRIPTS, *SEARCH_SCRIPTS, "plots", "market", "cells", "drawers", "download", "board")


def write_site(
    folder: Path, names: Collection[str], snapshot: Snapshot, zone: tzinfo, *, previous: Path
) -> dict[str, Published]:
    """Boards that are not named are carried over from the `previous` edition. The search is always new."""
    edition = _Edition(folder, snapshot, zone)
    published = {}
    for name, board in BOARDS.items():
        if name in names:
            published[name] = edition.write_board(board)
        elif (previous / f"{name}.json").exists():
            edition.manifest[name] = orjson.loads((previous / MANIFEST).read_bytes())[name]
            for path in previous.glob(f"{name}.*"):
                shutil.copy(path, folder)
        else:
            edition.pages.write(f"{name}.html", "unpublished.html", board=board)
    edition.write_the_rest()
    return published | write_reports(edition.pages, edition.cars)


class _Edition:
    def __init__(self, folder: Path, snapshot: Snapshot, zone: tzinfo) -> None:
        self._folder, self._snapshot, self._zone = folder, snapshot, zone
        # First, while little else is in memory.
        self._valued = snapshot.live["vehicle"][snapshot.appraisals["estimate"].notna()].nunique()
        self.cars = CarFields(snapshot)
        self._terms = market_terms(distinct_rows(snapshot.listings[["make", "model", "variant"]])[1])
        self.pages = Pages(folder, snapshot, zone)
        self.manifest: dict[str, Any] = {}

    def write_board(self, board: Board) -> Published:
        built = build(board.name, self._snapshot)
        write_downloads(self._folder, board.name, built, self._zone)
        self._write_table(board, built.rows)
        preview = built.first(PREVIEW_ROWS)
        shown, first = preview[:HIGHLIGHTS], built.rows.head(HIGHLIGHTS)
        if board.layout.noun == "car":
            facts = zip(shown, self.cars.keys(first), first["unsure"], strict=True)
            shown = [row | {"key": key, "unsure": unsure} for row, key, unsure in facts]
        self.manifest[board.name] = {
            "published": self.pages.coverage["published"],
            "rows": len(built),
            "highlights": [
                highlight(board.layout, row, self._snapshot.currency, self._zone) for row in shown
            ],
        }
        return Published(len(built), preview)

    def write_the_rest(self) -> None:
        self._write_table(SEARCH, self.cars.for_sale)
        write_car_files(self._folder / "cars", self.cars, self._zone)
        write_script(self._folder / "places.js", self._snapshot.at, _places())
        self.pages.write("car.html", "car.html", (*_CAR_SCRIPTS, "plots", "history", "rating", "car"))
        self.pages.write("shortlist.html", "shortlist.html", (*_CAR_SCRIPTS, "shortlist"))
        (self._folder / MANIFEST).write_bytes(script_safe_json(self.manifest))
        self.pages.write("index.html", "index.html", manifest=self.manifest)

    def _write_table(self, board: Board, rows: pd.DataFrame) -> None:
        layout, snapshot = board.layout, self._snapshot
        if layout.noun == "car":
            parts = page_parts([*layout.fields, "id"], partial(self.cars.frame, rows), self._zone)
        else:
            shown = rows[list(board.columns)].assign(page=_report_pages(rows, snapshot.currency))
            parts = page_parts(list(shown.columns), shown.filter, self._zone)
        first, later = next(parts), 0
        for later, part in enumerate(parts, 1):
            write_script(self._folder / f"{board.name}.{later}.js", snapshot.at, part)
        data = {
            "name": board.name,
            "built": snapshot.at.timestamp(),
            "count": len(rows),
            "currency": snapshot.currency,
            "layout": asdict(layout),
            "columns": board.columns,
            "terms": self._terms if "make" in layout.fields else None,
            "first": first,
            "later": later,
        }
        self.pages.write(
            f"{board.name}.html",
            "board.html",
            _BOARD_SCRIPTS if len(rows) else (),
            board=board,
            rows=len(rows),
            data=script_safe_json(data).decode(),
            valued=self._valued if board.name == "best_value" else None,
            valuer=snapshot.valuer,
        )


def _report_pages(rows: pd.DataFrame, usual: str) -> "pd.Series[str]":
    if "source" in rows:
        return derived(rows[["source"]], yard_page)
    return derived(rows[["make", "model", "currency"]], partial(model_page, usual=usual))


def _places() -> dict[str, Any]:
    return {
        "places": [
            (each.postcode, each.name, each.state, each.latitude, each.longitude)
            for each in gazetteer.all_places()
        ],
        "one_place_km": gazetteer.ONE_PLACE_KM,
        "city_postcodes": gazetteer.CITY_POSTCODES,
    }
