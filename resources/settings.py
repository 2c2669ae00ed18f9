"""Settings, read from `YARDWATCH_*` environment variables."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from platformdirs import user_data_path

from resources.clock import Clock
from resources.errors import BadInput

Network = IPv4Network | IPv6Network

_SCHEME = "[A-Za-z0-9][A-Za-z0-9+]*://"
_TIMING = re.compile(r"YARDWATCH_\w+_(SCHEDULE|BUDGET|SLACK)")


@dataclass(frozen=True, slots=True)
class Settings:
    home: Path = field(default_factory=lambda: user_data_path("yardwatch", appauthor=False))
    database_url: str | None = field(default=None, repr=False)
    allow_networks: tuple[Network, ...] = ()
    host_delay: float = 1.0
    contact: str | None = None
    notify: tuple[str, ...] = field(default=(), repr=False)
    heartbeat_url: str | None = field(default=None, repr=False)
    timezone: ZoneInfo = field(default_factory=lambda: ZoneInfo("Australia/Perth"))
    postgrest_url: str | None = field(default=None, repr=False)
    postgrest_key: str | None = field(default=None, repr=False)
    postgrest_columns: str | None = None
    postgrest_order: str | None = None
    broker_url: str | None = field(default=None, repr=False)
    keep_days: int = 90
    timing: tuple[tuple[str, str], ...] = ()  # each YARDWATCH_*_SCHEDULE, _BUDGET and _SLACK, for `cadence`
    workers: int = field(default_factory=lambda: min(os.cpu_count() or 1, 8))
    evidence_mb: float = 500.0
    clock_offset: timedelta = timedelta(0)

    @property
    def clock(self) -> Clock:
        return Clock(self.clock_offset)

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ) -> "Settings":
        values = {}
        for name, (parse, expected) in _PARSERS.items():
            variable = f"YARDWATCH_{name.upper()}"
            if text := environ.get(variable, "").strip():
                try:
                    values[name] = parse(text)
                except (ValueError, KeyError, OverflowError, OSError):
                    # The value stays out of the message: several of them hold passwords.
                    raise BadInput(f"{variable} must be {expected}.") from None
        timing = sorted(
            (name, text.strip()) for name, text in environ.items() if _TIMING.fullmatch(name) and text.strip()
        )
        return cls(**values, timing=tuple(timing))


def _amount(text: str) -> float:
    if not 0 <= (number := float(text)) < math.inf:
        raise ValueError(text)
    return number


def _between(least: int, most: int, text: str) -> int:
    if not least <= (number := int(text)) <= most:
        raise ValueError(text)
    return number


def _web_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(text)
    return text


def _header_text(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError(text)
    return text


def _networks(text: str) -> tuple[Network, ...]:
    return tuple(ip_network(part, strict=False) for part in text.replace(",", " ").split())


def _notify_urls(text: str) -> tuple[str, ...]:
    if not re.match(_SCHEME, text):
        raise ValueError(text)
    # A comma may stand inside one URL, so only one that is followed by a scheme separates.
    return tuple(re.split(rf"[\s,]+(?={_SCHEME})", text))


_PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "home": (lambda text: Path(text).expanduser().resolve(), "a folder"),
    "database_url": (str, "a database URL"),
    "allow_networks": (_networks, "comma-separated networks, such as 127.0.0.0/8,10.1.0.0/16"),
    "host_delay": (_amount, "a number of seconds, 0 or more"),
    "contact": (_header_text, "a mail address or URL in plain ASCII"),
    "notify": (_notify_urls, "Apprise URLs, such as mailtos://user:password@mail.example"),
    "heartbeat_url": (_web_url, "an http or https URL"),
    "timezone": (ZoneInfo, "a time zone name, such as Australia/Perth"),
    "postgrest_url": (_web_url, "an http or https URL"),
    "postgrest_key": (_header_text, "an API key in plain ASCII"),
    "postgrest_columns": (str, "pairs such as name=dealer_name,url=website"),
    "postgrest_order": (str, "a column's name"),
    "broker_url": (str, "a Redis URL"),
    "keep_days": (partial(_between, 30, 36500), "a whole number of days, 30 or more"),
    "workers": (partial(_between, 1, 64), "a whole number from 1 to 64"),
    "evidence_mb": (_amount, "a number of megabytes, 0 or more"),
    "clock_offset": (lambda text: timedelta(seconds=float(text)), "a number of seconds"),
}
