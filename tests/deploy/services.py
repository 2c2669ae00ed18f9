"""Yardwatch's servers as plain processes, for the tests and the installation trial."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

PATIENCE_SECONDS = 300


@contextmanager
def running(command, log, **options):
    """Ends it and its children, as systemd and Docker do."""
    with (
        log.open("a") as file,
        subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True, **options) as process,
    ):
        try:
            yield process
        except Exception as error:
            error.add_note(log.read_text()[-4000:])
            raise
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def eventually(question, *processes):
    ends = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < ends and all(each.poll() is None for each in processes):
        with suppress(httpx.TransportError):
            if answer := question():
                return answer
        time.sleep(0.5)
    raise AssertionError(f"It never came about. Exit statuses: {[each.poll() for each in processes]}")


def ask_ui(port, query):
    reply = httpx.post(f"http://127.0.0.1:{port}/graphql", json={"query": query}, timeout=60, trust_env=False)
    assert reply.status_code == 200, f"{reply.status_code}: {reply.text[:2000]}"
    return reply.json()["data"]


def succeeded_in_ui(port):
    runs = ask_ui(
        port, "{ runsOrError(filter: {statuses: [SUCCESS]}) { ... on Runs { results { jobName } } } }"
    )
    return {run["jobName"] for run in runs["runsOrError"]["results"]}
