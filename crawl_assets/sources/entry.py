"""One row of a source list, checked, wherever it came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from slugify import slugify

from crawl_assets.model import SourceKind
from crawl_assets.sources.addresses import has_scheme, name_of, site_of, web_address, without_secrets
from crawl_assets.tabular import quoted
from resources.errors import BadInput

LONGEST_NAME = 300

PLACE = ("suburb", "state", "postcode")
# What a list may state of a source besides its name, URL and kind. "" clears one.
DETAILS = ("sitemap_url", "stock_url", "url_pattern", "group", *PLACE)

_NO_VALUE = re.compile(r"[-–—?]+|#?n/a|null|none", re.IGNORECASE)
_KINDS = {kind.value: kind for kind in SourceKind}
_STATES = {
    spelling.lower(): short
    for short, name in {
        "WA": "Western Australia",
        "SA": "South Australia",
        "NT": "Northern Territory",
        "QLD": "Queensland",
        "NSW": "New South Wales",
        "ACT": "Australian Capital Territory",
        "VIC": "Victoria",
        "TAS": "Tasmania",
    }.items()
    for spelling in (short, name)
}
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
    sitemap_url: str | None
    stock_url: str | None
    url_pattern: str | None
    group: str | None
    suburb: str | None
    state: str | None
    postcode: str | None


def key_of(name: str, site: str | None) -> str:
    """The slug of the name, or of the site for a name with no letter or digit."""
    return slugify(name.replace("’", "'")) or slugify(name_of(site))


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
            stock_url=_address("stock URL", cells.get("stock_url")),
            url_pattern=_pattern(cells.get("url_pattern")),
            group=_words("group", cells.get("group")),
            suburb=_words("suburb", cells.get("suburb")),
            state=(state := _state(cells.get("state"))),
            postcode=_postcode(cells.get("postcode"), state),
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
        shown = without_secrets(text or "")
        raise ValueError(f"the {label} {quoted(shown)} {error}") from None


def _words(label: str, text: str | None) -> str | None:
    if not text or _NO_VALUE.fullmatch(text):
        return "" if text == "" else None
    if len(words := " ".join(_storable(label, text).split())) > LONGEST_NAME:
        raise ValueError(f"the {label} {quoted(words)} is longer than {LONGEST_NAME} characters")
    return words


def _state(text: str | None) -> str | None:
    state = _words("state", text)
    return state and _STATES.get(state.lower().replace(".", ""), state)


def _postcode(text: str | None, state: str | None) -> str | None:
    """Undoes what a spreadsheet does to a number: 6,102 and 6102.00, and 800 for Darwin's 0800."""
    postcode = _words("postcode", text)
    if postcode and (number := re.fullmatch(r"(\d[,.'’ ]?\d{3}|\d{3})(?:[.,]00?)?", postcode)):
        return re.sub(r"\D", "", number[1]).zfill(4 if state in ("NT", "ACT") else 0)
    return postcode


def named_kind(text: str) -> SourceKind | None:
    return _KINDS.get(re.sub(r"ship$|\s", "", text.lower().removesuffix("s")))


def _kind(text: str) -> SourceKind | None:
    if not text:
        return None
    if kind := named_kind(text):
        return kind
    raise ValueError(f"the kind {quoted(text)} is not dealer, marketplace or feed")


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
