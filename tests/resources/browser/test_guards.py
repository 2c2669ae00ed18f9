import asyncio
import select
import socket
import subprocess
import sys

import psutil
import pytest

import resources.browser
from resources.browser import BrowserFailed, chromium, gateway
from resources.browser.slots import MOST_BROWSERS, browser_slot
from tests.chromium import installed_chromium
from tests.webserver import Response, redirect

OUTSIDE = "127.0.0.2"  # loopback, but not among the addresses that the fixture allows
MEANS = {
    "fetch": "fetch(OUT)",
    "keepalive": "fetch(OUT, {method: 'POST', keepalive: true, mode: 'no-cors'})",
    "xhr": "const x = new XMLHttpRequest(); x.open('GET', OUT); x.send()",
    "redirect": "fetch('/away')",
    "beacon": "navigator.sendBeacon(OUT)",
    "events": "new EventSource(OUT)",
    "websocket": "new WebSocket(`ws://${AT}`); new WebSocket(`wss://${AT}`)",
    "webtransport": "window.WebTransport && new WebTransport(`https://${AT}`)",
    "webrtc": """const peer = new RTCPeerConnection({iceServers: [{urls: `stun:${AT}`},
        {urls: [`turn:${AT}`, `turn:${AT}?transport=tcp`], username: 'a', credential: 'b'}]});
        peer.createDataChannel('a'); await peer.setLocalDescription()""",
    "webrtc peer": """const [a, b] = [new RTCPeerConnection(), new RTCPeerConnection()];
        a.createDataChannel('a'); await a.setLocalDescription();
        await b.setRemoteDescription(a.localDescription);
        await b.setLocalDescription(); await a.setRemoteDescription(b.localDescription);
        for (const [kind, more] of [['udp', ''], ['tcp', ' tcptype passive']]) await a.addIceCandidate(
            {sdpMLineIndex: 0,
             candidate: `candidate:1 1 ${kind} 9 ${AT.replace(':', ' ')} typ host${more}`})""",
    "workers": """const code = `fetch('${OUT}'); new WebSocket('ws://${AT}')`;
        const url = URL.createObjectURL(new Blob([code])); new Worker(url); new SharedWorker(url)""",
    "service worker": "ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, '/sw.js')",
    "popup": "window.open(OUT)",
    "frames": "for (const src of [OUT, '/away']) add('iframe', {src}); add('object', {data: OUT})",
    "files": "for (const tag of ['script', 'img', 'video']) add(tag, {src: OUT})",
    "hints": """for (const rel of ['prefetch', 'preconnect', 'dns-prefetch', 'prerender', 'stylesheet'])
        add('link', {rel, href: OUT})""",
    "speculation": """add('script', {type: 'speculationrules',
        textContent: JSON.stringify({prefetch: [{urls: [OUT]}], prerender: [{urls: [OUT]}]})})""",
    "form": "add('iframe', {name: 'f'}); add('form', {action: OUT, method: 'post', target: 'f'}).submit()",
    "ping": "add('a', {href: '#a', ping: OUT}).click()",
    "navigation": "setTimeout(() => location = OUT, 500)",
}


@pytest.fixture
def outside():
    """A TCP and a UDP socket on one port. Either is readable once anything has reached it."""
    with socket.create_server((OUTSIDE, 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        yield [tcp, udp]


@pytest.fixture(params=["chromium-headless-shell", "chromium"])
def either_program(request, monkeypatch):
    """The shell and the whole browser take different switches, and an operator may have either."""
    monkeypatch.setattr(chromium, "PROGRAMS", (request.param,))
    installed_chromium()


def reaching_out(site, outside):
    at = f"{OUTSIDE}:{outside[0].getsockname()[1]}"
    tries = "".join(
        f"<script>(async () => {{ {code}; tried.append({name!r} + ';') }})()</script>"
        for name, code in MEANS.items()
    )
    page = f"""<body><p id="tried"></p><script>const AT = '{at}', OUT = `http://${{AT}}/`;
        const add = (tag, facts) =>
            document.body.appendChild(Object.assign(document.createElement(tag), facts));
        </script>{tries}"""
    site.routes = {
        "/": Response(200, page, {"Link": f"<http://{at}/>; rel=preconnect"}),
        "/away": redirect(f"http://{at}/"),
        "/sw.js": Response(200, f"fetch('http://{at}/')", {"Content-Type": "text/javascript"}),
    }
    return site.url


@pytest.mark.usefixtures("either_program")
def test_a_page_reaches_no_address_that_is_not_allowed_by_any_means(site, outside, browse):
    rendering = browse(reaching_out(site, outside))
    tried = rendering.pages[-1].body.decode().partition('id="tried">')[2].partition("<")[0]
    assert set(tried.split(";")) == {*MEANS, ""}
    assert {error.reason for error in rendering.failures} == {"private_address"}
    assert select.select(outside, [], [], 0)[0] == []


@pytest.mark.usefixtures("either_program")
def test_that_page_does_reach_it_if_chromium_keeps_its_network(site, outside, browse, monkeypatch):
    only_loopback = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {OUTSIDE}"
    monkeypatch.setattr(chromium, "_NO_NETWORK", (only_loopback, "--no-proxy-server"))
    browse(reaching_out(site, outside))
    assert select.select(outside, [], [], 0)[0] == outside


def browsers():
    return [each for each in psutil.Process().children(recursive=True) if each.status() != "zombie"]


def test_a_page_that_never_ends_is_left_at_the_time_limit(site, browse):
    site.routes["/"] = "<script>for (;;);</script>"
    before = browsers()
    error = browse(site.url, seconds=3)
    assert isinstance(error, BrowserFailed) and "our limit of 3 s" in str(error)
    assert set(browsers()) <= set(before)


def test_a_page_that_takes_too_much_memory_costs_only_itself(site, browse, monkeypatch):
    monkeypatch.setattr(chromium, "MOST_BYTES", 600 * 2**20)
    site.routes = {
        "/": "Cars",
        "/large": "<script>kept = new Uint8Array(700 * 2**20).fill(1); for (;;);</script>",
    }
    large, sound = browse(f"{site.url}/large", site.url)
    assert (large.reason, "600 MiB of memory" in str(large), sound.ended) == ("browser_failed", True, True)


def test_a_page_that_asks_without_end_is_cut_off(site, browse, monkeypatch):
    monkeypatch.setattr(gateway, "MOST_REQUESTS", 5)
    site.routes["/"] = "<script>for (let n = 0; n < 50; n++) fetch(`/${n}`)</script>"
    rendering = browse(site.url)
    assert (len(site.paths), rendering.ended, "our limit of 5" in rendering.note) == (6, False, True)


def test_browsers_in_another_process_count_until_it_dies(tmp_path):
    holder = f"""
import asyncio, contextlib, pathlib, sys
from resources.browser.slots import browser_slot
async def hold():
    async with contextlib.AsyncExitStack() as slots:
        for _ in range({MOST_BROWSERS}):
            await slots.enter_async_context(browser_slot(pathlib.Path(sys.argv[1])))
        print(flush=True)
        sys.stdin.read()
asyncio.run(hold())
"""

    async def take(seconds):
        async with asyncio.timeout(seconds), browser_slot(tmp_path):
            return True

    with subprocess.Popen([sys.executable, "-c", holder, tmp_path], stdin=-1, stdout=-1) as process:
        process.stdout.readline()
        with pytest.raises(TimeoutError):
            asyncio.run(take(0.5))
        process.kill()
    assert asyncio.run(take(10))


def test_without_the_extra_or_chromium_the_error_says_what_to_install(site, browse, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    assert "playwright install chromium" in str(browse(site.url))
    monkeypatch.setattr(resources.browser, "find_spec", lambda _: None)
    error = browse(site.url)
    assert error.reason == "needs_browser" and "`browser` extra" in str(error)
