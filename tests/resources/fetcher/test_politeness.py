import asyncio
import random
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from resources.clock import Clock
from resources.fetcher import AskedToWait, Unreachable, host_of, sending
from resources.fetcher.retry_after import seconds_to_wait
from tests.webserver import Raw, Response, redirect, serving

NOW = datetime(2027, 1, 4, 10, tzinfo=UTC)


def in_turn(*answers):
    waiting = list(answers)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def gaps(site):
    return [later.time - earlier.time for earlier, later in pairwise(site.requests)]


def test_the_delay_covers_robots_retries_and_redirects(site, fetching):
    site.routes = {"/a": redirect("/b"), "/b": in_turn(Raw(), Response(503), "car")}
    started = time.monotonic()
    fetching(
        lambda fetcher: asyncio.gather(*(fetcher.get(site.url + path) for path in ("/a", "/c"))),
        host_delay=0.05,
    )
    assert len(site.requests) == 6
    # The server's thread may note a request late, but never early.
    assert all(request.time - started >= 0.05 * place for place, request in enumerate(site.requests))


@pytest.mark.parametrize(("ours", "theirs"), [(0, 0.2), (0.2, 0.01)])
def test_crawl_delay_can_only_raise_the_delay(site, fetching, ours, theirs):
    site.routes["/robots.txt"] = f"User-agent: *\nCrawl-delay: {theirs}"
    started = time.monotonic()
    fetching(lambda fetcher: fetcher.get(site.url), host_delay=ours)
    assert site.requests[1].time - started >= 0.2


def test_two_requests_are_in_flight_and_never_three(site, fetching):
    pair, inside, most = threading.Barrier(2, timeout=10), [], []

    def page(request):
        inside.append(request)
        pair.wait()
        time.sleep(0.01)
        most.append(len(inside))
        inside.pop()

    site.routes["/car"] = page
    fetching(lambda fetcher: asyncio.gather(*(fetcher.get(f"{site.url}/car?{n}") for n in range(10))))
    assert max(most) == 2


def test_the_wait_for_a_turn_does_not_spend_the_deadline(site, fetching):
    assert fetching(lambda fetcher: fetcher.get(site.url, deadline=0.5), host_delay=0.6).status == 404


@pytest.mark.parametrize("fault", [Response(429), Response(503, headers={"Retry-After": "soon"}), Raw()])
def test_a_passing_fault_is_retried(site, get, fault):
    site.routes["/"] = in_turn(fault, fault, "car")
    assert get(site.url).body == b"car"


def test_retries_are_few_and_a_block_gets_none(site, get):
    site.routes = {"/down": Response(503), "/drop": Raw(), "/block": Response(403)}
    assert get(f"{site.url}/down").status == 503
    assert get(f"{site.url}/block").status == 403
    with pytest.raises(Unreachable, match="dropped"):
        get(f"{site.url}/drop")
    assert [site.paths.count(path) for path in site.routes] == [3, 3, 1]


def test_a_short_retry_after_pauses_the_whole_host(site, fetching):
    site.routes["/a"] = in_turn(Response(429, headers={"Retry-After": "1"}), "car")
    replies = fetching(
        lambda fetcher: asyncio.gather(fetcher.get(f"{site.url}/a"), fetcher.get(f"{site.url}/b")),
        host_delay=0.3,
    )
    assert replies[0].body == b"car"
    assert gaps(site)[1] >= 1


def test_one_request_is_not_kept_waiting_again_and_again(site, get, monkeypatch):
    monkeypatch.setattr(sending, "LONGEST_PAUSE", 0.15)
    site.routes["/"] = Response(429, headers={"Retry-After": "0.1"})
    assert get(site.url).status == 429 and site.paths.count("/") == 2


def test_a_long_retry_after_ends_every_request_to_that_host_alone(site, fetching):
    site.routes["/0"] = Response(503, headers={"Retry-After": "Mon, 04 Jan 2027 10:03:00 GMT"})

    async def work(fetcher):
        errors = await asyncio.gather(
            *(fetcher.get(f"{site.url}/{n}") for n in range(5)), return_exceptions=True
        )
        with serving() as other:
            assert (await fetcher.get(other.url)).status == 404
        return errors, fetcher.waits

    errors, waits = fetching(work, host_delay=0.3, clock_offset=Clock.showing(NOW).offset)
    assert [error.asked for error in errors] == [True, False, False, False, False]
    assert waits == {host_of(site.url): NOW + timedelta(seconds=180)}
    assert site.paths == ["/robots.txt", "/0"]


def test_a_redirect_is_followed_after_its_retry_after(site, get):
    with serving() as other:
        site.routes["/"] = Response(302, headers={"Location": other.url, "Retry-After": "0.3"})
        other.routes["/"] = "car"
        assert get(site.url).body == b"car"
        assert other.requests[0].time - site.requests[-1].time >= 0.29


def test_a_redirect_with_a_long_retry_after_is_not_followed(site, get):
    site.routes["/"] = Response(302, headers={"Location": "/later", "Retry-After": "600"})
    with pytest.raises(AskedToWait):
        get(site.url)
    assert "/later" not in site.paths


def test_a_stored_wait_sends_nothing_until_it_is_over(site, fetching):
    waits = {host_of(site.url): datetime.now(UTC) + timedelta(hours=1)}
    with pytest.raises(AskedToWait, match="asked us to wait until") as caught:
        fetching(lambda fetcher: fetcher.get(site.url), waits)
    assert (caught.value.asked, site.requests) == (False, [])
    assert (
        fetching(lambda fetcher: fetcher.get(site.url), waits, clock_offset=timedelta(hours=2)).status == 404
    )


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        ("Mon, 04 Jan 2027 10:03:00 GMT", 180),
        ("Monday, 04-Jan-27 10:03:00 GMT", 180),
        ("Mon Jan  4 10:03:00 2027", 180),
        ("9" * 400, 7 * 24 * 3600),
        ("Mon, 04 Jan 2027 09:00:00 GMT", None),
        ("-9", None),
        ("soon", None),
        (None, None),
    ],
)
def test_retry_after_in_each_of_its_forms(header, seconds):
    assert seconds_to_wait(header, NOW) == seconds


@pytest.mark.parametrize("delay", [0, 0.002])
def test_cancelled_requests_leave_the_fetcher_usable(site, fetching, delay):
    site.routes["/"] = "car"
    chance = random.Random(1)

    async def cancelled(fetcher):
        with suppress(TimeoutError):
            await asyncio.wait_for(fetcher.get(site.url), chance.uniform(0, 0.005))

    async def work(fetcher):
        for _ in range(50):
            await asyncio.gather(*(cancelled(fetcher) for _ in range(12)))
        return await fetcher.get(site.url)

    assert fetching(work, host_delay=delay).body == b"car"
