"""Recognises a removed dealer in a later list, however its name or its address is written there."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from crawl_assets.sources.addresses import site_of
from crawl_assets.sources.entry import Entry, key_of
from crawl_assets.sources.queries import Listed

_FILLERS = frozenset(("the", "and", "pty", "ltd", "limited", "co", "inc"))
_HOME_PAGE = re.compile(r"/(?:index|default|home)(?:\.\w+)?$")


class Tombstones:
    def __init__(self, listed: Iterable[Listed]) -> None:
        self._by_name: dict[str, Listed] = {}
        self._by_host: dict[str, list[tuple[str, str, Listed]]] = defaultdict(list)
        self._kept_sites: set[str] = set()
        self._kept_keys: set[str] = set()
        for source in listed:
            site = site_of(source.url) if source.url else None
            if source.removed_at:
                self._by_name[_bare(source.key)] = source
                if site:
                    host, path, query = _parts(site)
                    self._by_host[host].append((path, query, source))
            else:
                self._kept_keys.add(source.key)
                self._kept_sites.update([site] if site else [])

    def meant_by(self, entry: Entry) -> Listed | None:
        """It leans to yes: the answer is reported, and crawling a dealer who opted out is the worse error."""
        if not self._by_name or entry.site in self._kept_sites:
            return None
        if entry.site and (found := self._at(entry.site)):
            return found
        key = key_of(entry.name or "", entry.site)
        return None if key in self._kept_keys else self._by_name.get(_bare(key))

    def _at(self, site: str) -> Listed | None:
        """The removed site that this one is, lies within, or contains."""
        host, path, query = _parts(site)
        labels = host.split(".")
        for start in range(len(labels)):
            for its_path, its_query, source in self._by_host.get(".".join(labels[start:]), ()):
                overlaps = path.startswith(its_path) or (not start and its_path.startswith(path))
                if overlaps and (query == its_query or not query or not its_query):
                    return source
        return None


def _bare(key: str) -> str:
    return "".join(word for word in key.split("-") if word not in _FILLERS) or key


def _parts(site: str) -> tuple[str, str, str]:
    address, _, query = site.partition("?")
    host, slash, path = address.partition("/")
    return host, _HOME_PAGE.sub("", unquote(slash + path).lower()) + "/", query
