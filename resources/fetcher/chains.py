"""Completes a certificate chain from the issuers' addresses in it, as browsers do.

What is fetched comes over plain HTTP, from an address that the site chose. So none of it is used until the
whole chain has been verified against our own roots.
"""

import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

from resources.fetcher import tls

MOST_FETCHED = 3

_UNUSABLE = (ValueError, x509.InvalidVersion, x509.ExtensionNotFound, x509.DuplicateExtension)


async def whole_chain(certificate: bytes, name: str, download: Callable[[str], Awaitable[bytes]]) -> bytes:
    """The certificates above the site's own, up to a trusted root, in DER. Empty if there is none."""
    with suppress(*_UNUSABLE, x509.UnsupportedGeneralNameType, UnsupportedAlgorithm):
        store = _store(tuple(tls.trusted_roots()))
        verifier = PolicyBuilder().store(store).build_server_verifier(_subject(name))
        known = [x509.load_der_x509_certificate(certificate)]
        for _ in range(MOST_FETCHED):
            known += _certificates(await download(_issuers_url(known[-1])))
            with suppress(VerificationError):
                chain = verifier.verify(known[0], known[1:])
                return b"".join(each.public_bytes(Encoding.DER) for each in chain[1:])
    return b""


@lru_cache(maxsize=1)
def _store(roots: tuple[bytes, ...]) -> Store:
    usable = []
    with warnings.catch_warnings(action="ignore"):  # some old roots break rules that came after them
        for root in roots:
            with suppress(*_UNUSABLE):
                usable.append(x509.load_der_x509_certificate(root))
    return Store(usable)


def _subject(name: str) -> x509.DNSName | x509.IPAddress:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name.rstrip("."))


def _issuers_url(certificate: x509.Certificate) -> str:
    for each in certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value:
        url = str(each.access_location.value)
        if each.access_method == AuthorityInformationAccessOID.CA_ISSUERS and url.startswith("http"):
            return url
    raise ValueError("it does not say where its issuer is")


def _certificates(file: bytes) -> list[x509.Certificate]:
    """Authorities publish one in DER, or several in PEM or PKCS #7."""
    with suppress(ValueError):
        return [x509.load_der_x509_certificate(file)]
    with suppress(ValueError):
        return x509.load_pem_x509_certificates(file)
    return pkcs7.load_der_pkcs7_certificates(file)
