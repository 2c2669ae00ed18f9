"""Bulk writes in SQL that SQLite and Postgres both take, a bounded number of values a statement.

They go straight to the driver: SQLAlchemy's handling of each row costs five times what storing it does.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Table

MOST_VALUES = 999

Rows = Sequence[Sequence[Any]]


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
        values = [[row[name] for name in columns] for row in rows]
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
    """Inserts rows, or updates them by primary key; `keep` columns stay, and `add` columns are summed."""
    key = table.primary_key.columns.keys()
    changes = ", ".join(
        f'"{name}" = excluded."{name}"' + (f' + {table.name}."{name}"' if name in add else "")
        for name in columns
        if name not in keep and name not in key
    )
    conflict = f"ON CONFLICT ({_listed(key)}) DO {f'UPDATE SET {changes}' if changes else 'NOTHING'}"
    _execute(connection, table, columns, rows, lambda values: f"{_insert(table, columns, values)} {conflict}")


def insert_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Rows) -> None:
    _execute(connection, table, columns, rows, lambda values: _insert(table, columns, values))


def update_rows(connection: Connection, table: Table, columns: Sequence[str], rows: Rows) -> None:
    """The first column finds each row, and the rest, none of them null, are set."""
    key, *changed = columns
    changes = ", ".join(f'"{name}" = given.column{place}' for place, name in enumerate(changed, 2))
    match = f'{table.name}."{key}" = given.column1'

    def statement(values: str) -> str:
        return f"UPDATE {table.name} SET {changes} FROM (VALUES {values}) AS given WHERE {match}"

    _execute(connection, table, columns, rows, statement)


def _insert(table: Table, columns: Sequence[str], values: str) -> str:
    return f"INSERT INTO {table.name} ({_listed(columns)}) VALUES {values}"


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def _execute(
    connection: Connection, table: Table, columns: Sequence[str], rows: Rows, statement: Callable[[str], str]
) -> None:
    if not rows:
        return
    width = len(columns)
    values = list(chain.from_iterable(rows))
    for place, name in enumerate(columns):
        kind = table.c[name].type
        process = kind.dialect_impl(connection.dialect).bind_processor(connection.dialect)
        if process:
            values[place::width] = _processed(values[place::width], process)
    one_row = f"({', '.join(['?' if connection.dialect.positional else '%s'] * width)})"
    # Postgres pays for each statement. SQLite pays for one of many rows, which it must be able to undo.
    batch = width if connection.dialect.name == "sqlite" else MOST_VALUES // width * width
    in_batches = len(values) // batch * batch
    # Two texts in all, so that the driver's cache of prepared statements holds them.
    for size, start, stop in ((batch, 0, in_batches), (width, in_batches, len(values))):
        if start < stop:
            parameters = [tuple(values[at : at + size]) for at in range(start, stop, size)]
            connection.exec_driver_sql(statement(", ".join([one_row] * (size // width))), parameters)


def _processed(values: list[Any], process: Callable[[Any], Any]) -> list[Any]:
    """Most of a column is the very same time, or null."""
    done = {
        identity: process(value)
        for identity, value in dict(zip(map(id, values), values, strict=True)).items()
    }
    return [done[id(value)] for value in values]
