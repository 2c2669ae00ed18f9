"""`yardwatch daemon`."""

import typer

from crawl_assets.cli.servers import become_dagster

app = typer.Typer(add_completion=False)


@app.command()
def daemon() -> None:
    """Start Dagster's daemon alone, as a service. It runs the schedules and every launched job."""
    become_dagster("dagster-daemon", "run")
