"""Whether two descriptions are of one car."""

import re

from crawl_assets.model import Car

# Below this, many cars in one yard show the same reading.
TELLING_ODOMETER_KM = 1000

Mark = tuple[object, ...]


def are_different(old: Car, new: Car) -> bool:
    """Whether a page that showed `old` now shows another car, rather than the same one corrected."""
    other_make = _names_differ(old.make, new.make)
    other_model = _names_differ(old.model, new.model)
    other_year = _differ(old.year, new.year)
    if old.vin and new.vin:
        # Some sites paste one VIN onto every car.
        return old.vin != new.vin or other_make or (other_model and other_year)
    if other_make:
        return True
    far = _odometer_gap_exceeds(old, new, km=5000, share=0.1)
    clues = other_model + other_year + far + _names_differ(old.colour, new.colour)
    if old.stock_number and new.stock_number:
        if old.stock_number.casefold() == new.stock_number.casefold():
            return clues >= 2
        renumbered = not clues and (old.odometer_km, old.price) == (new.odometer_km, new.price)
        return not renumbered
    years_apart = abs(old.year - new.year) if old.year and new.year else 0
    return other_model or years_apart > 1 or clues >= 2 or (far and _differ(old.price, new.price))


def marks(car: Car) -> dict[str, Mark]:
    """What would let one source's car be recognised at another of its URLs, surest first."""
    found: dict[str, Mark] = {}
    if car.vin:
        found["the same VIN"] = ("vin", car.vin)
    if key := stock_key(car):
        found["the same stock number, year, make and model"] = key
    if (name := _name(car)) and (car.odometer_km or 0) >= TELLING_ODOMETER_KM:
        found["the same year, make, model and odometer"] = ("odometer", car.odometer_km, *name)
    return found


def stock_key(car: Car) -> Mark | None:
    name = _name(car)
    return ("stock", car.stock_number.casefold(), *name) if name and car.stock_number else None


def odometers_are_close(one: Car, other: Car) -> bool:
    known = one.odometer_km is not None and other.odometer_km is not None
    return known and not _odometer_gap_exceeds(one, other, km=1000, share=0.02)


def _name(car: Car) -> Mark | None:
    if car.year and car.make and car.model:
        return car.year, car.make.casefold(), car.model.casefold()
    return None


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other


def _names_differ(one: str | None, other: str | None) -> bool:
    """A longer form of a name, such as "Pearl White" for "White", is the same name."""
    if not one or not other or one == other:
        return False
    first, second = (re.findall(r"\w+", name.casefold()) for name in (one, other))
    return "".join(first) != "".join(second) and not ({*first} <= {*second} or {*second} <= {*first})


def _odometer_gap_exceeds(one: Car, other: Car, *, km: int, share: float) -> bool:
    if one.odometer_km is None or other.odometer_km is None:
        return False
    gap = abs(one.odometer_km - other.odometer_km)
    return gap > max(km, share * max(one.odometer_km, other.odometer_km))
