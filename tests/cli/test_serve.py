import gzip
import re
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from tests.boards.market import Market


def get(port, path, **headers):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read()


def test_it_serves_each_new_edition_on_loopback_and_nothing_else_of_the_data_folder(store, settings):
    market = Market(store, settings)
    (settings.home / "private.json").write_text("{}")
    command = [Path(sys.executable).with_name("yardwatch"), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "No boards have been published" in server.stderr.readline()
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1])
            assert get(port, "/")[0] == 404
            market.publish("yards")
            _, headers, body = get(port, "/")
            assert b"No cars for sale yet" in body
            unchanged = {"If-None-Match": headers["ETag"], "Accept-Encoding": "gzip"}
            assert get(port, "/", **unchanged)[0] == 304
            market.car()
            market.publish("yards")
            assert b"1 car for sale" in gzip.decompress(get(port, "/index.html?q=1", **unchanged)[2])
            assert [get(port, path)[0] for path in ("/cars/0.js", "/cars/", "/../../private.json")] == [
                200,
                404,
                404,
            ]
        finally:
            server.kill()  # it inherits any signal that the test run ignores


def test_a_port_in_use_gets_one_line(yardwatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = yardwatch("serve", "--port", taken.getsockname()[1])
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "in use" in result.err
