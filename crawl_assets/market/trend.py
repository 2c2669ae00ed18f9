"""A market's stock, turnover and prices, period by period."""

from datetime import datetime, time, timedelta, tzinfo
from typing import Literal

import numpy as np
import pandas as pd

from crawl_assets.market.price_index import price_index
from crawl_assets.market.spells import Offers, days_after, touching
from crawl_assets.model import Status

FEWEST_CARS = 5  # for a median, and of departures for days' supply

Period = Literal["week", "month"]


def trend(offers: Offers, by: Period, zone: tzinfo, since: datetime | None = None) -> pd.DataFrame:
    """A row a period, oldest first. Stock and its median are as at the period's end. A car counts once."""
    if offers.spells.empty:
        return pd.DataFrame()
    first = offers.spells["since"].min()
    starts = period_starts(max(first, since or first), by, offers.at, zone)
    cars, parts = comings_and_goings(offers), cut_into_periods(offers, starts)
    at_end = parts[parts["at_end"]].groupby(["period", "vehicle"])["price"].min().groupby("period")
    seen = parts[parts["seen_days"] >= 0]

    def count(moments: "pd.Series[pd.Timestamp]") -> "pd.Series[int]":
        return pd.Series(starts.searchsorted(moments, side="right") - 1).value_counts()

    arrived, gone = cars[~cars["opening_stock"]], cars[cars["sold"]]
    undated = pd.concat([arrived["since"][arrived["arrived_unseen"]], gone["until"][gone["went_unseen"]]])
    counts = {
        "live_cars": at_end.size(),
        "arrived": count(arrived["since"]),
        "gone": count(gone["until"]),
        "priced_cars": at_end.count(),
        "sources": seen.groupby("period")["source"].nunique(),
        "undated": count(undated),
    }
    index = price_index(offers, np.zeros(len(offers.listings), int), starts).droplevel("market")
    rows = pd.DataFrame(counts).reindex(range(len(starts))).join(index)
    rows = rows.fillna(dict.fromkeys((*counts, "index_cars"), 0))
    return rows.assign(
        period=starts.date,
        median_price=at_end.median().where(at_end.count() >= FEWEST_CARS),
        days_supply=days_supply(seen, "period", rows["gone"]),
    )


def days_supply(parts: pd.DataFrame, by: str, gone: "pd.Series[int]") -> "pd.Series[float]":
    """Days on offer for each car that went. A source counts only for the days that we were reading it."""
    days = parts.groupby([by, "vehicle", "listing"])["seen_days"].sum().groupby([by, "vehicle"]).max()
    return (days.groupby(by).sum() / gone).where(gone >= FEWEST_CARS)


def period_start(moment: datetime, by: Period, zone: tzinfo) -> datetime:
    """Weeks begin on Monday."""
    day = moment.astimezone(zone).date()
    return datetime.combine(
        day - timedelta(days=day.weekday() if by == "week" else day.day - 1), time(), zone
    )


def period_starts(first: datetime, by: Period, now: datetime, zone: tzinfo) -> pd.DatetimeIndex:
    day = period_start(min(first, now), by, zone).date()
    days = pd.date_range(day, now.astimezone(zone).date(), freq="W-MON" if by == "week" else "MS", unit="us")
    return days.tz_localize(zone, nonexistent="shift_forward", ambiguous=np.ones(len(days), bool))


def comings_and_goings(offers: Offers) -> pd.DataFrame:
    """By vehicle. A car has gone when its last listing was delisted. One that we lost sight of has not."""
    its = offers.listings[["vehicle", "opening_stock", "arrived_unseen", "went_unseen"]]
    spells = offers.spells.join(its.assign(is_live=offers.listings["status"] == Status.LIVE), on="listing")
    first = spells.sort_values("since").drop_duplicates("vehicle").set_index("vehicle")
    # A lapse is dated when we gave up, which says nothing of the car.
    last_seen = offers.listings["last_seen"].take(spells["listing"].to_numpy()).set_axis(spells.index)
    last_known = spells["until"].where(spells["sold"], spells["until"].clip(upper=last_seen))
    last = spells.assign(last_known=last_known).sort_values(["last_known", "sold"])
    last = last.drop_duplicates("vehicle", keep="last")
    last = last.assign(sold=last["sold"] & ~last["is_live"]).set_index("vehicle")
    return first[["since", "opening_stock", "arrived_unseen"]].join(
        last[["listing", "until", "sold", "went_unseen"]]
    )


def cut_into_periods(offers: Offers, starts: pd.DatetimeIndex) -> pd.DataFrame:
    """A row for each spell in each period that it touches. `seen_days` is negative if it went unseen."""
    spells, cars = offers.spells, offers.listings
    since, until, seen_until = (
        days_after(starts[0], spells[name]) for name in ("since", "until", "seen_until")
    )
    edges = offers.edges(starts)
    until = np.nan_to_num(until, nan=np.inf)
    spell, period = touching(since, until, edges[:-1])
    listing, end = spells["listing"].to_numpy()[spell], edges[period + 1]
    return pd.DataFrame(
        {
            "period": period,
            "listing": listing,
            "vehicle": cars["vehicle"].to_numpy()[listing],
            "source": cars["source"].factorize()[0][listing],
            "price": spells["price"].to_numpy()[spell],
            "at_end": until[spell] > end,
            "seen_days": np.minimum(seen_until[spell], end) - np.maximum(since[spell], edges[period]),
        }
    )
