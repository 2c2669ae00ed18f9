import os
import signal
import socket
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.webserver import free_port


@pytest.mark.parametrize("command", ["dev", "ui"])
def test_a_port_in_use_gets_one_line_before_anything_starts(yardwatch, settings, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = yardwatch(command, "--port", taken.getsockname()[1])
    assert (result.status, "--port" in result.err, settings.home.exists()) == (2, True, False)


@pytest.mark.parametrize("text", ["storage: [", "storage: {postgres: {postgres_url: {env: NOT_SET}}}"])
def test_a_wrong_dagster_yaml_gets_one_line(yardwatch, tmp_path, text):
    (tmp_path / "dagster").mkdir()
    (tmp_path / "dagster" / "dagster.yaml").write_text(text)
    result = yardwatch("run", "lapse")
    assert (result.status, result.err.count("\n"), "dagster.yaml cannot be used" in result.err) == (
        2,
        1,
        True,
    )


def test_dagster_starts_on_loopback_and_away_from_any_env_file(yardwatch, settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("YARDWATCH_DATABASE_URL", "sqlite:///cars.db")
    with patch.dict(os.environ), patch("os.execv") as execv:
        yardwatch("dev", "--port", free_port())
        assert os.environ["DAGSTER_HOME"] == str(Path.cwd()) == str(tmp_path / "dagster")
        assert os.environ["YARDWATCH_DATABASE_URL"] == f"sqlite:///{tmp_path}/cars.db"
    assert "/dagster dev --host 127.0.0.1" in " ".join(execv.call_args.args[1])
    assert "enabled: false" in (tmp_path / "dagster" / "dagster.yaml").read_text()


def test_a_notify_url_that_could_take_no_message_stops_the_daemon_from_starting(yardwatch, monkeypatch):
    monkeypatch.setenv("YARDWATCH_NOTIFY", "json://127.0.0.1:9 slcak://secret")
    with patch("os.execv") as execv:
        result = yardwatch("daemon")
    assert (result.status, execv.called) == (2, False)
    assert result.err == "yardwatch: URL 2 of YARDWATCH_NOTIFY (slcak) is not one that Apprise knows.\n"


def test_a_daemon_started_in_a_scripts_background_can_still_be_stopped(yardwatch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    with patch.dict(os.environ), patch("os.execv"):
        yardwatch("daemon")
    assert signal.signal(signal.SIGINT, usual) is signal.default_int_handler
