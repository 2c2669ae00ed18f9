"""A make, a model and a badge as people type them."""

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.families import family, make_of_badge
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.search import search_terms


def divided_name(make: str | None, model: str | None, badge: str | None) -> tuple[str, str | None] | None:
    """People divide a name anywhere: "HiLux SR5" as the model, or "Prado GXL" as a LandCruiser's badge."""
    make = make or _make_of(model or "")
    if (spelt := normalise.model(make, model)) is None:
        return None
    _, name, variant = family(make, spelt, normalise.text(badge, 200))
    return name or spelt, variant


def _make_of(model: str) -> str | None:
    first_word = model.strip().partition(" ")[0]
    meaning = search_terms().get(name_key(model)) or search_terms().get(name_key(first_word)) or {}
    return meaning.get("make") or make_of_badge(first_word)
