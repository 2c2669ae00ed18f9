"""`yardwatch serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.boards.serving import SiteServer
from crawl_assets.cli.output import say
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. With 0.0.0.0, anyone on your network can read.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Serve the published boards until stopped. Each refresh shows at once."""
    serve_site(Settings.from_env().home / "site", host, port)


def serve_site(site: Path, host: str = "127.0.0.1", port: int = 0) -> None:
    """Says where, and returns on Ctrl-C."""
    try:
        server = SiteServer(site, host, port)
    except (OSError, UnicodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "not a host's name"
        raise BadInput(f"Cannot listen on {host!r}, port {port}: {reason}. See --host and --port.") from None
    with server, suppress(KeyboardInterrupt):
        if not (site / "index.html").exists():
            say("No boards have been published yet. They will show after `yardwatch run boards`.")
        say(f"Serving the boards at {server.url} until you press Ctrl-C.")
        server.serve_forever()
