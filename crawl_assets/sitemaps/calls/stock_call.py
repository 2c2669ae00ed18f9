"""A learnt stock call, and its stored form. It may hold a key, so it is never put into words."""

from dataclasses import dataclass, field
from typing import Any

from crawl_assets.sitemaps.calls.turning import Paging
from resources.fetcher import Call


@dataclass(frozen=True, slots=True)
class StockCall:
    first: Call | None = field(repr=False)  # None when the list's own page holds the first cars
    paging: Paging | None = field(default=None, repr=False)
    link: tuple[str, ...] = ()  # a car's URL as fixed text and, at the odd places, its record's keys
    currency: str | None = None
    is_a_script: bool = False  # which is the stock only while the list's page loads it

    def stored(self) -> dict[str, Any]:
        paging = self.paging
        return {
            "first": self.first and _stored(self.first),
            "paging": paging and [_stored(paging.second), paging.counters, paging.cursor, paging.source],
            "link": self.link,
            "currency": self.currency,
            "is_a_script": self.is_a_script,
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "StockCall":
        paging = None
        if stored["paging"]:
            second, counters, cursor, source = stored["paging"]
            steps = tuple((tuple(place), step) for place, step in counters)
            paging = Paging(_call(*second), steps, tuple(cursor), tuple(source))
        return cls(
            stored["first"] and _call(*stored["first"]),
            paging,
            tuple(stored["link"]),
            stored["currency"],
            stored["is_a_script"],
        )


def _stored(call: Call) -> list[Any]:
    return [call.url, call.method, dict(call.headers), call.body.decode()]


def _call(url: str, method: str, headers: dict[str, str], body: str) -> Call:
    return Call(url, method, headers, body.encode())
