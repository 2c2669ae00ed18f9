"""Serves replayed yards on 127.0.0.1, a port each. Replies are packed beforehand, and have no validators."""

import asyncio
import socket
import ssl
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import uvloop
from isal import igzip

from benchmarks.replay_yards import Design, Yard
from benchmarks.truth import Score
from resources.process import allow_open_files
from tests.certificates import Certificate

_FILES_A_YARD = 6
_TYPES = {".txt": "text/plain", ".xml": "application/xml"}
_NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
_FACTS = ("year", "price", "odometer_km", "stock_number")


@dataclass
class ReplayedWeb:
    yards: list[Yard] = field(default_factory=list)
    replies: dict[str, bytes] = field(default_factory=dict)  # by URL
    requests: int = 0
    environment: dict[str, str] = field(default_factory=dict)  # that a crawler needs to trust it

    def publish(self, yard: Yard, numbers: list[int] | range) -> None:
        for pages in (yard.car_pages(numbers), yard.other_pages()):
            for path, page in pages:
                packed, kind = igzip.compress(page), _TYPES.get(Path(path).suffix, "text/html; charset=utf-8")
                head = f"Content-Type: {kind}\r\nContent-Encoding: gzip\r\nContent-Length: {len(packed)}"
                self.replies[yard.origin + path] = f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n".encode() + packed

    def cut_prices(self, share: float, day: date) -> None:
        """Of cars that have had no cut yet. Their sitemaps say so."""
        cars = [(at, car) for at, yard in enumerate(self.yards) for car in yard.numbers]
        uncut = [(at, car) for at, car in cars if car not in self.yards[at].cuts]
        chosen: dict[int, list[int]] = {}
        for at, car in Random(1).sample(uncut, round(share * len(cars))):
            self.yards[at].cuts[car] = day
            chosen.setdefault(at, []).append(car)
        for at, numbers in chosen.items():
            self.publish(self.yards[at], numbers)

    def score(self, rows: Iterable[Mapping[str, Any]]) -> Score:
        truth = {car["url"]: car for yard in self.yards for car in yard.truth.values()}
        found = list(rows)
        right = Counter(row["url"] for row in found if _describes(row, truth.get(row["url"])))
        extra = len(found) - len({row["url"] for row in found} & truth.keys())
        return Score(len(right), len(truth) + extra)

    async def serve(self, origin: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, OSError):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)[1].decode()
                self.requests += 1
                writer.write(self.replies.get(origin + path, _NOT_FOUND))
        writer.close()


@contextmanager
def replayed_web(designs: list[Design], cars: int, tls_folder: Path | None = None) -> Iterator[ReplayedWeb]:
    """Served by a thread of this process. With a folder for its certificates, it is served over TLS."""
    allow_open_files(_FILES_A_YARD * len(designs) + 512)
    web, context = ReplayedWeb(), None
    if tls_folder:
        root = Certificate("CN=Root")
        (tls_folder / "root.pem").write_bytes(root.pem)
        web.environment["SSL_CERT_FILE"] = str(tls_folder / "root.pem")
        context = Certificate("CN=Yard", root, address="127.0.0.1").server_context(tls_folder / "yard.pem")
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in designs]
    for at, (design, listener) in enumerate(zip(designs, listeners, strict=True)):
        origin = f"{'https' if context else 'http'}://127.0.0.1:{listener.getsockname()[1]}"
        web.yards.append(yard := Yard(design, origin, range(at * cars, (at + 1) * cars)))
        web.publish(yard, yard.numbers)
    ended: Future[None] = Future()
    thread = threading.Thread(target=uvloop.run, args=(_serve(web, listeners, context, ended),))
    thread.start()
    try:
        yield web
    finally:
        ended.set_result(None)
        thread.join()


async def _serve(
    web: ReplayedWeb, listeners: list[socket.socket], context: ssl.SSLContext | None, ended: Future[None]
) -> None:
    servers = [
        await asyncio.start_server(partial(web.serve, yard.origin), sock=listener, ssl=context)
        for yard, listener in zip(web.yards, listeners, strict=True)
    ]
    await asyncio.wrap_future(ended)
    for server in servers:
        server.close()


def _describes(row: Mapping[str, Any], car: Mapping[str, Any] | None) -> bool:
    """The peers give a title, and Yardwatch a make."""
    name = row.get("title") or row.get("make")
    is_named = car and name and name.casefold() in car["title"].casefold()
    return bool(is_named) and all(row[fact] == car[fact] for fact in _FACTS)
