"""One row of a source list, checked, wherever it came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from slugify import slugify

from crawl_assets.model import SourceKind
from crawl_assets.sources.addresses import has_scheme, site_of, web_address
from crawl_assets.tabular import Layout, quoted, read_table
from resources.errors import BadInput

LONGEST_NAME = 300

LAYOUT = Layout(
    columns={
        "name": (
            *("name", "dealer name", "dealership name", "source name", "trading name", "business name"),
            *("company name", "yard name", "site name", "dealer", "dealership", "yard", "business"),
            *("company", "source", "title"),
        ),
        "url": (
            *("url", "website", "website url", "site url", "dealer url", "dealer website", "base url"),
            *("web address", "website address", "homepage", "homepage url", "domain", "web", "link", "site"),
        ),
        "kind": ("kind", "source kind", "source type"),
        "enabled": ("enabled", "is enabled", "active", "is active"),
        "sitemap_url": ("sitemap url", "sitemap"),
        "url_pattern": ("url pattern",),
    },
    needs=("url",),
    bare_column="url",
)

_YES_OR_NO = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "on", "enabled", "active"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "off", "disabled", "inactive"), False),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """None is "not stated", which leaves a known source's value as it is."""

    place: str  # where it stands in its list, such as "line 7"
    name: str | None
    url: str | None
    site: str | None
    scheme_typed: bool
    kind: SourceKind | None
    enabled: bool | None
    sitemap_url: str | None  # "" clears it
    url_pattern: str | None  # "" clears it


def key_of(name: str, site: str | None) -> str:
    """The slug of the name, or of the site for a name with no letter or digit."""
    return slugify(name) or slugify(site or "")


def read_entries(path: Path) -> list[Entry]:
    rows = read_table(path, LAYOUT).rows
    if not rows:
        raise BadInput(f"{path} lists no sources.")
    try:
        return [to_entry(f"line {row.line}", row.cells) for row in rows]
    except BadInput as error:
        raise BadInput(f"{path}, {error}") from None


def to_entry(place: str, cells: Mapping[str, str]) -> Entry:
    try:
        name, kind = _name(cells.get("name", "")), _kind(cells.get("kind", ""))
        url = _address("URL", cells.get("url"))
        if not url and kind is not SourceKind.FEED:
            raise ValueError(f"{quoted(name) if name else 'the row'} has no URL")
        if not url and not key_of(name or "", None):
            raise ValueError("a feed with no URL needs a name with a letter or a digit")
        return Entry(
            place=place,
            name=name,
            url=url or None,
            site=site_of(url) if url else None,
            scheme_typed=has_scheme(cells.get("url", "")),
            kind=kind,
            enabled=_enabled(cells.get("enabled", "")),
            sitemap_url=_address("sitemap URL", cells.get("sitemap_url")),
            url_pattern=_pattern(cells.get("url_pattern")),
        )
    except ValueError as error:
        raise BadInput(f"{place}: {error}.") from None


def _storable(label: str, text: str) -> str:
    if re.search("[\x00\ud800-\udfff]", text):
        raise ValueError(f"the {label} {quoted(text)} holds bytes that are not text")
    return text


def _name(text: str) -> str | None:
    if len(name := _storable("name", text.strip())) > LONGEST_NAME:
        raise ValueError(f"the name {quoted(name)} is longer than {LONGEST_NAME} characters")
    return name or None


def _address(label: str, text: str | None) -> str | None:
    try:
        return text and web_address(text)
    except ValueError as error:
        shown = re.sub(r":[^:/@]*@", ":…@", text or "")  # a password stays out of the message
        raise ValueError(f"the {label} {quoted(shown)} {error}") from None


def _kind(text: str) -> SourceKind | None:
    word = re.sub(r"ship$|\s", "", text.lower().removesuffix("s"))
    try:
        return SourceKind(word) if text else None
    except ValueError:
        raise ValueError(f"the kind {quoted(text)} is not dealer, marketplace or feed") from None


def _enabled(text: str) -> bool | None:
    if text and text.lower() not in _YES_OR_NO:
        raise ValueError(f"enabled is {quoted(text)}, not true or false")
    return _YES_OR_NO.get(text.lower())


def _pattern(text: str | None) -> str | None:
    if text:
        try:
            re.compile(_storable("URL pattern", text))
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"the URL pattern {quoted(text)} is not a regular expression: {error}") from None
    return text
