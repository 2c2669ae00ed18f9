"""How a stock call gets its next page: by a number, an offset, a cursor or a link. No I/O."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from crawl_assets.sitemaps.calls.batches import Batch
from crawl_assets.sitemaps.calls.places import Place, is_json_object, name_of, value_at, values_in, with_value
from crawl_assets.sitemaps.lists.list_page import absolute
from crawl_assets.sitemaps.scope import origin_of
from resources.fetcher import Call

LARGEST_COUNTER = 1_000_000  # above it, a number that changes is a time

_PAGE = re.compile(r"(?:.*page(?:d|_?(?:no|num|number|index))?|p[gnt]?|page\[number)\W*", re.IGNORECASE)
_PAGE_SIZE = re.compile(r"per.?page", re.IGNORECASE)
_OFFSET = re.compile(r".*(?:offset|skip)\W*|(?:start|from)(?:_?(?:at|row|index))?", re.IGNORECASE)
_CURSOR = re.compile(r"cursor|after|token|next|last", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Paging:
    second: Call  # the call for the second page
    counters: tuple[tuple[Place, int], ...] = ()  # each number that grows, and by how much a page
    cursor: Place = ()  # in the call; with none, `source` is a link
    source: Place = ()  # in the last reply

    def call_for(self, number: int, last: Batch) -> Call | None:
        """None when the last reply points no further."""
        call, values = self.second, values_in(self.second)
        for place, step in self.counters:
            call = with_value(call, place, int(values[place]) + step * (number - 2))
        if not self.source:
            return call
        if not (given := value_at(last.data, self.source)):
            return None
        if self.cursor:
            return with_value(call, self.cursor, given)
        url = absolute(call.url, str(given))
        # Its headers may hold a key, which is for this origin alone.
        return Call(url, headers=call.headers) if url and origin_of(url) == origin_of(call.url) else None


def paging_between(earlier: Call, reply: Batch, later: Call, second: Call) -> Paging | None:
    """From two calls in a row, and the reply to the earlier."""
    before, after, given = values_in(earlier), values_in(later), reply.values()
    for place, value in given.items():
        is_link = isinstance(value, str) and ("?" in value or "/" in value) and later.method == "GET"
        if is_link and unquote(absolute(earlier.url, value) or "") == unquote(later.url):
            return Paging(second, source=place)
    changed = [place for place, value in after.items() if value not in (before.get(place), None, "")]
    counters = {place: step for place in changed if (step := _step(place, before.get(place), after[place]))}
    cursors = (
        (place, source)
        for place in changed
        for source in sorted(given, key=len)
        if str(given[source]) == str(after[place])
        and (place not in counters or _CURSOR.search(name_of(place)))
    )
    cursor, source = next(cursors, ((), ()))
    known = values_in(second)
    steps = tuple(
        (place, step)
        for place, step in counters.items()
        if _number(known.get(place)) is not None and not (cursor and place[: len(cursor)] == cursor)
    )
    return Paging(second, steps, cursor, source) if steps or source else None


def guessed_pagings(call: Call, reply: Batch) -> Iterator[Paging]:
    """For a call that was not seen to turn a page, the likeliest first."""
    values, cars = values_in(call), len(reply.keys)
    for source, value in reply.values().items():
        if isinstance(value, str) and value and _CURSOR.search(" ".join(map(str, source[-2:]))):
            if "?" in value or value.startswith(("/", "http")):
                yield Paging(call, source=source)
            else:
                named = [place for place in values if _CURSOR.search(name_of(place))]
                places = named or [_new_place(call, name) for name in ("cursor", "after")]
                yield from (Paging(call, cursor=place, source=source) for place in places)
    steps = {
        place: step
        for place, value in values.items()
        if _number(value) is not None and (step := _usual_step(place, cars))
    }
    for place, step in steps.items():
        yield Paging(with_value(call, place, int(values[place]) + step), ((place, step),))
    for name, start, step in () if steps else (("page", 2, 1), ("offset", cars, cars)):
        place = _new_place(call, name)
        yield Paging(with_value(call, place, start), ((place, step),))


def _step(place: Place, before: object, after: object) -> int:
    if (number := _number(after)) is None:
        return 0
    if (earlier := _number(before)) is not None:
        return max(number - earlier, 0)
    return _usual_step(place, number)  # the first call often leaves it out


def _usual_step(place: Place, page_size: int) -> int:
    name = name_of(place)
    if _PAGE.fullmatch(name) and not _PAGE_SIZE.search(name):
        return 1
    return page_size if _OFFSET.fullmatch(name) else 0


def _number(value: object) -> int | None:
    text = str(value)
    return int(text) if text.isdecimal() and len(text) < 8 and int(text) < LARGEST_COUNTER else None


def _new_place(call: Call, name: str) -> Place:
    return ("body", name) if is_json_object(call.body) else ("query", name, 0)
