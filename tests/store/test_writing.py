from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from crawl_assets.store.tables import index_files, pages, sources
from crawl_assets.store.writing import ROWS_AT_ONCE, insert_rows, update_rows, upsert

NOON = datetime(2027, 1, 4, 12, 0, 0, 5, tzinfo=ZoneInfo("Australia/Perth"))
AWKWARD = ["", "null", "NULL", "%s", "100%", "\\x00", '"', "'); --", "a\tb\n", "Škoda 🚗", "{1,2}", None]
AWKWARD += ["nan", "\\N", "\\.", "a\r\n\\.\r\nb"]


def add_source(connection):
    row = {"id": 1, "key": "a", "name": "A", "kind": "dealer", "added_at": NOON, "enabled_at": NOON}
    connection.execute(sources.insert(), row)


def page(number, **changes):
    flags = {"opening_stock": False, "in_index": bool(number % 2)}
    return {"source_id": 1, "url": f"{number:05}", "found_in_pass": 1, "failures": 0, **flags, **changes}


def stored(connection, table, like):
    query = select(*(table.c[name] for name in like)).order_by(table.c.url)
    return [dict(row) for row in connection.execute(query).mappings()]


def insert(connection, table, rows):
    insert_rows(connection, table, list(rows[0]), (list(row.values()) for row in rows))


@pytest.mark.parametrize("write", [insert, upsert])
def test_every_kind_of_value_comes_back_as_it_went_in(either_store, write):
    rows = [
        page(number, note=text, tried_at=NOON if text else None, arrival={"make": text} if text else None)
        for number, text in enumerate(AWKWARD * (ROWS_AT_ONCE // 5))
    ]
    files = [{"source_id": 1, "url": str(len(each)), "contents": each} for each in (b"", bytes(range(256)))]
    with either_store.write() as connection:
        add_source(connection)
        write(connection, pages, rows)
        write(connection, index_files, files)
        assert stored(connection, pages, rows[0]) == rows
        assert stored(connection, index_files, files[0]) == files
        assert connection.scalar(select(pages.c.url).where(pages.c.tried_at == NOON.astimezone(UTC)).limit(1))


def test_a_column_that_is_null_throughout_still_clears_what_was_stored(either_store):
    with either_store.write() as connection:
        add_source(connection)
        upsert(connection, pages, [page(1, note="old", etag="old", tried_at=NOON)])
        upsert(connection, pages, [page(1, note=None, etag=None)], keep=["etag"])
        update_rows(connection, pages, ("url", "tried_at"), [("00001", None)])
        assert stored(connection, pages, ("note", "etag", "tried_at")) == [
            {"note": None, "etag": "old", "tried_at": None}
        ]


def test_an_insert_that_fails_late_raises_its_own_error_and_stores_nothing(either_store):
    def interrupted():
        yield from (list(page(number).values()) for number in range(ROWS_AT_ONCE + 1))
        raise KeyboardInterrupt

    with either_store.write() as connection:
        add_source(connection)
    with pytest.raises(KeyboardInterrupt), either_store.write() as connection:
        insert_rows(connection, pages, list(page(0)), interrupted())
    with pytest.raises(IntegrityError), either_store.write() as connection:
        insert(connection, pages, [page(1), page(1)])
    with either_store.read() as connection:
        assert stored(connection, pages, ["url"]) == []
