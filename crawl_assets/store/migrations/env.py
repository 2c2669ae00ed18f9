"""Alembic's entry point. `open_store` supplies the connection and its transaction."""

from alembic import context

from crawl_assets.store.opening import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
