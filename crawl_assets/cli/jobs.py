"""Loads Dagster, for the commands that run its jobs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from resources.process import loading
from resources.settings import Settings

# Dagster's libraries load these if they are installed, for output that a job never makes.
_OPTIONAL = ("pygments", "rich", "twisted")


@contextmanager
def job_runner(settings: Settings) -> Iterator[Callable[..., list[str]]]:
    """Gives a function that takes a job's name and a crawl's options, and gives what it did in words."""
    with ExitStack() as stack:
        with loading(without=_OPTIONAL):
            from crawl_assets.definitions import defs
            from crawl_assets.defs.instance import dagster_instance
            from crawl_assets.defs.launching import run_job

            instance = stack.enter_context(dagster_instance(settings))
        yield partial(run_job, instance, defs)
