"""Refuses a request to crawl a source that cannot be crawled."""

from collections.abc import Iterable

from sqlalchemy import Connection

from crawl_assets.sources.queries import get_source
from resources.errors import BadInput


def check_crawlable(connection: Connection, keys: Iterable[str]) -> None:
    for key in keys:
        source = get_source(connection, key)
        if source.url is None:
            raise BadInput(f"{key} is a feed with no URL to fetch. `yardwatch listings import` updates it.")
        if not source.enabled:
            raise BadInput(f"{key} is disabled. `yardwatch sources enable {key}` enables it.")
