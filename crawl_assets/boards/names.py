"""A model and a badge as people type them."""

from crawl_assets.vocabulary import normalise
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.models import MAKE_OF_MODEL, known_model


def divided_name(make: str | None, model: str | None, badge: str | None) -> tuple[str, str | None] | None:
    """People divide a name anywhere: "HiLux SR5" as the model, or "Prado GXL" as a LandCruiser's badge."""
    make = make or MAKE_OF_MODEL.get(name_key((model or "").partition(" ")[0]))
    if (spelt := normalise.model(make, model)) is None:
        return None
    words = [*spelt.split(), *(normalise.text(badge, 200) or "").split()]
    name, taken = known_model(make, words) or (spelt, len(spelt.split()))
    return name, " ".join(words[taken:]) or None
