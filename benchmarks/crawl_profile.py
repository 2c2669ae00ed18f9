"""Says where the CPU time of `crawl_speed`'s three Yardwatch crawls goes, in all their processes.

uv run --group peers python -m benchmarks.crawl_profile FOLDER
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from benchmarks.crawl_speed import add_web_options, web_of, yardwatchs_jobs
from benchmarks.timing import machine, measure, print_table
from benchmarks.trial import Trial, trial

SAMPLES_A_SECOND = 200
THE_REST = "The visit's own logic, and the event loop"
PARTS = {  # a sample goes to the first of these that is on its stack
    "<frozen importlib": "Loading code",
    "pages/template/finding.py": "Learning templates",
    "pages/tree.py": "The judge",
    "pages/reader.py": "The judge",
    "/pages/template/": "Reading by template",
    "pages/site_reader.py": "Reading by template",
    "fetcher/unpacking.py": "Gunzip",
    "/resources/fetcher/": "HTTP, politeness and robots.txt",
    "crawl_assets/listings/": "The lifecycle, loading and storing",
    "crawl_assets/sitemaps/": "Sitemaps, stock lists and URL shapes",
    "crawl_assets/store/": "The lifecycle, loading and storing",
    "crawl_assets/crawl/": THE_REST,
    "/dagster": "Dagster, and its checks",
}


def profile(yardwatch: Trial, job: str, stacks: Path) -> Counter[str]:
    """Samples by part."""
    spy = [str(Path(sys.executable).with_name("py-spy")), "record", f"--rate={SAMPLES_A_SECOND}"]
    options = ["--subprocesses", "--nonblocking", "--full-filenames", "--format=raw", f"--output={stacks}"]
    command = [*spy, *options, "--", *yardwatch.command("run", job)]
    measure(command, yardwatch.environment, yardwatch.out, (0, 1))  # py-spy may lose its child as it ends
    samples = Counter[str]()
    for line in stacks.read_text(errors="replace").splitlines():
        stack, _, count = line.rpartition(" ")
        samples[next((part for path, part in PARTS.items() if path in stack), THE_REST)] += int(count)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_web_options(parser, yards=300)
    parser.add_argument("--stacks", type=Path, metavar="FOLDER", help="keep py-spy's, for a flame graph")
    options = parser.parse_args()
    with web_of(options) as web, trial(options.postgres) as yardwatch:
        folder = (options.stacks or yardwatch.folder).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        crawls = {
            name: profile(yardwatch, job, folder / f"{number}-{job}.txt")
            for number, (name, job) in enumerate(yardwatchs_jobs(yardwatch, web), 1)
        }
    print(f"{options.yards:,} yards of {options.cars:,} cars; {machine()}")
    for samples in crawls.values():
        samples["In all"] = samples.total()
    print_table(
        ("Seconds at work", *crawls),
        (
            [part, *(f"{samples[part] / SAMPLES_A_SECOND:.1f}" for samples in crawls.values())]
            for part in (*dict.fromkeys(PARTS.values()), "In all")
        ),
    )


if __name__ == "__main__":
    main()
