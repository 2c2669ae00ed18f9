"""Plots as shapes in a square of 100, which a page stretches to its width without stretching their words."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

MOST_STEPS = 4.8  # of an axis, so that its labels fit the narrowest phone


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    labels: dict[float, str]

    def places(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(100 * (values - self.low) / (self.high - self.low)).round(1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return list(zip(self.places(np.array([*self.labels])).tolist(), self.labels.values(), strict=True))


@dataclass(frozen=True)
class Plot:
    across: Axis
    up: Axis
    paths: list[tuple[str, str]]  # each one's class and outline


def round_axis(low: float, high: float, words: Callable[[int], str]) -> Axis:
    """Labelled at round numbers."""
    steps = (times * 10**power for power in count() for times in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= MOST_STEPS)
    ticks = range(step * math.ceil(low / step), math.floor(high) + 1, step)
    return Axis(low, high, {tick: words(tick) for tick in ticks})


def brief(number: int) -> str:
    return f"{number / 1e6:g}m" if number >= 1e6 else f"{number / 1000:g}k" if number >= 1000 else str(number)


def points(across: Axis, up: Axis, xs: np.ndarray, ys: np.ndarray) -> list[str]:
    places = zip(across.places(xs).tolist(), (100 - up.places(ys)).tolist(), strict=True)
    return [f"{x:g} {y:.4g}" for x, y in places]


def dots(at: list[str]) -> str:
    """Lines of no length, whose round ends stay round when stretched."""
    return "".join(f"M{point}h0" for point in at)


def line(through: list[str]) -> str:
    return "M" + "L".join(through)
