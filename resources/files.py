"""Files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from resources.errors import BadInput


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes its name only once it is all on disk."""
    if path.exists() and not path.is_file():
        raise BadInput(f"Cannot write {path}: it is a folder or a device.")
    try:
        descriptor, draft = tempfile.mkstemp(prefix=".yardwatch-", dir=path.parent)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
