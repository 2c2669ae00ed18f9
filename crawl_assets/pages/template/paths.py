"""An element's path from the top of its page, as a CSS selector."""

import re

from crawl_assets.pages.tree import Element

PLAIN_NAME = re.compile(r"[a-z][a-z0-9-]*")  # of a tag or an attribute
_ALWAYS_TESTED = ("class", "style", "hidden")
_TESTED = (*_ALWAYS_TESTED, "id", "itemprop", "name", "property", "open", "aria-hidden")
# A serial number, an address, or anything that CSS would need escaped.
_UNSTEADY = re.compile(r'\d{4}|(?<=post-)\d|url\(|["\\\x00-\x1f]')
_LONGEST_VALUE = 200


def path_to(element: Element) -> str:
    """It stops matching when the element, or one that holds it, is moved, hidden or restyled."""
    steps = [each for each in with_holders(element) if each.tag not in ("html", "body", "head")]
    return " > ".join(map(_step, reversed(steps))) or "body"


def with_holders(element: Element) -> list[Element]:
    return [element, *element.iterancestors()]


def around(one: Element, other: Element) -> Element:
    """The smallest element that holds both."""
    holders = {*with_holders(other)}
    return next(each for each in with_holders(one) if each in holders)


def tag_of(element: Element) -> str:
    return str(element.tag) if PLAIN_NAME.fullmatch(str(element.tag)) else "*"


def _step(element: Element) -> str:
    step = tag_of(element)
    for name in _TESTED:
        value = element.get(name)
        if value is None:
            step += f":not([{name}])" if name in _ALWAYS_TESTED else ""
        elif (steady := _UNSTEADY.split(value[:_LONGEST_VALUE])[0]) == value:
            step += f'[{name}="{value}"]'
        else:
            step += f'[{name}^="{steady}"]' if steady else f"[{name}]"
            step += "".join(f':not([{name}*="{word}"])' for word in ("hid", "none") if word not in value)
    return step
