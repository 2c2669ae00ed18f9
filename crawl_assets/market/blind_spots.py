"""Long stretches in which a source went unread. What happened in one is all noticed as it ends."""

from datetime import timedelta

import numpy as np
import pandas as pd
from sqlalchemy import Connection, func, select

from crawl_assets.market.query_frames import read_frame
from crawl_assets.model import Status
from crawl_assets.store.tables import listings, sources

SHORTEST = timedelta(days=8)  # weekly readings make no lump
# A source's first reading after a break lists its new cars at once, and may hold its delistings for a while.
_BEFORE, _AFTER = pd.Timedelta(days=2), pd.Timedelta(hours=3)


def read_blind_spots(connection: Connection, cars: pd.DataFrame) -> pd.DataFrame:
    """`source`, `since` and `until`: a car was delisted long after we last saw it, and none arrived."""
    ended, seen = listings.c.ended_at, listings.c.last_seen
    if connection.dialect.name == "sqlite":
        is_long = func.julianday(ended) - func.julianday(seen) > SHORTEST.days
    else:
        is_long = ended > seen + func.make_interval(0, 0, 0, SHORTEST.days)
    query = (
        select(sources.c.key.label("source"), func.max(seen).label("since"), func.max(ended).label("until"))
        .join_from(listings, sources)
        .where(listings.c.status == Status.DELISTED, is_long)
        .group_by(sources.c.key, func.date(ended))
    )
    spots = read_frame(connection, query)
    arrivals = cars[["source", "first_seen"]][cars["source"].isin(spots["source"])].sort_values("first_seen")
    spots = spots.assign(key=spots["since"] + _BEFORE).sort_values("key")
    spots = pd.merge_asof(
        spots, arrivals, left_on="key", right_on="first_seen", by="source", direction="forward"
    )
    return spots.loc[~(spots["first_seen"] < spots["until"] - _BEFORE), ["source", "since", "until"]]


def likely_times(cars: pd.DataFrame, noticed: str, spots: pd.DataFrame) -> "pd.Series[pd.Timestamp]":
    """For the cars whose `noticed` time ends a blind spot, times spread over it, the same at each call."""
    rows = cars[["source", "listing_id", noticed]][cars["source"].isin(spots["source"])].dropna()
    found = pd.merge_asof(
        rows.sort_values(noticed).reset_index(names="listing"),
        spots.assign(key=spots["until"] + _AFTER).sort_values("key"),
        left_on=noticed,
        right_on="key",
        by="source",
        direction="forward",
        tolerance=_BEFORE + _AFTER,
    )
    found = found.dropna().set_index("listing")
    share = pd.util.hash_array(found["listing_id"].to_numpy(object)) / np.iinfo(np.uint64).max
    times: pd.Series[pd.Timestamp] = found["since"] + (found[noticed] - found["since"]) * share
    return times.reindex(cars.index)
