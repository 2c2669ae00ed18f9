"""`yardwatch ui`."""

import typer

from crawl_assets.cli.dev import Host, Port, listening_on
from crawl_assets.defs.launching import become_dagster
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def ui(host: Host = "127.0.0.1", port: Port = 3000) -> None:
    """Start Dagster's UI alone, as a service beside `yardwatch daemon`."""
    become_dagster(Settings.from_env(), "dagster_webserver", *listening_on(host, port))
