"""Ridge regression in which most coefficients belong to one group of rows, here one model of car.

Each group's own coefficients are eliminated separately, so the cost grows in proportion to the rows. The
solution is exact and comes with each prediction's variance, which gives leave-one-out estimates for free.
"""

from collections.abc import Iterator, Mapping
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
    shared: Indices  # which of the coefficients common to all groups it uses; its own columns follow them
    width: int
    cells: Indices  # positions in the flattened matrix
    values: Floats

    def matrices(self) -> tuple[Floats, Floats]:
        """The shared columns and its own, made dense only while they are needed."""
        dense = np.zeros((len(self.rows), self.width))
        dense.reshape(-1)[self.cells] = self.values
        return dense[:, : len(self.shared)], dense[:, len(self.shared) :]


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
            root = np.sqrt(weights[block.rows])
            common, own = (matrix * root[:, None] for matrix in block.matrices())
            wanted = target[block.rows] * root
            covariance = _inverse(own.T @ own + np.eye(own.shape[1]))
            overlap = own.T @ common
            coupling, alone = covariance @ overlap, covariance @ (own.T @ wanted)
            added = common.T @ common - overlap.T @ coupling
            precision.reshape(-1)[_square(block.shared, shared_count)] += added
            pull[block.shared] += common.T @ wanted - overlap.T @ alone
            # Kept in single precision: in a large market these are most of the fit's memory.
            kept = covariance.astype(np.float32), coupling.astype(np.float32)
            self._groups[group] = _Eliminated(block.shared, *kept, alone)
        self._covariance = _inverse(precision)
        self._coefficients = self._covariance @ pull

    def predict(self, blocks: Mapping[int, Block], count: int) -> tuple[Floats, Floats]:
        """Each row's prediction and its variance; NaN for a row that is in no block."""
        mean, variance = np.full(count, np.nan), np.full(count, np.nan)
        for rows, block_mean, block_variance in self._predictions(blocks):
            mean[rows], variance[rows] = block_mean, block_variance
        return mean, variance

    def _predictions(self, blocks: Mapping[int, Block]) -> Iterator[tuple[Indices, Floats, Floats]]:
        for group, block in blocks.items():
            fitted = self._groups[group]
            common, own = block.matrices()
            if block.shared is fitted.shared:  # the rows that it was fitted to
                shared, net = block.shared, common - own @ fitted.coupling
            else:
                shared = np.union1d(block.shared, fitted.shared)
                net = np.zeros((len(block.rows), len(shared)))
                net[:, np.searchsorted(shared, block.shared)] = common
                net[:, np.searchsorted(shared, fitted.shared)] -= own @ fitted.coupling
            yield (
                block.rows,
                own @ fitted.alone + net @ self._coefficients[shared],
                _quadratic(own, fitted.covariance)
                + _quadratic(net, self._covariance.take(_square(shared, len(self._covariance)))),
            )


def _square(columns: Indices, width: int) -> Indices:
    """Where these rows and columns meet in a flattened square matrix."""
    return columns[:, None] * width + columns


def _inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix, by halves. NumPy's own ignores the symmetry, and takes twice as long."""
    if (half := len(matrix) // 2) < 32:
        return np.linalg.inv(matrix)
    first, between = _inverse(matrix[:half, :half]), matrix[:half, half:]
    coupling = first @ between
    second = _inverse(matrix[half:, half:] - between.T @ coupling)
    corner = -coupling @ second
    return np.block([[first - corner @ coupling.T, corner], [corner.T, second]])


def _quadratic(rows: Floats, matrix: Floats) -> Floats:
    result: Floats = np.einsum("ij,ij->i", rows @ matrix, rows)
    return result
