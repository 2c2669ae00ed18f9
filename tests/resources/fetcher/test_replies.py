import asyncio
import gzip
import random
import ssl
import subprocess
import threading
import zlib
from functools import cache

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from resources.fetcher import BadReply, FetchError, TooLarge, TooSlow, Unreachable, wire
from resources.fetcher.unpacking import PIECE_BYTES, Unpacker
from tests.webserver import Raw, Response, serving

PAGE = random.Random(1).randbytes(60_000).hex().encode()
GZIP = {"Content-Encoding": "gzip"}


def test_a_reply_carries_what_the_site_said(site, get):
    headers = {"Content-Type": 'Text/HTML; Charset="Windows-1252"', "ETag": '"7"', "Last-Modified": "then"}
    site.routes["/car"] = Response(200, b"Citro\xebn", headers)
    reply = get(f"{site.url}/car#photos")
    assert (reply.url, reply.status, reply.body) == (f"{site.url}/car#photos", 200, b"Citro\xebn")
    assert reply.charset == "windows-1252"
    assert (reply.etag, reply.last_modified, reply.redirects) == ('"7"', "then", ())


@pytest.mark.parametrize("status", [403, 404, 410, 500, 999])
def test_any_status_is_a_reply(site, get, status):
    site.routes["/car"] = Response(status, "words")
    assert get(f"{site.url}/car").status == status


def test_a_304_is_a_reply_and_not_a_redirect(site, get):
    site.routes["/car"] = Response(304)
    reply = get(f"{site.url}/car", etag='"7"', last_modified="then")
    assert (reply.status, reply.redirects) == (304, ())
    sent = site.requests[-1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"7"', "then")


def test_we_say_who_we_are_and_keep_no_cookies(site, fetching):
    site.otherwise = Response(200, "", {"Set-Cookie": "visitor=1"})
    fetching(
        lambda fetcher: fetcher.get(site.url.replace("//", "//user:secret@")), contact="ops@yard.example"
    )
    sent = site.requests[-1].headers
    assert sent["User-Agent"].startswith("Yardwatch/") and "ops@yard.example" in sent["User-Agent"]
    assert sent["Host"] == f"127.0.0.1:{site.port}"
    assert "Cookie" not in sent and "Authorization" not in sent


def test_a_url_is_escaped_once(site, get):
    get(f"{site.url}/citroën c3/a%2Fb?q=é&r=%26")
    assert site.paths[-1] == "/citro%C3%ABn%20c3/a%2Fb?q=%C3%A9&r=%26"


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("gzip", gzip.compress(PAGE)),
        ("gzip", gzip.compress(PAGE[:999]) + gzip.compress(PAGE[999:])),
        ("GZIP", gzip.compress(PAGE) + b"<!-- served in 0.2s -->"),
        ("deflate", zlib.compress(PAGE)),
        ("deflate", zlib.compress(PAGE, wbits=-15)),
        ("none", PAGE),
    ],
    ids=["gzip", "two members", "footer", "deflate", "bare deflate", "not packed"],
)
def test_a_packed_body_arrives_unpacked(site, get, encoding, body):
    site.routes["/"] = Response(200, body, {"Content-Encoding": encoding})
    assert get(site.url).body == PAGE


@given(st.integers(0, 3), st.integers(-2, 2), st.integers(1, 700))
def test_unpacking_does_not_depend_on_how_the_bytes_arrive(pieces, extra, step):
    content = b"a" * max(pieces * PIECE_BYTES + extra, 0)
    packed, unpacker = gzip.compress(content, 6) * 2, Unpacker()
    chunks = [packed[start : start + step] for start in range(0, len(packed), step)]
    assert b"".join(piece for chunk in chunks for piece in unpacker.feed(chunk)) == content * 2
    assert unpacker.whole


def test_a_cut_gzip_body_is_an_error_that_holds_the_intact_part(site, get):
    site.routes["/"] = Response(200, gzip.compress(PAGE)[:30_000], GZIP)
    with pytest.raises(BadReply, match="cut short") as caught:
        get(site.url)
    assert caught.value.partial and PAGE.startswith(caught.value.partial)


def test_nothing_of_a_corrupt_gzip_body_is_trusted(site, get):
    site.routes["/"] = Response(200, gzip.compress(PAGE)[:-8] + bytes(8), GZIP)
    with pytest.raises(BadReply, match="damaged") as caught:
        get(site.url)
    assert caught.value.partial == b""


def test_a_404_stands_even_if_its_body_is_broken(site, get):
    site.routes["/"] = Response(404, b"not gzip", GZIP)
    assert get(site.url).status == 404


def test_the_cap_is_on_the_unpacked_size(site, get):
    site.routes["/"] = Response(200, gzip.compress(bytes(6_000_000), 1), GZIP)
    assert len(get(site.url, max_bytes=6_000_000).body) == 6_000_000
    with pytest.raises(TooLarge, match="100,000 bytes") as caught:
        get(site.url, max_bytes=100_000)
    assert len(caught.value.partial) == 100_000


def test_a_trickling_reply_is_abandoned_and_not_asked_for_again(site, get):
    def trickle():
        while not site.closing.wait(0.02):
            yield b"."

    site.routes["/"] = lambda _: Response(200, trickle())
    with pytest.raises(TooSlow):
        get(site.url, deadline=0.2)
    assert site.paths.count("/") == 1


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        (b"SSH-2.0\r\n\r\n", BadReply),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: br\r\nContent-Length: 1\r\n\r\nx", BadReply),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort", Unreachable),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nshort\r\n", Unreachable),
    ],
)
def test_a_broken_reply_is_never_a_short_page(site, get, sent, error):
    site.routes["/"] = Raw(sent)
    with pytest.raises(error):
        get(site.url)


def test_an_early_hint_is_not_the_reply(site, get):
    site.routes["/"] = Raw(
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\ncar"
    )
    assert get(site.url).body == b"car"


@pytest.mark.parametrize(
    "left_over",
    [b"HTTP/1.1 404 Gone\r\nContent-Length: 0\r\n\r\n", b"stray bytes"],
    ids=["a second reply", "too long a body"],
)
def test_what_one_reply_leaves_behind_is_not_taken_for_the_next(site, fetching, left_over):
    site.routes = {"/a": Response(200, b"one" + left_over, {"Content-Length": "3"}), "/b": "two"}

    async def work(fetcher):
        await asyncio.gather(fetcher.get(f"{site.url}/a"), return_exceptions=True)
        return await fetcher.get(f"{site.url}/b")

    assert fetching(work).body == b"two"


def test_a_connection_serves_the_next_request_only_after_a_whole_reply(site, fetching):
    connections = []  # the server gives each a thread

    def page(request):
        connections.append(threading.current_thread())
        return Response(200, PAGE * 20 if request.path == "/large" else "car")

    async def work(fetcher):
        await fetcher.get(site.url)
        with pytest.raises(TooLarge):
            await fetcher.get(f"{site.url}/large", max_bytes=1000)
        return await fetcher.get(site.url)

    site.routes = {"/": page, "/large": page}
    assert fetching(work).body == b"car"
    assert connections[0] is connections[1] is not connections[2]


def test_a_reply_may_set_many_cookies(site, get):
    site.routes["/"] = Raw(
        b"HTTP/1.1 200 OK\r\n%bContent-Length: 2\r\n\r\nhi" % (b"Set-Cookie: a=b\r\n" * 300)
    )
    assert get(site.url).body == b"hi"


@pytest.mark.parametrize(
    ("headers", "cause"),
    [(b"Content-Length: 2\r\n" * 2, "Duplicate Content-Length"), (b"A: b\r\n" * 600, "Too many headers")],
    ids=["two lengths", "too many"],
)
def test_a_reply_that_breaks_http_is_refused_with_the_cause(site, get, headers, cause):
    site.routes["/"] = Raw(b"HTTP/1.1 200 OK\r\n%b\r\nhi" % headers)
    with pytest.raises(BadReply, match=cause):
        get(site.url)


def test_odd_but_common_headers_do_no_harm(site, get):
    policy = b"Content-Security-Policy: " + b"a" * 20_000
    site.routes["/"] = Raw(
        b"HTTP/1.1 404 Non trouv\xe9\r\nETag: \xff\r\n%b\r\nContent-Length: 0\r\n\r\n" % policy
    )
    reply = get(site.url, etag="two\r\nlines")
    assert (reply.status, reply.etag) == (404, None)


@pytest.mark.parametrize(
    "url",
    ["", "dealer", "mailto:a@b", "file:///x", "http://", "http://[", "http://a b/", "http://127.0.0.1:99999"],
)
def test_an_unusable_url_fails_in_plain_words(get, url):
    with pytest.raises(Unreachable, match="not a usable web address"):
        get(url)


@hypothesis_settings(max_examples=25)
@given(path=st.text(st.characters(), max_size=20), header=st.binary(max_size=20))
def test_nothing_but_a_fetch_error_escapes(site, fetching, path, header):
    reply = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: %b\r\n\r\n" % header
    site.routes["/robots.txt"], site.otherwise = "User-agent: *\nDisallow: /a*b$", Raw(reply)
    [result] = fetching(
        lambda fetcher: asyncio.gather(fetcher.get(f"{site.url}/{path}"), return_exceptions=True)
    )
    assert isinstance(result, FetchError) or result.status == 200


def test_a_site_that_falls_silent_is_left_before_a_long_deadline(site, get, monkeypatch):
    def stalling():
        yield b"start"
        site.closing.wait()

    monkeypatch.setattr(wire, "SILENCE_SECONDS", 0.5)
    site.routes["/"] = lambda _: Response(200, stalling())
    with pytest.raises(TooSlow, match="sent nothing") as caught:
        get(site.url, deadline=60)
    assert caught.value.partial == b"start"


def test_a_certificate_stops_the_request_unless_we_trust_it(tmp_path, get, monkeypatch):
    pem = tmp_path / "site.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=dealer -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with serving(tls) as site:
        with pytest.raises(FetchError, match="certificate is not valid"):
            get(site.url)
        assert site.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        monkeypatch.setattr(wire, "_tls_context", cache(wire._tls_context.__wrapped__))
        site.routes["/"] = Response(200, gzip.compress(PAGE), GZIP)
        assert get(site.url).body == PAGE
