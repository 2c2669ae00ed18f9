"""XML as a stream of tags and text that carries on past damage.

A recovering XML parser will not do: it repairs a raw ampersand or a cut by altering the URLs around it.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from html.entities import html5

LONGEST_TOKEN = 2 * 1024 * 1024
UNREADABLE = "\ufffd"


class Token(Enum):
    OPEN = auto()
    CLOSE = auto()
    LEAF = auto()  # an element that holds plain text alone
    TEXT = auto()
    CDATA = auto()
    DAMAGE = auto()


# An unfinished token runs to the end of the text, and is read again when more has come.
_TOKENS = re.compile(
    r"""\s*+<(?P<leaf>[\w:.-]++)>(?P<content>[^<]*+)</(?P=leaf)>
      | \s*+<(?P<name>[\w:.-]++)(?P<attributes>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)>
      | \s*+</(?P<closed>[\w:.-]++)\s*+>
      | (?P<text>[^<]++)
      | <!\[CDATA\[(?P<cdata>.*?)\]\]>
      | (?P<aside><!--.*?--> | <\?[^<>]*+> | <!(?i:doctype|entity|element|attlist)[^<>]*+>?)
      | (?P<damage><!--.* | <!\[CDATA\[.* | <[^<]*+)""",
    re.VERBOSE | re.DOTALL,
)
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{0,31});")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")


def tokens(pieces: Iterable[str]) -> Iterator[tuple[Token, str, str]]:
    """Gives each token with its element's name, in lower case, and its text or attributes."""
    held = ""
    for piece in pieces:
        text, held = held + piece, ""
        for match in _TOKENS.finditer(text):
            if match.end() == len(text):
                held = match[0]
            else:
                yield from _meaning(match)
        if len(held) > LONGEST_TOKEN:
            yield Token.DAMAGE, "", ""
            return
    for match in _TOKENS.finditer(held):
        yield from _meaning(match)


def unescaped(text: str) -> str:
    """Only a whole entity counts, so `&region=` stays as it is."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def attributes_of(text: str) -> dict[str, str]:
    return {name.lower(): unescaped(double or single) for name, double, single in _ATTRIBUTE.findall(text)}


def _meaning(match: re.Match[str]) -> tuple[tuple[Token, str, str], ...]:
    match match.lastgroup:
        case "content":
            return ((Token.LEAF, match["leaf"].lower(), match["content"]),)
        case "attributes":
            name, attributes = match["name"].lower(), match["attributes"]
            opened = (Token.OPEN, name, attributes)
            return (opened, (Token.CLOSE, name, "")) if attributes.endswith("/") else (opened,)
        case "closed":
            return ((Token.CLOSE, match["closed"].lower(), ""),)
        case "text":
            return ((Token.TEXT, "", match["text"]),)
        case "cdata":
            return ((Token.CDATA, "", match["cdata"]),)
        case "damage":
            return ((Token.DAMAGE, "", ""),)
    return ()


def _character(match: re.Match[str]) -> str:
    name = match[1]
    if not name.startswith("#"):
        return html5.get(f"{name};", UNREADABLE)
    code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
    return chr(code) if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else UNREADABLE
