"""Web addresses as people type them, and when two of them name one site."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit
from zlib import crc32

LONGEST_URL = 2048

_SCHEME = re.compile(r"([a-z][a-z0-9+]*)\s*://\s*", re.IGNORECASE)
_HOST_NAME = re.compile(r"([a-z0-9_]([a-z0-9_-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+\.?|localhost")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def has_scheme(typed: str) -> bool:
    return bool(_SCHEME.match(_trimmed(typed)))


def web_address(typed: str) -> str:
    """A full URL, with https where no scheme was typed. Raises ValueError with the cause."""
    text = _trimmed(typed)
    if match := _SCHEME.match(text):
        scheme, rest = match[1].lower(), text[match.end() :]
    else:
        scheme, rest = "https", text.removeprefix("//")
    if scheme not in ("http", "https"):
        raise ValueError("is not an http or https address")
    if len(rest) > LONGEST_URL:
        raise ValueError(f"is longer than {LONGEST_URL:,} characters")
    if " " in rest or not rest.isprintable():
        raise ValueError("is not one web address: it holds a space or a control character")
    url = f"{scheme}://{rest}"
    try:
        parts = urlsplit(url)
        well_formed = parts.port != 0 and _is_host(_ascii(parts.hostname or ""))
    except ValueError:
        well_formed = False
    if not well_formed:
        raise ValueError("is not a web address")
    if "@" in parts.netloc:
        raise ValueError("is a mail address or holds a login")
    return url


def site_of(url: str) -> str:
    """What stays the same however the address is typed: no scheme, `www.`, usual port or last slash."""
    parts = urlsplit(url)
    host = _ascii(parts.hostname or "").removeprefix("www.").rstrip(".")
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    return f"{host}{port}{parts.path.rstrip('/')}{'?' if parts.query else ''}{parts.query}"


def domain_of(url: str) -> str:
    """The site without its path."""
    return re.split("[/?]", site_of(url))[0]


def name_of(site: str | None) -> str:
    """For a source with no name. Names are published, so a checksum stands for a query."""
    address, _, query = (site or "").partition("?")
    return f"{address} ({crc32(query.encode(errors='replace')) >> 8:06x})" if query else address


def without_secrets(url: str) -> str:
    """For messages and pages: a login or a query may hold a token. Takes any text."""
    address, mark, _ = re.sub(r"(?<=//)[^/?]*@|^[^/?:]*:[^/?]*@", "…@", url).partition("?")
    return f"{address}?…" if mark else address


def _trimmed(typed: str) -> str:
    return typed.translate(_INVISIBLE).strip()


def _ascii(host: str) -> str:
    return host if host.isascii() and len(host) < 64 else host.encode("idna").decode()


def _is_host(host: str) -> bool:
    return bool(_HOST_NAME.fullmatch(host) or ip_address(host))
