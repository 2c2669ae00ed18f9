"""A variant's badge, without the specs that sellers write beside it: "SR5 (4X4) Auto" is an SR5."""

import re

_WORD = re.compile(r"[^\W_]+(?:[.-][^\W_]+)*\+?")
_MOST_WORDS = 12
_SPEC = re.compile(
    r"4x[24]|[24afr]wd|auto(?:matic)?|man(?:ual)?|spts|cvt|dsg|dct|\w*tronic|\d+(?:sp|spd|speed|dr|st|kg)"
    r"|petrol|diesel|utility|ute|wagon|sedan|hatch(?:back)?|(?:single|dual|double|extra|crew)(?:cab)?"
    r"|cab|(?:cab)?chassis|my\d+(?:\.\d)?|[a-z]{3}\d{2,3}r"  # the last are a model year and a chassis code
)
_ENGINE = re.compile(r"\d\.\d[a-z]*")


def words_of(variant: str | None) -> list[str]:
    words = [word.replace("-", "") for word in _WORD.findall((variant or "").casefold())]
    return list(dict.fromkeys(words[:_MOST_WORDS]))


def badge_of(variant: str | None) -> str | None:
    """An engine's size counts only when it is all the name that there is, as in Subaru's 2.5i."""
    words = [word for word in words_of(variant) if not _SPEC.fullmatch(word)]
    return " ".join(sorted([word for word in words if not _ENGINE.fullmatch(word)] or words)) or None
