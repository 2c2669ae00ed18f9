"""Compares a database with the declared tables."""

import re
import warnings

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex

from crawl_assets.store.opening import VERSION_TABLE
from crawl_assets.store.tables import metadata

_INDEXES = {
    "sqlite": "SELECT sql FROM sqlite_master WHERE name LIKE 'ix%'",
    "postgresql": "SELECT indexdef FROM pg_indexes WHERE indexname ~ '^ix' AND schemaname = 'yardwatch'",
}


def differences(database):
    """Alembic sees neither an index's WHERE nor its expressions, so indexes are compared as SQL too."""
    indexes = (index for table in metadata.sorted_tables for index in table.indexes)
    declared = {_bare(CreateIndex(index).compile(dialect=sqlite.dialect())) for index in indexes}
    with database.read() as connection, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*expression-based index")
        built = set(map(_bare, connection.scalars(text(_INDEXES[connection.dialect.name]))))
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        return [*compare_metadata(context, metadata), *sorted(built ^ declared)]


def _bare(sql):
    return re.sub(r'USING btree|::text|yardwatch\.|[\s"()]', "", str(sql))
