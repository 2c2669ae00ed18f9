"""Gives each feature that the listings show a column, and lays cars out in the ridge's blocks."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array

from crawl_assets.market.valuation.features import Keys, Term
from crawl_assets.market.valuation.ridge import Block, Floats, Indices

# The commonest features get a column; the rest only widen the range of the cars that have them.
MOST_SHARED_COLUMNS = 1600
MOST_COLUMNS_A_MODEL = 400

_SHARED = -1


class Design:
    def __init__(self, terms: Sequence[Term], models: Indices) -> None:
        """`models` numbers each car's model from 0."""
        keys, owners, counts, parts = (
            np.concatenate(each) for each in zip(*(_seen(t, models) for t in terms), strict=True)
        )
        order = np.lexsort((keys, -counts, owners))
        keys, owners, parts = keys[order], owners[order], parts[order]
        places = np.arange(len(keys)) - np.searchsorted(owners, owners)
        kept = places < np.where(owners == _SHARED, MOST_SHARED_COLUMNS, MOST_COLUMNS_A_MODEL)
        self._keys, self._parts = pd.Index(keys[kept]), parts[kept]  # a column each, the shared ones first
        self.shared_count = int(np.sum(owners[kept] == _SHARED))

    def parts_of(self, columns: Indices) -> Indices:
        """Which part of an estimate each column adds to."""
        parts: Indices = self._parts[columns]
        return parts

    def lay_out(self, terms: Sequence[Term], models: Indices) -> tuple[dict[int, Block], Floats]:
        """A block for each model, and for each car the variance of its features that have no column."""
        unexplained = np.zeros(len(models))
        entries = []
        for term in terms:
            columns = self._keys.get_indexer(pd.Index(term.keys)).astype(np.int32)
            known = columns >= 0
            unexplained += np.bincount(term.rows[~known], term.values[~known] ** 2, len(models))
            known &= (term.values != 0) | term.per_model  # a model's block holds all of its own columns
            entries.append((term.rows[known].astype(np.int32), columns[known], term.values[known]))
        rows, columns, values = (np.concatenate(each) for each in zip(*entries, strict=True))
        del entries
        order = np.argsort(models, kind="stable")
        matrix = coo_array(
            (values, (np.argsort(order).astype(np.int32)[rows], columns)), (len(models), len(self._keys))
        ).tocsr()
        bounds = enumerate(pairwise([0, *np.bincount(models).cumsum()]))
        return {
            model: _block(matrix, order, *span) for model, span in bounds if span[0] < span[1]
        }, unexplained


def _block(matrix: csr_array, cars: Indices, start: int, stop: int) -> Block:
    """From the arrays themselves: slicing a sparse matrix takes longer than fitting most models."""
    ends = matrix.indptr[start : stop + 1]
    entries = slice(ends[0], ends[-1])
    places, columns = pd.factorize(matrix.indices[entries], sort=True)
    cells = np.repeat(np.arange(stop - start) * len(columns), np.diff(ends)) + places
    return Block(cars[start:stop], columns, cells.astype(np.int32), matrix.data[entries])


def _seen(term: Term, models: Indices) -> tuple[Keys, Indices, Indices, Indices]:
    which, keys = pd.factorize(term.keys)
    counts, owners = np.bincount(which), np.full(len(keys), _SHARED)
    if term.per_model:
        owners[which] = models[term.rows]
    common = counts >= term.fewest_cars
    return keys[common], owners[common], counts[common], np.full(common.sum(), term.part)
