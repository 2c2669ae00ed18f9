"""A sitemap file's bytes to its URLs, a piece at a time. Any bytes will do, and no URL is ever altered."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain
from urllib.parse import urljoin

from w3lib.encoding import html_body_declared_encoding, read_bom

from crawl_assets.sitemaps.xml_entries import XmlEntries
from crawl_assets.sitemaps.xml_tokens import UNREADABLE
from resources.fetcher.unpacking import GZIP_MAGIC, PIECE_BYTES, Damaged, Unpacker

MAX_BYTES = 100 * 1024 * 1024  # unpacked; twice what the protocol allows
MAX_PARTS = 4_000_000  # tags, lines or entities: each costs time, however few bytes it has
MAX_ENTRIES = 500_000  # ten times what the protocol allows
MAX_URL_BYTES = 2047
LONGEST_DATE = 64

_WEB_ADDRESS = re.compile(r"(?i:https?)://[^\s/?#<>]++[^\x00-\x1f\x7f\ufffd\ud800-\udfff]*+")
_NOT_A_PAGE = ("mailto:", "tel:", "javascript:")
_MARKUP = re.compile(r"\A\s*<|<(?:\?xml|urlset|sitemapindex)\b")
_LINE_END = re.compile(r"[\r\n]+")


class Kind(StrEnum):
    URLSET = "urlset"
    INDEX = "index"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Sitemap:
    kind: Kind
    entries: dict[str, str | None] = field(default_factory=dict)  # each URL, with its lastmod as written
    problem: str = ""  # why it is not complete, in words that follow the file's name

    @property
    def complete(self) -> bool:
        return not self.problem


def parse_sitemap(body: bytes, url: str | None = None, *, cut: bool = False) -> Sitemap:
    """`url` resolves entries that start with a slash. `cut` says that the body is known to end early."""
    content = _Content(body, cut)
    try:
        return _parse(content, url)
    except Damaged:
        # Corrupt gzip unpacks to plausible text, and only the checksum at its end gives it away.
        return Sitemap(Kind.NONE, problem="is a damaged gzip file")


def is_usable_url(url: str) -> bool:
    return bool(_WEB_ADDRESS.fullmatch(url)) and UNREADABLE not in url and len(url.encode()) <= MAX_URL_BYTES


class _Content:
    """The unpacked bytes, in pieces. Once they are read, `problem` says if they ended early."""

    def __init__(self, body: bytes, cut: bool) -> None:
        self._body = body
        self.problem = "is cut short" if cut else ""

    def __iter__(self) -> Iterator[bytes]:
        size = parts = 0
        for piece in self._pieces():
            yield piece
            if (size := size + len(piece)) > MAX_BYTES:
                self.problem = f"is larger than our limit of {MAX_BYTES:,} bytes"
                return
            if size > PIECE_BYTES and (parts := parts + max(map(piece.count, b"<&\n\r"))) > MAX_PARTS:
                self.problem = f"has more tags or lines than our limit of {MAX_PARTS:,}"
                return

    def _pieces(self) -> Iterator[bytes]:
        slices = (self._body[start : start + PIECE_BYTES] for start in range(0, len(self._body), PIECE_BYTES))
        if not self._body.startswith(GZIP_MAGIC):
            yield from slices
            return
        unpacker = Unpacker()
        for each in slices:
            yield from filter(None, unpacker.feed(each))
        if not unpacker.whole:
            self.problem = "is cut short"


def _parse(content: _Content, base: str | None) -> Sitemap:
    pieces = iter(content)
    first = next(pieces, b"")
    # As XML has it: a mark, else the declaration, else UTF-8. A guess from the bytes could alter URLs.
    encoding = read_bom(first)[0] or html_body_declared_encoding(first[:1024]) or "utf-8"
    decoded = codecs.iterdecode(chain([first], pieces), encoding, "replace")
    start = next(decoded, "").removeprefix("\ufeff")
    text = chain([start], decoded)
    if _MARKUP.search(start, 0, 4096):
        xml = XmlEntries(text)
        entries, unusable = _collect(xml, base)
        kind = Kind.NONE if xml.root is None else Kind.INDEX if xml.root == "sitemapindex" else Kind.URLSET
        problem = "is cut short" if not xml.ended else "is damaged" if xml.damaged else ""
    else:
        entries, unusable = _collect(((line, None) for line in _lines(text, content)), None)
        kind, problem = Kind.URLSET if entries else Kind.NONE, ""
    if kind is Kind.NONE:
        return Sitemap(kind, problem=content.problem or ("is not a sitemap" if first else "is empty"))
    if len(entries) > MAX_ENTRIES:
        entries.popitem()
        return Sitemap(
            kind, entries, f"gave {MAX_ENTRIES:,} of its {MAX_ENTRIES + 1:,} or more URLs (our limit)"
        )
    if unusable and not problem:
        problem = f"has no usable URL in {unusable:,} of {unusable + len(entries):,} entries"
    return Sitemap(kind, entries, content.problem or problem)


def _lines(pieces: Iterable[str], content: _Content) -> Iterator[str]:
    held = ""
    for piece in pieces:
        *lines, held = _LINE_END.split(held + piece)
        yield from (line for line in lines if not line.lstrip().startswith("#"))
        if len(held) > PIECE_BYTES:
            held = UNREADABLE
    if not content.problem and not held.lstrip().startswith("#"):  # half a URL is another URL
        yield held


def _collect(found: Iterable[tuple[str, str | None]], base: str | None) -> tuple[dict[str, str | None], int]:
    entries: dict[str, str | None] = {}
    unusable = 0
    for address, date in found:
        url = address.strip()
        if base and url.startswith("/"):
            url = _resolved(base, url)
        if is_usable_url(url):
            date = (date or "").strip()
            entries.setdefault(url, date if 0 < len(date) <= LONGEST_DATE and date.isprintable() else None)
            if len(entries) > MAX_ENTRIES:
                break
        elif url and not url.startswith(_NOT_A_PAGE):
            unusable += 1
    return entries, unusable


def _resolved(base: str, path: str) -> str:
    try:
        return urljoin(base, path) if path.isprintable() else UNREADABLE
    except ValueError:
        return UNREADABLE
