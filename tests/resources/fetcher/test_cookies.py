import asyncio

import pytest

from resources.fetcher import own_cookies
from resources.fetcher.cookies import MOST_COOKIES
from tests.webserver import Response, serving


def echo(request):
    return request.headers.get("Cookie", "none")


def test_a_redirect_that_needs_its_own_cookie_is_followed(site, get):
    greeting = Response(302, headers={"Location": "/car", "Set-Cookie": "seen=1"})
    site.routes["/car"] = lambda request: "car" if echo(request) == "seen=1" else greeting
    assert get(f"{site.url}/car").body == b"car"


def test_cookies_last_for_a_visit_and_no_other_visit_sees_them(site, fetching):
    site.routes["/in"] = lambda request: Response(200, "", {"Set-Cookie": request.path.partition("?")[2]})
    site.routes["/echo"] = echo

    async def visit(fetcher, cookie):
        with own_cookies():
            await fetcher.get(f"{site.url}/in?{cookie}")
            return (await asyncio.create_task(fetcher.get(f"{site.url}/echo"))).body

    async def work(fetcher):
        both = await asyncio.gather(visit(fetcher, "a=1"), visit(fetcher, "b=2"))
        await fetcher.get(f"{site.url}/in?c=3")
        return [*both, (await fetcher.get(f"{site.url}/echo")).body]

    assert fetching(work) == [b"a=1", b"b=2", b"none"]


def test_a_cookie_does_not_go_to_another_site(site, get):
    with serving() as other:
        elsewhere = f"http://localhost:{other.port}"
        site.routes["/"] = Response(302, headers={"Location": elsewhere, "Set-Cookie": "seen=1"})
        other.routes["/"] = echo
        assert get(site.url).body == b"none"


def test_a_site_cannot_fill_the_jar(site, fetching):
    many = "\r\nSet-Cookie: ".join([*(f"c{n}=1" for n in range(500)), "z=" + "1" * 5000])
    site.routes = {"/in": Response(302, headers={"Location": "/echo", "Set-Cookie": many}), "/echo": echo}
    sent = fetching(lambda fetcher: fetcher.get(f"{site.url}/in")).body
    assert MOST_COOKIES - 1 <= sent.count(b"=") <= MOST_COOKIES and b"z=" not in sent


@pytest.mark.parametrize(
    "cookie",
    [
        "a=citro\xc3\xabn",
        "a=\xff",
        "a",
        "=",
        'a="',
        "a=1; Max-Age=soon",
        "a=1; Expires=1 Foo 99999 9:9",
    ],
)
def test_an_odd_cookie_does_no_harm(site, get, cookie):
    site.routes = {"/in": Response(302, headers={"Location": "/car", "Set-Cookie": cookie}), "/car": "car"}
    assert get(f"{site.url}/in").body == b"car"
