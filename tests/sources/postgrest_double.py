"""A PostgREST stand-in on loopback: it caps every reply without a word, and shuffles what is not ordered."""

import json
import random
import threading
from bisect import bisect_right
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from operator import eq, gt, itemgetter, lt
from urllib.parse import parse_qsl, urlsplit

OPTIONS = ("order", "limit", "offset", "select")


def dealers(count):
    return [
        {"id": n * 3, "name": f"Yard {n}", "url": f"https://yard{n}.example", "created_at": "2026-01-01"}
        for n in range(1, count + 1)
    ]


@dataclass
class Postgrest:
    rows: list
    cap: int = 1000
    counts: bool = True
    origin: str = ""
    requests: list = field(default_factory=list)  # each one's headers
    # Called with the request's number and path. It may change the rows, or give (status, headers, body).
    interfere: object = None
    _shuffle: random.Random = field(default_factory=lambda: random.Random(1))

    @property
    def url(self):
        return f"{self.origin}/rest/v1/dealers"

    def answer(self, path, headers):
        self.requests.append({name.lower(): value for name, value in headers.items()})
        if self.interfere and (reply := self.interfere(len(self.requests), path)):
            return reply
        query = parse_qsl(urlsplit(path).query)
        options = dict(query)
        rows = self._chosen(query, options.get("order", ""))
        first = int(options.get("offset", 0))
        end = first + int(options.get("limit", len(rows)))
        if "Range" in headers:
            start, _, last = headers["Range"].partition("-")
            first, end = max(first, int(start)), min(end, int(last or end) + 1)
        page = rows[first : min(end, first + self.cap)]
        if "select" in options:
            chosen = [part.split(":") for part in options["select"].split(",")]
            page = [{names[0]: row[names[-1]] for names in chosen} for row in page]
        counted = self.counts and headers.get("Prefer") == "count=exact"
        span = f"{first}-{first + len(page) - 1}" if page else "*"
        told = {"Content-Range": f"{span}/{len(rows) if counted else '*'}"}
        if counted and first > len(rows):
            return 416, told, json.dumps({"code": "PGRST103", "message": "Requested range not satisfiable"})
        return 206 if counted and len(page) < len(rows) else 200, told, json.dumps(page)

    def _chosen(self, query, order):
        filters = [(name, *test.split(".", 1)) for name, test in query if name not in OPTIONS]
        if order == "id.asc" and [each[:2] for each in filters] == [("id", "gt")] and not self.interfere:
            # As an index would, or 20,000 rows at 7 a page would take minutes. The rows are kept by id.
            return self.rows[bisect_right(self.rows, int(filters[0][2]), key=itemgetter("id")) :]
        rows = list(self.rows)
        for column, name, value in filters:
            holds = {"eq": eq, "gt": gt, "lt": lt}[name]
            rows = [r for r in rows if r[column] is not None and holds(r[column], type(r[column])(value))]
        self._shuffle.shuffle(rows)
        column, _, direction = order.partition(".")
        if column:
            rows.sort(key=lambda row: (row[column] is None, row[column] or 0), reverse=direction == "desc")
        return rows


@contextmanager
def serving(double):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            status, headers, body = double.answer(self.path, self.headers)
            self.send_response(status)
            for name, value in {"Content-Length": len(body.encode()), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())
            if "Content-Length" in headers:  # a reply that breaks off
                self.close_connection = True

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        double.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield double
        finally:
            server.shutdown()
