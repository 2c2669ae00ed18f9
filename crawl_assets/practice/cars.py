"""One practice car: what it is, what it costs, and when it comes and goes."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import accumulate
from math import exp, pow
from random import Random
from typing import NamedTuple

from crawl_assets.model import Car
from crawl_assets.practice.catalogue import COLOURS, MODELS, Model
from crawl_assets.practice.yards import Yard

_POPULARITY = tuple(accumulate(model.popularity for model in MODELS))
_VIN_CHARACTERS = "ABCDEFGHJKLMNPRSTUVWXYZ0123456789"
_KM_A_YEAR = 14_000
_DAYS_BETWEEN_CUTS = 28
_LOWEST_PRICE = 2_990


class PriceCut(NamedTuple):
    at: datetime
    price: int


class Slip(NamedTuple):
    start: datetime
    end: datetime
    price: int


@dataclass(frozen=True, slots=True)
class PracticeCar:
    serial: int  # its place in the yard that lists it
    identity: str  # the same wherever this physical car is listed, and no other car's
    stock_number: str
    vin: str | None
    year: int
    make: str
    model: str
    variant: str
    odometer_km: int
    body: str
    transmission: str
    fuel: str
    drivetrain: str
    engine: str
    colour: str
    location: str
    price_basis: str
    first_price: int | None  # None is "POA"
    cuts: tuple[PriceCut, ...]
    bargain: bool
    arrived_at: datetime
    reserved_at: datetime | None
    sold_at: datetime
    slip: Slip | None = None

    @property
    def title(self) -> str:
        return f"{self.year} {self.make} {self.model} {self.variant}"

    @property
    def poa(self) -> bool:
        return self.first_price is None

    def for_sale_at(self, moment: datetime) -> bool:
        return self.arrived_at <= moment < self.sold_at

    def is_reserved_at(self, moment: datetime) -> bool:
        return self.reserved_at is not None and self.reserved_at <= moment < self.sold_at

    def price_at(self, moment: datetime) -> int | None:
        price = self.first_price
        for cut in self.cuts:
            if cut.at <= moment:
                price = cut.price
        return price

    def price_shown_at(self, moment: datetime) -> int | None:
        slip = self.slip
        return slip.price if slip and slip.start <= moment < slip.end else self.price_at(moment)

    def last_changed(self, moment: datetime) -> datetime:
        """When its page last changed, as seen at that moment."""
        changed, slip = self.arrived_at, (self.slip.start, self.slip.end) if self.slip else ()
        for change in (*(cut.at for cut in self.cuts), *slip, self.reserved_at, self.sold_at):
            if change is not None and changed < change <= moment:
                changed = change
        return changed

    def as_car(self, moment: datetime) -> Car:
        """The facts that every page style shows."""
        return Car(
            year=self.year,
            make=self.make,
            model=self.model,
            variant=self.variant,
            condition="used",
            price=self.price_shown_at(moment),
            currency=None if self.poa else "AUD",
            price_basis=None if self.poa else self.price_basis,
            poa=self.poa,
            odometer_km=self.odometer_km,
            vin=self.vin,
            stock_number=self.stock_number,
            body=self.body,
            transmission=self.transmission,
            fuel=self.fuel,
            drivetrain=self.drivetrain,
            engine=self.engine,
            colour=self.colour,
            reserved=self.is_reserved_at(moment),
        )


def invent_car(
    rng: Random, yard: Yard, serial: int, after: datetime, mean_stay_days: float, opening_stock: bool
) -> PracticeCar:
    """A car that arrives soon after that moment or, as opening stock, is part way through its stay then."""
    bargain = rng.random() < 0.03
    # Shape 3 gives the stays that span any given moment, when all stays have shape 2.
    stay = 0.5 + rng.gammavariate(3 if opening_stock else 2, mean_stay_days / (4 if bargain else 2))
    arrived_at = after + _days(-stay * rng.uniform(0.01, 0.99) if opening_stock else rng.uniform(0.05, 2))
    reserved_for = min(rng.uniform(1, 4), stay / 2) if rng.random() < 0.3 else 0

    model = rng.choices(MODELS, cum_weights=_POPULARITY)[0]
    badge = rng.randrange(len(model.badges))
    today = arrived_at.year + arrived_at.timetuple().tm_yday / 366  # so that nothing jumps at New Year
    year = round(today - rng.triangular(1, model.oldest, 3))
    age = today - year
    odometer_km = round(min(age * _KM_A_YEAR * rng.lognormvariate(0, 0.35), rng.uniform(290_000, 360_000)))
    worth = _worth(model, badge, age, odometer_km) * yard.markup * rng.lognormvariate(0, 0.04)
    price = None if rng.random() < 0.02 else _sticker(worth * (rng.uniform(0.74, 0.84) if bargain else 1))
    manual = model.body in ("Ute", "Hatchback") and rng.random() < 0.12
    return PracticeCar(
        serial=serial,
        identity=stock_number(yard, serial),
        stock_number=stock_number(yard, serial),
        vin="".join(rng.choices(_VIN_CHARACTERS, k=11)) + str(rng.randrange(100_000, 1_000_000)),
        year=year,
        make=model.make,
        model=model.name,
        variant=model.badges[badge],
        odometer_km=odometer_km,
        body=model.body,
        transmission="Manual" if manual else "Automatic",
        fuel=model.fuel,
        drivetrain=model.drivetrain,
        engine=model.engine,
        colour=rng.choice(COLOURS),
        location=f"{yard.suburb}, WA",
        price_basis=yard.price_basis,
        first_price=price,
        cuts=_cuts(rng, price, arrived_at, stay - reserved_for) if price else (),
        bargain=bargain,
        arrived_at=arrived_at,
        reserved_at=arrived_at + _days(stay - reserved_for) if reserved_for else None,
        sold_at=arrived_at + _days(stay),
    )


def stock_number(yard: Yard, serial: int) -> str:
    return f"{yard.stock_prefix}{yard.first_ad_number % 9000 + 1000 + serial}"


def with_a_slip(rng: Random, car: PracticeCar) -> PracticeCar:
    """Its price is typed with a digit more or less, or as a stand-in, on arrival or later."""
    start = car.arrived_at + (car.sold_at - car.arrived_at) * rng.choice((0, rng.random()))
    if (price := car.price_at(start)) is None:
        return car
    typed = rng.choice((price * 10, price // 10, 99_999 if price < 30_000 else price * 10))
    return replace(car, slip=Slip(start, start + _days(rng.uniform(0.5, 2.5)), typed))


def _worth(model: Model, badge: int, age: float, odometer_km: int) -> float:
    wear = exp(-(odometer_km - age * _KM_A_YEAR) / 450_000)
    return model.price_new * (1 + 0.11 * badge) * 0.95 * pow(model.yearly_retention - 0.012, age) * wear


def _sticker(amount: float) -> int:
    return max(round(amount / 500) * 500 - 10, _LOWEST_PRICE)


def _cuts(rng: Random, price: int, arrived_at: datetime, days_on_offer: float) -> tuple[PriceCut, ...]:
    cuts = []
    day = 0.0
    while (day := day + 2 + rng.expovariate(1 / _DAYS_BETWEEN_CUTS)) < days_on_offer:
        price = min(_sticker(price * rng.uniform(0.94, 0.985)), price - 500)
        if price < _LOWEST_PRICE:
            break
        cuts.append(PriceCut(arrived_at + _days(day), price))
    return tuple(cuts)


def _days(days: float) -> timedelta:
    return timedelta(seconds=round(days * 86_400))
