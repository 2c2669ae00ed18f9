"""Template text: what a site prints on every live car's page, and so says of no one car."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from crawl_assets.model import Car, Reading, Verdict
from crawl_assets.pages.sense import sense_of
from crawl_assets.pages.template.clues import ODOMETER, PRICE, clues_in
from crawl_assets.vocabulary.notices import Notice

CARS_TO_TELL = 5


@dataclass(slots=True)
class TemplateText:
    """Keeps only the lines that could pass for a notice, a price or an odometer."""

    notices: list[str] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)  # figures that gave all the first cars' price or odometer
    cars: list[str] = field(default_factory=list)  # the first few different ones that had all these lines

    @property
    def is_known(self) -> bool:
        return len(self.cars) >= CARS_TO_TELL

    @property
    def lines(self) -> frozenset[str]:
        return frozenset(self.notices + self.figures if self.is_known else ())

    @property
    def has_misled(self) -> bool:
        """Whether the site's first cars were read with a figure that is now known to be on every page."""
        return self.is_known and bool(self.taken)

    def note(self, reading: Reading, lines: Iterable[str]) -> None:
        """Takes the lines of a live car's page."""
        car, lines = reading.car or Car(), set(lines)
        if self.has_misled and lines.isdisjoint(self.taken):
            self.cars = []  # the banner may only have a new figure, which would mislead as the last did
        if not self.cars:
            self.notices = sorted(filter(_is_a_notice, lines)) if is_marked(reading) else []
            self.figures = sorted(filter(_figures_in, lines))
            self.taken = list(self.figures)
        for kept in (self.notices, self.figures, self.taken):
            kept[:] = filter(lines.__contains__, kept)
        if not self.is_known:  # one car's own price may be on the other pages too, in its card
            self.taken = [line for line in self.taken if _gives(line, car)]
        identity = car.vin or car.stock_number or f"{car.year} {car.make} {car.model} {car.odometer_km}"
        if not self.is_known and identity not in self.cars:
            self.cars.append(identity)

    def may_explain(self, reading: Reading) -> bool:
        """Whether the reading's sale, reservation, price or odometer could have come from template text."""
        if not (self.is_known and (car := reading.car)):
            return False
        return bool(self.notices and is_marked(reading)) or any(_gives(line, car) for line in self.figures)


def is_marked(reading: Reading) -> bool:
    return reading.verdict is Verdict.SOLD or bool(reading.car and reading.car.reserved)


def _gives(line: str, car: Car) -> bool:
    return not _figures_in(line).isdisjoint((car.price, car.odometer_km))


def _is_a_notice(line: str) -> bool:
    return sense_of(line).notice in (Notice.SOLD_MARK, Notice.GONE, Notice.MAYBE_GONE, Notice.RESERVED)


@lru_cache(maxsize=1024)
def _figures_in(line: str) -> set[int]:
    sense = sense_of(line)
    if not (sense.amounts or sense.distances):
        return set()
    clues = (*clues_in(line, PRICE), *clues_in(line, "odometer"))
    return {value for topic, _, value in clues if topic in (PRICE, ODOMETER) and value}
