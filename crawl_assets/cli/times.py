"""Moments as people type them: a date, a date and a time, or a length from now."""

from datetime import UTC, datetime
from typing import Any

import typer

from crawl_assets.cadence import parse_length
from resources.errors import BadInput
from resources.settings import Settings

_FORMS = '2026-03-05 (its first moment), "2026-03-05 17:00" or 30d (ago)'


def time_option(help: str) -> Any:
    return typer.Option(parser=_moment, metavar="TIME", help=f"{help} Such as {_FORMS}.")


def time_typed(typed: str, settings: Settings, *, ahead: bool = False) -> datetime | None:
    """In UTC, or None if it is no time. A length counts back from now, unless `ahead`."""
    try:
        if typed[-1:].isalpha() and not typed.endswith("Z"):
            return settings.clock.now() + parse_length("TIME", typed) * (1 if ahead else -1)
        moment = datetime.fromisoformat(typed)
        moment = moment.replace(tzinfo=moment.tzinfo or settings.timezone)
        return moment.astimezone(settings.timezone).astimezone(UTC)  # it must be a time in both zones
    except (BadInput, ValueError, OverflowError):
        return None


def _moment(typed: str) -> datetime:
    if moment := time_typed(typed.strip(), Settings.from_env()):
        return moment
    raise typer.BadParameter(f"{typed!r} is not a time such as {_FORMS}.")
