"""Options for prices and distances, which people type as 45000, $45,000 or 45k."""

import re
from typing import Any

import typer

_AMOUNT = re.compile(r"\$?(?:(\d{1,3}(?:,\d{3})+|\d+)|(\d{1,9}(?:\.\d{1,3})?) ?k)(?: ?kms?)?", re.IGNORECASE)


def amount_option(least: int, most: int, help: str | None = None, panel: str | None = None) -> Any:
    def amount(typed: str) -> int:
        if not (found := _AMOUNT.fullmatch(typed.strip())):
            raise typer.BadParameter(f"{typed!r} is not an amount, such as 45000, 45,000 or 45k.")
        number = float(found[1].replace(",", "")) if found[1] else round(float(found[2]) * 1000)
        if not least <= number <= most:
            raise typer.BadParameter(f"{typed!r} is not between {least:,} and {most:,}.")
        return int(number)

    return typer.Option(parser=amount, metavar="AMOUNT", help=help, rich_help_panel=panel)
