"""Ridge regression in which most coefficients belong to one group of rows, here one model of car.

Each group's own coefficients are eliminated separately, so the cost grows in proportion to the rows. The
solution is exact and comes with the coefficients' covariance, which gives leave-one-out estimates for free.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Block:
    """One group's rows of a design matrix, scaled so that every coefficient's penalty is 1."""

    rows: Indices
    columns: Indices  # those that it uses, in order: some that all groups share, and then its own
    cells: Indices  # positions in the flattened matrix
    values: Floats

    def dense(self) -> Floats:
        """Made only while it is needed."""
        matrix = np.zeros((len(self.rows), len(self.columns)), np.float32)
        matrix.reshape(-1)[self.cells] = self.values
        return matrix

    def on(self, columns: Indices) -> "Block":
        """The same, with more columns."""
        rows, places = np.divmod(self.cells, len(self.columns))
        cells = rows * len(columns) + np.searchsorted(columns, self.columns)[places]
        return Block(self.rows, columns, cells, self.values)


@dataclass(frozen=True)
class _Eliminated:
    shared: Indices
    covariance: Floats  # of the group's own coefficients, were the shared ones known
    coupling: Floats  # how they give way as the shared ones grow
    alone: Floats  # what they would be with the shared ones at zero


class Ridge:
    def __init__(
        self, blocks: Mapping[int, Block], shared_count: int, target: Floats, weights: Floats
    ) -> None:
        precision, pull = np.eye(shared_count), np.zeros(shared_count)
        self._groups: dict[int, _Eliminated] = {}
        for group, block in blocks.items():
            shared, root = block.columns[block.columns < shared_count], np.sqrt(weights[block.rows])
            common, own = np.hsplit(block.dense() * root[:, None], [len(shared)])
            wanted = target[block.rows] * root
            covariance = np.linalg.inv(own.T @ own + np.eye(own.shape[1]))
            overlap = own.T @ common
            coupling, alone = covariance @ overlap, covariance @ (own.T @ wanted)
            precision.reshape(-1)[_square(shared, shared_count)] += common.T @ common - overlap.T @ coupling
            pull[shared] += common.T @ wanted - overlap.T @ alone
            # Kept in single precision, which halves most of a large fit's memory and the time to predict.
            kept = covariance.astype(np.float32), coupling.astype(np.float32)
            self._groups[group] = _Eliminated(shared, *kept, alone)
        covariance = np.linalg.inv(precision)
        self._coefficients, self._covariance = covariance @ pull, covariance.astype(np.float32)

    def solution(self, group: int, columns: Indices) -> tuple[Floats, Floats]:
        """A group's coefficients and their covariance, on columns that include all that it was fitted to."""
        fitted, shared = self._groups[group], columns[columns < len(self._covariance)]
        coupling = np.zeros((len(fitted.alone), len(shared)), np.float32)
        coupling[:, np.searchsorted(shared, fitted.shared)] = fitted.coupling
        common = self._coefficients[shared]
        among_shared = self._covariance.take(_square(shared, len(self._covariance)))
        between = -coupling @ among_shared
        covariance = np.block(
            [[among_shared, between.T], [between, fitted.covariance - between @ coupling.T]]
        )
        return np.append(common, fitted.alone - coupling @ common), covariance

    def predict(self, blocks: Mapping[int, Block], count: int) -> tuple[Floats, Floats]:
        """The prediction and its variance, for each of the rows that it was fitted to."""
        mean, variance = np.empty(count), np.empty(count)
        for group, block in blocks.items():
            coefficients, covariance = self.solution(group, block.columns)
            rows = block.dense()
            mean[block.rows], variance[block.rows] = rows @ coefficients, np.vecdot(rows @ covariance, rows)
        return mean, variance


def _square(columns: Indices, width: int) -> Indices:
    """Where these rows and columns meet in a flattened square matrix."""
    return columns[:, None] * width + columns
