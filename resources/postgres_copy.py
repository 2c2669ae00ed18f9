"""Postgres's COPY, which stores one batch of rows while the next is being made."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection

Batch = Iterable[Sequence[Any]]  # column by column

_NULL = math.nan  # written bare, where every text is quoted


def copy_rows(connection: Connection, target: str, batches: Iterable[Batch]) -> None:
    """`target` is a table and its columns, in SQL."""
    chunks = map(_as_csv, batches)
    if first := next(chunks, None):
        file = _File(chain([first], chunks))
        statement = f"COPY {target} FROM STDIN (FORMAT csv, NULL '{_NULL}', ENCODING 'UTF8')"
        connection.exec_driver_sql(statement, (file,))
        if file.error:
            raise file.error


def execute_copy(cursor: Any, statement: str, parameters: Any, _context: object) -> bool:
    """An engine's `do_execute` listener, so that a COPY's errors are those of any other statement."""
    if is_copy := statement.startswith("COPY "):
        cursor.copy_expert(statement, *parameters)
    return is_copy


class _File:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self.error: BaseException | None = None

    def read(self, _size: int) -> bytes:
        try:
            return next(self._chunks, b"")
        except BaseException as error:  # psycopg2 would report it as a cancelled query
            self.error = error
            return b""


def _as_csv(batch: Batch) -> bytes:
    text = io.StringIO()
    columns = ([_NULL if value is None else value for value in column] for column in batch)
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(zip(*columns, strict=True))
    return text.getvalue().encode()
