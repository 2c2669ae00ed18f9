"""`yardwatch dev`."""

import typer

from crawl_assets.cli.servers import Host, Port, become_dagster, listening_on

app = typer.Typer(add_completion=False)


@app.command()
def dev(host: Host = "127.0.0.1", port: Port = 3000) -> None:
    """Start Dagster's UI and daemon on your data. The schedules run for as long as it does."""
    become_dagster("dagster", "dev", *listening_on(host, port))
