"""Replaces the whole site in one step: `site` links to a finished folder, and renaming a link is atomic."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from resources.errors import YardwatchError

MANIFEST = "boards.json"
_EDITIONS = "editions"


@contextmanager
def next_edition(site: Path) -> Iterator[Path]:
    """Gives an empty folder, which becomes the site if the block ends well. The caller holds the lock."""
    editions = site.with_name(_EDITIONS)
    editions.mkdir(exist_ok=True)
    if site.exists() and not site.is_symlink():
        _adopt(site, editions)
    # What a killed publisher left goes now, and so does the edition before this one: its readers are done.
    erase_other_editions(site)
    folder = editions / uuid.uuid4().hex
    folder.mkdir()
    yield folder
    for path in (*folder.rglob("*"), folder):
        _flush(path)
    _point(site, folder)


def erase_other_editions(site: Path) -> None:
    for stale in site.with_name(_EDITIONS).iterdir():
        if stale.is_dir() and not stale.is_symlink() and stale.resolve() != site.resolve():
            shutil.rmtree(stale)


def _adopt(site: Path, editions: Path) -> None:
    """A data folder restored from a copy may hold a real folder where the link was."""
    if not site.is_dir() or (any(site.iterdir()) and not (site / MANIFEST).exists()):
        raise YardwatchError(f"{site} is not a site that Yardwatch published. Move it out of the way.")
    _point(site, site.rename(editions / uuid.uuid4().hex))


def _point(site: Path, folder: Path) -> None:
    link = site.with_name(".site.next")
    link.unlink(missing_ok=True)
    link.symlink_to(folder.relative_to(site.parent), target_is_directory=True)
    link.replace(site)


def _flush(path: Path) -> None:
    """Or a power cut could leave the link pointing at empty files."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
