import pytest

from crawl_assets.defs.launching import dagster_instance


@pytest.fixture
def instance(settings):
    with dagster_instance(settings) as opened:
        yield opened
