"""The taught rules that have stopped matching."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from crawl_assets.store.tables.templates import taught_rules

MISSES_TO_FAIL = 5  # cars' pages running


class FailingRule(NamedTuple):
    source_id: int
    field: str
    misses: int


def failing_rules(connection: Connection) -> list[FailingRule]:
    rules = taught_rules.c
    query = select(rules.source_id, rules.field, rules.misses).where(rules.misses >= MISSES_TO_FAIL)
    return [FailingRule(*row) for row in connection.execute(query.order_by(rules.source_id, rules.field))]
