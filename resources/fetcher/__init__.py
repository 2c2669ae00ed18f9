"""Polite, bounded HTTP GETs. docs/fetching.md states every limit."""

from resources.fetcher.client import Fetcher
from resources.fetcher.errors import (
    AskedToWait,
    BadReply,
    Disallowed,
    FetchError,
    Refused,
    TooLarge,
    TooSlow,
    Unreachable,
)
from resources.fetcher.reply import Reply
from resources.fetcher.robots import Robots
from resources.fetcher.urls import host_of

__all__ = [
    "AskedToWait",
    "BadReply",
    "Disallowed",
    "FetchError",
    "Fetcher",
    "Refused",
    "Reply",
    "Robots",
    "TooLarge",
    "TooSlow",
    "Unreachable",
    "host_of",
]
