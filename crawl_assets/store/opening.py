"""Opens the database, creating or migrating its schema on first use."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from crawl_assets.store.outages import database_trouble
from crawl_assets.store.public_views import remaking_views
from crawl_assets.store.schemas import move_in
from resources.database import Database
from resources.errors import BadInput, YardwatchError
from resources.locks import Locks
from resources.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
VERSION_TABLE = "yardwatch_version"  # not Alembic's default, which Dagster uses in a shared database
MIGRATION_LOCK = "migration"


def open_store(settings: Settings) -> Database:
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"YARDWATCH_HOME ({settings.home}) cannot be used: {error.strerror}.") from None
    database = Database(settings)
    try:
        with database.read() as connection:
            version = format_of(connection)
        if version != formats()[-1]:
            refuse_newer(version, "database")
            _create_or_upgrade(database)
    except DBAPIError as error:
        database.close()
        raise YardwatchError(
            f"Cannot open the database {database.name}. {database_trouble(error.orig or error)}"
        ) from None
    except BaseException:
        database.close()
        raise
    return database


def formats() -> list[str]:
    """Oldest first. Read from the files' names, since importing Alembic would slow every command."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def format_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    version: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    return version


def refuse_newer(version: str | None, what: str, error: type[YardwatchError] = YardwatchError) -> None:
    if version is not None and version not in formats():
        raise error(f"A newer Yardwatch wrote this {what} (format {version}). Upgrade to open it.")


def migrate(connection: Connection, version: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, version)


def _create_or_upgrade(database: Database) -> None:
    with Locks(database) as locks, locks.holding(MIGRATION_LOCK):
        if database.is_sqlite:
            with database.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with database.write() as connection:
            if not database.is_sqlite:
                move_in(connection)
            with remaking_views(connection):
                migrate(connection)
