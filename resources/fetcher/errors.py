"""Every way in which a request ends without an HTTP status. Each reads as plain words for an operator."""

from datetime import datetime


class FetchError(Exception):
    reason = "unreachable"  # one of the codes in crawl_assets.reasons
    partial: bytes = b""  # the unpacked start of a body that did not arrive whole


class Refused(FetchError):
    """The address is not public, and is not in the allowed networks."""

    reason = "private_address"


class Disallowed(FetchError):
    """robots.txt forbids the URL, or could not be read, in which case `reason` says why not."""

    redirects: tuple[tuple[int, str], ...] = ()  # those that led to the forbidden URL

    def __init__(self, words: str, reason: str = "robots") -> None:
        super().__init__(words)
        self.reason = reason


class Unreachable(FetchError):
    """The URL is unusable, its name is unknown, or the connection failed or dropped."""


class BadCertificate(FetchError):
    """The site's certificate does not prove who it is."""

    reason = "certificate"


class UnknownIssuer(BadCertificate):
    """The certificates that the site sent lead to no root that we trust."""


class Misconfigured(FetchError):
    """A setting of ours is wrong, and the site is not to blame."""

    reason = "our_fault"


class TooSlow(FetchError):
    """The deadline was spent, or the site fell silent."""


class TooLarge(FetchError):
    """The body is over the cap, packed or unpacked."""

    reason = "our_limit"


class BadReply(FetchError):
    """The reply is not HTTP, cannot be unpacked, or redirects to nowhere."""

    reason = "server_error"


class RedirectLoop(BadReply):
    """The redirects did not end."""


class AskedToWait(FetchError):
    """The host wants no requests before `until`. `asked` is false if it was sent nothing this time."""

    reason = "rate_limited"

    def __init__(self, until: datetime, asked: bool) -> None:
        super().__init__(until, asked)
        self.until = until
        self.asked = asked

    def __str__(self) -> str:
        return f"the site asked us to wait until {self.until:%Y-%m-%d %H:%M:%S %Z}"
