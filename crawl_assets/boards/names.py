"""A model and a badge as people type them."""

from crawl_assets.vocabulary.typed import divided_name

__all__ = ["divided_name"]
