"""Bytes to a verdict and a car."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from crawl_assets.model import Reading
from crawl_assets.pages.judging.verdict import verdict_on
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.tree import Tree, load
from crawl_assets.vocabulary.normalise import web_address

Reader = Callable[[bytes, str | None, str | None], Reading]


def read_page(body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
    """Reads one page. `charset` is the Content-Type header's, if any. No bytes make it raise."""
    return read_tree(load(body, charset), url)


def read_tree(tree: Tree, url: str | None = None) -> Reading:
    return read_outline(Outline(tree), url)


def read_outline(page: Outline, url: str | None = None, taught: Mapping[str, Any] | None = None) -> Reading:
    """`taught` holds the fields that an operator's rules have read, which outrank the page's others."""
    stated = page.stated("canonical_url")
    return replace(
        verdict_on(page, url, taught or {}), canonical_url=web_address(stated[0], url) if stated else None
    )
