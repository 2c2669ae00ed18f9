"""Counts in words."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int, between: str = ", ") -> str:
    """With "N of M" if that is not all of them."""
    return between.join(names[:most]) + (f" ({most} of {len(names):,})" if len(names) > most else "")
