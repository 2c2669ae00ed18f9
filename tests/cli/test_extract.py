import gzip
import subprocess
import sys

import pytest

from crawl_assets.model import CAR_FIELDS
from tests.pages.making import CAR, page


@pytest.fixture
def saved(tmp_path):
    file = tmp_path / "hilux.html"
    file.write_bytes(page(CAR, head='<meta property="og:image" content="/1.jpg">'))
    return file


def test_each_file_gives_a_row_with_every_field_and_where_it_was_read(yardwatch, saved, tmp_path):
    gone = tmp_path / "gone.html.gz"
    gone.write_bytes(gzip.compress(page("<h1>Vehicle not found</h1>")))
    result = yardwatch("extract", saved, gone, "--url", "https://dealer.example/7", "--format", "jsonl")
    car, sold = result.rows
    assert result.status == 0
    assert car.keys() == sold.keys() >= set(CAR_FIELDS)
    assert (car["file"], car["verdict"], car["price"], car["odometer_km"]) == (
        str(saved),
        "vehicle",
        45990,
        84500,
    )
    assert (car["image_url"], car["origins"]["stock_number"]) == ("https://dealer.example/1.jpg", "label")
    assert (sold["verdict"], sold["evidence"], sold["price"]) == ("sold", "Vehicle not found", None)


def test_the_table_shows_the_main_fields(yardwatch, saved):
    assert yardwatch("extract", saved).out.splitlines()[1].split()[1:8] == [
        "vehicle",
        "2019",
        "Toyota",
        "HiLux",
        "45990",
        "AUD",
        "84500",
    ]


@pytest.mark.parametrize("name", ["missing.html", ".", "cut.html.gz"])
def test_a_file_that_cannot_be_read_is_named_before_any_row_is_printed(yardwatch, saved, tmp_path, name):
    (tmp_path / "cut.html.gz").write_bytes(gzip.compress(page(CAR))[:-20])
    result = yardwatch("extract", saved, tmp_path / name)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert str(tmp_path / name) in result.err


def test_the_command_loads_no_heavy_library():
    script = "import sys, crawl_assets.cli.extract; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"dagster", "pandas", "sqlalchemy", "httpx"}.isdisjoint(loaded.split())
