"""Character references in text and attributes."""

import re
from html import unescape

# Python refuses to convert an integer of thousands of digits.
_ENDLESS_NUMBER = re.compile(r"&#\d{10,}")


def unescaped(text: str) -> str:
    return unescape(_ENDLESS_NUMBER.sub("", text)) if "&" in text else text
