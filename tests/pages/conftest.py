import pytest

from crawl_assets.pages.markup import memory


@pytest.fixture(autouse=True)
def _no_markup_from_other_tests(monkeypatch):
    monkeypatch.setattr(memory, "MEMORY", memory.Memory())
