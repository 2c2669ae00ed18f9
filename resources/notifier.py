"""Messages through Apprise, and the heartbeat ping. No error repeats a URL, since they hold secrets."""

import hashlib
import re
import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from resources.errors import YardwatchError
from resources.plain_text import plain
from resources.settings import Settings

if TYPE_CHECKING:
    from apprise import Apprise

PING_SECONDS = 10.0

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

    @property
    def id(self) -> str:
        """Stays the same when the channels are reordered, and is safe to store."""
        return hashlib.sha256(self.url.encode()).hexdigest()[:8]

    @property
    def name(self) -> str:
        scheme, separator, _ = self.url.partition("://")
        return f"URL {self.number} of YARDWATCH_NOTIFY" + (
            f" ({scheme})" if separator and scheme.isalnum() else ""
        )

    def fault(self) -> str | None:
        """What is wrong with its URL, found without sending anything."""
        try:
            self._sender()
        except NotSent as error:
            return str(error)
        return None

    def send(self, title: str, body: str) -> None:
        """Sends plain text. Apprise escapes it for a service that takes HTML."""
        from apprise import NotifyFormat, OverflowMode

        sender = self._sender()
        if "overflow=" not in self.url:
            # Otherwise a service with a length limit would refuse a long message at every try.
            sender[0].overflow_mode = OverflowMode.SPLIT
        if not sender.notify(title=title, body=body, body_format=NotifyFormat.TEXT):
            raise NotSent(f"{self.name} did not take the message.")

    def _sender(self) -> "Apprise":
        from apprise import Apprise, AppriseAsset

        sender = Apprise(asset=AppriseAsset(app_id="Yardwatch", app_desc="Yardwatch", async_mode=False))
        # Loading its plugins warns.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            if not sender.add(self.url):
                raise NotSent(f"{self.name} is not one that Apprise knows.")
        return sender


def channels(settings: Settings) -> list[Channel]:
    """One for each distinct URL, so that a failure of one is not a reason to repeat on another."""
    return [Channel(url, settings.notify.index(url) + 1) for url in dict.fromkeys(settings.notify)]


def ping(url: str) -> None:
    import httpx

    try:
        with httpx.stream("GET", url, timeout=PING_SECONDS, follow_redirects=True) as reply:
            if not reply.is_success:
                raise NotSent(f"YARDWATCH_HEARTBEAT_URL answered {reply.status_code}.")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise NotSent(f"YARDWATCH_HEARTBEAT_URL could not be reached ({type(error).__name__}).") from None
