"""The Retry-Afters that a request made outside a pass must obey too."""

from datetime import datetime
from pathlib import Path

from crawl_assets.store.opening import open_store
from crawl_assets.store.views import waits_in_force
from resources.database import database_url
from resources.settings import Settings


def stored_waits(settings: Settings) -> dict[str, datetime]:
    """By host. It creates no SQLite file."""
    url = database_url(settings)
    if url.get_backend_name() == "sqlite" and not Path(str(url.database)).exists():
        return {}
    with open_store(settings) as database, database.read() as connection:
        return waits_in_force(connection, settings.clock.now())
