"""Whether a page's own style rules hide or strike an element. Asked only of statuses and rival prices."""

import re

from crawl_assets.pages.markup.places import Place
from crawl_assets.pages.tree import Tree

_SELECTORS = re.compile(r"[.#][\w-]+")
_DISPLAY = re.compile(rb"(?:display|visibility)\s*:\s*(\w+)")
_DECORATION = re.compile(rb"text-decoration(?:-line)?\s*:\s*([\w-]+)")
_STRIKING_TAG = re.compile(r"(?:^|\s)(?:del|s|strike)\b")  # such a rule is for that tag alone
_OPENED = {".show", ".in"}
_MOST_RULES = 20
_LONGEST_RULE = 400


def hidden_by_style_sheet(place: Place, tree: Tree) -> bool:
    """True when a rule hides the element or a near ancestor, and no rule that applies here shows it again."""
    ancestry = [_SELECTORS.findall(element.selectors) for element in place.ancestry()]
    if any(".collapse" in each and _OPENED.isdisjoint(each) for each in ancestry[:3]):  # as in Bootstrap
        return True
    source = _styled_part(tree.source)
    present = {selector for selectors in ancestry for selector in selectors}
    for selectors in ancestry[:3]:
        shown = [
            value not in (b"none", b"hidden")
            for each in selectors[:4]
            for value in _values(_DISPLAY, each, present, source)
        ]
        if shown and not any(shown):
            return True
    return False


def struck_by_style_sheet(place: Place, tree: Tree) -> bool:
    ancestry = [_SELECTORS.findall(element.selectors) for element in place.ancestry()]
    if not ancestry[0] or b"line-through" not in (source := _styled_part(tree.source)):
        return False
    present = {selector for selectors in ancestry for selector in selectors}
    lines = {value for each in ancestry[0][:4] for value in _values(_DECORATION, each, present, source)}
    return lines == {b"line-through"}


def _styled_part(source: bytes) -> bytes:
    start = source.find(b"<style")
    return source[start : source.rfind(b"</style")] if start >= 0 else b""


def _values(declaration: re.Pattern[bytes], selector: str, present: set[str], source: bytes) -> list[bytes]:
    """A declaration's values in the rules that end in this selector and whose other classes are present."""
    name, values, at = selector.encode(), [], 0
    for _ in range(_MOST_RULES):
        start = source.find(name, at)
        if start < 0:
            break
        at = start + len(name)
        rest, brace, body = source[at : at + _LONGEST_RULE].partition(b"{")
        if not brace or rest.split(b",")[0].strip() or b"<" in rest:
            continue
        lead = re.split(rb"[{},>]", source[max(0, start - 100) : start])[-1].decode(errors="replace")
        declared = declaration.search(body.partition(b"}")[0])
        if declared and present.issuperset(_SELECTORS.findall(lead)) and not _STRIKING_TAG.search(lead):
            values.append(declared[1])
    return values
