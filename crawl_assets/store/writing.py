"""Bulk writes that go straight to the driver, binding one value a column however many the rows.

SQLAlchemy's handling of each row costs five times what storing it does.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import orjson
from sqlalchemy import Connection, Dialect, LargeBinary, Table

from resources.postgres_copy import copy_rows

ROWS_AT_ONCE = 1000  # in memory

Rows = Iterable[Sequence[Any]]
Columns = dict[str, Sequence[Any]]


def upsert(
    connection: Connection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    *,
    keep: Collection[str] = (),
    add: Collection[str] = (),
) -> None:
    """`upsert_rows` for rows that name their columns, all the same ones."""
    if rows:
        columns = tuple(rows[0])
        values = ([row[name] for name in columns] for row in rows)
        upsert_rows(connection, table, columns, values, keep=keep, add=add)


def upsert_rows(
    connection: Connection,
    table: Table,
    columns: Sequence[str],
    rows: Rows,
    *,
    keep: Collection[str] = (),
    add: Collection[str] = (),
) -> None:
    """Inserts rows, or updates them by primary key; `keep` columns stay, and `add` columns are summed.

    No key may come twice: Postgres refuses that.
    """
    conflict = _on_conflict(table, tuple(columns), tuple(keep), tuple(add))
    _insert(connection, table, columns, rows, conflict)


def insert_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Rows) -> None:
    """For new rows, which are much cheaper than an upsert's. `rows` must not use the connection."""
    if connection.dialect.name == "sqlite":
        _insert(connection, table, columns, rows)
    else:
        batches = _for_the_driver(connection.dialect, table, columns, rows)
        copy_rows(connection, f"{table.name} ({_listed(columns)})", (each.values() for each in batches))


def _insert(
    connection: Connection, table: Table, columns: Sequence[str], rows: Rows, conflict: str = ""
) -> None:
    for given in _for_the_driver(connection.dialect, table, columns, rows):
        # SQLite's driver is slowest at nulls, and no column that may be null has a default.
        filled = {name: values for name, values in given.items() if not _all_are(None, values)}
        start = f"INSERT INTO {table.name} ({_listed(filled)})"
        if connection.dialect.name == "sqlite":
            marks = ", ".join("?" * len(filled))
            _row_by_row(connection, f"{start} VALUES ({marks}) {conflict}", filled.values())
        else:
            _all_at_once(connection, table, f"{start} SELECT * FROM given {conflict}", filled)


def update_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Rows) -> None:
    """The first column finds each row, and the rest are set."""
    key, *changed = columns
    for given in _for_the_driver(connection.dialect, table, columns, rows):
        if connection.dialect.name == "sqlite":
            changes = ", ".join(f'"{name}" = ?' for name in changed)
            statement = f'UPDATE {table.name} SET {changes} WHERE "{key}" = ?'
            _row_by_row(connection, statement, [given[name] for name in (*changed, key)])
        else:
            changes = ", ".join(f'"{name}" = given."{name}"' for name in changed)
            match = f'{table.name}."{key}" = given."{key}"'
            _all_at_once(
                connection, table, f"UPDATE {table.name} SET {changes} FROM given WHERE {match}", given
            )


def _row_by_row(connection: Connection, statement: str, columns: Iterable[Sequence[Any]]) -> None:
    """SQLite pays for a statement of many rows, which it must be able to undo."""
    connection.exec_driver_sql(statement, list(zip(*columns, strict=True)))


def _all_at_once(connection: Connection, table: Table, statement: str, columns: Columns) -> None:
    """Postgres pays for each statement and each bound value, so `given` arrives as a JSON array a column."""
    arrays = tuple(orjson.dumps(values).decode() for values in columns.values())
    connection.exec_driver_sql(f"{_given(connection.dialect, table, tuple(columns))} {statement}", arrays)


@lru_cache
def _given(dialect: Dialect, table: Table, names: Sequence[str]) -> str:
    typed = ", ".join(f'CAST("{name}" AS {table.c[name].type.compile(dialect)})' for name in names)
    arrays = ", ".join(["json_array_elements_text(%s)"] * len(names))
    return f"WITH given AS (SELECT {typed} FROM ROWS FROM ({arrays}) AS texts ({_listed(names)}))"


@lru_cache
def _on_conflict(table: Table, columns: Sequence[str], keep: Collection[str], add: Collection[str]) -> str:
    key = table.primary_key.columns.keys()
    changes = ", ".join(
        f'"{name}" = excluded."{name}"' + (f' + {table.name}."{name}"' if name in add else "")
        for name in columns
        if name not in keep and name not in key
    )
    return f"ON CONFLICT ({_listed(key)}) DO {f'UPDATE SET {changes}' if changes else 'NOTHING'}"


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def _for_the_driver(dialect: Dialect, table: Table, names: Sequence[str], rows: Rows) -> Iterable[Columns]:
    """The rows, some at a time, as columns of the values that the driver takes."""
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_AT_ONCE)):
        columns: Columns = dict(zip(names, zip(*some, strict=True), strict=True))
        for name, convert in _converters(dialect, table):
            if name in columns:
                columns[name] = _converted(columns[name], convert)
        yield columns


@lru_cache
def _converters(dialect: Dialect, table: Table) -> list[tuple[str, Callable[[Any], Any]]]:
    found = {each.name: each.type.dialect_impl(dialect).bind_processor(dialect) for each in table.c}
    if dialect.name == "postgresql":
        found |= {each.name: _in_hex for each in table.c if isinstance(each.type, LargeBinary)}
    return [(name, convert) for name, convert in found.items() if convert]


def _in_hex(value: bytes | None) -> str | None:
    return None if value is None else f"\\x{value.hex()}"


def _converted(values: Sequence[Any], convert: Callable[[Any], Any]) -> list[Any]:
    """A column is often one time throughout, or null."""
    if _all_are(values[0], values):
        return [convert(values[0])] * len(values)
    return list(map(convert, values))


def _all_are(value: object, values: Sequence[Any]) -> bool:
    return values[-1] is value and values.count(value) == len(values)
