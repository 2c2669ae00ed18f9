"""`yardwatch ui`."""

import typer

from crawl_assets.cli.servers import Host, Port, become_dagster, listening_on

app = typer.Typer(add_completion=False)


@app.command()
def ui(host: Host = "127.0.0.1", port: Port = 3000) -> None:
    """Start Dagster's UI alone, as a service beside `yardwatch daemon`."""
    become_dagster("dagster-webserver", *listening_on(host, port))
