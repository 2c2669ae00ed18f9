import pytest

from crawl_assets.defs.instance import dagster_instance


@pytest.fixture
def instance(settings):
    with dagster_instance(settings) as opened:
        yield opened
