"""On Postgres, makes our schemas and Dagster's, and moves into them what format 0001 left in `public`."""

from sqlalchemy import URL, Connection, NullPool, create_engine, func, inspect, select, text
from sqlalchemy.exc import OperationalError, ProgrammingError
from sqlalchemy.schema import CreateSchema

from crawl_assets.store import public_views
from crawl_assets.store.outages import cause_of
from resources.database import Database
from resources.errors import YardwatchError
from resources.postgres import DAGSTER_SCHEMA, SCHEMA

_SCHEMAS = (SCHEMA, DAGSTER_SCHEMA, public_views.SCHEMA)
_FIRST_TABLES = """corroborations events evidence_in_transit host_waits incidents index_files job_states
listings mutes open_runs pages passes publications pulses shards source_syncs sources traversals unlinked
visits watch_cars watch_news watches yardwatch_version yields"""
_DAGSTER_TABLES = """alembic_version asset_check_executions asset_daemon_asset_evaluations asset_event_tags
asset_keys backfill_tags bulk_actions concurrency_limits concurrency_slots daemon_heartbeats
dynamic_partitions event_logs instance_info instigators job_ticks jobs kvs pending_steps run_tags runs
secondary_indexes snapshots"""
_FIRST_JOBS = ["deep", "rotation", "lapse", "boards", "health", "__ASSET_JOB"]
_FIRST_HOME = text(
    "SELECT quote_ident(schemaname) FROM pg_tables WHERE tablename = 'yardwatch_version' "
    "AND schemaname <> :ours AND pg_has_role(tableowner, 'USAGE') ORDER BY schemaname <> 'public', 1"
)


def move_in(connection: Connection) -> None:
    """Call it under the migration lock. Safe to repeat."""
    for schema in _SCHEMAS:
        _create(connection, schema)
    # A role named `yardwatch` may have had that schema for its own all along.
    is_in_place = inspect(connection).has_table("yardwatch_version", SCHEMA)
    if not (old := SCHEMA if is_in_place else connection.scalar(_FIRST_HOME, {"ours": SCHEMA})):
        return
    if _holds_our_runs_alone(connection, old):
        _move(connection, _DAGSTER_TABLES, old, DAGSTER_SCHEMA)
    if not is_in_place:
        _move(connection, _FIRST_TABLES, old, SCHEMA)
        connection.execute(text(f"ALTER FUNCTION {old}.events_refuse SET SCHEMA {SCHEMA}"))


def dagster_storage_url(database: Database) -> str:
    """Dagster has no setting for a schema, so its URL carries one. A pooler may drop that, unsaid."""
    options = f"{database.url.query.get('options', '')} -csearch_path={DAGSTER_SCHEMA}".strip()
    for url in (database.url.update_query_dict({"options": options}), database.url):
        if _schema_at(url) == DAGSTER_SCHEMA:
            return url.render_as_string(hide_password=False)
    raise YardwatchError(
        "YARDWATCH_DATABASE_URL leads to a pooler that does not pass on the search path, which keeps "
        "Dagster's tables out of `public`. Connect to Postgres directly, or as a user of Yardwatch's own "
        f"after ALTER ROLE ... SET search_path = {DAGSTER_SCHEMA}."
    )


def _schema_at(url: URL) -> str | None:
    try:
        with create_engine(url, poolclass=NullPool).connect() as connection:
            schema: str | None = connection.scalar(select(func.current_schema()))
            return schema
    except OperationalError as error:
        if "startup parameter" in str(error):
            return None
        raise


def _create(connection: Connection, schema: str) -> None:
    if inspect(connection).has_schema(schema):  # IF NOT EXISTS would still need the right to create one
        return
    try:
        connection.execute(CreateSchema(schema))
    except ProgrammingError as error:
        raise YardwatchError(
            f"Cannot create the schema {schema} ({cause_of(error)}). Have the database's owner grant this "
            f"user CREATE on it, or create the schemas {', '.join(_SCHEMAS)} for it."
        ) from None


def _holds_our_runs_alone(connection: Connection, schema: str) -> bool:
    """Another project's Dagster, or another program's `runs`, stays where it is."""
    if not connection.scalar(text("SELECT to_regclass(:name)"), {"name": f"{schema}.daemon_heartbeats"}):
        return False
    others = text(f"SELECT 1 FROM {schema}.runs WHERE pipeline_name <> ALL(:ours) LIMIT 1")
    return not connection.scalar(others, {"ours": _FIRST_JOBS})


def _move(connection: Connection, tables: str, old: str, new: str) -> None:
    for table in tables.split():
        connection.execute(text(f"ALTER TABLE IF EXISTS {old}.{table} SET SCHEMA {new}"))
