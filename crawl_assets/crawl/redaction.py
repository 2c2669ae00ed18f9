"""Text that is fit for a run's log."""

import re
import traceback

from crawl_assets.sources.addresses import without_secrets


def without_tokens(text: str) -> str:
    """A feed's or a sitemap's URL may hold one."""
    return re.sub(r"\w+://\S+", lambda url: without_secrets(url[0]), text)


def traceback_of(error: BaseException) -> str:
    return without_tokens("".join(traceback.format_exception(error)).strip())
