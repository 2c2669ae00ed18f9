"""Bytes to a verdict and a car."""

from collections.abc import Callable, Mapping, Set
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


def read_tree(
    tree: Tree,
    url: str | None = None,
    template_text: Set[str] = frozenset(),
    taught: Mapping[str, Any] | None = None,
) -> Reading:
    """`template_text` holds the `own_lines` that all of the site's live cars' pages share.

    `taught` holds fields of the car that an operator's rules have read, which outrank the page's others.
    """
    page = Outline(tree, template_text)
    stated = page.stated("canonical_url")
    return replace(
        verdict_on(page, url, taught or {}), canonical_url=web_address(stated[0], url) if stated else None
    )


def own_lines(tree: Tree) -> frozenset[str]:
    """The text in view outside menus and links, so that a menu's "Sold" cannot excuse a ribbon's."""
    return frozenset(Outline(tree).lines())
