import pytest

from tests.integrity.channels import Hook, Mailbox
from tests.integrity.records import Records
from tests.webserver import serving


@pytest.fixture
def records(either_store, either_settings):
    return Records(either_store, either_settings)


@pytest.fixture
def sqlite_records(store, settings):
    return Records(store, settings)


@pytest.fixture
def mail():
    mailbox = Mailbox()
    mailbox.start()
    yield mailbox
    mailbox.stop()


@pytest.fixture
def hook():
    with serving() as site:
        yield Hook(site)


@pytest.fixture
def heard(sqlite_records, hook):
    """Records whose messages go to the hook, and whose boards never go stale."""
    sqlite_records.configure(notify=(hook.url,))
    sqlite_records.boards_on_time = True
    return sqlite_records
