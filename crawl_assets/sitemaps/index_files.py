"""A compact copy of a parsed sitemap, kept between passes so that a 304 can reuse its URLs."""

import zlib
from dataclasses import dataclass, field

import orjson

from crawl_assets.sitemaps.parsing import Kind, Sitemap
from resources.fetcher import Reply


@dataclass(frozen=True, slots=True)
class IndexFile:
    url: str
    etag: str | None
    last_modified: str | None
    contents: bytes = field(repr=False)

    @property
    def validators(self) -> set[str]:
        return set(filter(None, (self.etag, self.last_modified)))


def pack(url: str, reply: Reply, sitemap: Sitemap) -> IndexFile:
    contents = zlib.compress(orjson.dumps([sitemap.kind, sitemap.entries]), 1)
    if reply.redirects:  # its validators belong to another address
        return IndexFile(url, None, None, contents)
    return IndexFile(url, reply.etag, reply.last_modified, contents)


def unpack(file: IndexFile) -> Sitemap | None:
    """None for a copy that cannot be read, whose sitemap is then fetched afresh."""
    try:
        kind, entries = orjson.loads(zlib.decompress(file.contents))
        return Sitemap(Kind(kind), dict(entries))
    except (zlib.error, ValueError, TypeError):
        return None
