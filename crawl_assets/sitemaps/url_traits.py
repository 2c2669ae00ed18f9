"""What a URL's own words suggest, before any page of its site has been read."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from crawl_assets.vocabulary.makes import ALIASES, MAKES


class Promise(IntEnum):
    """How much a URL looks like one car's page."""

    NONE = 0  # a picture or a document
    UNLIKELY = 1  # a blog post, a stock list
    PLAIN = 2  # words alone
    POSSIBLE = 3  # an opaque id
    LIKELY = 4


class Traits(NamedTuple):
    host: str
    section: str  # the first folder, or "" when there is none
    depth: int
    query_keys: str
    has_year: bool
    has_make: bool
    has_id: bool
    promise: Promise


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOCK_WORDS = _words(
    """stock stocklist instock inventory cars vehicles autos used usedcars preowned owned demo demos
    demonstrator demonstrators search searchused searchnew searchall results listings showroom sale buy
    catalogue catalog browse occasions occasion gebrauchtwagen fahrzeuge"""
)
_LIST_FILLERS = _words(
    """our all new pre for in and view list page index car vehicle current certified approved quality second
    hand a find shop the range available trucks vans utes suvs 4x4s en au nz us uk html htm php asp aspx"""
)
_CAR_WORDS = STOCK_WORDS | _words(
    "car vehicle auto detail details vehicledetail vehicledetails listing vdp vin"
)
_OTHER_WORDS = _words(
    """blog blogs news article articles post posts review reviews research advice guide guides tips tag tags
    category author about aboutus contact contactus privacy terms faq faqs careers service servicing parts
    accessories finance insurance warranty testimonials team staff events sell compare comparison brochure
    brochures login account cart checkout enquire enquiry"""
)
_FILES = tuple(
    f".{ending}"
    for ending in _words("jpg jpeg png gif webp avif svg ico pdf doc docx zip mp4 css js woff woff2")
)
_MAKE_WORDS = frozenset(
    word
    for name in (*MAKES, *ALIASES)
    for words in [re.findall("[a-z]+", name.lower())]
    for word in ("".join(words), max(words, key=len))
) - _words("great vehicles performance special automobiles")
_YEARS = frozenset(map(str, range(1920, 2050)))

_SEPARATORS = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256))
_ESCAPE = re.compile("%[0-9a-f]{2}")
# A number of four digits or more that is no year, or a jumble such as a VIN.
_ID = re.compile(
    r"[0-9](?:(?<![0-9]{2})(?!(?:(?<=1)9|(?<=2)0)[0-9]{2}(?![0-9]))[0-9]{3}|[a-z]++[0-9]++[a-z])"
)
# A short number that ends the path or fills a segment. Beside a make alone, it is a model: Mazda 3, RAV4.
_SHORT_ID = re.compile(r"(?<![0-9])[0-9]{1,3}(?:/|\.[a-z]{3,5})?$|[/=][0-9]{1,3}[/&?]")
_PAGE_NUMBER = re.compile(r"/page[/-]?[0-9]+/?$")
_PAGING_PAIRS = re.compile(r"(?:^|&)(?:\w*(?:limit|sort)\w*|(?:per)?page(?:no|size)?|pn)=[^&]*")
_SEARCH_PHRASE = re.compile(r"(used|owned|demo|new)[-_](cars|vehicles)|(cars|vehicles)[-_]for[-_]sale")
_QUERY_VALUES = re.compile("=[^&]*")


def split_url(url: str) -> tuple[str, str, str]:
    """Host, path and query, several times faster than urlsplit."""
    address, _, query = url.partition("#")[0].partition("?")
    host, slash, path = address.partition("//")[2].partition("/")
    return host, slash + path, query


@lru_cache(maxsize=4096)  # every page of a list has the site's menu
def traits_of(url: str) -> Traits:
    host, path, query = split_url(url.lower())
    query = _PAGING_PAIRS.sub("", query)
    text = _ESCAPE.sub("-", f"{path}?{query}" if query else path)
    words = set(_split(text))
    segments = path.strip("/").split("/")
    section = segments[0] if len(segments) > 1 or query else ""
    has_year, has_make = not _YEARS.isdisjoint(words), not _MAKE_WORDS.isdisjoint(words)
    last = segments[-1]
    has_id = bool(
        _ID.search(text)
        or (len(last) > 7 and last.isalnum() and not last.isalpha())
        or ((has_year or not has_make) and _SHORT_ID.search(text))
    )
    if path.endswith(_FILES):
        promise = Promise.NONE
    elif is_other_section(section) or text in ("", "/") or ("page" in words and _is_later_page(words)):
        promise = Promise.UNLIKELY
    elif not _OTHER_WORDS.isdisjoint(words) and not (has_year and has_make and has_id):
        promise = Promise.PLAIN if section or has_id or has_make else Promise.UNLIKELY
    elif has_year + has_make + has_id > 1 or (has_id and not _CAR_WORDS.isdisjoint(words)):
        promise = Promise.LIKELY
    elif has_id or has_year:
        promise = Promise.POSSIBLE
    else:
        promise = Promise.UNLIKELY if _is_list(words) else Promise.PLAIN
    keys = _QUERY_VALUES.sub("", query) if "=" in query and not has_year else ""
    return Traits(host, section, len(segments), keys, has_year, has_make, has_id, promise)


def is_stock_list_url(url: str, *, strict: bool = False) -> bool:
    """Whether the path is that of a whole stock list, such as /used-cars, /inventory or /stock/page/2."""
    _, path, query = split_url(url.lower())
    path = _PAGE_NUMBER.sub("", path.partition(";")[0]).rstrip("/")
    if names_one_car(query):
        return False
    folder, _, last = path.rpartition("/")
    if (plainly := _is_list(set(_split(path)))) or strict:
        return plainly
    # A dealer's folder may come before the list, and a town's name after its words.
    words = set(_split(last))
    about_stock = _is_list(words) or bool(_SEARCH_PHRASE.search(last) and _OTHER_WORDS.isdisjoint(words))
    return about_stock and not re.search("[0-9]", last) and not is_other_section(folder)


def is_only_a_list(url: str) -> bool:
    """Nothing in the address could name a car, so a page here that reads as one is a list of one."""
    may_name_a_car = re.search("[0-9]", split_url(url)[2]) or traits_of(url).has_make
    return is_stock_list_url(url, strict=True) and not may_name_a_car


def is_other_section(section: str) -> bool:
    words = _split(section)
    return len(words) <= 3 and not _OTHER_WORDS.isdisjoint(words) and STOCK_WORDS.isdisjoint(words)


def is_car_section(section: str) -> bool:
    return _CAR_WORDS.union(_LIST_FILLERS).issuperset(_split(section))


def names_one_car(query: str) -> bool:
    return bool(
        re.search(r"(?:^|&)(?:(?:car|vehicle|listing|stock)[_-]?(?:id|no|number)?|id|vin|ref)=\w*\d", query)
    )


def _split(text: str) -> list[str]:
    return text.encode("ascii", "replace").translate(_SEPARATORS).decode().split()


def _is_list(words: set[str]) -> bool:
    return not STOCK_WORDS.isdisjoint(words) and words - STOCK_WORDS <= _LIST_FILLERS


def _is_later_page(words: set[str]) -> bool:
    return _is_list({word for word in words if not word.isdigit()})
