"""Whether a page's own style rules hide or strike an element. Asked only of statuses and rival prices."""

import re
from itertools import pairwise

from crawl_assets.pages.markup.places import Place
from crawl_assets.pages.tree import Tree

_SELECTORS = re.compile(r"[.#][\w-]+")
_DISPLAY = re.compile(rb"(?:display|visibility)\s*:\s*(\w+)")
_DECORATION = re.compile(rb"text-decoration(?:-line)?\s*:\s*([\w-]+)")
_STRIKING_TAG = re.compile(r"(?:^|\s)(?:del|s|strike)\b")  # such a rule is for that tag alone
_OPENED = {".show", ".in"}
_MOST_RULES = 20
_REST_OF_RULE = re.compile(rb"\s{0,9}(?:,[^{<]{0,300})?\{([^}]{0,400})")


def hidden_by_style_sheet(place: Place, tree: Tree) -> bool:
    """True when a rule hides the element or a near ancestor, and no rule that applies here shows it again."""
    styles = _styles(tree)
    for element in place.ancestry(3):
        names = set(_SELECTORS.findall(element.selectors))
        is_collapsed = ".collapse" in names and _OPENED.isdisjoint(names)  # as in Bootstrap
        if is_collapsed or set() < _declared(_DISPLAY, element, styles) <= {b"none", b"hidden"}:
            return True
    return False


def struck_by_style_sheet(place: Place, tree: Tree) -> bool:
    return _declared(_DECORATION, place, _styles(tree)) == {b"line-through"}


def _styles(tree: Tree) -> bytes:
    return "\n".join(each.text or "" for each in tree.root.iter("style")).encode()


def _declared(declaration: re.Pattern[bytes], place: Place, styles: bytes) -> set[bytes]:
    """Its values in the rules that end in one of the element's names, and whose other classes are present."""
    present = {name for element in place.ancestry() for name in _SELECTORS.findall(element.selectors)}
    values: set[bytes] = set()
    for name in _SELECTORS.findall(place.selectors)[:4]:
        for before, after in pairwise(styles.split(name.encode(), _MOST_RULES)):
            lead = re.split(r"[{},>]", before[-100:].decode(errors="replace"))[-1]
            applies = present.issuperset(_SELECTORS.findall(lead)) and not _STRIKING_TAG.search(lead)
            if applies and (rule := _REST_OF_RULE.match(after)):
                values.update(declaration.findall(rule[1]))
    return values
