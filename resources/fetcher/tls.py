"""Which certificates we trust: certifi's roots, or those that SSL_CERT_FILE and SSL_CERT_DIR name."""

import os
import ssl
from functools import cache
from pathlib import Path

import certifi

from resources.fetcher.errors import BadCertificate, FetchError, Misconfigured, UnknownIssuer

_NO_ISSUER = (2, 20, 21)  # OpenSSL's codes for a chain that stops short
_UNKNOWN_ROOT = 19
_LEGACY_SERVER_CONNECT = 0x4  # browsers still talk to servers that lack secure renegotiation


def usual_context() -> ssl.SSLContext:
    return _context_trusting(*_roots())


def context_of(chain: bytes) -> ssl.SSLContext:
    """For one site, whose chain is known to end in a trusted root. Each handshake checks it all again."""
    context = _new_context()
    context.load_verify_locations(cadata=chain)
    return context


@cache
def unchecked_context() -> ssl.SSLContext:
    context = _new_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def trusted_roots() -> list[bytes]:
    roots = usual_context().get_ca_certs(binary_form=True)
    if folders := _roots()[1]:  # OpenSSL reads these only as it needs them
        context = _new_context()
        for folder in folders.split(os.pathsep):
            for file in filter(Path.is_file, Path(folder).glob("*.[0-9]")):
                context.load_verify_locations(file)
        roots += context.get_ca_certs(binary_form=True)
    return roots


def in_plain_words(error: ssl.SSLCertVerificationError) -> FetchError:
    words = f"the site's certificate is not valid ({error.verify_message})"
    ours = " or ".join(name for name in ("SSL_CERT_FILE", "SSL_CERT_DIR") if os.environ.get(name))
    if ours and error.verify_code in (*_NO_ISSUER, _UNKNOWN_ROOT):
        words = f"no authority in our {ours} vouches for the site's certificate: check that setting"
    return UnknownIssuer(words) if error.verify_code in _NO_ISSUER else BadCertificate(words)


def _roots() -> tuple[str | None, str | None]:
    file, folders = os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None
    return file or (None if folders else certifi.where()), folders


@cache
def _context_trusting(file: str | None, folders: str | None) -> ssl.SSLContext:
    if folders and not file and not any(Path(folder).is_dir() for folder in folders.split(os.pathsep)):
        raise Misconfigured(f"our SSL_CERT_DIR, {folders}, is not a folder: correct it or unset it")
    context = _new_context()
    try:
        context.load_verify_locations(file, folders)
    except OSError:
        raise Misconfigured(
            f"our SSL_CERT_FILE, {file}, is not a readable file of PEM certificates: correct it or unset it"
        ) from None
    return context


def _new_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # checks the chain and the name
    context.options |= _LEGACY_SERVER_CONNECT
    context.set_alpn_protocols(["http/1.1"])
    return context
