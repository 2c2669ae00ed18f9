"""Writes every file of one edition of the site."""

import shutil
from collections.abc import Collection
from datetime import tzinfo
from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from crawl_assets.boards.building import build
from crawl_assets.boards.catalogue import BOARDS, Board, Published
from crawl_assets.boards.editions import MANIFEST
from crawl_assets.boards.site.car_files import CarFiles
from crawl_assets.boards.site.downloads import write_downloads
from crawl_assets.boards.site.highlights import highlight
from crawl_assets.boards.site.layouts import LAYOUTS, SEARCH
from crawl_assets.boards.site.page_data import page_data
from crawl_assets.boards.site.rendering import Pages
from crawl_assets.boards.site.script_values import script_safe_json
from crawl_assets.boards.snapshot import Snapshot

HIGHLIGHTS = 5
PREVIEW_ROWS = 10
TABLE_SCRIPTS = ("cars", "plots", "market", "rows", "cells", "board")
CAR_SCRIPTS = ("cars", "plots", "car")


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
    edition.write_the_rest(downloads="days_on_yard" if "days_on_yard" in names else None)
    return published


class _Edition:
    def __init__(self, folder: Path, snapshot: Snapshot, zone: tzinfo) -> None:
        self._folder, self._snapshot, self._zone = folder, snapshot, zone
        # First, while little else is in memory.
        self._valued = snapshot.live["vehicle"][snapshot.appraisals["estimate"].notna()].nunique()
        self._cars = CarFiles(snapshot)
        self.pages = Pages(folder, snapshot, zone)
        self.manifest: dict[str, Any] = {}

    def write_board(self, board: Board) -> Published:
        built = build(board.name, self._snapshot)
        write_downloads(self._folder, board.name, built, self._zone)
        self._write_table(board, built.rows, downloads=board.name)
        preview = built.first(PREVIEW_ROWS)
        of_cars = LAYOUTS[board.name].noun == "car"
        keys = self._cars.keys(built.rows.head(HIGHLIGHTS)) if of_cars else [None] * HIGHLIGHTS
        self.manifest[board.name] = {
            "published": self.pages.coverage["published"],
            "rows": len(built),
            "highlights": [
                highlight(board.name, row, key, self._snapshot.currency, self._zone)
                for row, key in zip(preview, keys, strict=False)
            ],
        }
        return Published(len(built), preview)

    def write_the_rest(self, downloads: str | None) -> None:
        """`downloads` names the board whose files hold the same cars as the search."""
        folder = self._folder
        self._write_table(SEARCH, self._cars.for_sale, downloads)
        self._cars.write(folder / "cars", self._zone)
        self.pages.write("car.html", "car.html", CAR_SCRIPTS)
        (folder / MANIFEST).write_bytes(script_safe_json(self.manifest))
        self.pages.write("index.html", "index.html", manifest=self.manifest, layouts=LAYOUTS)

    def _write_table(self, board: Board, rows: pd.DataFrame, downloads: str | None) -> None:
        layout = LAYOUTS[board.name]
        self.pages.write(
            f"{board.name}.html",
            "board.html",
            TABLE_SCRIPTS if len(rows) else (),
            board=board,
            layout=layout,
            rows=len(rows),
            data=page_data(rows, layout, self._cars, self._zone),
            downloads=downloads,
            valued=self._valued if board.name == "best_value" else None,
            valuer=self._snapshot.valuer,
        )
