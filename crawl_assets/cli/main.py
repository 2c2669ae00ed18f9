"""The entry point: finds a command's module, and turns errors into one line and an exit status."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_command

from resources.errors import BadInput, YardwatchError
from resources.process import collecting_seldom

# Each is a module here with a Typer `app`, imported only when asked for, so that light commands start fast.
COMMANDS = {
    "demo": "Crawl the practice web, and get boards to open.",
    "dev": "Start Dagster's UI and the schedules.",
    "serve": "Serve the boards.",
    "sources": "Keep the list of dealers, marketplaces and feeds.",
    "listings": "Import a stock file.",
    "run": "Run a job now.",
    "status": "See how things stand.",
    "check": "Evaluate the integrity rules.",
    "mute": "Silence a rule or a source for a time.",
    "notify-test": "Try the message channels.",
    "holds": "Answer a hold on cars that look gone.",
    "export": "Print every source, listing, event or row of a board.",
    "explain": "Tell a listing's, a car's or a source's history, with the evidence.",
    "reread": "Read one listing's page again now.",
    "probe": "Try one site, storing nothing.",
    "extract": "Read saved pages.",
    "sitemap": "Read saved sitemaps.",
    "value": "Estimate asking prices.",
    "watch": "Keep saved searches.",
    "backup": "Copy all the data to a file.",
    "restore": "Bring a backup back.",
    "daemon": "Run the schedules alone, as a service.",
    "ui": "Run Dagster's UI alone, as a service.",
    "worker": "Crawl shards for another machine.",
}


class LazyCommands(TyperGroup):
    _is_listing = False

    def list_commands(self, ctx: Any) -> list[str]:
        self._is_listing = True
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        if self._is_listing:
            return TyperCommand(cmd_name, help=COMMANDS[cmd_name])
        command = get_command(import_module(f"crawl_assets.cli.{cmd_name.replace('-', '_')}").app)
        command.name = cmd_name
        return command


app = typer.Typer(cls=LazyCommands, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"yardwatch {version('yardwatch')}")
        raise typer.Exit


@app.callback()
def yardwatch(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Follow a used-car market: crawl dealers' sites, keep each listing's history, publish boards."""


def run(arguments: list[str]) -> int:
    """Runs one command line and gives its exit status."""
    try:
        status = app(arguments or ["--help"], prog_name="yardwatch", standalone_mode=False)
    except typer.TyperException as error:
        return _fail(error.format_message(), 2)
    except typer.Abort:
        return 130
    except Exception as error:
        return _report(error)
    return status if isinstance(status, int) else 0


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = 0
    try:
        with collecting_seldom():
            status = run(sys.argv[1:])
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush it again
        # After a broken pipe the reader, such as `head`, has all that it wants.
        status = 0 if isinstance(error, BrokenPipeError) else status or _report(error)
    gc.freeze()  # or Python's last collection adds a fifth to a light command's time
    sys.exit(status)


def _report(error: Exception) -> int:
    """Raises it again if it is a fault of ours, which deserves its traceback."""
    from crawl_assets.store.outages import outage_in

    if isinstance(error, YardwatchError) and not isinstance(error, BadInput):
        return _fail(str(error), 1)
    if outage := outage_in(error):
        return _fail(outage, 1)
    if isinstance(error, BadInput):
        return _fail(str(error), 2)
    raise error


def _fail(message: str, status: int) -> int:
    from crawl_assets.cli.output import say

    say(f"yardwatch: {' '.join(message.split())}")
    return status
