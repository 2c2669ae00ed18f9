"""Why an index gave less than it should: a code for programs, and words for the operator."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from crawl_assets.reasons import Reason
from resources.fetcher import FetchError

SHORTFALLS_IN_A_NOTE = 3

_REFUSALS = dict.fromkeys((401, 403, 451), Reason.BLOCKED) | {429: Reason.RATE_LIMITED}
_PAST_THE_HOST = re.compile(r"(https?://[^/\s]+)\S*|(?<=\w)\?\S+")


class Shortfall(NamedTuple):
    reason: Reason
    words: str

    def after(self, words: str) -> "Shortfall":
        return Shortfall(self.reason, f"{words} {self.words}")

    def discreet(self) -> "Shortfall":
        """With each URL cut to its host, since the address of a site's own call may hold a key."""
        return Shortfall(self.reason, _PAST_THE_HOST.sub(r"\1", self.words))


class Abandoned(Exception):
    """Asking this site for more is of no use."""

    def __init__(self, words: str, reason: Reason = Reason.OUR_LIMIT) -> None:
        super().__init__(words)
        self.reason = reason


def stopped_by(error: FetchError | Abandoned) -> Shortfall:
    return Shortfall(Reason(error.reason), str(error))


def not_read(error: FetchError) -> Shortfall:
    return stopped_by(error).after("could not be read:")


def answered(status: int) -> Shortfall:
    if status in _REFUSALS:
        return Shortfall(_REFUSALS[status], f"answered {status}, which blocks us")
    return Shortfall(Reason.SERVER_ERROR if status >= 500 else Reason.BROKEN_INDEX, f"answered {status}")


def note_of(shortfalls: Iterable[Shortfall], remarks: Iterable[str], given: Iterable[str | None]) -> str:
    """`given` are addresses from the operator, who may have put a token in their queries."""
    causes = list(dict.fromkeys(each.words for each in shortfalls))
    if len(causes) > SHORTFALLS_IN_A_NOTE:
        causes[SHORTFALLS_IN_A_NOTE:] = [f"and {len(causes) - SHORTFALLS_IN_A_NOTE:,} more faults"]
    note = "; ".join(causes + list(dict.fromkeys(remarks))[:SHORTFALLS_IN_A_NOTE])
    for query in filter(None, ((url or "").partition("?")[2] for url in given)):
        note = note.replace(f"?{query}", "?…")
        for pair in filter(None, query.split("&")):
            note = re.sub(rf"(?<=[?&]){re.escape(pair)}", "…", note)
    return "".join(character if character.isprintable() else " " for character in note)
