"""How each source stands and why, for `status`, `sources list`, the export and Dagster alike."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from statistics import median_low
from typing import Any

from sqlalchemy import Connection

from crawl_assets.model import Outcome
from crawl_assets.reasons import Reason
from crawl_assets.sources.standings import Standing, Streak, coverage_of, standings, streaks_since
from crawl_assets.store.views import STOCKED
from resources.counts import counted

SOURCE_COLUMNS = (
    *("key", "name", "url", "kind", "enabled", "last_outcome", "live_listings"),
    *("health", "last_attempt_at", "last_note", "suburb", "state", "postcode"),
    *("sitemap_url", "url_pattern", "added_at", "group", "stock_url", "stated_cars"),
    *("price_share", "odometer_share", "vin_share", "reason", "platform"),
    *("cars_in_doubt", "cars_at_stake", "trouble", "since"),
)
NEW_FOR = timedelta(days=2)  # an outage that began so lately goes ahead of larger, older ones


class Health(StrEnum):
    HEALTHY = "healthy"
    HELD = "held"
    FAILED = "failed"
    UNREADABLE = "unreadable"
    EMPTY = "empty"
    PARTIAL = "partial"
    INCOMPLETE = "incomplete"
    IN_DOUBT = "in doubt"
    NEVER_CRAWLED = "never crawled"
    BY_HAND = "imported by hand"
    DISABLED = "disabled"


@dataclass(frozen=True, slots=True)
class Diagnosis:
    health: Health
    reason: Reason | None = None
    trouble: str | None = None  # in plain words
    cars: int | None = 0  # missing, stale or unusable for it; None if we have no idea


def diagnose(standing: Standing) -> Diagnosis:
    """The first thing that the operator should know of it."""
    if not standing.enabled:
        return Diagnosis(Health.DISABLED)
    if held := standing.held_cars:
        words = f"{counted(held, 'car looks', 'cars look')} gone, unconfirmed: {standing.hold_reason}"
        return Diagnosis(Health.HELD, Reason.HELD, words, held)
    return diagnose_crawl(standing) if standing.url else Diagnosis(Health.BY_HAND)


def diagnose_crawl(standing: Standing) -> Diagnosis:
    if standing.last_outcome is None:
        return Diagnosis(Health.NEVER_CRAWLED)
    reason, note = standing.last_reason and Reason(standing.last_reason), standing.last_note
    live = standing.live_listings
    stock = max(live, standing.stated_cars or 0, standing.car_urls)
    if standing.last_outcome == Outcome.FAILED:
        return Diagnosis(Health.FAILED, reason, note or "its index could not be read", stock or None)
    worst = next(iter(coverage_of(standing).shortfalls()), None)
    if standing.last_outcome == Outcome.PARTIAL:
        missed = stock - min(live, standing.car_urls)
        if worst and worst.cars > missed:
            return Diagnosis(Health.PARTIAL, worst.reason, worst.words, worst.cars)
        return Diagnosis(Health.PARTIAL, reason, note or "its index was read in part", missed)
    if 2 * standing.unreadable_pages > standing.car_urls > 0:
        words = f"{counted(standing.unreadable_pages, 'page')} of its cars gave no clear answer"
        return Diagnosis(Health.UNREADABLE, Reason.UNREADABLE_PAGES, words, standing.unreadable_pages)
    if not standing.car_urls:
        cars = stock if stock or standing.has_given_a_car else None
        return Diagnosis(Health.EMPTY, reason or Reason.NO_CARS, note or "its index names no cars", cars)
    if not live and standing.pages_owed:
        words = f"{counted(standing.pages_owed, 'page')} had to wait, and none has given a car yet"
        return Diagnosis(Health.INCOMPLETE, Reason.OUR_LIMIT, words, stock)
    if not live:
        return Diagnosis(Health.EMPTY, Reason.NO_CARS, "none of its pages shows a car for sale", stock)
    if worst:
        health = Health.IN_DOUBT if worst.reason is Reason.IN_DOUBT else Health.INCOMPLETE
        return Diagnosis(health, worst.reason, worst.words, worst.cars)
    return Diagnosis(Health.HEALTHY)


def source_rows(connection: Connection, *, worst_first: bool = False) -> list[dict[str, Any]]:
    """`SOURCE_COLUMNS` of every source that has not been removed, by key unless `worst_first`."""
    rows = rows_of(connection, standings(connection))
    return in_order_of_need(rows) if worst_first else rows


def rows_of(connection: Connection, found: list[Standing]) -> list[dict[str, Any]]:
    dark = streaks_since(connection, STOCKED)
    usual_stock = median_low([each.live_listings for each in found if each.live_listings] or [0])
    return [_row(each, dark.get(each.id), usual_stock) for each in found]


def in_order_of_need(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """New outages, then the largest losses, and last the sources with no trouble."""
    latest = max((row["last_attempt_at"] for row in rows if row["last_attempt_at"]), default=None)

    def place(row: dict[str, Any]) -> tuple[bool, bool, int, float]:
        since: datetime | None = row["since"]
        is_new = bool(since and latest and row["live_listings"] and latest - since < NEW_FOR)
        return not row["trouble"], not is_new, -row["cars_at_stake"], -since.timestamp() if since else 0

    return sorted(rows, key=place)


def _row(standing: Standing, dark: Streak | None, usual_stock: int) -> dict[str, Any]:
    found, live = diagnose(standing), standing.live_listings
    having = {"price": standing.priced, "odometer": standing.with_odometer, "vin": standing.with_vin}
    values = standing._asdict() | {
        "health": found.health.value,
        "reason": found.reason and found.reason.value,
        "trouble": found.trouble,
        "since": (standing.held_since or (dark and dark.since)) if found.trouble else None,
        "cars_at_stake": usual_stock if found.cars is None else found.cars,
        **{f"{name}_share": round(count / live, 3) if live else None for name, count in having.items()},
    }
    return {name: values[name] for name in SOURCE_COLUMNS}
