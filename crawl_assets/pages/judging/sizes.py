"""The judge's tests of a figure's size, alone or beside another. A template makes them all to know a case."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from crawl_assets.vocabulary.distances import KM_IN, ROUND_STEPS, is_round
from crawl_assets.vocabulary.roles import LARGEST_EXTRA

SMALL_AMOUNT = 1000
CHEAP_CAR = 2000  # few cost less
LARGEST_SAVING = 15_000  # on all but the dearest cars

DELIVERY = 200  # as far as a new car has been driven
SHORT_WAY = 1000  # the way to the yard, or a battery's range
LONGEST_WAY = 5000  # across the country


def is_a_part(low: int, high: int) -> bool:
    return 2 * low < high


def is_a_sliver(low: int, high: int) -> bool:
    """As an extra or a repayment is of a price."""
    return 8 * low <= high and low <= LARGEST_EXTRA


def is_too_deep_a_cut(low: int, high: int) -> bool:
    return low <= 0.7 * high


def adds_charges(excl_charges: int, drive_away: int) -> bool:
    """A fifth at most, but registration alone can be more than that of a cheap car."""
    return 0 < drive_away - excl_charges < max(excl_charges / 5, min(excl_charges, CHEAP_CAR))


def adds_vat(low: int, high: int) -> bool:
    return abs(1.2 * low - high) <= 1


def is_in_cents(dollars: int, cents: int) -> bool:
    return cents == 100 * dollars > 300_000


def is_cut_at_its_comma(low: int, high: int) -> bool:
    return high // 1000 == low > 1


def is_in_miles(miles: int, km: int) -> bool:
    return km > SHORT_WAY and round(km / KM_IN["miles"]) == miles


class Scale(NamedTuple):
    steps: Sequence[int]
    comparisons: Sequence[Callable[[int, int], bool]]
    round_steps: Sequence[int] = ()

    def tests_of(self, ascending: list[int]) -> Iterator[int]:
        for value in ascending:
            yield sum((value >= step) + (value > step) for step in self.steps)
            yield sum(is_round(value, step) for step in self.round_steps)
        for pair in combinations(ascending, 2):
            yield from (compare(*pair) for compare in self.comparisons)


PRICES = Scale(
    (SMALL_AMOUNT, CHEAP_CAR, LARGEST_EXTRA, LARGEST_SAVING),
    (is_a_part, is_a_sliver, is_too_deep_a_cut, adds_charges, adds_vat, is_in_cents),
)
DISTANCES = Scale((DELIVERY, SHORT_WAY, LONGEST_WAY), (is_cut_at_its_comma, is_in_miles), ROUND_STEPS)
