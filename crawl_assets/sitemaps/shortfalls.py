"""Why an index gave less than it should: a code for programs, and words for the operator."""

from collections.abc import Iterable
from typing import NamedTuple

from crawl_assets.reasons import Reason
from resources.fetcher import FetchError

SHORTFALLS_IN_A_NOTE = 3

_REFUSALS = dict.fromkeys((401, 403, 451), Reason.BLOCKED) | {429: Reason.RATE_LIMITED}


class Shortfall(NamedTuple):
    reason: Reason
    words: str

    def after(self, words: str) -> "Shortfall":
        return Shortfall(self.reason, f"{words} {self.words}")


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


def note_of(shortfalls: Iterable[Shortfall], remarks: Iterable[str]) -> str:
    causes = list(dict.fromkeys(each.words for each in shortfalls))
    if len(causes) > SHORTFALLS_IN_A_NOTE:
        causes[SHORTFALLS_IN_A_NOTE:] = [f"and {len(causes) - SHORTFALLS_IN_A_NOTE:,} more faults"]
    note = "; ".join(causes + list(dict.fromkeys(remarks))[:SHORTFALLS_IN_A_NOTE])
    return "".join(character if character.isprintable() else " " for character in note)
