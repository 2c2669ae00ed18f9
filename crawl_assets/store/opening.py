"""Opens the database, creating or migrating its schema on first use."""

from pathlib import Path

from sqlalchemy import inspect, text
from sqlalchemy.exc import DBAPIError

from resources.database import Database
from resources.errors import BadInput, YardwatchError
from resources.locks import Locks
from resources.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
VERSION_TABLE = "yardwatch_version"  # not Alembic's default, which Dagster uses in a shared database


def open_store(settings: Settings) -> Database:
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"YARDWATCH_HOME ({settings.home}) cannot be used: {error.strerror}.") from None
    database = Database(settings)
    try:
        if _version(database) != _versions()[-1]:
            with Locks(database) as locks, locks.holding("migration"):
                _migrate(database)
    except DBAPIError as error:
        database.close()
        raise YardwatchError(f"Cannot open the database {database.url}: {error.orig}") from None
    except BaseException:
        database.close()
        raise
    return database


def _versions() -> list[str]:
    """Read from the files' names, since importing Alembic would slow every command."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def _version(database: Database) -> str | None:
    with database.read() as connection:
        if not inspect(connection).has_table(VERSION_TABLE):
            return None
        version: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
        return version


def _migrate(database: Database) -> None:
    from alembic import command
    from alembic.config import Config

    if (version := _version(database)) and version not in _versions():
        raise YardwatchError(f"A newer Yardwatch wrote this database (format {version}). Upgrade to open it.")
    if database.is_sqlite:
        with database.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    with database.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
