"""Sets this process up for bulk work."""

import gc
import resource
import sys
from collections.abc import Iterable, Iterator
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


@contextmanager
def loading(without: Iterable[str] = ()) -> Iterator[None]:
    """For large imports. What they make lasts, so it is never searched for cycles.

    The packages named seem not to be installed meanwhile, unless they are loaded already.
    """
    hidden = [name for name in without if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        for name in hidden:
            del sys.modules[name]


def allow_open_files(wanted: int) -> int:
    """Raises the limit as far toward that as the system lets it, and gives the limit. macOS starts at 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    possible = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
    if 0 <= soft < possible:
        resource.setrlimit(resource.RLIMIT_NOFILE, (possible, hard))
    return possible
