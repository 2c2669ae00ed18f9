"""How much of a source's stock we have, and where that falls short."""

from dataclasses import dataclass

from crawl_assets.reasons import Reason

LEAST_OF_STATED = 0.9
MOST_IN_DOUBT = 0.1


@dataclass(frozen=True, slots=True)
class Shortfall:
    reason: Reason
    cars: int  # how many it costs
    words: str


@dataclass(frozen=True, slots=True)
class Coverage:
    live: int
    doubted: int
    used: int  # cars not known to be new: a new car often has no price and no odometer
    priced: int  # of those; POA counts
    with_odometer: int
    stated: int  # the total that the site is held to, or 0
    explained: int  # cars that its total may count, whose pages say sold or have yet to be read

    def shortfalls(self) -> list[Shortfall]:
        """The costliest first."""
        found = []
        if self.live + self.explained < LEAST_OF_STATED * self.stated:
            words = f"we have {self.live:,} of the {self.stated:,} cars that it states"
            found.append(Shortfall(Reason.SHORT_OF_TOTAL, self.stated - self.live, words))
        for reason, having, what in (
            (Reason.FEW_PRICES, self.priced, "a price"),
            (Reason.FEW_ODOMETERS, self.with_odometer, "an odometer"),
        ):
            if 2 * having < self.used:
                words = f"{having:,} of its {self.used:,} used cars have {what}"
                found.append(Shortfall(reason, self.used - having, words))
        if self.doubted > MOST_IN_DOUBT * self.live:
            words = f"{self.doubted:,} of its {self.live:,} cars are in doubt"
            found.append(Shortfall(Reason.IN_DOUBT, self.doubted, words))
        return sorted(found, key=lambda each: -each.cars)
