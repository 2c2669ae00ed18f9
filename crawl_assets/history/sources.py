"""Which source each row of a history belongs to."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

from sqlalchemy import Connection

from crawl_assets.history.adverts import FEED_ADDRESS
from crawl_assets.history.entries import Entry
from crawl_assets.model import SourceKind
from crawl_assets.sources import entry as source_entry
from crawl_assets.sources.addresses import domain_of, site_of
from crawl_assets.sources.queries import Listed, whole_list
from crawl_assets.sources.tombstones import Tombstones
from crawl_assets.tabular import quoted
from resources.counts import first_few
from resources.errors import BadInput

MOST_NAMED = 10


@dataclass
class EntriesBySource:
    by_key: defaultdict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    new: dict[str, source_entry.Entry] = field(default_factory=dict)  # by key
    removed: set[str] = field(default_factory=set)  # they opted out, so their rows are left out


def sort_by_source(connection: Connection, entries: Mapping[str, list[Entry]]) -> EntriesBySource:
    """By key or name, else by the site of the rows' URLs. A source with a site to itself can be added."""
    listed, found = _SourceList(whole_list(connection)), EntriesBySource()
    unlisted: dict[tuple[str, str], list[Entry]] = defaultdict(list)  # by name and domain
    for name, its_own in entries.items():
        if (source := listed.named(name)) and source.removed_at:
            found.removed.add(source.key)
        elif source:
            if source.kind != SourceKind.FEED and any(
                each.advert.url.startswith(FEED_ADDRESS) for each in its_own
            ):
                raise BadInput(f"Some rows of {source.key} have no URL, and only a feed's may lack one.")
            found.by_key[source.key] += its_own
        else:
            for entry in its_own:
                if source := listed.at(entry.advert.url):
                    found.by_key[source.key].append(entry)
                else:
                    unlisted[name, _domain(entry.advert.url)].append(entry)
    _place_unlisted(unlisted, listed, found)
    return found


def _place_unlisted(
    unlisted: Mapping[tuple[str, str], list[Entry]], listed: "_SourceList", found: EntriesBySource
) -> None:
    domains: dict[str, set[str]] = defaultdict(set)
    keys: dict[str, set[str]] = defaultdict(set)
    for (name, domain), its_own in unlisted.items():
        new, sharing = _new_source(name, domain, its_own[-1].advert.url), listed.by_domain.get(domain, [])
        if removed := listed.tombstones.meant_by(new):
            found.removed.add(removed.key)
        elif not name and len(sharing) == 1:
            found.by_key[sharing[0][1].key] += its_own
        else:
            key = source_entry.key_of(new.name or domain, new.site)
            domains[key].add(domain)
            keys[domain].add(key)
            found.new[key] = new
            found.by_key[key] += its_own
    unsound = [
        quoted(found.new[key].name or key)
        for key, (domain, *others) in domains.items()
        if others or (domain and (len(keys[domain]) > 1 or domain in listed.by_domain))
    ]
    if unsound:
        raise BadInput(
            f"The source list lacks {first_few(unsound, MOST_NAMED)}, whose cars are on several sites, or on "
            "one that another source shares. Add each with `yardwatch sources add URL --name NAME` first."
        )


def _new_source(name: str, domain: str, url: str) -> source_entry.Entry:
    """Rows with no URL can only be a feed's."""
    parts = urlsplit(url)
    cells = {"url": f"{parts.scheme}://{parts.netloc}/"} if domain else {"kind": SourceKind.FEED.value}
    return source_entry.to_entry(f"The source {quoted(name or domain)}", cells | {"name": name or domain})


class _SourceList:
    def __init__(self, sources: list[Listed]) -> None:
        self.tombstones = Tombstones(sources)
        self._by_key = {source_entry.key_of(each.name, None): each for each in sources}
        self._by_key |= {each.key: each for each in sources}
        self.by_domain: dict[str, list[tuple[str, Listed]]] = {}
        for each in sources:
            if each.url and not each.removed_at and each.kind != SourceKind.FEED:
                self.by_domain.setdefault(domain_of(each.url), []).append((site_of(each.url), each))
        self.at = cache(self._at)

    def named(self, name: str) -> Listed | None:
        return self._by_key.get(source_entry.key_of(name, None)) if name else None

    def _at(self, url: str) -> Listed | None:
        """The one source on that host, or the one under whose path the URL is."""
        sharing = self.by_domain.get(_domain(url), [])
        under = [(site, each) for site, each in sharing if f"{site_of(url)}/".startswith(f"{site}/")]
        return max(under, key=lambda each: each[0])[1] if under else None


def _domain(url: str) -> str:
    try:
        return "" if url.startswith(FEED_ADDRESS) else _domain_at("/".join(url.split("/", 3)[:3]))
    except ValueError:
        raise BadInput(f"{quoted(url)} is not a web address.") from None


_domain_at = cache(domain_of)
