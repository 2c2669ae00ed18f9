"""A market written straight into the store, for the boards to be built from."""

import pytest

from tests.boards.market import Market


@pytest.fixture
def market(store, settings):
    return Market(store, settings)


@pytest.fixture
def either_market(either_store, either_settings):
    return Market(either_store, either_settings)
