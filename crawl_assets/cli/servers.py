"""Starts Dagster's servers on the user's data, for `dev`, `daemon` and `ui`."""

import os
import shutil
import signal
import socket
import sys
import sysconfig
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from crawl_assets.cadence import timetable
from crawl_assets.defs.home import dagster_home, write_whole
from resources.errors import BadInput, YardwatchError
from resources.notifier import channels
from resources.settings import Settings

Host = Annotated[str, typer.Option(help="The UI has no login: keep it off public addresses.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]

WORKSPACE = """\
load_from:
  - python_module: {module_name: crawl_assets.definitions, location_name: yardwatch}
"""


def become_dagster(program: str, *arguments: str) -> NoReturn:
    """Replaces this process with one of Dagster's."""
    from crawl_assets.defs.instance import dagster_instance

    # A mistake in the settings gets its one line here, and not a traceback in Dagster's log.
    settings = Settings.from_env()
    timetable(settings)
    if faults := [fault for channel in channels(settings) if (fault := channel.fault())]:
        raise BadInput(" ".join(faults))
    with dagster_instance(settings):
        home = dagster_home(settings)
    # Dagster's programs are installed beside ours, which may not be on the PATH.
    folders = (sysconfig.get_path("scripts"), str(Path(sys.argv[0]).resolve().parent))
    if not (path := shutil.which(program, path=os.pathsep.join(folders))):
        raise YardwatchError(f"{program} is not in {folders[0]}. Install Yardwatch again.")
    write_whole(workspace := home / "yardwatch-workspace.yaml", WORKSPACE)
    os.environ["YARDWATCH_HOME"] = str(settings.home)
    os.chdir(home)  # Dagster would let a `.env` in the working folder overrule our variables
    # A script's `&` leaves SIGINT ignored, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.execv(path, [path, *arguments, "-w", workspace.name])


def listening_on(host: str, port: int) -> list[str]:
    """Dagster's arguments, once the address is known to be free: it would start the daemon regardless."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "that is no host's name"
        raise BadInput(f"Cannot listen on {host}:{port}: {cause}. Try another --host or --port.") from None
    return ["--host", host, "--port", str(port)]
