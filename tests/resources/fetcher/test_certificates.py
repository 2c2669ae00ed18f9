"""TLS on loopback, under an authority that each test makes."""

from contextlib import contextmanager
from ipaddress import ip_network

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from resources.fetcher import FetchError
from tests.certificates import Certificate
from tests.webserver import Response, serving


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = Certificate("CN=Root")
    (tmp_path / "root.pem").write_bytes(root.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    return root


@pytest.fixture
def dealer(tmp_path):
    """Serves a car under a certificate from that issuer, and sends no other certificate."""

    @contextmanager
    def serve(issuer, address="127.0.0.1", **details):
        own = Certificate("CN=Dealer", issuer, address=address, **details)
        with serving(own.server_context(tmp_path / "dealer.pem")) as site:
            site.routes["/"] = "car"
            yield site

    return serve


@pytest.fixture
def refusal(fetching):
    def run(site):
        with pytest.raises(FetchError) as caught:
            fetching(lambda fetcher: fetcher.get(site.url), allow_networks=[ip_network("127.0.0.1/32")])
        assert site.requests == []
        return caught.value

    return run


def test_a_sound_certificate_is_accepted(root, dealer, get):
    with dealer(root) as site:
        site.routes["/streamed"] = Response(200, [b"c", b"ar"])  # ends with no farewell in TLS
        assert get(site.url).body == get(f"{site.url}/streamed").body == b"car"


@pytest.mark.parametrize(
    ("details", "words"), [({"days": -1}, "expired"), ({"address": "127.0.0.2"}, "mismatch")]
)
def test_an_unsound_one_stops_the_request(root, dealer, refusal, details, words):
    with dealer(root, **details) as site:
        error = refusal(site)
    assert words in str(error) and error.reason == "certificate"


@pytest.mark.parametrize("form", ["der", "pem", "pkcs7"])
def test_missing_intermediates_are_fetched_once(root, dealer, site, get, form):
    upper = Certificate("CN=Upper", root)
    lower = Certificate("CN=Lower", upper, issuer_at=f"{site.url}/upper")
    bundle = pkcs7.serialize_certificates([lower.signed], Encoding.DER)
    site.routes = {"/upper": upper.der, "/lower": getattr(lower, form, bundle)}
    with dealer(lower, issuer_at=f"{site.url}/lower") as secure:
        assert get(secure.url).body == b"car"
    assert site.paths == ["/lower", "/upper"]


@pytest.mark.parametrize("fault", ["its own root", "a stranger's", "expired", "no authority", "not one"])
def test_a_fetched_certificate_earns_no_trust_by_being_fetched(root, dealer, site, refusal, fault):
    issuer = {
        "its own root": Certificate("CN=Issuer"),
        "a stranger's": Certificate("CN=Issuer", Certificate("CN=Root")),
        "expired": Certificate("CN=Issuer", root, days=-1),
        "no authority": Certificate("CN=Issuer", root, address="127.0.0.2"),
        "not one": Certificate("CN=Issuer", root),
    }[fault]
    site.routes["/issuer"] = "<html>" if fault == "not one" else issuer.der
    with dealer(issuer, issuer_at=f"{site.url}/issuer") as secure:
        assert refusal(secure).reason == "certificate"
    assert site.paths == ["/issuer"]


def test_an_intermediate_is_not_fetched_from_an_address_that_is_not_allowed(root, dealer, refusal):
    issuer = Certificate("CN=Issuer", root)
    with serving(address="127.0.0.2") as outside, dealer(issuer, issuer_at=outside.url) as secure:
        outside.routes["/"] = issuer.der
        assert (refusal(secure).reason, outside.requests) == ("certificate", [])


@pytest.mark.parametrize("content", [None, b"not a certificate"])
def test_an_unreadable_file_of_roots_is_our_fault(root, dealer, refusal, tmp_path, monkeypatch, content):
    if content:
        (tmp_path / "wrong.pem").write_bytes(content)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "wrong.pem"))
    with dealer(root) as site:
        error = refusal(site)
    assert error.reason == "our_fault" and "SSL_CERT_FILE" in str(error)


def test_a_file_of_other_roots_is_named_as_a_cause(root, dealer, refusal, monkeypatch):
    with dealer(Certificate("CN=Other")) as site:
        assert "SSL_CERT_FILE" in str(refusal(site))
        monkeypatch.delenv("SSL_CERT_FILE")
        assert "the site's certificate is not valid" in str(refusal(site))
