"""Redirects that a page makes with `<meta http-equiv="refresh">`, or with the header that it stands for."""

import re
from urllib.parse import urljoin

from resources.fetcher.messages import Reply
from resources.fetcher.urls import Target, target_of

LONGEST_DELAY = 10  # a page that is shown for longer is there to be read
HEAD_BYTES = 32 * 1024

_MENTION = re.compile(rb"""http-equiv\s*=\s*["']?refresh""")
_CONTENT = re.compile(r"""\s*(\d{1,9})[\d.]*[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.+))""", re.I)
# A browser runs scripts, so it never sees what is meant for those that do not.
_TAGS = "//meta[@http-equiv and not(ancestor::noscript or ancestor::template)]"


def refresh_target(reply: Reply) -> Target | None:
    """Where the page at once sends its visitor, unless that is to itself."""
    if reply.status != 200 or "html" not in reply.headers.get("content-type", "html").lower():
        return None
    content = _CONTENT.match(reply.headers.get("refresh") or _meta_content(reply))
    if not content or int(content[1]) > LONGEST_DELAY:
        return None
    try:
        target = target_of(urljoin(reply.url, (content[2] or content[3] or content[4] or "").strip()))
    except ValueError:
        return None
    return None if target.url == reply.url else target


def _meta_content(reply: Reply) -> str:
    head = reply.body[:HEAD_BYTES]
    if not _MENTION.search(head.lower()):
        return ""
    from lxml import etree  # only now: light commands load this package
    from w3lib.encoding import html_to_unicode

    text = html_to_unicode(reply.headers.get("content-type"), head)[1]
    root = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8"))
    tags = () if root is None else root.xpath(_TAGS)
    return next((tag.get("content", "") for tag in tags if tag.get("http-equiv").lower() == "refresh"), "")
