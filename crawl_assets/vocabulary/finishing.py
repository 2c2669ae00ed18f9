"""The last step in reading any car, from a page or a feed."""

from dataclasses import replace

from crawl_assets.model import Car
from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.categories import category
from crawl_assets.vocabulary.families import family


def finished(car: Car) -> Car:
    """With its family as its model, its fuel, and its category. One that it has is the seller's word."""
    make, model, variant = family(car.make, car.model, car.variant)
    kind = category(make, model, variant, car.body, car.category)
    fuel = car.fuel or _fuel_of(car.engine)
    if (model, variant, kind, fuel) == (car.model, car.variant, car.category, car.fuel):
        return car
    return replace(car, model=model, variant=variant, category=kind, fuel=fuel)


def _fuel_of(engine: str | None) -> str | None:
    """Any engine may have an electric part, and a hybrid's is often described as plain petrol."""
    fuel = normalise.fuel(engine)
    return None if fuel in ("Electric", "Petrol") else fuel
