"""The Compose file's commands and the production dagster.yaml, as plain processes on Postgres."""

import re
import shutil
import subprocess
import uuid
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, timedelta
from pathlib import Path

import httpx
import pytest
import yaml
from sqlalchemy import text

from crawl_assets.cli.main import COMMANDS
from crawl_assets.defs.jobs import JOBS
from crawl_assets.store.opening import open_store
from crawl_assets.store.tables import sources
from tests.dealers import Watch
from tests.deploy.services import ask_ui, eventually, running, succeeded_in_ui
from tests.endurance.kills import YARDWATCH
from tests.webserver import Response, free_port, serving

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
SECRET = "hunter2"


def load(path):
    return yaml.safe_load(path.read_text())


def test_nothing_listens_beyond_loopback_and_no_password_has_a_default():
    files = sorted(DEPLOY.glob("compose*.yaml"))
    ports = [
        port for file in files for each in load(file)["services"].values() for port in each.get("ports", [])
    ]
    assert len(ports) == 4
    assert all(re.fullmatch(r"\$\{\w+:-127\.0\.0\.1:\d+\}:\d+", port) for port in ports)
    assert {each for file in files for each in re.findall(r"\$\{\w*PASSWORD(..)", file.read_text())} == {":?"}
    assert set(re.findall(r"PASSWORD=(.*)", (DEPLOY / "env.example").read_text())) == {"''"}
    units = "".join(unit.read_text() for unit in DEPLOY.glob("systemd/*.service"))
    assert set(re.findall(r"--host (\S+)", units)) == {"127.0.0.1"}
    assert (
        set(re.findall(r"bin/yardwatch (\w+)", units))
        == {"daemon", "ui", "serve", "worker", "backup"}
        < {*COMMANDS}
    )


def test_production_differs_from_the_usual_dagster_settings_only_in_its_storage():
    production, usual = load(DEPLOY / "dagster.yaml"), load(ROOT / "dagster_home" / "dagster.yaml")
    del production["storage"], usual["event_log_storage"]
    assert production == usual


def test_the_ui_shares_the_folder_where_the_daemon_makes_its_sockets():
    services = load(DEPLOY / "compose.yaml")["services"]
    assert all("sockets:/tmp" in services[name]["volumes"] for name in ("daemon", "webserver"))
    for unit, other in (("ui", "daemon"), ("daemon", "ui")):
        lines = (DEPLOY / "systemd" / f"yardwatch-{unit}.service").read_text().splitlines()
        assert f"JoinsNamespaceOf=yardwatch-{other}.service" in lines


def test_no_limit_on_runs_counts_the_health_job():
    limits = load(DEPLOY / "dagster.yaml")["concurrency"]["runs"]
    limited = {(each["key"], each["value"]) for each in limits["tag_concurrency_limits"]}
    assert limits["max_concurrent_runs"] == -1
    assert {job.name for job in JOBS if limited & job.tags.items()} == {"deep", "rerun_source"}


def test_a_dollar_sign_typed_into_the_example_settings_is_kept(tmp_path):
    if not shutil.which("docker-compose"):
        pytest.skip("Compose is not installed")
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)
    (tmp_path / ".env").write_text((DEPLOY / "env.example").read_text().replace("=''", "='pa$word'"))
    printed = subprocess.check_output(["docker-compose", "config"], cwd=tmp_path)
    environment = yaml.safe_load(printed)["services"]["daemon"]["environment"]
    # It prints a Compose file, where a dollar sign is written twice.
    assert environment["PGPASSWORD"] == environment["YARDWATCH_NOTIFY"] == "pa$$word"


def on_loopback(service):
    """Its command, on a free port."""
    port, command = free_port(), load(DEPLOY / "compose.yaml")["services"][service]["command"]
    return port, [
        *YARDWATCH,
        *(str(port) if each.isdigit() else each.replace("0.0.0.0", "127.0.0.1") for each in command),
    ]


def test_the_services_crawl_a_new_dealer_unasked_and_show_no_secret(
    postgres_server, settings, monkeypatch, yardwatch, tmp_path
):
    url = postgres_server.create_database(f"test_{uuid.uuid4().hex}").replace("@", f":{SECRET}@")
    settings, log = replace(settings, database_url=url), tmp_path / "services.log"
    (tmp_path / "dagster").mkdir()
    shutil.copy(DEPLOY / "dagster.yaml", tmp_path / "dagster")
    with ExitStack() as stack:
        database = stack.enter_context(open_store(settings))
        watch, others = (
            stack.enter_context(Watch(settings, database, monkeypatch)),
            stack.enter_context(serving()),
        )
        watch.dealer(3)
        others.otherwise = lambda request: Response(500, f"Failed: {request.path} {request.headers}")
        login = others.url.replace("//", f"//me:{SECRET}@")
        for name, value in {
            "DATABASE_URL": url,
            "POSTGREST_URL": f"{login}/dealers?apikey={SECRET}",
            "POSTGREST_KEY": SECRET,
            "NOTIFY": f"{login.replace('http', 'json')}/{SECRET}",
            "HEARTBEAT_URL": f"{login}/{SECRET}",
        }.items():
            monkeypatch.setenv(f"YARDWATCH_{name}", value)
        watch.add_source("feed", f"{others.url}/stock.csv?token={SECRET}", "feed")
        watch.add_source("keyed", watch.enter_context(serving()).url)
        with database.write() as connection:
            keyed = sources.update().where(sources.c.key == "keyed")
            connection.execute(keyed.values(sitemap_url=f"{others.url}/cars.xml?key={SECRET}"))
        ports, commands = zip(*map(on_loopback, ("daemon", "webserver", "boards")), strict=True)
        _, ui, boards = ports
        services = [stack.enter_context(running(command, log)) for command in commands]

        eventually(lambda: len(watch.listings()) == 3 and watch.rows("heartbeats"), *services)
        eventually(lambda: "deep" in succeeded_in_ui(ui), *services)
        with database.read() as connection:  # the server is in Denver
            stamped = connection.scalar(
                text("SELECT min(create_timestamp) FROM yardwatch_dagster.runs")
            ).replace(tzinfo=UTC)
        assert abs(stamped - watch.rows("passes")[0].started_at) < timedelta(hours=1)
        watch.wait(hours=16)
        printed = [yardwatch(*each.split()) for each in ("run boards", "run health", "check", "status --all")]
        assert printed[0].status == 0
        assert {"/dealers", f"/{SECRET}", "/stock.csv"} <= {path.partition("?")[0] for path in others.paths}
        assert "boards" in succeeded_in_ui(ui)
        assert "Yardwatch" in eventually(
            lambda: httpx.get(f"http://127.0.0.1:{boards}/", trust_env=False).text
        )

        with database.read() as connection:
            kept = (
                *(
                    f"yardwatch_dagster.{name}"
                    for name in ("event_logs", "runs", "job_ticks", "asset_check_executions")
                ),
                "traversals",
                "source_syncs",
                "incidents",
            )
            shown = {name: str(connection.execute(text(f"SELECT * FROM {name}")).all()) for name in kept}
        shown |= {"commands": str(printed), "the UI": str(ask_ui(ui, "{ instance { info } }"))}
    shown |= {path: str(path.read_bytes()) for path in tmp_path.rglob("*") if path.is_file()}
    assert [where for where, words in shown.items() if SECRET in words] == []
    assert list((tmp_path / "dagster").rglob("*.db")) == []
