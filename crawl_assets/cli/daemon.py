"""`yardwatch daemon`."""

import typer

from crawl_assets.defs.launching import become_dagster
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def daemon() -> None:
    """Start Dagster's daemon alone, as a service. It runs the schedules and every launched job."""
    become_dagster(Settings.from_env(), "dagster._daemon", "run")
