"""A market's stock, turnover and prices, period by period."""

from datetime import datetime, time, timedelta, tzinfo
from typing import Literal

import numpy as np
import pandas as pd

from crawl_assets.market.frames import in_days
from crawl_assets.market.price_index import price_index
from crawl_assets.model import Status

FEWEST_CARS = 5  # for a median, and of departures for days' supply
SEEN_FOR = timedelta(days=2)  # how long after a sighting a car and its price are taken to stand

Period = Literal["week", "month"]


def trend(
    spells: pd.DataFrame, by: Period, now: datetime, zone: tzinfo, since: datetime | None = None
) -> pd.DataFrame:
    """A row a period, oldest first. Stock and its median are as at the period's end. A car counts once."""
    if spells.empty:
        return pd.DataFrame()
    starts = _starts(max(spells["since"].min(), since or spells["since"].min()), by, now, zone)
    cars = _cars(spells)
    parts = _cut(spells, starts.tz_convert("UTC"), pd.Timestamp(now))
    at_end = parts[parts["at_end"]].groupby(["period", "vehicle"])["price"].min().groupby("period")
    seen = parts[parts["seen_days"] >= 0]

    def count(moments: "pd.Series[pd.Timestamp]") -> "pd.Series[int]":
        return pd.Series(starts.searchsorted(moments, side="right") - 1).value_counts()

    counts = {
        "live_cars": at_end.size(),
        "arrived": count(cars["since"][~cars["opening_stock"]]),
        "gone": count(cars["until"][cars["sold"]]),
        "priced_cars": at_end.count(),
    }
    rows = pd.DataFrame(counts).reindex(range(len(starts))).join(price_index(seen))
    rows = rows.fillna(dict.fromkeys((*counts, "index_cars"), 0))
    days_on_offer = (
        seen.groupby(["period", "vehicle", "listing"])["seen_days"].sum().groupby(["period", "vehicle"]).max()
    )
    return rows.assign(
        period=starts.date,
        median_price=at_end.median().where(at_end.count() >= FEWEST_CARS),
        days_supply=(days_on_offer.groupby("period").sum() / rows["gone"]).where(rows["gone"] >= FEWEST_CARS),
    )


def period_start(moment: datetime, by: Period, zone: tzinfo) -> datetime:
    """Weeks begin on Monday."""
    day = moment.astimezone(zone).date()
    return datetime.combine(
        day - timedelta(days=day.weekday() if by == "week" else day.day - 1), time(), zone
    )


def _starts(first: datetime, by: Period, now: datetime, zone: tzinfo) -> pd.DatetimeIndex:
    day = period_start(min(first, now), by, zone).date()
    days = pd.date_range(day, now.astimezone(zone).date(), freq="W-MON" if by == "week" else "MS", unit="us")
    return days.tz_localize(zone, nonexistent="shift_forward", ambiguous=np.ones(len(days), bool))


def _cars(spells: pd.DataFrame) -> pd.DataFrame:
    """A car has gone when its last listing ended in a delisting. One that we lost sight of has not."""
    first = spells.sort_values("since").drop_duplicates("vehicle").set_index("vehicle")
    # A lapse is dated when we gave up, which says nothing of the car.
    news = spells["until"].where(
        spells["sold"] | spells["until"].isna(), spells[["until", "last_seen"]].min(axis="columns")
    )
    last = (
        spells.assign(news=news)
        .sort_values(["news", "sold"])
        .drop_duplicates("vehicle", keep="last")
        .set_index("vehicle")
    )
    return first[["since", "opening_stock"]].join(
        last[["until"]].assign(sold=last["sold"] & (last["status"] != Status.LIVE))
    )


def _cut(spells: pd.DataFrame, starts: pd.DatetimeIndex, now: pd.Timestamp) -> pd.DataFrame:
    """A row for each spell in each period that it touches. `seen_days` is negative if it went unseen."""
    until = spells["until"].fillna(now)
    first = (starts.searchsorted(spells["since"], side="right") - 1).clip(0)
    touched = (starts.searchsorted(until, side="right") - first).clip(0)
    parts = spells.iloc[np.repeat(np.arange(len(spells)), touched)]
    period = np.repeat(first, touched) + parts.groupby(level=0).cumcount().to_numpy()
    parts = parts.reset_index(drop=True).assign(period=period)
    start, end = pd.Series(starts[period]), pd.Series(starts[1:].append(pd.DatetimeIndex([now]))[period])
    began = parts["since"].clip(lower=start)
    seen_until = parts["until"].where(
        parts["sold"], parts["until"].fillna(now).clip(upper=parts["last_seen"] + SEEN_FOR)
    )
    seen_days = in_days(seen_until.clip(upper=end) - began)
    share = seen_days.clip(lower=0) + 1
    return parts.assign(
        at_end=parts["until"].isna() | (parts["until"] >= end),
        seen_days=seen_days,
        days=in_days(began - parts["first_seen"]) + seen_days / 2,
        weight=share / share.groupby([parts["period"], parts["vehicle"]]).transform("sum"),
    )
