import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.fetcher import Disallowed, Robots
from tests.webserver import Raw, Response, redirect, serving


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        ("\ufeffUser-agent: *\nDisallow: /used/\n", "/used/9", False),
        ("User-agent: *\nDisallow: /\nAllow: /used/", "/used/1", True),
        ("User-agent: *\nDisallow: /*?sort=", "/used?sort=price", False),
        ("User-agent: *\nDisallow: /*.php$", "/car.php?id=1", True),
        ("User-agent: *\nDisallow: /\n\nUser-agent: YardWatch\nAllow: /", "/used", True),
        ("User-agent: yardwatch\nSitemap: /s.xml\nDisallow: /", "/used", False),
        ("User-agent: Yardwatch/0.1.0\nDisallow: /", "/used", False),
        ("User-agent: yardwatch/9 (used-car market crawler)\r\nDisallow: /", "/used", False),
        ("User-agent: Yardwatcher\nDisallow: /", "/used", True),
        ("User-agent: Yardwatch\nCrawl-delay: 0.01\n\nUser-agent: *\nDisallow: /admin", "/admin", False),
        ("User-agent: Yardwatch\nUser-agent: b\nDisallow:\n\nUser-agent: *\nDisallow: /", "/used", True),
        ("User-agent: crawler\nDisallow: /", "/used", True),
        ("User-agent: *\nDisallow: /admin", "/used/../admin", False),
        ("User-agent: *\nDisallow: /citroën", "/citro%C3%ABn", False),
        ("User-agent: *\nCrawl-delay: nan\nCrawl-delay: -1\nCrawl-delay: soon", "/used", True),
        ("<html>Welcome</html>", "/used", True),
    ],
)
def test_the_rules_are_read_as_rfc_9309_says(site, get, rules, path, allowed):
    site.routes["/robots.txt"] = rules
    if allowed:
        assert get(site.url + path).status == 404
    else:
        with pytest.raises(Disallowed, match="forbids"):
            get(site.url + path)
        assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize("answer", [Response(401), Response(403), Response(404), redirect("/robots.txt")])
def test_a_missing_file_allows_everything(site, get, answer):
    site.routes = {"/robots.txt": answer, "/car": "car"}
    assert get(f"{site.url}/car").body == b"car"


@pytest.mark.parametrize(
    ("answer", "reason", "words"),
    [
        (Response(429), "rate_limited", "the site is busy"),
        (Response(503), "server_error", "the site is failing: it answered 503"),
        (Raw(), "unreachable", "the connection dropped"),
    ],
)
def test_an_unreachable_file_stops_everything_and_is_not_called_a_ban(site, get, answer, reason, words):
    site.routes["/robots.txt"] = answer
    with pytest.raises(Disallowed, match=words) as caught:
        get(f"{site.url}/car")
    assert caught.value.reason == reason and "forbid" not in str(caught.value)
    assert set(site.paths) == {"/robots.txt"}


def test_it_is_fetched_once_however_many_ask_at_once(site, fetching):
    fetching(lambda fetcher: asyncio.gather(*(fetcher.get(f"{site.url}/{n}") for n in range(9))))
    assert site.paths.count("/robots.txt") == 1


def test_a_redirected_file_serves_both_hosts(site, fetching):
    with serving() as www:
        www.routes["/robots.txt"] = "User-agent: *\nDisallow: /a\nSitemap: /map.xml"
        site.otherwise = lambda request: redirect(www.url + request.path)

        async def work(fetcher):
            await fetcher.get(f"{site.url}/b")
            with pytest.raises(Disallowed):
                await fetcher.get(f"{site.url}/a")
            return await fetcher.robots(site.url)

        assert fetching(work).sitemaps == (f"{www.url}/map.xml",)
        assert www.paths == ["/robots.txt", "/b"]


def test_the_start_of_an_oversize_file_is_obeyed(site, get):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /a\n" + "# padding\n" * 60_000
    assert get(f"{site.url}/b").status == 404
    with pytest.raises(Disallowed):
        get(f"{site.url}/a")


def test_a_crawl_delay_that_we_cannot_keep_is_a_refusal_and_not_a_hang(site, get):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 86400"
    with pytest.raises(Disallowed, match="86400 s between requests"):
        get(site.url)


def test_a_hosts_crawl_delay_is_known_once_its_file_is_read(site, fetching):
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /a\n\nUser-agent: Yardwatch\nCrawl-delay: 10"

    async def work(fetcher):
        before = fetcher.delay_of(site.url)
        await fetcher.robots(site.url)
        return before, fetcher.delay_of(site.url)

    assert fetching(work) == (None, 10)


def test_a_real_file(shared_data):
    robots = Robots((shared_data / "pages" / "houstonhyundai.com-5.txt").read_bytes())
    assert (robots.crawl_delay, robots.sitemaps) == (1, ())


WORDS = [
    "Allow:",
    "Disallow:",
    "Sitemap:",
    "Crawl-delay:",
    "Request-rate:",
    "Visit-time:",
    "\n",
    "//[",
    "%",
    "*",
]


@given(st.lists(st.sampled_from([*WORDS, *"$/?-019: ", "inf"]) | st.text(max_size=3)))
def test_no_file_crashes_the_reader(words):
    robots = Robots(f"User-agent: *\n{''.join(words)}".encode(), "https://dealer.example/robots.txt")
    assert robots.allows("https://dealer.example//[a?%") in (True, False) and robots.crawl_delay >= 0
