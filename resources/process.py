"""Sets this process up for bulk work."""

import gc
import resource
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """By default Python looks for cycles every 700 objects, which slows any bulk work."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def allow_open_files(wanted: int) -> int:
    """Raises the limit as far toward that as the system lets it, and gives the limit. macOS starts at 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    possible = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
    if 0 <= soft < possible:
        resource.setrlimit(resource.RLIMIT_NOFILE, (possible, hard))
    return possible
