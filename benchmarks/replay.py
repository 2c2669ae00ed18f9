"""Any number of cars' pages, replayed from a few real ones of each site.

Each car takes one of its site's pages. Every number that the site's pages do not all share gets new last
digits, the same wherever that number stands on the page, so that no two cars are alike.
"""

import json
import re
from collections import defaultdict
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

_NUMBER = re.compile(rb"(?<![\d,])(\d{1,3}(?:,\d{3})+|\d{3,})(?![\d,]\d)")
_YEAR = re.compile(rb"(?:19|20)\d\d")


class ReplayedSite:
    def __init__(self, name: str, pages: list[bytes]) -> None:
        self.name = name
        self._pages = [_NUMBER.split(page) for page in pages]
        self._shared = set.intersection(*({*map(_digits, parts[1::2])} for parts in self._pages))

    def page(self, car: int) -> bytes:
        """The same bytes for the same car."""
        parts, chance = list(self._pages[car % len(self._pages)]), Random(car)
        endings: defaultdict[bytes, int] = defaultdict(lambda: chance.randrange(100))
        for at in range(1, len(parts), 2):
            if (digits := _digits(parts[at])) not in self._shared:
                width = 1 if _YEAR.fullmatch(digits) else 2  # a year stays in its decade
                parts[at] = parts[at][:-width] + (b"%02d" % endings[digits])[-width:]
        return b"".join(parts)


def replayed_sites(*folders: Path, least: int = 2) -> list[ReplayedSite]:
    """Each site that has so many different cars' pages in these folders, by their `manifest.jsonl`."""
    pages: defaultdict[str, dict[bytes, None]] = defaultdict(dict)
    for folder in folders:
        for entry in map(json.loads, (folder / "manifest.jsonl").read_text(encoding="utf-8").splitlines()):
            site = entry.get("site") or urlsplit(entry.get("url") or "").hostname
            if site and entry.get("kind", "vehicle") == "vehicle":
                pages[site.removeprefix("www.")][(folder / entry["file"]).read_bytes()] = None
    return [ReplayedSite(site, list(own)) for site, own in sorted(pages.items()) if len(own) >= least]


def _digits(number: bytes) -> bytes:
    return number.replace(b",", b"")
