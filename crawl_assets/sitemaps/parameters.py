"""Session and tracking values in URLs: the well-known ones, and those that a site is seen to use."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

_WELL_KNOWN = re.compile(
    r"utm_\w+|[gd]clid|[gw]braid|gad_\w+|fbclid|msclkid|srsltid|mc_[ce]id|_g[al]"
    r"|\w*sess(ion)?_?id|aspsessionid\w+|cfid|cftoken|oscsid|zenid",
    re.IGNORECASE,
)
_IN_PATH = re.compile(r";([\w.-]+)=([^;/]*)")
_COOKIELESS_ASP = re.compile(r"/\((?:[A-Z]\([\w-]+\))+\)(?=/)")
_IN_A_FOLDER = re.compile(r"/((?=[a-z]*[0-9])[a-z0-9]{20,}|[0-9a-f-]{36})(?=/.)", re.IGNORECASE)
_FOLDER = "/"  # the name that such a value goes by
_TOKEN = re.compile(r"(?=.*[0-9])[\w%.=-]{8,}|\w{16,}")
MOST_LINKS_A_CAR = 4  # its picture, its title and its buttons may each carry a value of their own


class Suspect(NamedTuple):
    names: frozenset[str]
    url: str  # a car's URL that has them
    earlier: str | None = None  # the same URL, as it was with other values


def without_tracking(url: str, names: Collection[str] = ()) -> str:
    """The URL less its fragment, the well-known parameters and those named."""
    address, _, query = url.partition("#")[0].partition("?")

    def goes(name: str) -> bool:
        return name in names or bool(_WELL_KNOWN.fullmatch(name))

    if ";" in address or "(" in address:
        address = _IN_PATH.sub(
            lambda pair: "" if goes(pair[1]) else pair[0], _COOKIELESS_ASP.sub("", address)
        )
    if _FOLDER in names:
        address = _IN_A_FOLDER.sub("", address)
    kept = query and "&".join(pair for pair in query.split("&") if not goes(pair.partition("=")[0]))
    return f"{address}?{kept}" if kept else address


def parameters_of(url: str) -> dict[str, str]:
    address, _, query = url.partition("?")
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    folders = {_FOLDER: found[1]} if (found := _IN_A_FOLDER.search(address)) else {}
    return folders | dict(_IN_PATH.findall(address)) | {name: value for name, _, value in pairs}


def has_values(url: str) -> bool:
    return "=" in url or _IN_A_FOLDER.search(url) is not None


def suspects(urls: Collection[str], earlier: Collection[str]) -> Iterator[Suspect]:
    """Parameters of these cars' URLs that have changed since `earlier`, or look like a session's id."""
    now, before = _values(urls), _values(earlier)
    new_urls = [url for url in urls if url not in earlier]
    renewed = frozenset(name for name in now if name in before and now[name].isdisjoint(before[name]))
    groups = [renewed, *(frozenset([name]) for name in now if name in before)]
    for names in filter(None, dict.fromkeys(groups)) if 2 * len(new_urls) > len(urls) else ():
        was = {without_tracking(url, names): url for url in earlier}
        changed = [url for url in new_urls if without_tracking(url, names) in was]
        if changed and tells_cars_apart(urls, names):
            yield Suspect(names, changed[0], was[without_tracking(changed[0], names)])
    for name, values in now.items():
        having = [url for url in new_urls if name in parameters_of(url)] if len(values) == 1 else []
        if len(having) > 1 and name not in before and _TOKEN.fullmatch(min(values)):
            yield from (Suspect(frozenset([name]), url) for url in having[:3])  # the first may have gone


def tells_cars_apart(urls: Collection[str], names: Collection[str]) -> bool:
    """Whether the URLs would still do so without these parameters."""
    left = len({without_tracking(url, names) for url in urls})
    return left == len(urls) or (left > 1 and left * MOST_LINKS_A_CAR >= len(urls))


def _values(urls: Iterable[str]) -> dict[str, set[str]]:
    values: dict[str, set[str]] = defaultdict(set)
    for url in urls:
        for name, value in parameters_of(url).items():
            values[name].add(value)
    return values
