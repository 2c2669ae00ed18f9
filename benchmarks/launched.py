"""Times runs launched from Dagster's UI, with the request that its Launch button sends.

uv run --group peers python -m benchmarks.launched
"""

import argparse
import sys
import time
from pathlib import Path
from subprocess import Popen

from benchmarks.scale import year_old
from benchmarks.timing import machine, positive, print_table
from benchmarks.trial import add_postgres_option
from tests.deploy.services import ask_ui, eventually, running
from tests.webserver import free_port

JOBS = ("lapse", "health", "boards")
LAUNCH = """mutation { launchRun(executionParams: {selector: {
    repositoryLocationName: "yardwatch", repositoryName: "__repository__", jobName: "%s"
}}) { ... on LaunchRunSuccess { run { id } } } }"""
RUN = '{ runOrError(runId: "%s") { ... on Run { status startTime endTime } } }'
LOADED = "{ repositoriesOrError { ... on RepositoryConnection { nodes { name } } } }"


def time_run(job: str, port: int, server: Popen[bytes]) -> list[str]:
    asked = time.time()
    question = RUN % ask_ui(port, LAUNCH % job)["launchRun"]["run"]["id"]
    run = eventually(lambda: (run := ask_ui(port, question)["runOrError"])["endTime"] and run, server)
    if run["status"] != "SUCCESS":
        sys.exit(f"The {job} run ended as {run['status']}.")
    return [f"`{job}`", *(f"{run[moment] - asked:.1f}" for moment in ("startTime", "endTime"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, default=1000, help="100 listings each")
    add_postgres_option(parser)
    options = parser.parse_args()
    with year_old(options.sources, options.postgres) as (yardwatch, _):
        port, started = free_port(), time.perf_counter()
        command = [Path(sys.executable).with_name("yardwatch"), "dev", "--port", str(port)]
        with running(command, yardwatch.folder / "dev.log", env=yardwatch.environment) as server:
            eventually(lambda: ask_ui(port, LOADED)["repositoriesOrError"].get("nodes"), server)
            print(f"`yardwatch dev` answered after {time.perf_counter() - started:.1f} s; {machine()}")
            print_table(("Job", "Seconds to start", "To end"), (time_run(job, port, server) for job in JOBS))


if __name__ == "__main__":
    main()
