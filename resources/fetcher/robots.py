"""A host's robots.txt, read by RFC 9309."""

from urllib.parse import urljoin

from protego import Protego

from resources.fetcher.errors import Disallowed
from resources.fetcher.reply import Reply

PRODUCT_TOKEN = "Yardwatch"
MAX_BYTES = 512 * 1024
LONGEST_CRAWL_DELAY = 120.0


class Robots:
    def __init__(self, body: bytes = b"", url: str = "") -> None:
        self.url = url  # where the redirects ended
        self._rules = Protego.parse(body.decode("utf-8-sig", "replace"))
        self.crawl_delay = self._rules.crawl_delay(PRODUCT_TOKEN) or 0.0
        self.sitemaps = tuple(dict.fromkeys(_absolute(url, line) for line in self._rules.sitemaps))

    @classmethod
    def from_reply(cls, reply: Reply) -> "Robots":
        if reply.status == 429 or reply.status >= 500:
            raise Disallowed(f"robots.txt answered {reply.status}, which forbids crawling for now")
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
        return self._rules.can_fetch(url, PRODUCT_TOKEN)


def _absolute(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link  # asking for it fails in plain words
