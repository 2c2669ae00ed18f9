"""Signs of life, which let `status` speak of Dagster without loading it."""

from sqlalchemy import Boolean, Column, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required

# These two describe one installation and not its data, so a backup leaves them out.
_LOCAL = {"local": True}

# When the "daemon" was last heard, and when "retention" last caught up.
heartbeats = Table(
    "heartbeats", metadata, Column("name", Text, primary_key=True), required("at", Moment), info=_LOCAL
)

# What Dagster last knew of each job.
job_states = Table(
    "job_states",
    metadata,
    Column("job", Text, primary_key=True),
    Column("last_run_at", Moment),
    Column("outcome", Text),
    required("paused", Boolean),  # its schedule was turned off in the UI
    info=_LOCAL,
)
