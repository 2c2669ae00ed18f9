"""Whether two descriptions are of one car."""

import re

from crawl_assets.model import Car

# Below this, many cars in one yard show the same reading.
TELLING_ODOMETER_KM = 1000
# Demonstrators and new cars stay below this, and often share a figure.
DISTINCTIVE_ODOMETER_KM = 10_000
MISTYPED_CHARACTERS = 2  # of a VIN

BY_ODOMETER = "the same year, make, model and odometer"

Mark = tuple[object, ...]


def is_replacement(old: Car, new: Car) -> bool:
    """Whether a page that showed `old` now shows another car, rather than the same one corrected."""
    model, year = _other_model(old, new), _differ(old.year, new.year)
    if old.vin and old.vin == new.vin:  # which some sites paste onto every car
        restocked = _other_stock(old, new) and odometers_are_far(old, new)
        return _other_make(old, new) or (year and (model or restocked))
    if _differ(old.vin, new.vin) or _other_stock(old, new):
        return _other_make(old, new) or model or year or _odometers_differ(old, new)
    return are_different(old, new)


def is_plainly_another(old: Car, new: Car) -> bool:
    """A replacement that no change in our own reading could explain."""
    renamed = _other_make(old, new) or (_other_model(old, new) and _differ(old.year, new.year))
    return is_replacement(old, new) and (_differ(old.vin, new.vin) or (renamed and _other_stock(old, new)))


def are_different(old: Car, new: Car) -> bool:
    """Whether cars at two addresses are two cars. It takes more to join these than two readings of a page."""
    if _other_make(old, new):
        return True
    model, year, far = _other_model(old, new), _differ(old.year, new.year), odometers_are_far(old, new)
    clues = model + year + far + _names_differ(old.colour, new.colour)
    other_stock = _other_stock(old, new)
    same_stock = bool(old.stock_number and new.stock_number) and not other_stock
    tied = same_stock or _share_a_distinctive_odometer(old, new)
    if old.vin and new.vin:
        if old.vin == new.vin:
            pasted = year or far or (other_stock and not odometers_are_close(old, new))
            return (model and year) or (pasted and not tied)
        mistyped = sum(a != b for a, b in zip(old.vin, new.vin, strict=False)) <= MISTYPED_CHARACTERS
        return not (mistyped and tied) or clues > 0 or _odometers_differ(old, new)
    if other_stock:
        return clues > 0 or not tied
    if same_stock:
        return clues >= 2
    years_apart = abs(old.year - new.year) if old.year and new.year else 0
    return model or years_apart > 1 or clues >= 2 or (far and _differ(old.price, new.price))


def are_copies(one: Car, other: Car) -> bool:
    """Whether two pages that are up at once describe one car."""
    labelled = one.vin or one.stock_number
    if not marks(one) and (one.price, one.variant) != (other.price, other.variant):
        return False  # like new cars, and nothing else to tell them by
    return not (
        are_different(one, other)
        or _other_stock(one, other)
        or _differ(one.vin, other.vin)
        or _differ(one.year, other.year)
        or _names_differ(one.colour, other.colour)
        or _gap_exceeds(one, other, km=1000 if labelled else 0, share=0)
    )


def marks(car: Car) -> dict[str, Mark]:
    """What would let one source's car be recognised at another of its URLs, surest first."""
    found: dict[str, Mark] = {}
    if car.vin:
        found["the same VIN"] = ("vin", car.vin)
    if key := stock_key(car):
        found["the same stock number, year, make and model"] = key
    if (name := _name(car)) and (car.odometer_km or 0) >= TELLING_ODOMETER_KM:
        found[BY_ODOMETER] = ("odometer", car.odometer_km, *name)
    return found


def stock_key(car: Car) -> Mark | None:
    name, number = _name(car), _stock_number(car)
    return ("stock", number, *name) if name and number else None


def odometers_are_close(one: Car, other: Car) -> bool:
    known = one.odometer_km is not None and other.odometer_km is not None
    return known and not _odometers_differ(one, other)


def odometers_are_far(one: Car, other: Car) -> bool:
    """Further apart than two sites' figures for one car."""
    return _gap_exceeds(one, other, km=5000, share=0.1)


def _name(car: Car) -> Mark | None:
    if car.year and car.make and car.model:
        return car.year, car.make.casefold(), car.model.casefold()
    return None


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other


def _other_stock(one: Car, other: Car) -> bool:
    return _differ(_stock_number(one), _stock_number(other))


def _stock_number(car: Car) -> str | None:
    """A spreadsheet that saves 00123 writes 123."""
    return (car.stock_number or "").casefold().lstrip("0") or None


def _other_make(one: Car, other: Car) -> bool:
    """A marque may be read as its maker's model: Haval Jolion, GWM Haval Jolion."""
    return _names_differ(one.make, other.make) and not (
        _mentions(one, other.make) or _mentions(other, one.make)
    )


def _other_model(one: Car, other: Car) -> bool:
    """A model may be read as its family's badge: 320i, 3 Series 320i."""
    differ = _names_differ(one.model, other.model)
    return differ and not (_mentions(one, other.model) or _mentions(other, one.model))


def _mentions(car: Car, name: str | None) -> bool:
    return not _names_differ(f"{car.model or ''} {car.variant or ''}", name) and bool(car.model)


def _names_differ(one: str | None, other: str | None) -> bool:
    """A longer form of a name, such as "Pearl White" for "White", is the same name."""
    if not one or not other or one == other:
        return False
    first, second = (re.findall(r"\w+", name.casefold()) for name in (one, other))
    return "".join(first) != "".join(second) and not ({*first} <= {*second} or {*second} <= {*first})


def _share_a_distinctive_odometer(one: Car, other: Car) -> bool:
    km = one.odometer_km or 0
    return km == other.odometer_km and km >= DISTINCTIVE_ODOMETER_KM and km % 100 != 0


def _odometers_differ(one: Car, other: Car) -> bool:
    return _gap_exceeds(one, other, km=1000, share=0.02)


def _gap_exceeds(one: Car, other: Car, *, km: int, share: float) -> bool:
    if one.odometer_km is None or other.odometer_km is None:
        return False
    gap = abs(one.odometer_km - other.odometer_km)
    return gap > max(km, share * max(one.odometer_km, other.odometer_km))
