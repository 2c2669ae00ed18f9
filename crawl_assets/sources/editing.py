"""Changes to the source list. Each runs in its caller's transaction, so it is made whole or not at all."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, false, insert, select, text, update

from crawl_assets.model import Source, SourceKind
from crawl_assets.sources.addresses import domain_of, site_of, without_secrets
from crawl_assets.sources.entry import DETAILS, Entry, key_of, to_entry
from crawl_assets.sources.matching import Match, fold_repeats, match_entries
from crawl_assets.sources.queries import Listed, get_source, whole_list
from crawl_assets.sources.report import ImportReport
from crawl_assets.sources.tombstones import Tombstones
from crawl_assets.store.tables import listings, sources, unlinked
from resources.errors import BadInput

_LISTED_FIELDS = ("key", "name", "url", "kind", "enabled", *DETAILS)
_STOCK_FILE = re.compile(r"\?|\.(csv|tsv|txt|xml|json|xlsx?|ods|gz|zip)$", re.IGNORECASE)


def import_sources(connection: Connection, entries: Sequence[Entry], now: datetime) -> ImportReport:
    """Adds and updates. It never enables, restores or removes a source."""
    listed = _listed(connection)
    known = [source for source in listed if not source.removed_at]
    tombstones, wanted, left_removed = Tombstones(listed), [], []
    for entry in entries:
        if removed := tombstones.meant_by(entry):
            left_removed.append(f"{removed.key} ({entry.place})")
        else:
            wanted.append(entry)
    distinct, repeats = fold_repeats(wanted)
    matches = match_entries(distinct, listed)
    report = _apply(connection, matches, now)
    report.repeats, report.left_removed = repeats, left_removed
    accounted = {match.known.id for match in matches if match.known}
    report.absent = sorted(s.key for s in known if s.id not in accounted and s.kind != SourceKind.FEED)
    return report


def add_source(
    connection: Connection, entry: Entry, now: datetime, *, moved: bool = False
) -> tuple[Source, str]:
    """Adds, changes or restores one source, and says which."""
    [match] = match_entries([entry], _listed(connection))
    if match.known and match.known.url and entry.site not in (None, site_of(match.known.url)) and not moved:
        raise BadInput(
            f"{match.key} is listed at {without_secrets(match.known.url)}. "
            "Pass --moved if that dealer has moved, or another --name for another dealer."
        )
    report = _apply(connection, [match], now)
    done = f"Added {match.key}." if report.added else f"{match.key} is already listed as given."
    if report.changed:
        done = report.changes[0]
    if match.known and match.known.removed_at:
        _set(connection, match.known, removed_at=None, enabled=True, enabled_at=now)
        done = f"Added {match.key} again. Its history starts afresh. {done if report.changed else ''}".strip()
    return get_source(connection, match.key), done


def ensure_feed(connection: Connection, key: str, now: datetime, url: str | None = None) -> Source:
    """The feed that a stock file goes to, at `url` if given. A new one's key is the slug of `key`."""
    entry = to_entry("--source", {"name": key, "kind": SourceKind.FEED})
    slug = key_of(key, None)
    _lock_list(connection)
    if connection.scalar(select(sources.c.id).where(sources.c.key == slug)) is None:
        if removed := Tombstones(whole_list(connection)).meant_by(entry):
            slug = removed.key  # which is refused below
        else:
            _apply(connection, [Match(entry, slug, entry.name or slug, None)], now)
    source = get_source(connection, slug)
    if source.kind is not SourceKind.FEED:
        raise BadInput(f"{slug!r} is a {source.kind} that is crawled. A stock file needs a key of its own.")
    if not source.enabled:
        raise BadInput(f"The feed {slug!r} is disabled. `yardwatch sources enable {slug}` enables it.")
    return _pointed_at(connection, source, url, now) if url else source


def _pointed_at(connection: Connection, feed: Source, url: str, now: datetime) -> Source:
    entry = to_entry(f"The feed {feed.key!r}", {"url": url})
    for other in _listed(connection):
        if other.id != feed.id and other.url and site_of(other.url) == entry.site:
            raise BadInput(f"That URL belongs to the source {other.key!r}, so it cannot be {feed.key!r} too.")
    _set(connection, feed, url=entry.url)
    if feed.url is None:  # it joins the schedule only now
        _set(connection, feed, enabled_at=now)
    return get_source(connection, feed.key)


def enable_source(connection: Connection, key: str, now: datetime) -> bool:
    """False if it was enabled already; its deadlines then run on."""
    source = get_source(connection, key)
    if not source.enabled:
        _set(connection, source, enabled=True, enabled_at=now)
    return not source.enabled


def disable_source(connection: Connection, key: str) -> bool:
    """False if it was disabled already."""
    source = get_source(connection, key)
    _set(connection, source, enabled=False)
    return source.enabled


def _set(connection: Connection, source: Source | Listed, **values: object) -> None:
    connection.execute(update(sources).where(sources.c.id == source.id).values(**values))


def _lock_list(connection: Connection) -> None:
    """Editors take turns. On SQLite every writer already does."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("LOCK TABLE sources IN SHARE ROW EXCLUSIVE MODE"))


def _listed(connection: Connection) -> list[Listed]:
    _lock_list(connection)
    return whole_list(connection)


def _apply(connection: Connection, matches: Sequence[Match], now: datetime) -> ImportReport:
    report = ImportReport()
    new, changed, renamed, crawled_afresh, moved, regrouped = [], [], [], [], [], []
    for match in matches:
        values, known = _values(match), match.known
        if known is None:
            report.added.append(match.key)
            new.append({**values, "added_at": now, "enabled_at": now})
            continue
        if match.entry.enabled and not known.enabled:
            report.left_disabled.append(match.key)
        if not (difference := _difference(known, values)):
            report.unchanged.append(match.key)
            continue
        report.changed[match.key] = difference
        changed.append({"source": known.id, **values})
        if known.key != match.key:
            renamed.append({"source": known.id, "key": f" {known.id}"})
        if known.url is None and values["url"]:  # it joins the schedule only now
            crawled_afresh.append({"source": known.id, "enabled_at": now})
        if _has_moved(known, values["url"]):  # the next rotation walks its new site
            moved.append({"source": known.id, "walk_owed": True, "hosts": [], "crawl_delay": None})
        if known.group != values["group"]:
            regrouped.append({"source": known.id})
    # Renamed sources first step aside to keys that no slug can be, so that two may swap names.
    for rows in (renamed, changed, crawled_afresh, moved):
        if rows:
            connection.execute(update(sources).where(sources.c.id == bindparam("source")), rows)
    if new:
        connection.execute(insert(sources), new)
    if regrouped:
        its_own = select(listings.c.id, false(), false()).where(listings.c.source_id == bindparam("source"))
        connection.execute(
            unlinked.insert().from_select(["listing_id", "is_new", "taken"], its_own), regrouped
        )
    return report


def _values(match: Match) -> dict[str, Any]:
    entry = match.entry
    known = match.known or Listed(0, match.key, match.name)
    url = _url(entry, known)
    details = {name: getattr(known, name) for name in DETAILS}
    if known.url and _has_moved(known, url):
        for name in ("sitemap_url", "stock_url"):
            if details[name] and domain_of(details[name]) == domain_of(known.url):
                details[name] = None
    return {
        "key": match.key,
        "name": match.name,
        "url": url,
        "kind": entry.kind.value if entry.kind else known.kind,
        "enabled": known.enabled and entry.enabled is not False,
        **details,
        **{name: stated or None for name in DETAILS if (stated := getattr(entry, name)) is not None},
    }


def _url(entry: Entry, known: Listed) -> str | None:
    same_site = known.url is not None and site_of(known.url) == entry.site
    if entry.kind is SourceKind.FEED and known.kind != SourceKind.FEED:
        if same_site and not _STOCK_FILE.search(entry.site or ""):
            raise BadInput(
                f"{entry.place}: {without_secrets(entry.site or '')} is the site of {known.key}, not a stock "
                "file. Give the file's address as its stock URL or, to import its files by hand, make it a "
                "feed by its name, with no URL."
            )
        return entry.url
    # The https that we assume must not replace an http that was stated before.
    return known.url if not entry.url or (same_site and not entry.scheme_typed) else entry.url


def _has_moved(known: Listed, url: str | None) -> bool:
    return bool(known.url and url and domain_of(known.url) != domain_of(url))


def _difference(known: Listed, values: dict[str, Any]) -> str:
    def shown(name: str, value: object) -> str:
        if name.endswith("url") and value:
            return without_secrets(str(value))
        return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    changes = ", ".join(
        f"{name} {shown(name, getattr(known, name))} -> {shown(name, values[name])}"
        for name in _LISTED_FIELDS
        if getattr(known, name) != values[name]
    )
    moved = (known.key, known.url) != (values["key"], values["url"])
    return f"{changes} (taken for the same dealer, with its history)" if moved else changes
