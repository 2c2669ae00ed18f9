"""Whether a page's own style rules hide or strike an element. Asked only of statuses and rival prices."""

import re
from itertools import islice

from crawl_assets.pages.markup.places import Place
from crawl_assets.pages.tree import Tree

_SELECTORS = re.compile(r"[.#][\w-]+")
_DISPLAY = re.compile(rb"(?:display|visibility)\s*:\s*(\w+)")
_DECORATION = re.compile(rb"text-decoration(?:-line)?\s*:\s*([\w-]+)")
_STRIKING_TAG = re.compile(r"(?:^|\s)(?:del|s|strike)\b")  # such a rule is for that tag alone
_OPENED = {".show", ".in"}
_MOST_RULES = 20
_REST_OF_RULE = rb"\s{0,9}(?:,[^{<]{0,300})?\{([^}]{0,400})"


def hidden_by_style_sheet(place: Place, tree: Tree) -> bool:
    """True when a rule hides the element or a near ancestor, and no rule that applies here shows it again."""
    for element in place.ancestry(3):
        names = set(_SELECTORS.findall(element.selectors))
        is_collapsed = ".collapse" in names and _OPENED.isdisjoint(names)  # as in Bootstrap
        if is_collapsed or set() < _declared(_DISPLAY, element, tree) <= {b"none", b"hidden"}:
            return True
    return False


def struck_by_style_sheet(place: Place, tree: Tree) -> bool:
    return _declared(_DECORATION, place, tree) == {b"line-through"}


def _declared(declaration: re.Pattern[bytes], place: Place, tree: Tree) -> set[bytes]:
    """Its values in the rules that end in one of the element's names, and whose other classes are present."""
    source, values = tree.source, set[bytes]()
    first, last = source.find(b"<style"), source.rfind(b"</style")
    present = {name for element in place.ancestry() for name in _SELECTORS.findall(element.selectors)}
    for name in _SELECTORS.findall(place.selectors)[:4] if first >= 0 else ():
        rules = re.compile(re.escape(name.encode()) + _REST_OF_RULE).finditer(source, first, last)
        for rule in islice(rules, _MOST_RULES):
            before = source[max(0, rule.start() - 100) : rule.start()].decode(errors="replace")
            lead = re.split(r"[{},>]", before)[-1]
            applies = present.issuperset(_SELECTORS.findall(lead)) and not _STRIKING_TAG.search(lead)
            values.update(declaration.findall(rule[1]) if applies else ())
    return values
