"""`yardwatch dev`."""

import os
import sys
from typing import Annotated

import typer

from crawl_assets.defs.home import dagster_home
from crawl_assets.store.opening import open_store
from resources.settings import Settings

app = typer.Typer(add_completion=False)

WORKSPACE = """\
load_from:
  - python_module: {module_name: crawl_assets.definitions, location_name: yardwatch}
"""


@app.command()
def dev(
    host: Annotated[
        str, typer.Option(help="The UI has no login: keep it off public addresses.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 3000,
) -> None:
    """Start Dagster's UI and daemon on your data. The schedules run for as long as it does."""
    settings = Settings.from_env()
    with open_store(settings) as database:
        url = database.url.render_as_string(hide_password=False)
    home = dagster_home(settings)
    (home / "yardwatch-workspace.yaml").write_text(WORKSPACE)
    os.environ.update(DAGSTER_HOME=str(home), YARDWATCH_HOME=str(settings.home), YARDWATCH_DATABASE_URL=url)
    os.chdir(home)  # Dagster would let a `.env` in the working folder overrule all three
    command = ["-m", "dagster", "dev", "-w", "yardwatch-workspace.yaml", "-h", host, "-p", str(port)]
    os.execv(sys.executable, [sys.executable, *command])
