"""Options for a moment in the past, which people type as a date, a date and a time, or a length ago."""

from datetime import UTC, datetime
from typing import Any

import typer

from crawl_assets.cadence import parse_length
from resources.errors import BadInput
from resources.settings import Settings

_FORMS = '2026-03-05 (its first moment), "2026-03-05 17:00" or 30d (ago)'


def time_option(help: str) -> Any:
    return typer.Option(parser=_moment, metavar="TIME", help=f"{help} Such as {_FORMS}.")


def _moment(typed: str) -> datetime:
    settings, typed = Settings.from_env(), typed.strip()
    try:
        if typed[-1:].isalpha() and not typed.endswith("Z"):
            return settings.clock.now() - parse_length("TIME", typed)
        moment = datetime.fromisoformat(typed)
        return moment.replace(tzinfo=moment.tzinfo or settings.timezone).astimezone(UTC)
    except (BadInput, ValueError, OverflowError):
        raise typer.BadParameter(f"{typed!r} is not a time such as {_FORMS}.") from None
