"""Times runs launched from Dagster's UI on a store of the usual size. `job_overhead` has an empty one.

uv run --group peers python -m benchmarks.launched
"""

import argparse
import sys
import time
from pathlib import Path

from benchmarks.job_overhead import from_ui
from benchmarks.scale import year_old
from benchmarks.timing import machine, positive, print_table
from benchmarks.trial import add_postgres_option
from tests.deploy.services import ask_ui, eventually, running
from tests.webserver import free_port

JOBS = ("lapse", "health", "boards")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=positive, default=1000, help="100 listings each")
    add_postgres_option(parser)
    options = parser.parse_args()
    with year_old(options.sources, options.postgres) as (yardwatch, _):
        port, started = free_port(), time.perf_counter()
        command = [Path(sys.executable).with_name("yardwatch"), "dev", "--port", str(port)]
        with running(command, yardwatch.folder / "dev.log", env=yardwatch.environment) as server:
            eventually(lambda: ask_ui(port, "{ version }"), server)
            print(f"`yardwatch dev` answered after {time.perf_counter() - started:.1f} s; {machine()}")
            from_ui(port, "lapse")  # until the daemon is up
            print_table(
                ("Job", "Seconds to start", "To end"),
                ([job, *(f"{seconds:.1f}" for seconds in from_ui(port, job))] for job in JOBS),
            )


if __name__ == "__main__":
    main()
