"""The last step in reading any car, from a page or a feed."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from crawl_assets.model import Car
from crawl_assets.vocabulary.categories import category
from crawl_assets.vocabulary.families import family


def finished(car: Car) -> Car:
    """With its family as its model, and its category settled. The one that it has is the seller's word."""
    changes = _changes(car.make, car.model, car.variant, car.body, car.category)
    return replace(car, **changes) if changes else car


@lru_cache(maxsize=65536)
def _changes(
    make: str | None, model: str | None, variant: str | None, body: str | None, stated: str
) -> dict[str, Any]:
    naming = family(make, model, variant)
    kind = category(*naming, body, stated)
    if (*naming, kind) == (make, model, variant, stated):
        return {}
    return dict(zip(("make", "model", "variant"), naming, strict=True), category=kind)
