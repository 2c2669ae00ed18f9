"""Numbers as pages in different countries write them."""

import re

# One separator groups a whole number, so that "$25,990 150 km" is two numbers.
# It begins with a digit and then looks behind it, which lets `re` skip to the next digit.
NUMBER = (
    r"\d(?<![\d.,]\d)(?:\d{0,2}(?:(?:,\d{3}){1,3}|(?:\.\d{3}){1,3}|(?: \d{3}){1,2}|(?:['’]\d{3}){1,3}"
    r"|(?:,\d\d){1,2},\d{3})|\d{0,8})(?:[.,]\d\d?)?(?![.,]?\d)"
)
# Words for a limit, but not in a car's name: "Range Rover", "Long Range", "D-Max", "T60 Max".
BOUNDS = (
    r"(?<!long )(?<!standard )(?<!std )(?<!extended )(?<!ext )range\b(?! rover)|maximum|"
    r"(?<!-)(?<!\d )(?<!pro )max\b\W*(?:$|pric|budget|offer|k[mi]|mil|odo)"
)
PLACEHOLDERS = frozenset((999_999, 9_999_999, 99_999_999))  # typed where a form demands a number
_FRACTION = re.compile(r"[.,]\d\d?$")
_NOT_A_DIGIT = re.compile(r"\D")
_MACHINE_NUMBER = re.compile(r"\d{1,10}(?:\.\d{1,2}|\.\d{4,12})?|\d{4,10}\.\d{3}")


def whole(number: str) -> int:
    """The whole units of a match of NUMBER."""
    return int(_NOT_A_DIGIT.sub("", _FRACTION.sub("", number)))


def machine_number(raw: object) -> int | None:
    """A number as data gives it. "18500.000" has decimals; "18.500" is left to be read as people write."""
    if isinstance(raw, str):
        return int(float(raw)) if _MACHINE_NUMBER.fullmatch(raw) else None
    if isinstance(raw, int | float) and not isinstance(raw, bool) and 0 <= raw < 10**10:
        return int(raw)
    return None
