"""The process that serves the practice web. `PracticeWeb` starts it, and steers it over a pipe."""

import asyncio
import gc
import os
import re
import socket
import sys
import time
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from multiprocessing.connection import Connection
from typing import cast

import uvloop

from crawl_assets.practice.addresses import STOCK_LIST_PATH
from crawl_assets.practice.faults import SLOW_SECONDS, Fault
from crawl_assets.practice.market import Market
from crawl_assets.practice.requests import Request
from crawl_assets.practice.site import Site
from crawl_assets.practice.traffic import Traffic
from resources.process import allow_open_files

_REQUEST_LINE = re.compile(rb"(GET|HEAD|POST) (/[!-~]*) HTTP/1\.[01]\r\n")
_KNOWN_ETAG = re.compile(rb"\r\nif-none-match: *([^\r]*)", re.IGNORECASE)
_AUTHORIZATION = re.compile(rb"\r\nauthorization: *([^\r]*)", re.IGNORECASE)
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d{1,9})", re.IGNORECASE)
_ACCEPTS_GZIP = re.compile(rb"\r\naccept-encoding:[^\r]*gzip", re.IGNORECASE)
_WANTS_CLOSE = re.compile(rb"\r\nconnection: *close|HTTP/1\.0\r\n", re.IGNORECASE)
_BAD_REQUEST = b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
_LONGEST_REQUEST = 65_536
_FILES_A_YARD = 6  # its listener, and room for the connections of more than one client


@dataclass(slots=True)
class _Host:
    site: Site
    traffic: Traffic
    latency: float
    origin: str
    in_flight: int = 0


class _Web:
    """Its public methods are the commands that the parent can send."""

    def __init__(self, market: Market) -> None:
        self.now = market.start
        self.hosts: list[_Host] = []
        self._opening: set[asyncio.Task[asyncio.Server]] = set()

    def _listen(self, yard: int) -> str:
        # Made here because uvloop, when out of files, gives a server with no socket and no error.
        listener = socket.create_server(("127.0.0.1", 0))
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        visitor = partial(_Visitor, self, yard, origin)
        serving = asyncio.get_running_loop().create_server(visitor, sock=listener)
        self._opening.add(asyncio.create_task(serving))
        return origin

    def open(self, market: Market, page_kb: int, latency: float) -> list[str]:
        allow_open_files(_FILES_A_YARD * len(market.yards) + 512)
        for yard in market.yards:
            origin = self._listen(yard.index)
            site = Site(market, yard, origin, page_kb)
            self.hosts.append(_Host(site, Traffic(), latency, origin))
        return [host.origin for host in self.hosts]

    def move_domain(self, yard: int, keeps_paths: bool) -> str:
        host = self.hosts[yard]
        host.origin = self._listen(yard)
        host.site.move_domain(host.origin, keeps_paths)
        return host.origin

    def set_time(self, moment: datetime) -> None:
        self.now = moment

    def set_fault(self, yard: int, fault: Fault | None, car_pages_only: bool) -> None:
        self.hosts[yard].site.set_fault(fault, car_pages_only)

    def set_latency(self, yard: int, seconds: float) -> None:
        self.hosts[yard].latency = seconds

    def warm(self) -> None:
        for host in self.hosts:
            host.site.reply(host.origin, Request(STOCK_LIST_PATH), self.now)

    def redesign(self, yard: int, redirects: bool) -> None:
        self.hosts[yard].site.redesign(redirects)

    def stats(self, reset: bool) -> dict[int, Traffic]:
        counted = {index: host.traffic for index, host in enumerate(self.hosts)}
        if reset:
            for host in self.hosts:
                host.traffic = Traffic()
        return counted

    def cpu_seconds(self) -> float:
        return time.process_time()


class _Visitor(asyncio.Protocol):
    """One connection. Its requests are answered one at a time."""

    def __init__(self, web: _Web, yard: int, origin: str) -> None:
        self._web, self._origin = web, origin
        self._host = web.hosts[yard]
        self._loop = asyncio.get_running_loop()
        self._received = b""
        self._waiting = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._settle()

    def data_received(self, data: bytes) -> None:
        self._received += data
        if len(self._received) > _LONGEST_REQUEST:
            self._transport.abort()
        elif not self._waiting:
            self._take_request()

    def _take_request(self) -> None:
        head, end, rest = self._received.partition(b"\r\n\r\n")
        length = int(_header(_LENGTH, head) or 0)
        if not end or len(rest) < length:
            return
        self._received, head = rest[length:], head + b"\r\n"
        line = _REQUEST_LINE.match(head)
        if not line:
            self._transport.write(_BAD_REQUEST)
            self._transport.close()
            return
        host, target = self._host, line[2].decode()
        self._waiting = True
        host.in_flight += 1
        host.traffic.requests += 1
        host.traffic.scripts += target.endswith(".js")
        host.traffic.most_in_flight = max(host.traffic.most_in_flight, host.in_flight)
        fault = host.site.fault_for(target)
        if fault is not Fault.HANGING:
            # Never answered at once, so that requests which arrive together count as in flight together.
            delay = host.latency + (SLOW_SECONDS if fault is Fault.SLOW else 0)
            request = Request(
                target, _header(_KNOWN_ETAG, head), _header(_AUTHORIZATION, head), rest[:length]
            )
            self._loop.call_later(delay, self._answer, head, request, fault)

    def _answer(self, head: bytes, request: Request, fault: Fault | None) -> None:
        self._settle()
        if self._transport.is_closing():
            return
        reply = self._host.site.reply(self._origin, request, self._web.now)
        self._host.traffic.not_modified += reply.status == 304
        data = reply.encode(bool(_ACCEPTS_GZIP.search(head)), head_only=head.startswith(b"HEAD"))
        self._transport.write(data[: len(data) // 2] if fault is Fault.DROPPED else data)
        if fault is Fault.DROPPED or _WANTS_CLOSE.search(head):
            self._transport.close()
        elif self._received:
            self._take_request()

    def _settle(self) -> None:
        self._host.in_flight -= self._waiting
        self._waiting = False


def _header(pattern: re.Pattern[bytes], head: bytes) -> str | None:
    found = pattern.search(head)
    return found[1].decode("latin-1") if found else None


async def _serve(pipe: Connection, parent: int) -> None:
    market, *setup = pipe.recv()
    web = _Web(market)
    try:
        origins = web.open(market, *setup)
    except (OSError, ValueError) as error:
        pipe.send(error)
        return
    pipe.send(origins)

    def obey() -> None:
        try:
            command, *arguments = pipe.recv()
            pipe.send(getattr(web, command)(*arguments))
        except (EOFError, ConnectionError):
            os._exit(0)

    asyncio.get_running_loop().add_reader(pipe.fileno(), obey)
    # A fork of the parent can hold the pipe open after the parent has gone.
    while os.getppid() == parent:
        await asyncio.sleep(0.5)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # the market only grows, so frequent collections would find nothing
    uvloop.run(_serve(Connection(int(sys.argv[1])), parent=int(sys.argv[2])))
