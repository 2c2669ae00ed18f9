"""URLs as they go on the wire, and the host that each belongs to."""

import re
import socket
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlsplit

_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_.-]+|\[[0-9a-f:.]+\]")
_LEFT_AS_WRITTEN = "%/?:@!$&'()*+,;=[]|~"


class Target(NamedTuple):
    url: str  # ASCII, without credentials, a fragment or dot segments
    origin: str
    host: str


def target_of(url: str) -> Target:
    """Raises ValueError for anything but a usable http or https URL."""
    parts = urlsplit(url.strip())
    origin, host = _origin_and_host(parts.scheme, parts.netloc)
    path = _without_dot_segments(parts.path) if "/." in parts.path else parts.path or "/"
    return Target(origin + escaped(f"{path}?{parts.query}" if parts.query else path), origin, host)


def host_of(url: str) -> str:
    """The "name:port" whose limits the URL shares. An unusable URL is a host of its own."""
    try:
        return target_of(url).host
    except ValueError:
        return url


def escaped(text: str | bytes) -> str:
    return quote(text, safe=_LEFT_AS_WRITTEN + "#")


@lru_cache(maxsize=4096)
def _origin_and_host(scheme: str, netloc: str) -> tuple[str, str]:
    parts = urlsplit(f"//{netloc}")
    if scheme not in _PORTS or not parts.hostname or parts.port == 0:
        raise ValueError(netloc)
    name = f"[{parts.hostname}]" if ":" in parts.hostname else _ascii_name(parts.hostname)
    if not _HOST_NAME.fullmatch(name):
        raise ValueError(netloc)
    with suppress(OSError):  # 2130706433, 0x7f.1 and 127.1 are all 127.0.0.1
        name = socket.inet_ntoa(socket.inet_aton(name.removesuffix(".")))
    port = parts.port or _PORTS[scheme]
    host = f"{name}:{port}"
    return f"{scheme}://{name if port == _PORTS[scheme] else host}", host


def _ascii_name(name: str) -> str:
    if not name.isascii():
        import idna  # Python's own codec is IDNA 2003, by which straße is another site's strasse

        name = idna.encode(name, uts46=True).decode()
    return name.encode("idna").decode()  # refuses an empty or overlong label


def _without_dot_segments(path: str) -> str:
    """robots.txt must judge the path that the server will see."""
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if path.endswith(("/.", "/..")) else kept)
