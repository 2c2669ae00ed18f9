"""Any field that a page shows of a car, for every car that is for sale or lately gone.

A car's key is its shelf (model and year) and then its id, so it outlasts a publication.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from crawl_assets.boards import car_boards, wording
from crawl_assets.boards.reports.addresses import model_page
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import derived, in_order
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.valuation.evidence import model_key_of


class CarFields:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.for_sale = in_order(snapshot.for_sale, "-first_seen")
        kept = ["vehicle", "days_on_yard", "at_least"]
        cars = pd.concat([self.for_sale[kept], car_boards.recently_gone(snapshot)[kept]])
        named = snapshot.widened(cars[[]], "make", "model", "year", "vehicle_id")
        hashes = pd.util.hash_array(named.pop("vehicle_id").to_numpy(object), categorize=False)
        cars = cars.assign(shelf=derived(named, _shelf), id=(hashes >> 24).astype(np.int64))
        self.shelved = in_order(cars, "shelf", "id")  # which puts cars of a kind side by side
        self._row_of = pd.Index(self.shelved["vehicle"])

    def frame(self, rows: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
        """`rows` are some of the snapshot's listings, with their `vehicle`."""
        return pd.DataFrame({name: self._column(rows, name).array for name in names}, rows.index)

    def keys(self, rows: pd.DataFrame) -> list[str]:
        parts = zip(self._column(rows, "shelf"), self._column(rows, "id"), strict=True)
        return [f"{shelf}{number:010x}" for shelf, number in parts]

    def _column(self, rows: pd.DataFrame, name: str) -> "pd.Series[Any]":
        def own(column: str) -> "pd.Series[Any]":
            return self.snapshot.listings[column].iloc[rows.index]

        match name:
            case "price" | "stand_in":
                return own("price").where(is_real_price(own("price").to_frame()) == (name == "price"))
            case "in_doubt":
                return own("doubt").notna() & own("is_live")
            case "unread_since":
                heard = own("last_read_at").mask(own("on_marketplace"), own("last_seen"))
                return heard.where(own("unread") & own("is_live"))
            case "how_gone":
                return derived(own("evidence").to_frame(), wording.how_gone)
            case "page":
                named = self.snapshot.widened(rows[[]], "make", "model", "priced_in")
                return derived(named, partial(model_page, usual=self.snapshot.currency))
            case "sources" | "source_names":
                return rows["vehicle"].map(self._shared[name]).astype(object).fillna(own(name[:-1]))
            case _ if name in rows:
                return rows[name]
            case _ if name in self.snapshot.listings:
                return own(name)
            case _ if name in self.shelved:
                places = self._row_of.get_indexer(pd.Index(rows["vehicle"]))
                return pd.Series(self.shelved[name].array.take(places, allow_fill=True))
        return self.snapshot.appraisals[name].reindex(rows.index)

    @cached_property
    def _shared(self) -> dict[str, dict[int, tuple[str, ...]]]:
        """The keys and names of the yards that list each car that is at several."""
        places = self.snapshot.live[["vehicle", "source", "source_name"]].drop_duplicates(
            ["vehicle", "source"]
        )
        keys: dict[int, tuple[str, ...]] = {}
        names: dict[int, tuple[str, ...]] = {}
        for car, key, name in places[places["vehicle"].duplicated(keep=False)].itertuples(index=False):
            keys[car], names[car] = (*keys.get(car, ()), key), (*names.get(car, ()), name)
        return {"sources": keys, "source_names": names}


def _shelf(make: str | None, model: str | None, year: float | None) -> str:
    name = model_key_of(make, model) or ""
    return f"{crc32(name.encode()):08x}{int(year or 0):04d}"
