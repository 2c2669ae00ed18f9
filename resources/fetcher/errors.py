"""Every way in which a request ends without an HTTP status. Each reads as plain words for an operator."""

from datetime import datetime


class FetchError(Exception):
    partial: bytes = b""  # the unpacked start of a body that did not arrive whole


class Refused(FetchError):
    """The address is not public, and is not in the allowed networks."""


class Disallowed(FetchError):
    """robots.txt forbids the URL, or could not be read, which forbids everything."""

    redirects: tuple[tuple[int, str], ...] = ()  # those that led to the forbidden URL


class Unreachable(FetchError):
    """The URL is unusable, its name is unknown, or the connection failed or dropped."""


class TooSlow(FetchError):
    """The deadline was spent, or the site fell silent."""


class TooLarge(FetchError):
    """The unpacked body is over the cap."""


class BadReply(FetchError):
    """The reply is not HTTP, cannot be unpacked, or redirects to nowhere."""


class RedirectLoop(BadReply):
    """The redirects did not end."""


class AskedToWait(FetchError):
    """The host wants no requests before `until`. `asked` is false if it was sent nothing this time."""

    def __init__(self, until: datetime, asked: bool) -> None:
        super().__init__(until, asked)
        self.until = until
        self.asked = asked

    def __str__(self) -> str:
        return f"the site asked us to wait until {self.until:%Y-%m-%d %H:%M:%S %Z}"
