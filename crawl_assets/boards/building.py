"""Builds a board from a snapshot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from crawl_assets.boards import car_boards, summary_boards
from crawl_assets.boards.catalogue import BOARDS, Row
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market.frames import in_parts, plain_rows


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
    board = BOARDS[name]
    rows = getattr(car_boards if board.layout.noun == "car" else summary_boards, name)(snapshot)
    return Built(rows, board.columns, snapshot)
