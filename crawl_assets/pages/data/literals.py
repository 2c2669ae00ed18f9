"""Objects written in JavaScript, or in JSON too damaged for a strict parser."""

import json
import re
from typing import Any
from urllib.parse import unquote

import orjson

_MOST_TOKENS = 60_000
_MOST_FAILED_PARSES = 30
_DEEPEST = 200

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?)|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+"""
    r"|(?P<number>-?\d++(?:\.\d++)?)|(?P<word>[A-Za-z_$@][\w$]*+)|(?P<mark>[{}\[\]:=,;(?+])",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_LOOKS_STRICT = re.compile(r'\{\s{0,40}"')
# Nuxt 2 passes repeated values as the arguments of a function that returns the state.
_NUXT_PARAMETERS = re.compile(r"__NUXT__ ?= ?\(function\(([\w$,]*+)\)")
_NUXT_ARGUMENTS = re.compile(r"\}\)?\((?=[\"\w\[{-])")
_CONSTANTS = {"true": True, "false": False}
_DECODER = json.JSONDecoder(strict=False)


def json_value(source: bytes) -> Any:
    try:
        return orjson.loads(source)
    except orjson.JSONDecodeError:
        return None


def literals_in(script: str) -> list[object]:
    """The objects in a script. The first holds its plain variables, as `var price = 9990` sets them."""
    return _Literals(script, _nuxt_variables(script)).read()


class _Literals:
    def __init__(self, script: str, variables: dict[str, object]) -> None:
        self.script, self.variables = script, variables
        self.found: list[object] = [{}]
        self.open: list[Any] = [self.found[0]]
        self.key: str | None = None
        self.failures = 0

    def read(self) -> list[object]:
        at, last = 0, None
        for _ in range(_MOST_TOKENS):
            token = _TOKEN.search(self.script, at)
            if token is None:
                break
            at, text = token.end(), token[0]
            if token.lastgroup == "mark":
                at = self._mark(text, last, token.start())
                last = None
            elif token.lastgroup == "word":
                last = text
                self._put(self.variables.get(text, _CONSTANTS.get(text)))
            elif token.lastgroup == "number":
                self._put(float(text[:30]) if "." in text else int(text[:30]))
            elif token.lastgroup == "string":
                last = _string(text)
                self._put(last)
                self._look_inside(last)
        return self.found

    def _mark(self, mark: str, last: str | None, at: int) -> int:
        """Acts on punctuation, and gives the place to read on from."""
        if mark in ":=":
            self.key = last
        elif mark in "{[":
            if strict := self._strict_object(at):
                self._attach(strict[0])
                return strict[1]
            if len(self.open) < _DEEPEST:
                self.open.append(self._attach({} if mark == "{" else []))
        else:
            self.key = None
            if mark in "}]" and len(self.open) > 1:
                self.open.pop()
        return at + 1

    def _strict_object(self, at: int) -> tuple[object, int] | None:
        if self.failures < _MOST_FAILED_PARSES and _LOOKS_STRICT.match(self.script, at):
            try:
                return _DECODER.raw_decode(self.script, at)
            except (ValueError, RecursionError):
                self.failures += 1
        return None

    def _attach(self, value: object) -> object:
        if self.key is None and isinstance(self.open[-1], dict):
            self.found.append(value)
        else:
            self._put(value)
        return value

    def _put(self, value: object) -> None:
        holder = self.open[-1]
        if isinstance(holder, list):
            holder.append(value)
        elif self.key is not None and value is not None:
            holder.setdefault(self.key, value)
        self.key = None

    def _look_inside(self, string: str) -> None:
        """State is often a string for JSON.parse, sometimes percent-encoded."""
        if string.startswith(('{"', '[{"', "%7B%22")):
            text = unquote(string) if string[0] == "%" else string
            self.found.append(json_value(text.encode(errors="replace")))


def _string(token: str) -> str:
    decoded = json_value(token.encode(errors="replace")) if "\\" in token else token[1:-1]
    return decoded if isinstance(decoded, str) else _ESCAPE.sub(_unescape, token[1:-1])


def _unescape(found: re.Match[str]) -> str:
    return {"n": " ", "t": " ", "r": " "}.get(found[3], found[3]) or chr(int(found[1] or found[2], 16))


def _nuxt_variables(script: str) -> dict[str, object]:
    parameters = _NUXT_PARAMETERS.search(script)
    calls = list(_NUXT_ARGUMENTS.finditer(script)) if parameters else []
    if not parameters or not calls:
        return {}
    arguments = script[calls[-1].end() :].rstrip("); \n").replace("void 0", "null")
    values = _Literals("[" + re.sub(r"Array\(\d+\)", "null", arguments) + "]", {}).read()[-1]
    return dict(zip(parameters[1].split(","), values, strict=False)) if isinstance(values, list) else {}
