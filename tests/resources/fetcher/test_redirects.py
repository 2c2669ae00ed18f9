import pytest

from resources.fetcher import BadReply, Disallowed
from tests.webserver import Raw, Response, redirect, serving


def test_every_hop_is_reported(site, get):
    site.routes = {"/a": redirect("b", 301), "/b": redirect(f"{site.url}/c#top", 307), "/c": "car"}
    reply = get(f"{site.url}/a")
    assert (reply.url, reply.body) == (f"{site.url}/c", b"car")
    assert reply.redirects == ((301, f"{site.url}/b"), (307, f"{site.url}/c"))


def test_validators_are_not_sent_on_so_a_304_cannot_hide_a_redirect(site, get):
    site.routes["/car/41"] = redirect("/inventory")
    site.routes["/inventory"] = lambda request: Response(
        304 if "If-Modified-Since" in request.headers else 200
    )
    reply = get(f"{site.url}/car/41", last_modified="then")
    assert (reply.status, reply.url) == (200, f"{site.url}/inventory")


@pytest.mark.parametrize("location", ["mailto:sales@dealer.example", "http://[", "ftp://127.0.0.1/"])
def test_an_unusable_location_fails_that_url_alone(site, fetching, location):
    site.routes = {"/a": redirect(location), "/b": "car"}

    async def work(fetcher):
        with pytest.raises(BadReply, match="redirects to"):
            await fetcher.get(f"{site.url}/a")
        return await fetcher.get(f"{site.url}/b")

    assert fetching(work).body == b"car"


def test_a_location_in_raw_bytes_is_followed_as_sent(site, get):
    site.routes["/a"] = Raw(
        b"HTTP/1.1 301 Moved\r\nLocation: /citro\xc3\xabn c3\r\nConnection: close\r\n\r\n"
    )
    assert get(f"{site.url}/a").url == f"{site.url}/citro%C3%ABn%20c3"


def test_a_loop_ends(site, get):
    site.routes["/a"] = redirect("/a")
    with pytest.raises(BadReply, match="10 hops"):
        get(f"{site.url}/a")


def test_each_hop_obeys_its_own_hosts_robots(site, get):
    with serving() as other:
        other.routes["/robots.txt"] = "User-agent: *\nDisallow: /private"
        site.routes["/a"] = redirect(f"{other.url}/private")
        with pytest.raises(Disallowed):
            get(f"{site.url}/a")
        assert other.paths == ["/robots.txt"]


@pytest.mark.parametrize(
    "answer",
    [
        '<meta http-equiv="refresh" content="0; url=/used?a=1&amp;b=2">',
        """<html><head><META CONTENT="3;URL='used?a=1&b=2'" HTTP-EQUIV=Refresh></head>We have moved""",
        Response(200, "", {"Refresh": "0,/used?a=1&b=2"}),
    ],
)
def test_a_refresh_is_a_redirect(site, get, answer):
    site.routes = {"/": answer, "/used": "cars"}
    reply = get(site.url)
    assert (reply.body, reply.redirects) == (b"cars", ((302, f"{site.url}/used?a=1&b=2"),))


@pytest.mark.parametrize(
    "page",
    [
        '<meta http-equiv="refresh" content="5">',
        '<meta http-equiv="refresh" content="0; url=/car">',
        '<meta http-equiv="refresh" content="1800; url=/timed-out">',
        '<meta http-equiv="refresh" content="0; url=javascript:go()">',
        '<head><noscript><meta http-equiv="refresh" content="0; url=/no-scripts"></noscript></head>',
        '<!--[if IE]><meta http-equiv="refresh" content="0; url=/old"><![endif]-->',
        """<script>s = '<meta http-equiv="refresh" content="0; url=/x">'</script>""",
    ],
)
def test_a_refresh_that_takes_no_visitor_away_leaves_the_page(site, get, page):
    site.routes["/car"] = page
    assert get(f"{site.url}/car").body == page.encode()


def test_a_refresh_obeys_robots(site, get):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site.routes["/"] = '<meta http-equiv="refresh" content="0; url=/private">'
    with pytest.raises(Disallowed):
        get(site.url)
