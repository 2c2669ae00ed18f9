import json
import re

import pytest

from tests.webserver import Response, redirect, serving

CARS = 10
SCRIPT = """
let page = 0, busy = false;
async function more(replace) {
  if (busy || page * 4 >= 10) return;
  busy = true;
  const reply = await fetch(API, {
    method: "POST", headers: {"Content-Type": "application/json", "X-Key": "k"}, body: JSON.stringify({page}),
  });
  const cars = await reply.json();
  if (replace) list.innerHTML = "";
  for (const n of cars) list.innerHTML += `<p style="height: 400px"><a href="/car/${n}">Car ${n}</a></p>`;
  if (++page * 4 >= 10) document.querySelector("#go")?.setAttribute("disabled", "");
  busy = false;
}
more();
"""
LOAD_MORE = """<a href="/about">View more</a><button onclick="fetch('/enquire')">Enquire</button>
    <button id="go" onclick="more()"><span>Load 4 more vehicles…</span></button>"""
WAYS = {
    "load more": LOAD_MORE,
    "next": """<nav class="pagination"><button id="go" onclick="more(true)">›</button></nav>""",
    "numbers": """<ul class="pager"><li class="active">1</li><li><a id="go">2</a></li></ul>
        <script>go.onclick = () => {
            more(true); document.querySelector(".active").textContent = go.textContent++ }</script>""",
    "bare numbers": """<p><b>1</b> <a id="go" href="javascript:">2</a></p>
        <script>go.onclick = () => { more(true); go.before(" " + go.textContent++ + " ") }</script>""",
    "scroll": """<div id="end">.</div><footer style="height: 3000px"></footer>
        <script>new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(end)</script>""",
}
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}


def search(request):
    start = json.loads(request.body or '{"page": 0}')["page"] * 4
    return Response(200, json.dumps(list(range(CARS))[start : start + 4]), CORS)


def stock(site, controls, api="/search"):
    site.routes |= {
        "/stock": f"""<meta charset=utf-8><div id=list></div><script src="/app.js"></script>{controls}""",
        "/app.js": Response(200, f"const API = {api!r};{SCRIPT}", {"Content-Type": "text/javascript"}),
        "/search": search,
    }
    return f"{site.url}/stock"


def cars_in(rendering):
    return {int(n) for page in rendering.pages for n in re.findall(rb'href="/car/(\d+)"', page.body)}


@pytest.mark.parametrize("way", WAYS)
def test_a_list_is_followed_to_its_end(site, browse, way):
    rendering = browse(stock(site, WAYS[way]))
    assert (cars_in(rendering), rendering.ended, rendering.note) == (set(range(CARS)), True, "")
    assert [json.loads(each.call.body)["page"] for each in rendering.calls] == [0, 1, 2]
    assert set(site.paths) == {"/robots.txt", "/stock", "/app.js", "/search"}
    assert all(request.headers["User-Agent"].startswith("Yardwatch/") for request in site.requests)


def test_a_frame_that_calls_another_host_gives_calls_that_can_be_repeated(site, browse):
    with serving() as widget, serving() as api:
        api.routes["/search"] = search
        framed = stock(widget, LOAD_MORE, f"{api.url}/search").replace("127.0.0.1", "localhost")
        site.routes["/"] = Response(302, headers={"Location": "/used", "Set-Cookie": "seen=1"})
        site.routes["/used"] = lambda request: (
            request.headers["Cookie"] and f'<iframe src="{framed}"></iframe>'
        )
        rendering = browse(site.url, enough=lambda calls: len(calls) == 2)
    assert (cars_in(rendering), rendering.ended) == (set(range(8)), False)
    assert rendering.pages[0].url == f"{site.url}/used"
    second = rendering.calls[1]
    assert (second.call.method, second.call.url, second.step) == ("POST", f"{api.url}/search", 1)
    assert (second.call.headers["x-key"], second.reply.body) == ("k", b"[4, 5, 6, 7]")
    assert not {"cookie", "user-agent"} & set(second.call.headers)


def test_the_next_page_may_be_a_page_of_its_own_whose_scripts_are_not_fetched_again(site, browse):
    def page(request):
        number = int(request.path.partition("=")[2] or 0)
        onward = f'<a href="?p={number + 1}">Next</a>' if number < 2 else ""
        return (
            f'<div id=list></div><script>first = {number * 4}</script><script src="/a.js"></script>{onward}'
        )

    script = 'for (let n = first; n < first + 4; n++) list.innerHTML += `<p><a href="/car/${n}">${n}</a>`'
    site.routes = {"/": page, "/a.js": script}
    rendering = browse(site.url)
    assert (cars_in(rendering), rendering.ended, site.paths.count("/a.js")) == (set(range(12)), True, 1)


def test_a_list_whose_call_fails_has_not_ended(site, browse):
    url = stock(site, LOAD_MORE)
    site.routes["/search"] = lambda request: search(request) if b"0" in request.body else Response(403)
    rendering = browse(url)
    assert (cars_in(rendering), rendering.ended) == (set(range(4)), False)
    assert "/search answered 403" in rendering.note


def test_robots_holds_for_every_hop_and_only_what_shows_stock_is_loaded(site, browse):
    site.routes = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/open": redirect("/private"),
        "/": """<style>@font-face {font-family: a; src: url(/a.woff)} * {font-family: a}</style>
            Cars <img src="/a.jpg"><video src="/a.mp4" autoplay></video><script src="/gtm.js"></script>
            <script>fetch("/open"); fetch("/car", {method: "DELETE"}); navigator.sendBeacon("/seen");
            fetch("/car", {headers: {"Next-Router-Prefetch": "1"}});
            window.open("/popup"); new WebSocket(`ws://${location.host}/socket`);
            document.cookie = "passed=1"; setTimeout(() => location.reload(), 200)</script>""",
    }
    rendering = browse(site.url)
    assert site.paths == ["/robots.txt", "/", "/open"]
    assert (rendering.ended, [error.reason for error in rendering.failures]) == (False, ["robots"])


def test_a_page_that_refuses_us_is_not_run(site, browse):
    site.routes = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": Response(403, "<script>fetch('/solved')</script>"),
    }
    blocked, forbidden = browse(site.url, f"{site.url}/private")
    assert (blocked.pages[0].status, blocked.ended, forbidden.reason) == (403, False, "robots")
    assert site.paths == ["/robots.txt", "/"]
