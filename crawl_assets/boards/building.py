"""Builds a board from a snapshot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from crawl_assets.boards import car_boards, summary_boards
from crawl_assets.boards.catalogue import BOARDS, Row
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import in_parts, plain_rows

_BUILDERS = {
    "new_arrivals": car_boards.new_arrivals,
    "price_drops": car_boards.price_drops,
    "best_value": car_boards.best_value,
    "days_on_yard": car_boards.days_on_yard,
    "recently_gone": car_boards.recently_gone,
    "market": summary_boards.market,
    "yards": summary_boards.yards,
}


@dataclass(frozen=True)
class Built:
    """A board's rows in order. The listings' own columns are only copied as they are asked for."""

    rows: pd.DataFrame
    columns: Sequence[str]
    snapshot: Snapshot

    def __len__(self) -> int:
        return len(self.rows)

    def parts(self) -> Iterator[pd.DataFrame]:
        return map(self._whole, in_parts(self.rows))

    def plain_rows(self) -> Iterator[Row]:
        return (row for part in self.parts() for row in plain_rows(part))

    def first(self, count: int) -> list[Row]:
        return list(plain_rows(self._whole(self.rows.head(count))))

    def _whole(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.snapshot.widened(rows, *self.columns)[list(self.columns)]


def build(name: str, snapshot: Snapshot) -> Built:
    return Built(_BUILDERS[name](snapshot), BOARDS[name].columns, snapshot)
