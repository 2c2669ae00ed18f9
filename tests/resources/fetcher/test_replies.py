import asyncio
import gzip
import random
import threading
import zlib

import brotli
import pytest
from backports import zstd
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from crawl_assets.reasons import Reason
from resources.fetcher import BadReply, FetchError, TooLarge, TooSlow, Unreachable, errors, stream
from resources.fetcher.unpacking import PIECE_BYTES, UNPACKERS
from tests.webserver import Raw, Response

PAGE = random.Random(1).randbytes(60_000).hex().encode()
GZIP = {"Content-Encoding": "gzip"}
PACKERS = {
    "gzip": gzip.compress,
    "br": lambda content: brotli.compress(content, quality=4),
    "zstd": zstd.compress,
}


def test_a_reply_carries_what_the_site_said(site, get):
    headers = {"Content-Type": 'Text/HTML; Charset="Windows-1252"', "ETag": '"7"', "Last-Modified": "then"}
    site.routes["/car"] = Response(200, b"Citro\xebn", headers)
    reply = get(f"{site.url}/car#photos")
    assert (reply.url, reply.status, reply.body) == (f"{site.url}/car#photos", 200, b"Citro\xebn")
    assert reply.charset == "windows-1252"
    assert (reply.etag, reply.last_modified, reply.redirects) == ('"7"', "then", ())


@pytest.mark.parametrize(
    ("status", "reason"),
    [(403, Reason.BLOCKED), (404, None), (429, Reason.RATE_LIMITED), (999, Reason.SERVER_ERROR)],
)
def test_any_status_is_a_reply(site, get, status, reason):
    site.routes["/car"] = Response(status, "words")
    reply = get(f"{site.url}/car")
    assert (reply.status, reply.reason) == (status, reason)


def test_every_error_has_a_reason_code():
    kinds = [
        each for each in vars(errors).values() if isinstance(each, type) and issubclass(each, FetchError)
    ]
    assert {kind.reason for kind in kinds} < set(Reason)


def test_a_304_is_a_reply_and_not_a_redirect(site, get):
    site.routes["/car"] = Response(304)
    reply = get(f"{site.url}/car", etag='"7"', last_modified="then")
    assert (reply.status, reply.redirects) == (304, ())
    sent = site.requests[-1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"7"', "then")


def test_we_say_who_we_are(site, fetching):
    fetching(
        lambda fetcher: fetcher.get(site.url.replace("//", "//user:secret@")), contact="ops@yard.example"
    )
    sent = site.requests[-1].headers
    assert sent["User-Agent"].startswith("Yardwatch/") and "ops@yard.example" in sent["User-Agent"]
    assert sent["Host"] == f"127.0.0.1:{site.port}"
    assert "Authorization" not in sent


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
        ("br", PACKERS["br"](PAGE)),
        ("zstd", zstd.compress(PAGE[:999]) + zstd.compress(PAGE[999:])),
        ("none", PAGE),
    ],
    ids=["gzip", "two members", "footer", "deflate", "bare deflate", "brotli", "zstd", "not packed"],
)
def test_a_packed_body_arrives_unpacked(site, get, encoding, body):
    site.routes["/"] = Response(200, body, {"Content-Encoding": encoding})
    assert get(site.url).body == PAGE


@given(st.sampled_from(list(PACKERS)), st.integers(0, 3), st.integers(-2, 2), st.integers(1, 700))
def test_unpacking_does_not_depend_on_how_the_bytes_arrive(encoding, pieces, extra, step):
    content = b"a" * max(pieces * PIECE_BYTES + extra, 0)
    pack, unpacker = PACKERS[encoding], UNPACKERS[encoding]()
    packed = pack(content * 2) if encoding == "br" else pack(content) * 2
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


@pytest.mark.parametrize("encoding", ["br", "zstd"])
def test_a_cut_body_of_any_packing_is_an_error(site, get, encoding):
    site.routes["/"] = Response(200, PACKERS[encoding](PAGE)[:30_000], {"Content-Encoding": encoding})
    with pytest.raises(BadReply, match="cut short"):
        get(site.url)


@pytest.mark.parametrize("encoding", PACKERS)
def test_the_cap_is_on_the_unpacked_size(site, get, encoding):
    site.routes["/"] = Response(200, PACKERS[encoding](bytes(6_000_000)), {"Content-Encoding": encoding})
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
    [b"HTTP/1.1 404 Gone\r\nContent-Length: 0\r\n\r\n", b"stray bytes", b"\r\n"],
    ids=["a second reply", "too long a body", "a blank line"],
)
def test_what_one_reply_leaves_behind_is_not_taken_for_the_next(site, fetching, left_over):
    site.routes = {"/a": Response(200, b"one" + left_over, {"Content-Length": "3"}), "/b": "two"}

    async def work(fetcher):
        assert (await fetcher.get(f"{site.url}/a")).body == b"one"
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
    [
        (b"Content-Length: 2\r\nContent-Length: 1\r\n", "conflicting Content-Length headers"),
        (b"A: b\r\n" * 20_000, "headers are larger than our limit"),
    ],
    ids=["two lengths", "too many"],
)
def test_a_reply_that_breaks_http_is_refused_with_the_cause(site, get, headers, cause):
    site.routes["/"] = Raw(b"HTTP/1.1 200 OK\r\n%b\r\nhi" % headers)
    with pytest.raises(BadReply, match=cause):
        get(site.url)


@pytest.mark.parametrize(
    "sent",
    [
        b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\nContent-Length: 3\r\n\r\ncar",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\nTransfer-Encoding: chunked\r\n\r\n3\r\ncar\r\n0\r\n\r\n",
        b"HTTP/1.1 200 OK\r\n%b\r\n3\r\ncar\r\n0\r\n\r\n" % (b"Transfer-Encoding: chunked\r\n" * 2),
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: identity\r\n\r\ncar",
        b"HTTP/1.1 200 OK\r\nContent-Length : 3\r\n\r\ncar and more",
        b"HTTP/1.1 200 OK\r\nPowered by: us\r\nno colon\r\n: no name\r\n\r\ncar",
        b"\r\nHTTP/1.0 200\nFolded: a\n b\n\ncar",
    ],
    ids=["equal lengths", "length and chunks", "chunked twice", "identity", "space", "no headers", "bare"],
)
def test_an_untidy_reply_with_one_meaning_is_read(site, get, sent):
    site.routes["/"] = Raw(sent)
    assert get(site.url).body == b"car"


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

    monkeypatch.setattr(stream, "SILENCE_SECONDS", 0.5)
    site.routes["/"] = lambda _: Response(200, stalling())
    with pytest.raises(TooSlow, match="sent nothing") as caught:
        get(site.url, deadline=60)
    assert caught.value.partial == b"start"
