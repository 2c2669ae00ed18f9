"""`yardwatch notify-test`."""

from collections.abc import Callable
from functools import partial

import typer

from crawl_assets.cli.output import say
from resources.errors import BadInput
from resources.notifier import NotSent, channels, ping
from resources.settings import Settings

app = typer.Typer(add_completion=False)

TITLE = "Yardwatch: a test"
BODY = "Someone ran `yardwatch notify-test`. Health and watch messages will arrive here."


@app.command()
def notify_test() -> None:
    """Send a test message to each channel, and ping the heartbeat. Exits 1 if any of them fails."""
    settings = Settings.from_env()
    tries: dict[str, Callable[[], None]] = {
        f"{channel.name} took the message.": partial(channel.send, TITLE, BODY)
        for channel in channels(settings)
    }
    if settings.heartbeat_url:
        tries["YARDWATCH_HEARTBEAT_URL took the ping."] = partial(ping, settings.heartbeat_url)
    if not tries:
        raise BadInput("There is nothing to try: set YARDWATCH_NOTIFY or YARDWATCH_HEARTBEAT_URL.")
    failed = False
    for success, attempt in tries.items():
        try:
            attempt()
        except NotSent as error:
            failed = True
            say(str(error))
        else:
            say(success)
    if failed:
        raise typer.Exit(1)
