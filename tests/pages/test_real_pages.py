import pytest

from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.labelled import FIELDS, labelled_pages


@pytest.mark.parametrize("folder", ["pages", "lookalike-pages"])
def test_every_saved_page_gives_its_manifests_result(shared_data, folder):
    pages, misread = labelled_pages(shared_data / folder), []
    for page in pages:
        reading = read_page(page.file.read_bytes(), page.url)
        if reading.verdict != page.verdict or (reading.kind == "stock_list") != (page.kind == "index"):
            misread.append((page.file.name, reading.verdict, reading.kind))
        values = {field: getattr(reading.car, field, None) for field in FIELDS}
        misread += [
            (page.file.name, field, value)
            for field, value in values.items()
            if not page.is_right(field, value)
        ]
    assert pages
    assert misread == []


def test_a_site_reader_agrees_with_the_full_reading_on_real_pages(shared_data):
    reader = SiteReader()
    for page in labelled_pages(shared_data / "pages"):
        body = page.file.read_bytes()
        expected = read_page(body, page.url)
        assert [reader.read(body, page.url) for _ in range(3)] == [expected] * 3
