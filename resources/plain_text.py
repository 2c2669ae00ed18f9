"""Sites' words, made fit to stand in a line of ours."""

import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Without what could drive a terminal, end the line or reorder it."""
    return _CONTROLS.sub(" ", text)
