"""A site's cookies, kept for one visit and seen by no other."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx

MOST_COOKIES = 180  # as Chromium keeps for a domain
LONGEST_COOKIE = 4096

_BYTE_FOR_BYTE = "latin-1"


class Jar:
    def __init__(self) -> None:
        self._cookies: httpx.Cookies | None = None

    def add_to(self, request: "httpx.Request") -> None:
        if self._cookies:
            request.headers.encoding = _BYTE_FOR_BYTE
            self._cookies.set_cookie_header(request)

    def take_from(self, response: "httpx.Response") -> None:
        import httpx  # only now: light commands load this package

        if self._cookies is None:
            self._cookies = httpx.Cookies()
        response.headers.encoding = _BYTE_FOR_BYTE
        self._cookies.extract_cookies(response)
        for place, cookie in enumerate(reversed(list(self._cookies.jar))):
            if place >= MOST_COOKIES or len(cookie.name) + len(cookie.value or "") > LONGEST_COOKIE:
                self._cookies.jar.clear(cookie.domain, cookie.path, cookie.name)


_visits_jar: ContextVar[Jar | None] = ContextVar("jar", default=None)


@contextmanager
def own_cookies() -> Iterator[None]:
    """The requests made inside, by this task and those that it starts, share one new jar."""
    token = _visits_jar.set(Jar())
    try:
        yield
    finally:
        _visits_jar.reset(token)


def current_jar() -> Jar:
    """Outside a visit, cookies last for one request and its redirects."""
    return _visits_jar.get() or Jar()
