"""Tracebacks that are fit for a run's log."""

import re
import traceback

from crawl_assets.sources.addresses import without_secrets


def traceback_of(error: BaseException) -> str:
    """A feed's or a sitemap's URL may hold a token, and an error may quote the URL."""
    text = "".join(traceback.format_exception(error)).strip()
    return re.sub(r"\w+://\S+", lambda url: without_secrets(url[0]), text)
