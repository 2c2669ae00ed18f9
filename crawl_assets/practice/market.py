"""A seeded used-car market that moves with the clock: the truth behind the practice web.

A yard is a row of bays, and each bay holds one car after another. A car depends only on the seed and the
cars before it in its bay, so any part of a large market can be worked out without the rest.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from random import Random

from crawl_assets.model import SourceKind
from crawl_assets.practice.cars import PracticeCar, invent_car, stock_number, with_a_slip
from crawl_assets.practice.habits import Habit, Loading
from crawl_assets.practice.yards import IndexStyle, Style, WhenSold, Yard, dealer, marketplace

DEFAULT_START = datetime(2026, 3, 2, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class _Bay:
    yard: int
    number: int


class Market:
    def __init__(
        self,
        seed: int,
        yards: int,
        cars: int = 20,
        start: datetime = DEFAULT_START,
        marketplace_cars: int = 0,
        *,
        even: bool = False,
        mean_stay_days: float = 35,
        styles: Sequence[Style] = tuple(Style),
        index_styles: Sequence[IndexStyle] = tuple(IndexStyle),
        when_sold: Sequence[WhenSold] = tuple(WhenSold),
        habits: Sequence[Habit | None] = (None,),
        loadings: Sequence[Loading | None] = (None,),
    ) -> None:
        """`cars` is a dealer's typical stock, or exact stock if `even`. A marketplace is one yard more."""
        if start.tzinfo is None:
            raise ValueError("the market's start needs a time zone")
        self.seed = seed
        self.start = start.astimezone(UTC)
        self.mean_stay_days = mean_stay_days
        decks = (styles, index_styles, when_sold, habits, loadings)
        self.yards = [dealer(seed, n, cars, even, *decks) for n in range(yards)]
        for branch in self.yards[1:]:
            if branch.habit is Habit.BRANCH:
                head = self.yards[branch.index - 1]
                for yard in (head, branch):
                    self.yards[yard.index] = replace(yard, group=head.group or f"{head.name} Group")
        if marketplace_cars:
            self.yards.append(marketplace(yards, marketplace_cars))
        self._occupants: dict[tuple[int, int], list[PracticeCar]] = {}

    def cars(self, yard: Yard, until: datetime, bays: Iterable[int] | None = None) -> list[PracticeCar]:
        """Every car that has arrived by then, sold or not, in the order of its bays."""
        return [
            car
            for bay in (range(yard.size) if bays is None else bays)
            for car in self._bay(yard, bay, until)
            if car.arrived_at <= until
        ]

    def stock(self, yard: Yard, at: datetime, bays: Iterable[int] | None = None) -> list[PracticeCar]:
        """The cars for sale then, reserved ones included."""
        return [car for car in self.cars(yard, at, bays) if at < car.sold_at]

    def find(self, yard: Yard, serial: int, until: datetime) -> PracticeCar | None:
        """The car with that serial, if it has arrived by then."""
        if serial < 0 or not yard.size:
            return None
        turn, bay = divmod(serial, yard.size)
        occupants = self._bay(yard, bay, until)
        return occupants[turn] if turn < len(occupants) and occupants[turn].arrived_at <= until else None

    def _bay(self, yard: Yard, bay: int, until: datetime) -> list[PracticeCar]:
        """The bay's cars, up to one that is still unsold then."""
        occupants = self._occupants.setdefault((yard.index, bay), [])
        while not occupants or occupants[-1].sold_at <= until:
            after = occupants[-1].sold_at if occupants else self.start
            car = self._next_car(yard, bay, len(occupants), after)
            occupants.append(car if yard.shows_vins else replace(car, vin=None))
        return occupants

    def _next_car(self, yard: Yard, bay: int, turn: int, after: datetime) -> PracticeCar:
        serial = turn * yard.size + bay
        if original := self._original(yard, bay):
            car = self._bay(self.yards[original.yard], original.number, after)[turn]
            label = stock_number(yard, serial) if yard.habit is Habit.BRANCH else car.stock_number
            return replace(car, serial=serial, stock_number=label)
        rng = Random(f"{self.seed}/car/{yard.index}/{serial}")
        car = invent_car(rng, yard, serial, after, self.mean_stay_days, opening_stock=turn == 0)
        return with_a_slip(rng, car) if yard.habit is Habit.SLIPS and rng.random() < 0.6 else car

    def _original(self, yard: Yard, bay: int) -> _Bay | None:
        """The bay of another yard whose cars this one lists again."""
        if yard.kind is SourceKind.MARKETPLACE:
            relisted = self._relisted_on_marketplace
            return relisted[bay // 3] if bay % 3 == 0 and bay // 3 < len(relisted) else None
        if yard.shares_stock_of is None:
            return None
        shared = min(yard.size, self.yards[yard.shares_stock_of].size) // (
            2 if yard.habit is Habit.BRANCH else 4
        )
        return _Bay(yard.shares_stock_of, bay) if bay < shared else None

    @cached_property
    def _relisted_on_marketplace(self) -> list[_Bay]:
        """The last third of each dealer's bays, which are never copies themselves."""
        places = sorted(
            (from_end, yard.index)
            for yard in self.yards
            if yard.kind is SourceKind.DEALER
            for from_end in range(yard.size // 3)
        )
        return [_Bay(index, self.yards[index].size - 1 - from_end) for from_end, index in places]
