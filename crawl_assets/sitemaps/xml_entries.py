"""The entries of an XML sitemap, sitemap index, RSS feed or Atom feed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawl_assets.sitemaps.xml_tokens import UNREADABLE, Token, attributes_of, tokens, unescaped

DEEPEST = 64


class Dialect(NamedTuple):
    entries: tuple[str, ...]
    address: str
    dates: tuple[str, ...]


_SITEMAP = Dialect(("url", "sitemap"), "loc", ("lastmod",))
_RSS = Dialect(("item",), "link", ("pubdate",))
_ATOM = Dialect(("entry",), "link", ("updated",))
DIALECTS = {"urlset": _SITEMAP, "sitemapindex": _SITEMAP, "rss": _RSS, "rdf": _RSS, "feed": _ATOM}


class XmlEntries:
    """Iterates over (address, date) pairs. An address that damage has touched is given as UNREADABLE."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self.root: str | None = None
        self.damaged = False
        self._pieces = pieces
        self._dialect = _SITEMAP
        self._open: list[str] = []
        self._entry_depth = 0  # 0 outside an entry
        self._address_tag = ""
        self._address: str | None = None
        self._date: str | None = None
        self._text: list[str] | None = None  # of the innermost element, while it has held nothing else
        self._finished: list[tuple[str, str | None]] = []

    @property
    def ended(self) -> bool:
        return not self._open

    def __iter__(self) -> Iterator[tuple[str, str | None]]:
        for token, name, text in tokens(self._pieces):
            if not self._open:
                if name in ("html", "head", "body"):
                    break
                self._outside(token, name)
            elif token is Token.LEAF and name not in self._dialect.entries:
                self._text = None
                self._field(name, unescaped(text))
            else:
                self._inside(token, name, text)
            if self._finished:
                yield from self._finished
                self._finished.clear()
        self._end_entry()
        yield from self._finished

    def _outside(self, token: Token, name: str) -> None:
        """Servers print warnings before the document and footers after it."""
        local = name.rpartition(":")[2]
        if local in DIALECTS and token in (Token.OPEN, Token.LEAF):
            self.root, self._dialect = local, DIALECTS[local]
            if token is Token.OPEN:
                self._open.append(name)
        elif local == self._dialect.address:
            self.damaged = True

    def _inside(self, token: Token, name: str, text: str) -> None:
        if token is Token.OPEN:
            self._start(name, text)
        elif token is Token.CLOSE:
            self._end(name)
        elif token is Token.LEAF:
            self._start(name, "")
            self._inside(Token.TEXT, "", text)
            self._end(name)
        elif token is Token.DAMAGE:
            self.damaged, self._text = True, None
        elif self._text is not None:
            self._text.append(text if token is Token.CDATA else unescaped(text))

    def _start(self, name: str, attributes: str) -> None:
        prefix, colon, local = name.rpartition(":")
        self._text = []
        if local in self._dialect.entries and not (self._entry_depth and self._is_extension(prefix + colon)):
            if self._entry_depth:  # the one before was never closed
                self.damaged, self._text = True, None
                del self._open[self._entry_depth - 1 :]
                self._end_entry()
            self._entry_depth = len(self._open) + 1
            self._address_tag = prefix + colon + self._dialect.address
        elif self._dialect is _ATOM and name == self._address_tag:
            link = attributes_of(attributes)
            if link.get("rel", "alternate") == "alternate" and "href" in link:
                self._field(name, link["href"])
        if len(self._open) < DEEPEST:
            self._open.append(name)

    def _is_extension(self, prefix: str) -> bool:
        return prefix + self._dialect.address != self._address_tag

    def _end(self, name: str) -> None:
        text, self._text = self._text, None
        if self._open[-1] != name:
            self.damaged, text = True, None
            if name not in self._open:
                return
        while self._open.pop() != name:
            pass
        if len(self._open) < self._entry_depth:
            if text is not None and self._address is None:  # some put the address straight in the entry
                self._address = "".join(text)
            self._end_entry()
        elif text is not None and not (self._dialect is _ATOM and name == self._address_tag):
            self._field(name, "".join(text))

    def _field(self, name: str, text: str) -> None:
        if len(self._open) != self._entry_depth:
            self.damaged |= name == "loc" and not self._entry_depth
        elif name != self._address_tag:
            if name.rpartition(":")[2] in self._dialect.dates:
                self._date = text
        elif self._address is None:
            self._address = text
        elif self._dialect is _SITEMAP:  # the tags between two entries are missing
            self.damaged = True
            self._finished.append((text, None))

    def _end_entry(self) -> None:
        if self._entry_depth:
            self._finished.append((UNREADABLE if self._address is None else self._address, self._date))
        self._entry_depth, self._address, self._date = 0, None, None
