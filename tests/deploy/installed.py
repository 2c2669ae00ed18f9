"""Installs the last commit from a wheel and from a git URL, and uses it outside the checkout.

python -m tests.deploy.installed    # needs uv, and a few minutes
"""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.dealers import Dealer, advert
from tests.deploy.services import eventually, running, succeeded_in_ui
from tests.webserver import free_port, serving

ROOT = Path(__file__).parents[2]


def install(folder, requirement):
    folder.mkdir()
    for command in (["venv", "venv"], ["pip", "install", "--python", "venv", requirement]):
        subprocess.run(["uv", "--quiet", *command], cwd=folder, check=True)
    return folder / "venv" / "bin" / "yardwatch"


def use(program, folder):
    theirs = ("YARDWATCH_", "DAGSTER_", "PYTHON", "VIRTUAL_ENV")
    environment = {name: text for name, text in os.environ.items() if not name.startswith(theirs)} | {
        "YARDWATCH_HOME": str(folder / "home"),
        "YARDWATCH_ALLOW_NETWORKS": "127.0.0.1/32",
        "YARDWATCH_HOST_DELAY": "0",
    }
    options, port = {"cwd": folder, "env": environment}, free_port()

    def yardwatch(*arguments):
        return subprocess.run(
            [program, *arguments], check=True, stdout=subprocess.PIPE, text=True, **options
        ).stdout

    yardwatch("demo", "--days", "1", "--yards", "3")
    assert (folder / "home" / "demo" / "site" / "index.html").is_file()
    with serving() as first, serving() as second:
        yardwatch("sources", "add", Dealer(first, "first", map(advert, range(3))).url, "--name", "First")
        yardwatch("run", "deep")
        yardwatch("run", "boards")
        with running([program, "dev", "--port", str(port)], folder / "dev.log", **options) as dev:
            eventually(lambda: {"deep", "boards"} <= succeeded_in_ui(port), dev)
            yardwatch(
                "sources", "add", Dealer(second, "second", map(advert, range(4, 6))).url, "--name", "Second"
            )
            eventually(lambda: "5 live" in yardwatch("status"), dev)
            assert "The daemon is running" in yardwatch("status")
    assert (folder / "home" / "dagster_home" / "dagster.yaml").is_file()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
        subprocess.run(["uv", "--quiet", "build", "--out-dir", folder], cwd=folder / "clone", check=True)
        (wheel,) = folder.glob("*.whl")
        for way, requirement in (("wheel", wheel), ("git", f"git+{(folder / 'clone').as_uri()}")):
            use(install(folder / way, requirement), folder / way)
            print(f"From {way}: demo, run and dev work.", flush=True)


if __name__ == "__main__":
    main()
