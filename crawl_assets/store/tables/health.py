"""What has gone wrong, what the operator has been told of it, and what they have silenced."""

from sqlalchemy import JSON, Column, Integer, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required

incidents = Table(
    "incidents",
    metadata,
    Column("id", Integer, primary_key=True),
    required("rule", Text),  # the first that rang
    Column("job", Text),  # "crawler", "boards" or "lapse", when that is at fault and not a source
    required("opened_at", Moment),
    Column("closed_at", Moment),
    Column("ailing_at", Moment),  # when the crawler was last seen not doing its work
    required("causes", JSON),
    Column("told", JSON(none_as_null=True)),  # null once no channel waits for its recovery
)

mutes = Table(
    "mutes",
    metadata,
    Column("kind", Text, primary_key=True),  # "rule" or "source"
    Column("name", Text, primary_key=True),
    required("until", Moment),
    required("reason", Text),
)

# Each job's runs since its last success: under way, failed or dead.
open_runs = Table(
    "open_runs",
    metadata,
    Column("run_id", Text, primary_key=True),
    required("job", Text),
    required("started_at", Moment),
    Column("failure", Text),
    info={"local": True},  # restored from a backup, a run that was under way would look dead
)
