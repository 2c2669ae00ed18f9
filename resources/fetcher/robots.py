"""A host's robots.txt, read by RFC 9309."""

import re
from urllib.parse import urljoin

from protego import Protego

from resources.fetcher.errors import Disallowed
from resources.fetcher.messages import Reply

PRODUCT_TOKEN = "Yardwatch"
MAX_BYTES = 512 * 1024
LONGEST_CRAWL_DELAY = 120.0

_LINE = re.compile(r"^[ \t]*(user[ -]?agent|(?:dis)?allow|crawl-delay)[ \t:]+([^#\n]*)", re.I | re.M)
# Owners copy our whole User-Agent from their logs, of which the product token alone counts.
_US = re.compile(rf"^([ \t]*user[ -]?agent[ \t:]+){PRODUCT_TOKEN}(?![a-z_-]).*", re.I | re.M)


class Robots:
    def __init__(self, body: bytes = b"", url: str = "") -> None:
        self.url = url  # where the redirects ended
        text = _US.sub(rf"\1{PRODUCT_TOKEN}", body.decode("utf-8-sig", "replace").replace("\r", "\n"))
        self._rules = Protego.parse(text)
        # An owner who gives us only a Crawl-delay does not mean to open what is closed to all.
        self._group = PRODUCT_TOKEN if _has_rules_for_us(text) else "*"
        self.crawl_delay = self._rules.crawl_delay(PRODUCT_TOKEN) or 0.0
        self.sitemaps = tuple(dict.fromkeys(_absolute(url, line) for line in self._rules.sitemaps))

    @classmethod
    def from_reply(cls, reply: Reply) -> "Robots":
        if reply.status == 429 or reply.status >= 500:
            raise Disallowed(
                f"the site is {'busy' if reply.status == 429 else 'failing'}: it answered {reply.status} "
                "for robots.txt, so it is left until its next visit",
                "rate_limited" if reply.status == 429 else "server_error",
            )
        robots = cls(reply.body, reply.url) if reply.status < 300 else cls(url=reply.url)
        if robots.crawl_delay > LONGEST_CRAWL_DELAY:
            raise Disallowed(
                f"robots.txt asks for {robots.crawl_delay:g} s between requests, "
                f"and we can wait {LONGEST_CRAWL_DELAY:g} s at most"
            )
        return robots

    @classmethod
    def from_start(cls, start: bytes, url: str) -> "Robots":
        """Of an oversize file the whole lines count: half an Allow line would allow too much."""
        return cls.from_reply(Reply(url, 200, start[: max(start.rfind(b"\n"), start.rfind(b"\r"), 0)]))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._group)


def _has_rules_for_us(text: str) -> bool:
    ours = naming = False
    for field, value in _LINE.findall(text):
        names = field.lower().startswith("user")
        if names:
            ours = (ours and naming) or value.strip() == PRODUCT_TOKEN
        elif ours and field.lower().endswith("allow"):
            return True
        naming = names
    return False


def _absolute(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link  # asking for it fails in plain words
