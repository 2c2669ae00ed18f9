"""Messages through Apprise, and the heartbeat ping. No error repeats a URL, since they hold secrets."""

import hashlib
import re
import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from resources.errors import YardwatchError
from resources.plain_text import plain
from resources.settings import Settings

if TYPE_CHECKING:
    from apprise import Apprise

PING_SECONDS = 10.0
LONGEST_ANSWER = 64
MOST_PARTS = 3  # of one message, on a service that limits its length
FILLED = 0.8  # of each part, since they are split between lines
BAD_PROXY = "the proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not an http, https or socks5 URL"

_IGNORED = re.compile(rb"OK \((not found|rate limited)\)")  # healthchecks.io says so under status 200
_MARKUP = str.maketrans({"<": "‹", ">": "›", "`": "'"})


def inert(text: str) -> str:
    """Sites' words and addresses stay text, whatever the channel makes of markup."""
    text = plain(text).translate(_MARKUP).replace("](", "] (")
    return re.sub(r"@(?=everyone|here|channel|all\b)", "@ ", text)


class NotSent(YardwatchError):
    """A message or a ping did not arrive."""


@dataclass(frozen=True, slots=True)
class Channel:
    url: str = field(repr=False)
    number: int  # its place in YARDWATCH_NOTIFY, from 1
    recipient: int | None = None  # which of the URL's recipients, from 1, if it has several

    @property
    def id(self) -> str:
        """Stays the same when the channels are reordered, and is safe to store."""
        digest = hashlib.sha256(self.url.encode()).hexdigest()[:8]
        return f"{digest}-{self.recipient}" if self.recipient else digest

    @property
    def name(self) -> str:
        scheme, separator, _ = self.url.partition("://")
        service = f" ({scheme})" if separator and scheme.isalnum() else ""
        which = f"Recipient {self.recipient} at " if self.recipient else ""
        return f"{which}URL {self.number} of YARDWATCH_NOTIFY{service}"

    def fault(self) -> str | None:
        """What is wrong with its URL, found without sending anything."""
        return None if _sender(self.url) else f"{self.name} is not one that Apprise knows."

    def send(self, title: str, body: str) -> None:
        """Sends plain text. Apprise escapes it for a service that takes HTML."""
        from apprise import NotifyFormat, OverflowMode

        if not (sender := _sender(self.url)):
            raise NotSent(self.fault())
        service: Any = sender[0]
        if self.recipient:
            service.targets = [service.targets[self.recipient - 1]]
        if "overflow=" not in self.url:
            # Otherwise a service with a length limit would refuse a long message at every try.
            service.overflow_mode = OverflowMode.SPLIT
            body = fitted(body, int(MOST_PARTS * service.body_maxlen * FILLED) - len(title))
        if not sender.notify(title=title, body=body, body_format=NotifyFormat.TEXT):
            raise NotSent(f"{self.name} did not take the message.")


def channels(settings: Settings) -> list[Channel]:
    """One for each recipient of each URL, so that one's failure is no reason to repeat to another."""
    found = []
    for url in dict.fromkeys(settings.notify):
        targets = getattr(sender[0], "targets", None) if (sender := _sender(url)) else None
        several = range(1, len(targets) + 1) if isinstance(targets, list) and len(targets) > 1 else [None]
        found += [Channel(url, settings.notify.index(url) + 1, recipient) for recipient in several]
    return found


def fitted(body: str, room: int) -> str:
    """As many whole lines as fit, and how many of how many that is."""
    if len(body) <= room:
        return body
    lines = body.splitlines()
    ending = f"({{:,}} of {len(lines):,} lines fit this channel)"
    kept = body[: max(room - len(ending.format(len(lines))), 0)].rpartition("\n")[0].splitlines()
    return "\n".join([*kept, ending.format(len(kept))])


def ping(url: str, *, failed: bool = False) -> None:
    """If `failed`, adds /fail. A monitor that does not know that address misses a ping, and so rings too."""
    import httpx

    try:
        address = httpx.URL(url)
        if failed:
            address = address.copy_with(path=f"{address.path.rstrip('/')}/fail")
        with httpx.stream("GET", address, timeout=PING_SECONDS, follow_redirects=True) as reply:
            if not reply.is_success:
                raise NotSent(f"YARDWATCH_HEARTBEAT_URL answered {reply.status_code}.")
            said = _IGNORED.match(next(reply.iter_bytes(LONGEST_ANSWER), b""))
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise NotSent(f"YARDWATCH_HEARTBEAT_URL could not be reached ({type(error).__name__}).") from None
    except ValueError:
        raise NotSent(f"YARDWATCH_HEARTBEAT_URL could not be reached: {BAD_PROXY}.") from None
    if said:
        raise NotSent(f"YARDWATCH_HEARTBEAT_URL ignored the ping: {said[1].decode()}.")


def _sender(url: str) -> "Apprise | None":
    from apprise import Apprise, AppriseAsset

    sender = Apprise(asset=AppriseAsset(app_id="Yardwatch", app_desc="Yardwatch", async_mode=False))
    # Loading its plugins warns.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return sender if sender.add(url) else None
