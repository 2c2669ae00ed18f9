"""Loads Dagster, for the commands that run its jobs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from resources.settings import Settings


@contextmanager
def job_runner(settings: Settings) -> Iterator[Callable[..., list[str]]]:
    """Gives a function that takes a job's name and a crawl's options, and gives what it did in words."""
    from crawl_assets.definitions import defs
    from crawl_assets.defs.instance import dagster_instance
    from crawl_assets.defs.launching import run_job

    with dagster_instance(settings) as instance:
        yield partial(run_job, instance, defs)
