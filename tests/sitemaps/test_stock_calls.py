"""Stock that scripts fetch. A stand-in for the browser makes each platform's calls, to keep these quick."""

import json
from base64 import b64decode, b64encode
from dataclasses import replace
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_assets.sitemaps.calls.batches import read_batch
from crawl_assets.sitemaps.calls.turning import guessed_pagings, paging_between
from resources import browser
from resources.browser import DataCall, Rendering
from resources.fetcher import Call, Reply
from tests.sitemaps.dealer import SHELL, add_cars, links, page, urlset
from tests.webserver import Response

SIZE, KEY = 4, "s3cret-key"
LIST = page('<div id="results"></div><script src="/app.js"></script>')


def query(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def form(text):
    return dict(parse_qsl(text))


def post(body):
    return "/api", body if isinstance(body, str) else json.dumps(body)


def multipart(number):
    edge = f"--edge{number * 7919}"
    return post(f'{edge}\r\nContent-Disposition: form-data; name="paged"\r\n\r\n{number + 1}\r\n{edge}--\r\n')


def cards(cars):
    return links(car["url"] for car in cars)


# For each platform: the call for page n (from 0), where a request starts, and the reply.
PLATFORMS = {
    "algolia": (
        lambda n: post({"requests": [{"indexName": "stock_v2", "params": f"hitsPerPage=4&page={n}"}]}),
        lambda request: SIZE * int(form(json.loads(request.body)["requests"][0]["params"])["page"]),
        lambda cars, total, _: {"results": [{"hits": cars, "nbHits": total}]},
    ),
    "dealer.com": (
        lambda n: post({"inventoryParameters": {"start": [str(SIZE * n)]} if n else {}}),
        lambda request: int(json.loads(request.body)["inventoryParameters"].get("start", [0])[0]),
        lambda cars, total, _: {"inventory": cars, "pageInfo": {"totalCount": total}},
    ),
    "base64": (
        lambda n: post({"data": b64encode(json.dumps({"top": SIZE, "skip": SIZE * n}).encode()).decode()}),
        lambda request: json.loads(b64decode(json.loads(request.body)["data"]))["skip"],
        lambda cars, total, _: {"value": cars, "@odata.count": total},
    ),
    "graphql": (
        lambda n: (f"/api?variables={quote(json.dumps({'after': f'c{SIZE * n}x' if n else None}))}", ""),
        lambda request: int((json.loads(query(request)["variables"])["after"] or "c0x")[1:-1]),
        lambda cars, total, end: {
            "edges": [{"node": car} for car in cars],
            "pageInfo": {"endCursor": f"c{end}x" if end < total else None},
        },
    ),
    "next link": (
        lambda n: (f"/api?t=k{SIZE * n}" if n else "/api", ""),
        lambda request: int(query(request).get("t", "k0")[1:]),
        lambda cars, total, end: {
            "cars": cars,
            "links": {"onward": f"/api?t=k{end}" if end < total else None},
        },
    ),
    "a time and a page, no total": (
        lambda n: (f"/api?_={1700000000000 + 913 * n}&pt={n + 1}", ""),
        lambda request: SIZE * (int(query(request)["pt"]) - 1),
        lambda cars, *_: cars,
    ),
    "a count of the page": (
        lambda n: (f"/api/{n + 1}", ""),
        lambda request: SIZE * (int(request.path.rpartition("/")[2]) - 1),
        lambda cars, *_: {"count": len(cars), "cars": cars},
    ),
    "wordpress": (
        multipart,
        lambda request: SIZE * (int(request.body.split(b"\r\n")[3]) - 1),
        lambda cars, total, _: {"html": cards(cars), "total": total},
    ),
}


class App:
    """A site whose list page makes one platform's calls, and the browser that would run it."""

    def __init__(self, site, monkeypatch, platform="algolia", cars=14):
        self.site, self.platform, self.renderings, self.key = site, platform, 0, KEY
        self.urls = add_cars(site, cars)
        self.has_links, self.extra = True, {}
        site.routes |= {"/": page(links(["/stock"])), "/stock": LIST}
        site.otherwise = lambda request: self._api(request) if "/api" in request.path else Response(404)
        monkeypatch.setattr(browser, "render", self._render)

    def _record(self, url):
        number = int(url[-4:])
        car = {
            "id": number,
            "year": 2019,
            "make": "Kia",
            "model": "Rio",
            "price": 9000 + number,
            "odometer": 41000,
        }
        return (
            car
            | ({"url": url.removeprefix(self.site.url)} if self.has_links else {})
            | self.extra.get(url, {})
        )

    def _api(self, request):
        if request.headers["x-api-key"] != self.key:
            return Response(401)
        _, start_of, reply = PLATFORMS[self.platform]
        start = start_of(request)
        cars = [self._record(url) for url in self.urls[start : start + SIZE]]
        return json.dumps(reply(cars, len(self.urls), start + SIZE))

    async def _render(self, fetcher, url, *, enough=None):
        self.renderings += 1
        calls, pages = [], -(-len(self.urls) // SIZE)
        while len(calls) < pages and not (enough and enough(calls)):
            path, body = PLATFORMS[self.platform][0](len(calls))
            call = Call(
                self.site.url + path, "POST" if body else "GET", {"x-api-key": self.key}, body.encode()
            )
            calls.append(DataCall(call, await fetcher.call(call), len(calls)))
        shown = Reply(url, 200, page(self.cards(self.urls[: SIZE * len(calls)])).encode())
        return Rendering((shown,), tuple(calls), len(calls) == pages, "")

    def cards(self, urls):
        return links(urls)


@pytest.fixture
def app(site, monkeypatch):
    return App(site, monkeypatch)


async def crashing(*_, **__):
    raise browser.BrowserFailed("Chromium crashed")


def whole(found):
    assert found.traversal.outcome == "complete", found.traversal.note
    return [url for url in found.entries if found.shapes.taken_for_car(url)]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_call_is_learnt_once_and_repeated_as_the_stock_changes(app, visit, platform):
    app.platform = platform
    assert sorted(whole(visit())) == app.urls
    app.urls = app.urls[3:] + add_cars(app.site, 9, "/car/2020-kia-rio-{}")
    assert whole(visit(12)) == app.urls and app.renderings == 1


def test_a_stock_that_outgrows_its_one_page_is_paged_without_a_browser(app, visit):
    every, app.urls = app.urls, app.urls[:3]
    visit()
    app.urls = every
    assert whole(visit(12)) == every and app.renderings == 1


def test_a_call_that_breaks_is_learnt_again(app, visit):
    visit()
    app.key = "another"
    assert sorted(whole(visit(12))) == app.urls == whole(visit(12)) and app.renderings == 2


def test_a_call_for_more_cars_that_answers_nothing_is_learnt_again(app, visit, monkeypatch):
    calls, start_of, _ = PLATFORMS["a time and a page, no total"]
    monkeypatch.setitem(PLATFORMS, "algolia", (calls, start_of, lambda cars, *_: {"html": cards(cars)}))
    app.site.routes["/stock"] = page(links(app.urls[:SIZE]) + "<script></script>")
    app.site.otherwise = lambda request: (
        app._api(request) if request.headers["x-api-key"] == app.key else "-1"
    )

    async def render(fetcher, url, **_):
        rendering = await app._render(fetcher, url)
        return replace(rendering, calls=rendering.calls[1:])

    monkeypatch.setattr(browser, "render", render)
    assert sorted(whole(visit())) == app.urls
    app.key = "another"
    assert sorted(whole(visit(12))) == app.urls and app.renderings == 2


def test_a_call_that_stops_paging_is_never_a_whole_list(app, visit, monkeypatch):
    app.platform = "a time and a page, no total"
    visit()
    calls, _, reply = PLATFORMS[app.platform]
    monkeypatch.setitem(PLATFORMS, app.platform, (calls, lambda _: 0, reply))
    monkeypatch.setattr(browser, "render", crashing)
    traversal = visit(12).traversal
    assert traversal.outcome == "partial" and "ignores paging" in traversal.note


def test_a_rendered_list_is_partial_when_the_browser_fails(app, visit, monkeypatch):
    async def render(_fetcher, url, **_):
        return Rendering((Reply(url, 200, page(links(app.urls)).encode()),), (), True, "")

    app.site.routes["/stock"] = page(links(app.urls[:4]) + '<script src="/app.js"></script>')
    monkeypatch.setattr(browser, "render", render)
    assert len(whole(visit())) == 14
    monkeypatch.setattr(browser, "render", crashing)
    for _ in range(2):
        traversal = visit(12).traversal
        assert (traversal.outcome, traversal.reason) == ("partial", "browser_failed")


def test_records_without_links_follow_the_rendered_ones(app, visit):
    app.has_links = False
    assert sorted(whole(visit())) == app.urls == whole(visit(12))


def test_a_sold_record_is_no_car_and_no_shortfall(app, visit):
    visit()
    app.extra = {app.urls[5]: {"status": "sold"}}
    found = visit(12)
    assert whole(found) == app.urls[:5] + app.urls[6:] and found.traversal.stated_cars == 13


def test_where_pages_are_shells_every_walk_has_the_records(app, visit):
    app.site.routes |= {url.removeprefix(app.site.url): SHELL for url in app.urls}
    app.site.routes["/sitemap.xml"] = urlset(app.urls)
    for hours in (0, 1):
        found = visit(hours)
        assert [found.records[url].price for url in whole(found)] == list(range(10000, 10014))


def test_cars_with_no_pages_are_known_by_a_fragment(app, visit):
    app.has_links, app.cards = False, lambda urls: "<article>2019 Kia Rio</article>" * len(urls)
    found = visit()
    assert len(whole(found)) == 14 and all("/stock#" in url for url in found.records)
    assert visit(12).records == found.records


def test_where_no_call_can_be_repeated_the_rendered_list_serves(app, visit):
    answered, api = set(), app.site.otherwise
    keys = iter(range(99))
    render = app._render

    def once(request):  # as a signed call is
        mark = request.headers["x-api-key"], request.body
        return Response(403) if mark in answered and request.body else answered.add(mark) or api(request)

    async def with_a_new_key(*args, **options):
        app.key = str(next(keys))
        return await render(*args, **options)

    app.site.otherwise, browser.render = once, with_a_new_key
    assert sorted(whole(visit())) == app.urls == sorted(whole(visit(12)))


def test_without_the_extra_the_reason_says_what_to_install(site, walk):
    site.routes |= {"/": page(links(["/stock"])), "/stock": LIST}
    traversal = walk().traversal
    assert (traversal.outcome, traversal.reason) == ("failed", "needs_browser")
    assert "install the extra" in traversal.note
    site.routes["/sitemap.xml"] = urlset(add_cars(site, 3))
    assert walk().traversal.outcome == "complete"


def test_a_key_in_a_learnt_call_is_in_no_note(app, visit, monkeypatch):
    calls, *rest = PLATFORMS["next link"]
    monkeypatch.setitem(PLATFORMS, "keyed", (lambda n: (calls(n)[0] if n else f"/api?key={KEY}", ""), *rest))
    app.platform = "keyed"
    visit()
    app.site.routes["/robots.txt"] = "User-agent: *\nDisallow: /api"
    traversal = visit(12).traversal
    assert traversal.reason == "robots" and KEY not in traversal.note + repr(visit.memory)


def test_stock_in_a_script_is_read_while_its_page_loads_that_script(app, visit, monkeypatch):
    def publish(name):
        data = f"const CARS = {json.dumps([app._record(url) for url in app.urls])};"
        app.site.routes |= {name: Response(200, data, {"Content-Type": "text/javascript"})}
        app.site.routes["/stock"] = page(f'<script src="{name}"></script>')

    async def render(_fetcher, url, **_):
        app.renderings += 1
        html = app.site.routes["/stock"] + links(app.urls)
        return Rendering((Reply(url, 200, html.encode()),), (), True, "")

    monkeypatch.setattr(browser, "render", render)
    for name, renderings in (("/data.1.js", 1), ("/data.1.js", 1), ("/data.2.js", 2)):
        app.urls.pop()
        publish(name)
        assert (list(visit(12).records), app.renderings) == (app.urls, renderings)


def test_an_apps_list_and_cars_may_be_routes_after_a_hash(app, visit, monkeypatch):
    async def render(fetcher, url, **options):
        if url.endswith("#/stock"):
            return await app._render(fetcher, url, **options)
        return Rendering((Reply(url, 200, page(links(["#/stock"])).encode()),), (), True, "")

    app.site.routes = {"/": SHELL}
    app.has_links, app.cards = False, lambda urls: links(f"#/car/{url[-4:]}" for url in urls)
    monkeypatch.setattr(browser, "render", render)
    routes = [f"{app.site.url}/#/car/{url[-4:]}" for url in app.urls]
    assert whole(visit()) == routes == list(visit(12).records) and app.renderings == 1


def test_featured_cars_on_the_front_page_do_not_stand_for_a_scripted_list(app, visit):
    app.site.routes["/"] = page(links(["/stock", *app.urls[:2]]) + '<script src="/menu.js"></script>')
    assert sorted(whole(visit())) == app.urls == whole(visit(12)) and app.renderings == 1


@pytest.mark.parametrize("is_for_sale", [True, False])
def test_a_call_that_lacks_a_rendered_car_serves_only_if_that_car_has_gone(app, visit, is_for_sale):
    [other] = add_cars(app.site, 1, "/car/2026-kia-rio-7{}")
    app.cards = lambda urls: links([*urls, other])
    if not is_for_sale:
        del app.site.routes[other.removeprefix(app.site.url)]
    visit()
    assert (other in visit(12).entries, app.renderings > 1) == (is_for_sale, is_for_sale)


SCRAPS = ['{"page":', '"a":[', "]", "}", "1", "page=2", "&", "=", "eyJhIjoxfQ==", '"', "start:", "/", ","]
TEXTS = st.lists(st.sampled_from(SCRAPS), max_size=6).map("".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_no_pair_of_calls_crashes_the_learning_of_its_paging(query, body, later_query, later_body):
    first = Call(f"https://a.example/api?{query}", "POST", body=body.encode())
    second = Call(f"https://a.example/api?{later_query}", "POST", body=later_body.encode())
    batch = read_batch(Reply(first.url, 200, b'{"next":"1","cursor":"page=2"}'), first.url)
    for paging in filter(
        None, [paging_between(first, batch, second, second), *guessed_pagings(first, batch)]
    ):
        call = paging.call_for(3, batch)
        assert call is None or call.url.startswith("https://a.example/api")


def test_a_makers_range_of_models_is_not_stock(app, walk):
    app.has_links, app.cards = False, lambda _: ""
    app.extra = {url: {"odometer": None} for url in app.urls}
    assert walk().traversal.outcome == "failed"


def test_a_list_that_meets_its_total_in_its_own_pages_starts_no_browser(app, walk):
    app.site.routes["/stock"] = page(f"<p>14 cars found</p>{links(app.urls)}<script src='/app.js'></script>")
    assert whole(walk()) == app.urls and not app.renderings


@pytest.mark.parametrize(("words", "km"), [("Call +44 20 7946 0958", 65_983), ("Perth WA 6000", 41_000)])
def test_a_given_call_takes_its_country_from_the_front_page(app, walk, words, km):
    app.site.routes |= {"/": page(f"<p>{words}</p>"), "/c": json.dumps([*map(app._record, app.urls)])}
    assert {car.odometer_km for car in walk(stock_url=f"{app.site.url}/c").records.values()} == {km}


@pytest.mark.parametrize(("stated", "currency"), [("", "AUD"), ("NZD", "NZD")])
def test_a_given_file_takes_the_front_pages_currency_unless_it_states_one(site, walk, stated, currency):
    rows = f"year,make,model,price,stock number,currency\n2019,Kia,Rio,9990,S1,{stated}\n"
    site.routes |= {"/": page("<p>Perth WA 6000</p>"), "/b": rows}
    assert [car.currency for car in walk(stock_url=f"{site.url}/b").records.values()] == [currency]


def test_a_stock_url_may_be_a_list_a_file_or_a_paged_call(app, walk):
    site = app.site
    rows = "".join(f"2019,Kia,Rio,9990,S{n},{url}\n" for n, url in enumerate(app.urls))
    records = [app._record(url) for url in app.urls]

    def paged(request):
        start = SIZE * (int(query(request).get("page", 1)) - 1)
        return Response(200, json.dumps(records[start : start + SIZE]), {"X-WP-Total": "14"})

    site.routes |= {
        "/a": page(links(app.urls)),
        "/b": f"year,make,model,price,stock number,url\n{rows}",
        "/c": paged,
    }
    for path in ("/a", "/b", "/c"):
        found = walk(stock_url=f"{site.url}{path}?token={KEY}")
        assert whole(found) == app.urls and len(found.records) == (0 if path == "/a" else 14)
    for answer in (Response(404), Response(500), "one,two\n1,2\n", page()):
        site.routes["/a"] = answer
        traversal = walk(stock_url=f"{site.url}/a?token={KEY}").traversal
        assert traversal.outcome == "failed" and "/a" in traversal.note and KEY not in traversal.note
    assert not app.renderings


@pytest.mark.parametrize(
    ("file", "cars"), [("algolia-dealerinspire.json", 19), ("dealercom-getinventory.json", 5)]
)
def test_real_replies_give_their_cars(site, walk, shared_data, file, cars):
    site.routes["/call"] = (shared_data / "feeds" / file).read_bytes()
    found = walk(stock_url=f"{site.url}/call")
    assert len(whole(found)) == len(found.records) == found.traversal.stated_cars == cars
