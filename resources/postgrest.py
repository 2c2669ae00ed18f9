"""Reads a PostgREST table, view or function whole, whatever cap the server puts on a reply."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import httpx
import orjson

from resources.errors import BadInput, YardwatchError
from resources.notifier import BAD_PROXY
from resources.settings import Settings

PAGE_ROWS = 1000
MOST_ROWS = 1_000_000
LARGEST_REPLY = 64 * 2**20
REPLY_SECONDS = 60.0
MOST_REDIRECTS = 5
RETRY_PAUSES = (0.5, 2.0)

_ORDER_COLUMNS = ("id", "uuid", "key", "slug", "url", "website", "name")
_NAME_THE_ORDER = "Name one unique column with --order or YARDWATCH_POSTGREST_ORDER"
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504, *range(520, 525))  # from 520, Cloudflare's, as on Supabase

Row = dict[str, Any]


class IncompleteRead(YardwatchError):
    """The list could not be read, or could not be shown to be whole."""


class _WrongRequest(IncompleteRead, BadInput):
    """The server turns down the URL or the key."""


class _PassingFault(IncompleteRead):
    """Worth another try."""


@dataclass(frozen=True, slots=True)
class Rows:
    order: str  # the unique column that it was paged by
    rows: list[Row]


def key_for(url: str, settings: Settings) -> str | None:
    """The key of a configured source list is for that server alone."""
    servers = {"/".join(each.lower().split("/")[:3]) for each in (url, settings.postgrest_url or url)}
    return settings.postgrest_key if len(servers) == 1 else None


def read_whole(url: str, key: str | None, order: str | None = None) -> Rows:
    pages = list(read_pages(url, key, order, MOST_ROWS))
    return Rows(pages[0].order if pages else "", [row for page in pages for row in page.rows])


def read_pages(url: str, key: str | None, order: str | None, most_rows: int) -> Iterator[Rows]:
    """Pages by a unique column until a page is empty. Use nothing before the end, which checks the count."""
    try:
        address = httpx.URL(urlsplit(url).geturl())  # each refuses some URLs that the other takes
    except (httpx.InvalidURL, ValueError):
        raise BadInput("The PostgREST URL is not a valid URL.") from None
    if {"limit", "offset"} & set(address.params):
        raise BadInput("The PostgREST URL has `limit` or `offset`. Leave them out: the list is read whole.")
    # httpx logs URLs, so a key in this one travels as a header instead.
    key, address = address.params.get("apikey") or key, address.copy_remove_param("apikey")
    if key and not (key.isascii() and key.isprintable()):
        raise BadInput("The PostgREST key must be plain ASCII.")
    # A proxy would see the key in plain http. Over https it only carries the tunnel.
    proxied = address.scheme == "https"
    try:
        client = httpx.Client(timeout=REPLY_SECONDS, headers=_headers(key), trust_env=proxied)
    except (ValueError, httpx.InvalidURL):
        raise IncompleteRead(BAD_PROXY) from None
    with client:
        yield from _read(_Endpoint(client, address, key), order or address.params.get("order"), most_rows)


def _read(endpoint: "_Endpoint", stated_order: str | None, most_rows: int) -> Iterator[Rows]:
    sample, total = endpoint.counted()
    if total > most_rows:
        raise IncompleteRead(f"the list has {total:,} rows, and the limit is {most_rows:,}")
    if not sample:
        if total:
            raise IncompleteRead(f"read 0 of the {total:,} rows that the server counts")
        return
    order, descending = _order(stated_order, sample[0])
    paging = [("order", f"{order}.{'desc' if descending else 'asc'}"), ("limit", str(PAGE_ROWS))]
    read: set[str] = set()
    after: list[tuple[str, str]] = []
    while len(read) <= total and (page := endpoint.rows([*paging, *after])):
        for row in page:
            if (value := row.get(order)) is None or str(value) in read:
                raise IncompleteRead(
                    f"the column {order!r} is empty or repeated in some rows, so it cannot order the pages. "
                    f"{_NAME_THE_ORDER}"
                )
            read.add(str(value))
        yield Rows(order, page)
        after = [(order, f"{'lt' if descending else 'gt'}.{value}")]
    # The second count shows a row that was added behind the pages already read.
    if len(read) != total or len(read) != (total := endpoint.counted()[1]):
        raise IncompleteRead(
            f"read {len(read):,} of the {total:,} rows that the server counts. "
            f"Either the list changed meanwhile, or {order!r} is not unique"
        )


def _order(stated: str | None, sample: Row) -> tuple[str, bool]:
    if stated:
        column, *modifiers = stated.split(".")
        if "," in stated or column not in sample:
            raise BadInput(
                f"The PostgREST rows have no column {stated!r} to be ordered by. {_NAME_THE_ORDER}."
            )
        return column, "desc" in modifiers
    for column in _ORDER_COLUMNS:
        if column in sample:
            return column, False
    raise BadInput(f"The PostgREST rows have no `id`. {_NAME_THE_ORDER}.")


def _headers(key: str | None) -> dict[str, str]:
    # Supabase refuses a secret key that comes with a browser's User-Agent.
    headers = {"Accept": "application/json", "User-Agent": "Yardwatch"}
    if key:
        headers["apikey"] = key
        if not key.startswith("sb_"):  # these are not JWTs, and fail as a Bearer token
            headers["Authorization"] = f"Bearer {key}"
    return headers


class _Endpoint:
    """Requests to one URL. They never leave its origin, and no error repeats the key."""

    def __init__(self, client: httpx.Client, url: httpx.URL, key: str | None) -> None:
        self._client, self._url = client, url
        self._filters = [(name, value) for name, value in url.params.multi_items() if name != "order"]
        self._secrets = [secret for secret in (key, url.password) if secret]

    def counted(self) -> tuple[list[Row], int]:
        """A sample row, and the exact count."""
        rows, content_range = self._get([("limit", "1")], {"Prefer": "count=exact"})
        if not (total := re.search(r"/(\d{1,18})$", content_range)):
            raise IncompleteRead("the server gave no exact count, so nothing shows that the list is whole")
        return rows, int(total[1])

    def rows(self, paging: list[tuple[str, str]]) -> list[Row]:
        return self._get(paging, {})[0]

    def _get(self, paging: list[tuple[str, str]], headers: dict[str, str]) -> tuple[list[Row], str]:
        url = self._url.copy_with(params=[*self._filters, *paging])
        for pause in RETRY_PAUSES:
            try:
                return self._get_once(url, headers)
            except _PassingFault:
                time.sleep(pause)
        return self._get_once(url, headers)

    def _get_once(self, url: httpx.URL, headers: dict[str, str]) -> tuple[list[Row], str]:
        deadline = time.monotonic() + REPLY_SECONDS
        body = bytearray()
        try:
            with self._reply(url, headers) as reply:
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > LARGEST_REPLY:
                        raise IncompleteRead(f"a reply is larger than {LARGEST_REPLY // 2**20} MB")
                    if time.monotonic() > deadline:
                        raise IncompleteRead(f"a reply took over {REPLY_SECONDS:g} s")
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise _PassingFault(self._told(f"{type(error).__name__}: {error}")) from None
        try:
            content = orjson.loads(body)
        except orjson.JSONDecodeError:
            content = None
        if reply.status_code not in (200, 206):
            raise self._refusal(reply.status_code, content)
        if not (isinstance(content, list) and all(isinstance(row, dict) for row in content)):
            raise IncompleteRead("the reply is not the JSON list of rows that a table or a function gives")
        return content, reply.headers.get("Content-Range", "")

    @contextmanager
    def _reply(self, url: httpx.URL, headers: dict[str, str]) -> Iterator[httpx.Response]:
        """Follows redirects itself, because httpx would forward `apikey` to another origin."""
        for _ in range(MOST_REDIRECTS + 1):
            with self._client.stream("GET", url, headers=headers) as reply:
                if reply.next_request is None:
                    yield reply
                    return
                url = reply.next_request.url
            if (url.scheme, url.netloc) != (self._url.scheme, self._url.netloc):
                origin = self._told(f"{url.scheme}://{url.netloc.decode()}")
                raise IncompleteRead(
                    f"it redirects to another origin, {origin}. Give that URL if you trust it"
                )
        raise IncompleteRead(f"it redirects more than {MOST_REDIRECTS} times")

    def _refusal(self, status: int, content: object) -> IncompleteRead:
        said = f": {self._told(str(content.get('message')))}" if isinstance(content, dict) else ""
        hint = ". Check YARDWATCH_POSTGREST_KEY" if status in (401, 403) else ""
        cause = f"the server answered {status}{said}{hint}"
        if status in _PASSING_FAULTS:
            return _PassingFault(cause)
        return _WrongRequest(cause) if 400 <= status < 500 else IncompleteRead(cause)

    def _told(self, words: str) -> str:
        for secret in self._secrets:
            words = words.replace(secret, "[key]")
        return "".join(letter if letter.isprintable() else " " for letter in words[:300]).rstrip(".")
