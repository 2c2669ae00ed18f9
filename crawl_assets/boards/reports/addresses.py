"""Where a model's page and a yard's are, from the site's folder."""

from urllib.parse import urlencode
from zlib import crc32

from crawl_assets.market.filters import plain_key

_LONGEST_NAME = 60


def model_page(make: str | None, model: str | None, currency: str | None, usual: str) -> str | None:
    """None for a car whose make or model is unknown."""
    keys = [plain_key(make), plain_key(model)]
    if not all(keys):
        return None
    name = "-".join(keys if (currency or usual) == usual else [*keys, plain_key(currency)])
    if not name.isascii() or len(name) > _LONGEST_NAME:  # not every disk or server would keep it
        name = f"{name.encode('ascii', 'ignore').decode()[:_LONGEST_NAME]}-{crc32(name.encode()):08x}"
    return f"models/{name}.html"


def yard_page(source: str) -> str:
    return f"yard.html?{urlencode({'source': source})}"
