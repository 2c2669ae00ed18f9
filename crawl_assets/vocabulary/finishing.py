"""The last step in reading any car, from a page or a feed."""

from dataclasses import replace

from crawl_assets.model import Car
from crawl_assets.vocabulary.categories import category
from crawl_assets.vocabulary.families import family


def finished(car: Car) -> Car:
    """With its family as its model, and its category settled. The one that it has is the seller's word."""
    make, model, variant = family(car.make, car.model, car.variant)
    kind = category(make, model, variant, car.body, car.category)
    if (model, variant, kind) == (car.model, car.variant, car.category):
        return car
    return replace(car, model=model, variant=variant, category=kind)
