"""Bulk writes that work on both databases and stay under any limit on bound values."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite


def upsert(
    connection: Connection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    *,
    keep: Collection[str] = (),
    add: Collection[str] = (),
) -> None:
    """Inserts rows, or updates them by primary key; `keep` columns stay, and `add` columns are summed."""
    if rows:
        changed = tuple(name for name in rows[0] if name not in keep and not table.c[name].primary_key)
        connection.execute(_statement(connection.dialect.name, table, changed, tuple(add)), rows)


@cache
def _statement(dialect: str, table: Table, changed: tuple[str, ...], add: tuple[str, ...]) -> Executable:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    new = insert.excluded
    values = {name: table.c[name] + new[name] if name in add else new[name] for name in changed}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)
