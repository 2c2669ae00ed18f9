"""The Retry-After header: whole seconds, or a date in any of HTTP's three forms."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

LONGEST_WAIT = timedelta(days=7)  # a slip of the server's must not shut a source out for years


def seconds_to_wait(header: str | None, now: datetime) -> float | None:
    """None when the header is absent, unreadable or in the past."""
    text = (header or "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        seconds = float(text)
    else:
        try:
            moment = parsedate_to_datetime(text)
            seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds()
        except (ValueError, OverflowError):
            return None
    return min(seconds, LONGEST_WAIT.total_seconds()) if seconds > 0 else None
