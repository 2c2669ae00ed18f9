"""A small real HTTP server on loopback, for tests and the processes that they start."""

import socket
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


@dataclass
class Response:
    """A body that is an iterable of bytes is sent piece by piece, and ends by closing the connection."""

    status: int = 200
    body: bytes | str | Iterable[bytes] = b""
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Raw:
    """Bytes sent in place of an HTTP reply, before hanging up. `Raw()` drops the connection."""

    data: bytes = b""


@dataclass
class Request:
    path: str  # with its query
    headers: Message
    time: float  # time.monotonic()
    method: str = "GET"
    body: bytes = b""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def redirect(target, status=302):
    return Response(status, headers={"Location": target})


class Site(ThreadingTCPServer):
    """`routes` maps a path, with or without its query, to an answer or a function of the request."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, tls=None, address="127.0.0.1"):
        super().__init__((address, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{address}:{self.port}"
        self.routes = {}
        self.otherwise = Response(404, "Not found")
        self.requests = []
        self.closing = threading.Event()  # a route that hangs can wait on this

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def answer(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path, self.routes.get(request.path.split("?")[0], self.otherwise))
        answer = route(request) if callable(route) else route
        return answer if isinstance(answer, Response | Raw) else Response(200, answer or b"")

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # clients hang up on purpose
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        arrived = time.monotonic()
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.answer(Request(self.path, self.headers, arrived, self.command, sent))
        if isinstance(answer, Raw):
            self.wfile.write(answer.data)
            self.close_connection = True
            return
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": str(len(body))} if whole else {"Connection": "close"}
        self.send_response_only(answer.status)
        for name, value in ({"Content-Type": "text/html"} | framing | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if whole else body:
            self.wfile.write(piece)

    do_POST = do_OPTIONS = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None, address="127.0.0.1"):
    with Site(tls, address) as site:
        thread = threading.Thread(target=site.serve_forever, args=(0.005,), daemon=True)
        thread.start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()
            thread.join()
