import re
import subprocess
import sys

import pytest

from crawl_assets.cli.main import COMMANDS


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("crawl", "crawl"),
        ("stauts", "Did you mean 'status'?"),
        ("extract https://dealer.example/car/1", "yardwatch probe"),
        ("run shallow", "shallow"),
        ("run deep --source nobody", "nobody"),
        ("run boards --source nobody", "--source"),
        ("run deep --budget nan", "--budget"),
        ("export board cheapest", "cheapest"),
        ("export listings --format xml", "xml"),
        ("explain JTNBA3HK70J000001", "JTNBA3HK70J000001"),
        ("explain \udcff\x00", "matches"),
        ("reread https://dealer.example/car/1", "dealer.example"),
        ("holds release nobody", "nobody"),
        ("listings import absent.csv --source feed", "absent.csv"),
        ("demo --days 0", "--days"),
    ],
)
def test_a_wrong_argument_gets_one_line_and_status_2_and_starts_no_run(yardwatch, tmp_path, arguments, cause):
    result = yardwatch(*arguments.split(" "))
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert not (tmp_path / "dagster").exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HOST_DELAY", "-1"),
        ("ALLOW_NETWORKS", "everywhere"),
        ("TIMEZONE", "Perth"),
        ("DATABASE_URL", "mysql://me:secret@db/cars"),
        ("NOTIFY", "secret@mail.example"),
        ("CONTACT", "me\r\nX-Evil: 1"),
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not_repeated(yardwatch, monkeypatch, name, value):
    monkeypatch.setenv(f"YARDWATCH_{name}", value)
    result = yardwatch("check")
    assert (result.status, f"YARDWATCH_{name}" in result.err, "secret" in result.err) == (2, True, False)


@pytest.mark.parametrize("command", ["check", "status", "export listings", "sources list", "--help"])
def test_light_commands_load_neither_dagster_nor_pandas(command):
    script = (
        f"import sys; from crawl_assets.cli.main import run; assert run({command.split()}) == 0;"
        "assert not {'dagster', 'pandas'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_listed_with_the_first_sentence_of_its_own_help(yardwatch, name):
    listing, own = (
        " ".join(yardwatch(*line, "--help").out.replace("│", " ").split()) for line in ([], [name])
    )
    summary = re.search(rf"(?:\.|╮) {name} ([A-Z].+?\.) ", listing)[1]
    assert f"yardwatch {name}" in own
    assert summary in own


def test_a_mistyped_key_is_answered_with_the_likely_one(yardwatch):
    yardwatch("sources", "add", "bentley.example", "--name", "Bentley Motors")
    assert "Did you mean bentley-motors?" in yardwatch("run", "deep", "--source", "bently-motors").err
    assert "never been crawled" in yardwatch("explain", "Bentley Motors").out
    assert yardwatch("--version").out.startswith("yardwatch 0.")
