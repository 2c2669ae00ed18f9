"""Dealers found on a map: GeoJSON from OpenStreetMap, Overture or All the Places, and Overpass's JSON."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import orjson
from sqlalchemy import Connection

from crawl_assets.sources.addresses import domain_of, web_address
from crawl_assets.sources.editing import import_sources
from crawl_assets.sources.entries import Entries
from crawl_assets.sources.entry import Entry, key_of, to_entry
from crawl_assets.sources.queries import whole_list
from crawl_assets.sources.report import ImportReport
from resources.counts import counted, first_few
from resources.errors import BadInput

LARGEST_FILE = 512 * 2**20
MOST_NAMED = 5

# Where each map keeps a value, as paths into a place's properties. The first that is filled counts.
_PATHS = {
    "url": ("website", "contact:website", "url", "websites"),
    "name": ("name", "names.primary", "operator", "brand"),
    "branch": ("branch",),
    "suburb": ("addr:suburb", "addr:city", "addresses.locality"),
    "state": ("addr:state", "addresses.region"),
    "postcode": ("addr:postcode", "addresses.postcode"),
    "trade": ("shop", "basic_category", "taxonomy.primary", "categories.primary", "amenity"),
    "status": ("operating_status",),
}
_SELLS_CARS = re.compile(r"(^|;)\s*car\s*($|;)|(^|_)(car|auto|automotive)_dealer")
# A dealer with no site of its own gives its page on one of these.
_NOT_ITS_OWN = re.compile(
    r"(^|\.)(facebook|fb|instagram|linktr|google|goo|youtube|yellowpages|truelocal|"
    r"carsales|gumtree|autotrader|carsguide|drive|ebay)(\.com?)?\.[a-z]+$"
)
# Any other JSON is a list of sources, such as our own export.
_OPENS_A_MAP = re.compile(rb'\{.*"(?:features|elements|geometry|properties|tags)"\s*:\s*[\[{]', re.DOTALL)
_AROUND_RECORDS = b"\x1e \t\r\n"  # a GeoJSON sequence may begin each line with a record separator


def is_geojson(path: Path) -> bool:
    if not path.is_file():
        return False
    if "geojson" in path.suffix.lower():
        return True
    try:
        with path.open("rb") as file:
            return bool(_OPENS_A_MAP.match(_trimmed(file.read(4096))))
    except OSError:
        return False  # the spreadsheet reader says why


def read_places(path: Path) -> Entries:
    """One entry for each site. A map is untidy, so a place that cannot be used costs only itself."""
    found: dict[str, Entry] = {}
    passed_over: Counter[str] = Counter()
    unusable = []
    places = [
        {column: text for column, paths in _PATHS.items() if (text := _first(properties, paths))}
        for properties in _places(path)
    ]
    # In a file of dealers alone, a place need not say that it is one.
    is_mixed = not all(_SELLS_CARS.search(cells["trade"]) for cells in places if "trade" in cells)
    for number, cells in enumerate(places, 1):
        if is_mixed and not _SELLS_CARS.search(cells.get("trade", "")):
            passed_over["not marked as a car dealer"] += 1
        elif cells.get("status") == "permanently_closed":
            passed_over["closed"] += 1
        elif "url" not in cells:
            passed_over["with no website"] += 1
        elif not (entry := _entry(f"place {number}", cells)):
            unusable.append(f"place {number}")
        elif _NOT_ITS_OWN.search(entry.site or ""):
            passed_over["with only a page on another's site"] += 1
        elif (first := found.setdefault(entry.site or "", entry)) is not entry:
            passed_over["at the same site as another"] += 1
            if first.name != entry.name:  # branches, which the site's own name suits better than any one's
                found[entry.site or ""] = replace(first, name=None)
    notes = [f"Passed over {counted(count, 'place')} {why}." for why, count in passed_over.items()]
    if unusable:
        notes.append(
            f"Passed over for a website or name that is unusable: {first_few(unusable, MOST_NAMED)}."
        )
    if not found:
        raise BadInput(" ".join([f"{path} has no car dealer with a website.", *notes]))
    return Entries(list(found.values()), notes, are_finds=True)


def import_places(connection: Connection, entries: Sequence[Entry], now: datetime) -> ImportReport:
    """Only adds: a map's name for a known site, or its namesake in another town, changes no source."""
    listed = [source for source in whole_list(connection) if not source.removed_at]
    known = {domain_of(source.url): source.key for source in listed if source.url}
    taken, new = {source.key for source in listed}, []
    for entry in entries:
        if entry.site not in known:
            name = entry.name or entry.site or ""
            names = (name, f"{name} {entry.suburb or ''}".strip(), f"{name} ({entry.site})")
            name = next((each for each in names if key_of(each, entry.site) not in taken), names[-1])
            taken.add(key_of(name, entry.site))
            new.append(replace(entry, name=name))
    report = import_sources(connection, new, now)
    report.unchanged += [known[entry.site] for entry in entries if entry.site in known]
    report.absent = []
    return report


def _places(path: Path) -> Iterator[dict[str, Any]]:
    if path.stat().st_size > LARGEST_FILE:
        raise BadInput(f"{path} is larger than {LARGEST_FILE // 2**20} MB. Take a smaller area at a time.")
    for document in _documents(path):
        features = document.get("features", document.get("elements", [document]))
        for feature in features if isinstance(features, list) else ():
            properties = feature.get("properties") or feature if isinstance(feature, dict) else None
            if isinstance(properties, dict):
                yield tags if isinstance(tags := properties.get("tags"), dict) else properties


def _documents(path: Path) -> Iterator[dict[str, Any]]:
    """The whole file as one, or one on each line."""
    text = _trimmed(path.read_bytes())
    first, _, rest = text.partition(b"\n")
    is_sequence = first.rstrip().endswith(b"}") and _trimmed(rest).startswith(b"{")
    for before, part in enumerate(text.splitlines() if is_sequence else [text]):
        try:
            document = orjson.loads(_trimmed(part) or b"{}")
        except orjson.JSONDecodeError as error:
            raise BadInput(f"{path}, line {before + error.lineno}: this is not JSON ({error.msg}).") from None
        if document and isinstance(document, dict):
            yield document


def _trimmed(text: bytes) -> bytes:
    return text.removeprefix(codecs.BOM_UTF8).strip(_AROUND_RECORDS)


def _first(properties: dict[str, Any], paths: Sequence[str]) -> str | None:
    for path in paths:
        value: Any = properties
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
            value = value[0] if value and isinstance(value, list) else value
        if isinstance(value, str | int) and (text := str(value).strip()):
            return text
    return None


def _entry(place: str, cells: dict[str, str]) -> Entry | None:
    """At its home page: a map's link often leads to a branch's page, or carries a tracking value."""
    name, branch = cells.get("name", ""), cells.get("branch", "")
    try:
        parts = urlsplit(web_address(cells["url"].partition(";")[0]))
        tidied = {
            "url": f"{parts.scheme}://{parts.netloc.lower()}",
            "name": name if branch.lower() in name.lower() else f"{name} {branch}",
            **({"state": re.sub(r"^[A-Z]{2}-", "", cells["state"])} if "state" in cells else {}),
        }
        return to_entry(place, cells | tidied)
    except (ValueError, BadInput):
        return None
