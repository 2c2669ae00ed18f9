"""Writes every file of one edition of the site."""

import shutil
from collections.abc import Mapping
from datetime import tzinfo
from pathlib import Path

import pandas as pd

from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.editions import MANIFEST
from crawl_assets.boards.site.downloads import write_downloads
from crawl_assets.boards.snapshot import Snapshot


def write_site(
    folder: Path, boards: Mapping[str, pd.DataFrame], snapshot: Snapshot, zone: tzinfo, *, previous: Path
) -> None:
    for name in BOARDS:
        if name in boards:
            write_downloads(folder, name, boards[name], zone)
        else:
            for path in previous.glob(f"{name}.*"):
                shutil.copy(path, folder)
    (folder / MANIFEST).write_text("{}")
    links = "".join(f'<li><a href="{path.name}">{path.stem}</a>' for path in sorted(folder.glob("*.csv")))
    (folder / "index.html").write_text(f"<!doctype html><title>Yardwatch</title><ul>{links}</ul>")
