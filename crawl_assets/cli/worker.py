"""`yardwatch worker`."""

import typer

from crawl_assets.cli.output import say
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def worker() -> None:
    """Crawl shards for passes that run on another machine, until stopped. Needs Redis and Postgres."""
    from crawl_assets.crawl.remote import check_setup

    settings = Settings.from_env()
    check_setup(settings)

    from crawl_assets.crawl.remote.service import Service

    raise typer.Exit(Service(settings, say).serve())
