import pytest

from tests.integrity.records import Records


@pytest.fixture
def records(either_store, either_settings):
    return Records(either_store, either_settings)


@pytest.fixture
def sqlite_records(store, settings):
    return Records(store, settings)
