"""`yardwatch dev`."""

import socket
from typing import Annotated

import typer

from crawl_assets.defs.launching import become_dagster
from resources.errors import BadInput
from resources.settings import Settings

app = typer.Typer(add_completion=False)

Host = Annotated[str, typer.Option(help="The UI has no login: keep it off public addresses.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]


@app.command()
def dev(host: Host = "127.0.0.1", port: Port = 3000) -> None:
    """Start Dagster's UI and daemon on your data. The schedules run for as long as it does."""
    become_dagster(Settings.from_env(), "dagster", "dev", *listening_on(host, port))


def listening_on(host: str, port: int) -> list[str]:
    """Dagster's arguments, once the address is known to be free: it would start the daemon regardless."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "that is no host's name"
        raise BadInput(f"Cannot listen on {host}:{port}: {cause}. Try another --host or --port.") from None
    return ["--host", host, "--port", str(port)]
