"""Which known source each entry of a list means. History follows the site first, and the name second."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crawl_assets.sources.addresses import name_of, site_of, without_secrets
from crawl_assets.sources.entry import DETAILS, PLACE, Entry, key_of
from crawl_assets.sources.queries import Listed
from crawl_assets.tabular import quoted
from resources.errors import BadInput


@dataclass(frozen=True, slots=True)
class Match:
    entry: Entry
    key: str
    name: str
    known: Listed | None  # None for a new source


def fold_repeats(entries: Sequence[Entry]) -> tuple[list[Entry], list[str]]:
    """One entry a site, and a line for each row that only repeated an earlier one."""
    kept: dict[tuple[str | None, str | None], Entry] = {}
    repeats = []
    for entry in entries:
        identity = (entry.site, None if entry.site else entry.name)
        if (first := kept.setdefault(identity, entry)) is not entry:
            kept[identity] = _combined(first, entry)
            elsewhere = any(
                getattr(entry, field) not in (None, getattr(kept[identity], field)) for field in PLACE
            )
            repeats.append(f"{entry.place} repeats {first.place}{', whose address is kept' * elsewhere}")
    return list(kept.values()), repeats


def match_entries(entries: Sequence[Entry], known: Sequence[Listed]) -> list[Match]:
    """Raises BadInput where two sources would end up with one key."""
    by_site = {site_of(source.url): source for source in known if source.url}
    listed_sites = {entry.site for entry in entries}
    at_listed_sites = {source.id for site, source in by_site.items() if site in listed_sites}
    others = {source.key: source for source in known if source.id not in at_listed_sites}

    matches: dict[str, Match] = {}
    for entry in entries:
        source = by_site.get(entry.site or "")
        name = entry.name or (source.name if source else name_of(entry.site))
        key = source.key if source and source.name == name else key_of(name, entry.site)
        if rival := matches.get(key):
            raise BadInput(
                f"{entry.place}: {quoted(name)} and {quoted(rival.name)} ({rival.entry.place}) are different "
                f"sources that would share the key {key!r}. Change one name, say by adding its suburb."
            )
        if holder := others.get(key):
            if source or not _is_same_dealer(holder, entry):
                raise BadInput(
                    f"{entry.place}: {quoted(name)} would take the key {key!r}, which belongs to "
                    f"{quoted(holder.name)} ({without_secrets(holder.url or 'a feed')}). "
                    "Use another name for another dealer, "
                    "or exactly that name and a URL not yet listed for one that has moved."
                )
            source = holder
        matches[key] = Match(entry, key, name, source)
    return list(matches.values())


def _is_same_dealer(holder: Listed, entry: Entry) -> bool:
    """At another address, only the very same name is taken to mean a move."""
    if holder.url is None and entry.kind == holder.kind:
        return True
    return (entry.name or "").casefold().split() == holder.name.casefold().split()


def _combined(first: Entry, again: Entry) -> Entry:
    if first.name and again.name and key_of(first.name, first.site) != key_of(again.name, again.site):
        raise BadInput(
            f"{again.place}: {quoted(again.name)} has the same URL as {quoted(first.name)} ({first.place}), "
            "so its cars would count twice. Keep one row, or give each its own URL."
        )
    combined = replace(first, name=first.name or again.name)
    for field in ("kind", "enabled", *DETAILS):
        stated, restated = getattr(first, field), getattr(again, field)
        if stated is None:
            combined = replace(combined, **{field: restated})
        elif restated not in (None, stated) and field not in PLACE:
            raise BadInput(f"{again.place}: it repeats {first.place} with another value for {field}.")
    return combined
