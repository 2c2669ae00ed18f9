"""A small web server for the published site, which follows it from one edition to the next."""

import gzip
import os
import shutil
import socket
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".csv": "text/csv",
    ".atom": "application/atom+xml",
}


class SiteServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, site: Path, host: str, port: int) -> None:
        self.site = site
        self.address_family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        super().__init__((host, port), _Handler)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer
    timeout = 60

    def do_GET(self) -> None:
        edition = self.server.site.resolve()
        try:
            path = (edition / (self.path.partition("?")[0].lstrip("/") or "index.html")).resolve()
            if not path.is_relative_to(edition) or path.suffix not in _TYPES:
                raise FileNotFoundError(path)
            file = path.open("rb")
        except (OSError, ValueError):
            self.send_error(HTTPStatus.NOT_FOUND, None if edition.exists() else "No boards are published yet")
            return
        with file, suppress(ConnectionError):
            self._send(file, _TYPES[path.suffix])

    do_HEAD = do_GET

    def _send(self, file: BinaryIO, kind: str) -> None:
        facts = os.fstat(file.fileno())
        etag = f'W/"{facts.st_mtime_ns:x}-{facts.st_size:x}"'
        unchanged = self.headers["If-None-Match"] == etag
        packed = "gzip" in self.headers.get("Accept-Encoding", "")
        headers = {
            "Content-Type": f"{kind}; charset=utf-8",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache",
            "ETag": etag,
            "Vary": "Accept-Encoding",
            **({"Content-Encoding": "gzip"} if packed else {"Content-Length": str(facts.st_size)}),
        }
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if unchanged or self.command == "HEAD":
            return
        if packed:
            with gzip.open(self.wfile, "wb", compresslevel=4) as packing:
                shutil.copyfileobj(file, packing)
        else:
            shutil.copyfileobj(file, self.wfile)

    def log_message(self, format: str, *args: Any) -> None:
        """What people search for is their own business."""
