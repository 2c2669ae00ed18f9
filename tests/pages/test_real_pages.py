import json

import pytest

from crawl_assets.pages.reader import read_page
from tests.pages.labelled import FIELDS, labelled_pages

# Labelled as a model's page, but it is the same script-filled list as jaywolfetoyota.com-1.html.
LIST_OR_NOT = {"houstonhyundai.com-3.html"}


def manifest(folder):
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("folder", ["pages", "more-pages", "lookalike-pages"])
def test_every_saved_page_gives_its_manifests_result(shared_data, folder):
    pages, misread = labelled_pages(shared_data / folder), []
    for page in pages:
        reading = read_page(page.file.read_bytes(), page.url)
        is_right_kind = (reading.kind == "stock_list") == (
            page.kind == "index"
        ) or page.file.name in LIST_OR_NOT
        if reading.verdict != page.verdict or not is_right_kind:
            misread.append((page.file.name, reading.verdict, reading.kind))
        values = {field: getattr(reading.car, field, None) for field in FIELDS}
        misread += [
            (page.file.name, field, value)
            for field, value in values.items()
            if not page.is_right(field, value)
        ]
    assert pages
    assert misread == []


def test_every_page_in_a_run_from_one_site_gives_its_price(shared_data):
    entries = manifest(shared_data / "runs")
    readings = [read_page((shared_data / "runs" / entry["file"]).read_bytes()) for entry in entries]
    assert entries
    assert [(each.verdict, each.car.price) for each in readings] == [("vehicle", e["price"]) for e in entries]


def test_every_reported_page_gives_the_right_result(shared_data):
    entries = [entry for entry in manifest(shared_data / "reported") if entry["command"] == "extract"]
    assert entries
    for entry in entries:
        reading = read_page((shared_data / "reported" / entry["file"]).read_bytes(), entry["url"])
        got = {
            field: getattr(reading if field == "verdict" else reading.car, field) for field in entry["expect"]
        }
        assert got == entry["expect"], entry["file"]
