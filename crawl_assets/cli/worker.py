"""`yardwatch worker`."""

import typer

from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def worker() -> None:
    """Crawl shards for passes that run on another machine, until stopped. Needs Redis and Postgres."""
    from crawl_assets.crawl.remote import serve

    raise typer.Exit(serve(Settings.from_env()))
