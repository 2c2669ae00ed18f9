"""What a job costs before it has any work: on an empty store, from the command line and from the UI.

uv run --group peers python -m benchmarks.job_overhead [--postgres]
"""

import argparse
import shutil
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import machine, positive, print_table
from benchmarks.trial import Trial, add_postgres_option, trial
from tests.deploy.services import ask_ui, eventually, running
from tests.webserver import free_port

JOBS = ("lapse", "rotation", "deep", "health")
PRODUCTION = Path(__file__).parents[1] / "deploy" / "dagster.yaml"

_LAUNCH = """mutation { launchRun(executionParams: {selector: {
    repositoryLocationName: "yardwatch", repositoryName: "__repository__", jobName: "%s"}
}) { ... on LaunchRunSuccess { run { id } } } }"""
_TIMES = '{ runOrError(runId: "%s") { ... on Run { startTime endTime } } }'


def from_command_line(yardwatch: Trial, job: str, repeats: int) -> str:
    costs = [yardwatch.run("run", job) for _ in range(repeats)]
    seconds, cpu = median(each.seconds for each in costs), median(each.cpu_seconds for each in costs)
    return f"{seconds:.2f} ({cpu:.2f} CPU)"


def from_ui(port: int, job: str) -> tuple[float, float]:
    """Seconds from the click to the run's start, and to its end."""
    clicked = time.time()
    run_id = ask_ui(port, _LAUNCH % job)["launchRun"]["run"]["id"]
    run = eventually(lambda: (run := ask_ui(port, _TIMES % run_id)["runOrError"])["endTime"] and run)
    return run["startTime"] - clicked, run["endTime"] - clicked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_postgres_option(parser)
    parser.add_argument("--repeats", type=positive, default=3)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    options = parser.parse_args()
    with trial(options.postgres) as yardwatch:
        if options.postgres:
            Path(home := yardwatch.environment["DAGSTER_HOME"]).mkdir()
            shutil.copy(PRODUCTION, home)
        first = yardwatch.run("run", "lapse")
        rows = {job: [job, from_command_line(yardwatch, job, options.repeats)] for job in options.jobs}
        port = free_port()
        command = [Path(sys.executable).with_name("yardwatch"), "dev", "--port", str(port)]
        with running(command, yardwatch.folder / "dev.log", env=yardwatch.environment) as dev:
            eventually(lambda: ask_ui(port, "{ version }"), dev)
            from_ui(port, "lapse")  # until the daemon is up
            for job, row in rows.items():
                launches = [from_ui(port, job) for _ in range(options.repeats)]
                row += [f"{median(seconds):.1f}" for seconds in zip(*launches, strict=True)]
    print(f"Median seconds; {machine()}")
    print_table(("Job", "`yardwatch run`", "From the UI, to its start", "To its end"), rows.values())
    print(f"\nThe first run of all, which creates the tables, took {first.seconds:.2f} s.")


if __name__ == "__main__":
    main()
