"""Whether a page's own style rules hide an element. Asked only of the few elements that give a status."""

import re

from crawl_assets.pages.markup.places import Place

_SELECTORS = re.compile(r"[.#][\w-]+")
_DISPLAY = re.compile(rb"(?:display|visibility)\s*:\s*(\w+)")
_MOST_RULES = 20
_LONGEST_RULE = 400


def hidden_by_style_sheet(place: Place, source: bytes) -> bool:
    """True when a rule hides the element or a near ancestor, and no rule that applies here shows it again."""
    ancestry = [_SELECTORS.findall(element.selectors) for element in place.ancestry()]
    styled_to = source.rfind(b"</style")
    if styled_to < 0:
        return False
    source = source[source.find(b"<style") : styled_to]
    present = {selector for selectors in ancestry for selector in selectors}
    for selectors in ancestry[:3]:
        shown = [
            value not in (b"none", b"hidden")
            for each in selectors[:4]
            for value in _displays(each, present, source)
        ]
        if shown and not any(shown):
            return True
    return False


def _displays(selector: str, present: set[str], source: bytes) -> list[bytes]:
    """The display values of the rules that end in this selector and whose other classes are present."""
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
        display = _DISPLAY.search(body.partition(b"}")[0])
        if display and present.issuperset(_SELECTORS.findall(lead)):
            values.append(display[1])
    return values
