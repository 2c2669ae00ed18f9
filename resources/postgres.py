"""What a connection to Postgres must be like: in our schema, and a session of its own, for the locks."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event

from resources.errors import YardwatchError
from resources.postgres_copy import execute_copy

# Not `public`, which PostgREST and Supabase serve to the world.
SCHEMA = "yardwatch"
DAGSTER_SCHEMA = "yardwatch_dagster"

# A server that vanishes without closing its connections is given up in a minute, not waited on for hours.
_PATIENCE = {
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_SESSION = {
    "search_path": SCHEMA,
    # We read every cursor to its end. A plan for its first rows can pair every listing with every source.
    "cursor_tuple_fraction": "1",
    # A session that holds a lock is idle for as long as the work takes.
    "idle_session_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
    # The server lets go of a vanished machine's locks in a minute.
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_SET = """SELECT set_config(name, value, false)
FROM unnest(%s, %s) AS wanted (name, value) WHERE current_setting(name, true) IS NOT NULL"""


def postgres_engine(url: URL) -> Engine:
    engine = create_engine(
        url.set(query={**_PATIENCE, **url.query}),
        hide_parameters=True,
        executemany_mode="values_plus_batch",
        pool_pre_ping=True,
    )
    event.listen(engine, "do_execute", execute_copy)
    arguments, options = engine.dialect.create_connect_args(engine.url)
    is_checked = False

    @event.listens_for(engine, "connect", insert=True)
    def prepare(connection: Any, _record: object) -> None:
        nonlocal is_checked
        # First, since behind such a pooler our settings would reach other programs' sessions.
        if not is_checked and _shares_its_session(
            connection, lambda: engine.dialect.connect(*arguments, **options)
        ):
            connection.close()
            raise YardwatchError(
                "YARDWATCH_DATABASE_URL leads to a pooler in transaction mode, where no lock can be held. "
                "Connect to Postgres directly (on Supabase, port 5432 and not 6543)."
            )
        is_checked = True
        connection.cursor().execute(_SET, (list(_SESSION), list(_SESSION.values())))
        connection.commit()

    return engine


def _shares_its_session(connection: Any, connect: Callable[[], Any]) -> bool:
    """Whether each transaction may be served by another of the server's processes."""
    first = _server_process(connection)
    if first == connection.info.backend_pid:  # a pooler greets us with a number of its own
        return False
    with closing(connect()) as other:
        # A pooler hands out its sessions in turn, or else the last one freed.
        return any(_server_process(connection) != first or _server_process(other) == first for _ in range(3))


def _server_process(connection: Any) -> int:
    with connection, connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return int(cursor.fetchone()[0])
