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
COMMANDS = (
    *("demo", "dev", "serve", "sources", "listings", "history", "run", "status", "check", "mute"),
    *("notify-test", "holds", "export", "explain", "reread", "probe", "extract", "teach", "sitemap"),
    *("value", "trend", "watch", "backup", "restore", "daemon", "ui", "worker"),
)


class LazyCommands(TyperGroup):
    """Holds a stand-in for each command, which is enough to list them and to suggest one."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name) for name in COMMANDS}

    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.commands = {name: _loaded(name) for name in COMMANDS}
        super().format_help(ctx, formatter)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        return name, _loaded(str(name)), rest


def _loaded(name: str) -> Any:
    command = get_command(import_module(f"crawl_assets.cli.{name.replace('-', '_')}").app)
    command.name = name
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
