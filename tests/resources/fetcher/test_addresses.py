from ipaddress import ip_network

import pytest

from resources.fetcher import Refused, host_of
from resources.fetcher.addresses import may_crawl
from tests.webserver import redirect, serving


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("192.0.0.8", "198.18.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%lo", "fd00::1"),
        *("fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_an_address_that_is_not_public_may_not_be_crawled(address):
    assert not may_crawl(address, ())


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_a_public_address_may(address):
    assert may_crawl(address, ())


def test_an_allowed_network_opens_itself_and_no_more():
    allowed = [ip_network("10.1.0.0/16")]
    assert may_crawl("10.1.2.3", allowed) and may_crawl("::ffff:10.1.2.3", allowed)
    assert not may_crawl("10.2.0.1", allowed)


@pytest.mark.parametrize(
    "name",
    [
        "127.0.0.1",
        "localhost",
        "2130706433",
        "0x7f.1",
        "0177.0.0.1",
        "127.1",
        "[::ffff:127.0.0.1]",
        "１２７.0.0.1",
    ],
)
def test_our_own_machine_is_refused_in_any_spelling(site, fetching, name):
    with pytest.raises(Refused, match="YARDWATCH_ALLOW_NETWORKS"):
        fetching(lambda fetcher: fetcher.get(f"http://{name}:{site.port}/"), allow_networks=())
    assert site.requests == []


def test_a_name_that_resolves_into_an_allowed_network_is_crawled(site, get):
    assert get(f"http://localhost:{site.port}/").status == 404


def test_a_redirect_cannot_lead_outside_the_allowed_networks(site, fetching):
    with serving(address="127.0.0.2") as inner:
        site.routes["/"] = redirect(inner.url)
        with pytest.raises(Refused):
            fetching(lambda fetcher: fetcher.get(site.url), allow_networks=[ip_network("127.0.0.1/32")])
        assert inner.requests == []


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_proxy_in_the_environment_is_not_used(site, get, monkeypatch, scheme):
    with serving() as proxy:
        for name in ("ALL_PROXY", "HTTP_PROXY", "all_proxy", "http_proxy"):
            monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{proxy.port}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        site.routes["/"] = "car"
        assert (get(site.url).body, proxy.requests) == (b"car", [])


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("https://Dealer.example/a", "dealer.example:443"),
        ("http://user@dealer.example?a", "dealer.example:80"),
        ("http://citroën.example:81/", "xn--citron-tva.example:81"),
        ("http://Straße.example/", "xn--strae-oqa.example:80"),
        ("http://[::1]:81/", "[::1]:81"),
    ],
)
def test_a_host_is_a_name_and_a_port(url, host):
    assert host_of(url) == host
