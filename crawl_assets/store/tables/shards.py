"""What a pass and its workers hand each other. Both tables are empty between passes."""

from sqlalchemy import Boolean, Column, Integer, LargeBinary, Table, Text

from crawl_assets.store.tables.columns import metadata, required, source_id

# A shard that is on offer to a worker, or that one is running.
shards = Table(
    "shards",
    metadata,
    Column("id", Integer, primary_key=True),
    required("brief", Text),
    Column("worker", Text),
    Column("tally", Text),
    required("done", Boolean, default=False),
    Column("trouble", Text),  # why its worker gave it up
    info={"local": True},
)

# Saved pages on their way to the evidence folder of the machine that runs the pass.
evidence_in_transit = Table(
    "evidence_in_transit",
    metadata,
    Column("id", Integer, primary_key=True),
    source_id(),
    required("shelf", Text),
    required("url", Text),
    required("packed", LargeBinary),
    info={"local": True},
)
