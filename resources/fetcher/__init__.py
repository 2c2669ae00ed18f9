"""Polite, bounded HTTP requests. docs/crawling.md states every limit."""

from resources.fetcher.client import Fetcher
from resources.fetcher.cookies import own_cookies
from resources.fetcher.errors import (
    AskedToWait,
    BadCertificate,
    BadReply,
    Disallowed,
    FetchError,
    Misconfigured,
    Refused,
    TooLarge,
    TooSlow,
    Unreachable,
)
from resources.fetcher.messages import Call, Reply
from resources.fetcher.robots import Robots
from resources.fetcher.throttle import MOST_IN_FLIGHT
from resources.fetcher.urls import host_of

__all__ = [
    "MOST_IN_FLIGHT",
    "AskedToWait",
    "BadCertificate",
    "BadReply",
    "Call",
    "Disallowed",
    "FetchError",
    "Fetcher",
    "Misconfigured",
    "Refused",
    "Reply",
    "Robots",
    "TooLarge",
    "TooSlow",
    "Unreachable",
    "host_of",
    "own_cookies",
]
