"""Which of the calls that a page made in a browser returned its cars, and how that call pages. No I/O."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from crawl_assets.sitemaps.calls.batches import Batch, read_batch
from crawl_assets.sitemaps.calls.places import values_in, with_value
from crawl_assets.sitemaps.calls.record_links import can_be_followed, learn_link
from crawl_assets.sitemaps.calls.stock_call import StockCall
from crawl_assets.sitemaps.calls.turning import Paging, guessed_pagings, paging_between
from resources.browser import DataCall
from resources.fetcher import Call

MAX_BODY_BYTES = 64 * 1024
TURNS_TO_LEARN_FROM = 2


class _Seen(NamedTuple):
    call: Call
    batch: Batch
    keys: set[str]
    step: int


class Learner:
    def __init__(self, page_url: str) -> None:
        self._page_url = page_url
        self._by_endpoint: dict[tuple[str, str], list[_Seen]] = {}
        self._met: set[tuple[str, bytes]] = set()

    def has_seen_enough(self, calls: Sequence[DataCall]) -> bool:
        self._note(calls)
        return any(len(_turned(seen)) >= TURNS_TO_LEARN_FROM for seen in self._by_endpoint.values())

    def stock_calls(self, calls: Sequence[DataCall], shown: Sequence[str]) -> Iterator[StockCall]:
        """The likeliest first. `shown` are the site's links, to its cars among others."""
        self._note(calls)
        for seen in sorted(self._by_endpoint.values(), key=_size, reverse=True):
            cars = [car for each in seen for car in each.batch.stock.cars]
            link = learn_link(cars, shown, self._page_url)
            if can_be_followed(cars, link):
                yield from (StockCall(first, paging, link) for first, paging in _readings(seen))

    def _note(self, calls: Sequence[DataCall]) -> None:
        for each in calls:
            call = each.call
            if (call.url, call.body) not in self._met and each.reply.status < 300 and _is_text(call.body):
                self._met.add((call.url, call.body))
                batch = read_batch(each.reply, self._page_url)
                if keys := batch.keys:
                    endpoint = call.method, re.sub("[0-9]+", "", call.url.partition("?")[0])
                    self._by_endpoint.setdefault(endpoint, []).append(_Seen(call, batch, keys, each.step))


def _readings(seen: list[_Seen]) -> Iterator[tuple[Call | None, Paging | None]]:
    """Each way to take one endpoint's calls as a first call and a way of paging."""
    on_load, later = [each for each in seen if not each.step], _turned(seen)
    if not later:
        if len(on_load) > 1 and (paging := _paging_of(on_load)):  # its script asks for every page at once
            yield on_load[0].call, paging
        yield max(on_load, key=lambda each: _size([each])).call, None
        return
    if on_load:  # the same endpoint may also fill a row of featured cars
        first = min(on_load, key=lambda each: len(_values(each) ^ _values(later[0])))
        if paging := _paging_of([first, *later]):
            yield first.call, paging
    # The page itself held the first cars.
    call = later[0].call
    paging = paging_between(call, later[0].batch, later[1].call, call) if len(later) > 1 else None
    paging = paging or next(guessed_pagings(call, later[0].batch), None)
    if paging and not paging.source:
        yield None, replace(paging, second=call)
    elif paging and paging.cursor:
        yield with_value(call, paging.cursor, ""), paging


def _paging_of(chain: list[_Seen]) -> Paging | None:
    """The first call is often unlike the rest, so the second and third are compared if there are three."""
    earlier, later = chain[:3][-2:]
    return paging_between(earlier.call, earlier.batch, later.call, chain[1].call)


def _turned(seen: list[_Seen]) -> list[_Seen]:
    return [each for each in seen if each.step]


def _size(seen: list[_Seen]) -> tuple[int, int]:
    cars = len(set().union(*(each.keys for each in seen)))
    return max(cars, *(each.batch.total.cars if each.batch.total else 0 for each in seen)), cars


def _values(seen: _Seen) -> set[object]:
    return set(values_in(seen.call).items())


def _is_text(body: bytes) -> bool:
    return len(body) <= MAX_BODY_BYTES and body.decode(errors="replace").encode() == body
