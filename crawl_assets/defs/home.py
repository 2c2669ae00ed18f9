"""Where Dagster keeps its runs, for the commands that start it."""

import os
import uuid
from pathlib import Path

from resources.errors import BadInput
from resources.settings import Settings

_CHECKOUT_HOME = Path(__file__).parents[2] / "dagster_home"
_IN_CHECKOUT = (_CHECKOUT_HOME / "dagster.yaml").is_file()
_TEMPLATE = (_CHECKOUT_HOME if _IN_CHECKOUT else Path(__file__).parent) / "dagster.yaml"


def dagster_home(settings: Settings) -> Path:
    """The folder, with our `dagster.yaml` unless it has its own."""
    usual = _CHECKOUT_HOME if _IN_CHECKOUT else settings.home / "dagster_home"
    home = Path(os.environ.get("DAGSTER_HOME") or usual).expanduser().resolve()
    try:
        home.mkdir(parents=True, exist_ok=True)
        if not (home / "dagster.yaml").exists():
            write_whole(home / "dagster.yaml", _TEMPLATE.read_text())
    except OSError as error:
        raise BadInput(f"DAGSTER_HOME ({home}) cannot be used: {error.strerror}.") from None
    return home


def write_whole(path: Path, text: str) -> None:
    """Another process may be reading it."""
    draft = path.with_name(f".{uuid.uuid4().hex}")
    draft.write_text(text)
    draft.replace(path)
