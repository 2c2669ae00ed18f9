"""Gives each feature that the listings show a column, and lays cars out in the ridge's blocks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from crawl_assets.market.valuation.features import Keys, Term
from crawl_assets.market.valuation.ridge import Block, Floats, Indices

# The commonest features get a column; the rest only widen the range of the cars that have them.
MOST_SHARED_COLUMNS = 1600
MOST_COLUMNS_A_MODEL = 400

_SHARED = -1


class Design:
    def __init__(self, terms: Sequence[Term], models: Indices) -> None:
        """`models` numbers each car's model from 0."""
        keys, owners, counts = (
            np.concatenate(part) for part in zip(*(_seen(t, models) for t in terms), strict=True)
        )
        order = np.lexsort((keys, -counts, owners))
        keys, owners = keys[order], owners[order]
        columns = np.arange(len(keys)) - np.searchsorted(owners, owners)
        kept = columns < np.where(owners == _SHARED, MOST_SHARED_COLUMNS, MOST_COLUMNS_A_MODEL)
        by_key = np.argsort(keys[kept])
        self._keys, self._columns = keys[kept][by_key], columns[kept][by_key]
        self.shared_count, *self._own_counts = np.bincount(owners[kept] + 1).tolist()

    def lay_out(self, terms: Sequence[Term], models: Indices) -> tuple[dict[int, Block], Floats]:
        """A block for each model, and for each car the variance of its features that have no column."""
        unexplained = np.zeros(len(models))
        entries = []
        for term in terms:
            which, distinct = pd.factorize(term.keys)
            place = np.searchsorted(self._keys, distinct).clip(max=len(self._keys) - 1)[which]
            known = self._keys[place] == term.keys
            unexplained += np.bincount(term.rows[~known], term.values[~known] ** 2, len(models))
            known &= term.values != 0
            columns = self._columns[place[known]] + (self.shared_count if term.per_model else 0)
            entries.append((term.rows[known].astype(np.int32), columns.astype(np.int16), term.values[known]))
        rows, columns, values = (np.concatenate(part) for part in zip(*entries, strict=True))
        del entries
        # NumPy sorts narrow integers in linear time.
        models = models.astype(np.min_scalar_type(len(self._own_counts)))
        blocks = {}
        cars_of = _positions(models)
        for model, mine in _positions(models[rows]).items():
            blocks[model] = self._block(model, cars_of[model], rows[mine], columns[mine], values[mine])
        return blocks, unexplained

    def _block(self, model: int, cars: Indices, rows: Indices, columns: Indices, values: Floats) -> Block:
        is_shared = columns < self.shared_count
        shared = np.flatnonzero(np.bincount(columns[is_shared]))
        places = np.where(
            is_shared, np.searchsorted(shared, columns), columns - self.shared_count + len(shared)
        )
        width = len(shared) + self._own_counts[model]
        cells = np.searchsorted(cars, rows) * width + places
        return Block(cars, shared, width, cells.astype(np.uint32), values)


def _seen(term: Term, models: Indices) -> tuple[Keys, Indices, Indices]:
    keys, first, counts = np.unique(term.keys, return_index=True, return_counts=True)
    owners = models[term.rows[first]] if term.per_model else np.full(len(keys), _SHARED)
    common = counts >= term.fewest_cars
    return keys[common], owners[common], counts[common]


def _positions(labels: Indices) -> dict[int, Indices]:
    order = np.argsort(labels, kind="stable")
    parts = np.split(order, np.cumsum(np.bincount(labels)))
    return {label: part for label, part in enumerate(parts) if len(part)}
