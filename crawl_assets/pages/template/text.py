"""Template text: what a site prints on every live car's page, and so says of no one car."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from crawl_assets.model import Car
from crawl_assets.pages.sense import sense_of
from crawl_assets.pages.template.clues import ODOMETER, PRICE, clues_in
from crawl_assets.vocabulary.notices import Notice

CARS_TO_TELL = 5


@dataclass(slots=True)
class TemplateText:
    """Keeps only the lines that could pass for a notice, a price or an odometer."""

    notices: list[str] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    cars: list[str] = field(default_factory=list)  # the first few different ones that had all these lines

    @property
    def lines(self) -> frozenset[str]:
        return frozenset(self.notices + self.figures if len(self.cars) >= CARS_TO_TELL else ())

    def note(self, car: Car, lines: Iterable[str], *, with_notices: bool) -> None:
        """Takes the lines of a live car's page."""
        if not self.cars:
            lines = sorted(set(lines))
            self.notices = [line for line in lines if with_notices and _is_a_notice(line)]
            self.figures = [line for line in lines if _figures_in(line)]
        elif self.notices or self.figures:
            shared = {*self.notices, *self.figures}.intersection(lines)
            self.notices = [line for line in self.notices if line in shared]
            self.figures = [line for line in self.figures if line in shared]
        identity = car.vin or car.stock_number or f"{car.year} {car.make} {car.model} {car.odometer_km}"
        if len(self.cars) < CARS_TO_TELL and identity not in self.cars:
            self.cars.append(identity)

    def may_explain(self, car: Car) -> bool:
        """Whether the car's price or odometer is one that every page has."""
        return any(not _figures_in(line).isdisjoint((car.price, car.odometer_km)) for line in self.lines)


def _is_a_notice(line: str) -> bool:
    return sense_of(line).notice in (Notice.SOLD_MARK, Notice.GONE, Notice.MAYBE_GONE, Notice.RESERVED)


def _figures_in(line: str) -> set[int]:
    sense = sense_of(line)
    if not (sense.amounts or sense.distances):
        return set()
    clues = (*clues_in(line, PRICE), *clues_in(line, "odometer"))
    return {value for topic, _, value in clues if topic in (PRICE, ODOMETER) and value}
