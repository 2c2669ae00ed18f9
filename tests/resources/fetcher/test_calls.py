import pytest

from resources.fetcher import BadReply, Call, Disallowed
from tests.webserver import Response, redirect, serving

HEADERS = {"X-Api-Key": "key", "Content-Type": "application/json", "Accept": "application/json"}


@pytest.fixture
def search(site, fetching):
    def run(headers=HEADERS):
        return fetching(lambda fetcher: fetcher.call(Call(f"{site.url}/search", "POST", headers, b"{}")))

    return run


def test_a_call_is_sent_as_given_but_in_our_own_name(site, search):
    site.routes["/search"] = Response(200, "[]", {"X-WP-Total": "30"})
    reply = search(HEADERS | {"user-agent": "Mozilla", "Host": "a.example", "Cookie": "a=1", "X-B": "a\r\nb"})
    sent = site.requests[-1]
    assert (reply.body, reply.headers["x-wp-total"]) == (b"[]", "30")
    assert (sent.method, sent.body) == ("POST", b"{}")
    assert all(sent.headers.get_all(name) == [text] for name, text in HEADERS.items())
    assert [agent[:10] for agent in sent.headers.get_all("User-Agent")] == ["Yardwatch/"]
    assert (sent.headers["Host"], sent.headers["Cookie"]) == (f"127.0.0.1:{site.port}", None)


def test_a_call_obeys_robots(site, search):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /search"
    with pytest.raises(Disallowed):
        search()
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize(("status", "method", "body"), [(307, "POST", b"{}"), (303, "GET", b"")])
def test_its_headers_follow_a_redirect_within_the_origin(site, search, status, method, body):
    site.routes["/search"] = redirect("/v2", status)
    search()
    sent = site.requests[-1]
    assert (sent.path, sent.method, sent.body, sent.headers["X-Api-Key"]) == ("/v2", method, body, "key")


def test_neither_its_headers_nor_its_body_go_to_another_origin(site, search):
    with serving() as other:
        site.routes["/search"], other.routes["/"] = redirect(other.url), redirect("/on")
        search()
        site.routes["/search"] = redirect(other.url, 307)
        with pytest.raises(BadReply, match="another site"):
            search()
        assert other.paths == ["/robots.txt", "/", "/on"]
        assert not any(request.body or "X-Api-Key" in request.headers for request in other.requests)
