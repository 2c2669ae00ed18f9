"""What the crawl has asked for, and what it has left."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required, source_id

# Hosts that asked us, with Retry-After, to stay away for a while.
host_waits = Table(
    "host_waits",
    metadata,
    Column("host", Text, primary_key=True),
    required("not_before", Moment),
)

passes = Table(
    "passes",
    metadata,
    Column("id", Integer, primary_key=True),
    required("job", Text),  # "deep" (every source's index), "rotation", "rerun" (less than that) or "import"
    Column("run_id", Text),  # the Dagster run that last worked on it
    required("attempts", Integer, default=1),
    required("started_at", Moment),
    Column("finished_at", Moment),
)

# What a deep pass did with each source.
visits = Table(
    "visits",
    metadata,
    Column("pass_id", Integer, ForeignKey("passes.id"), primary_key=True),
    source_id(primary_key=True),
    Column("deferred", Text),  # why work was left, with "N of M"; null when none was
    required("pages_read", Integer),
    required("pages_left", Integer),
)

# Every URL that a source's index has named, and what came of asking for it.
pages = Table(
    "pages",
    metadata,
    source_id(primary_key=True),
    Column("url", Text, primary_key=True),
    required("found_in_pass", Integer),
    required("opening_stock", Boolean),
    required("in_index", Boolean),
    Column("lastmod", Text),
    Column("wanted", Text),  # why it is waiting to be read
    Column("verdict", Text),  # its last clear answer, as a `PageVerdict`
    Column("tried_at", Moment),
    required("failures", Integer),  # tries running that gave neither a car nor a sale
    Column("note", Text),  # what the last try gave, unless that was a car
    Column("etag", Text),
    Column("last_modified", Text),
    Column("redirects_to", Text),
    Column("listing_id", Text),
    Column("arrival", JSON(none_as_null=True)),  # a car read here that may be a known one that has moved
    Column("arrival_at", Moment),
    Column("confirm_after", Moment),  # when a second reading may corroborate a delisting here
    Column("fresh_at", Moment),  # when it was last fetched without validators
    Column("digest", Text),  # of the body that last showed its car
    Column("canonical_url", Text),  # what it says its address is, if that is another
    Column("position", Integer),  # of its row in the last stock file
    sqlite_with_rowid=False,  # a source's pages then lie side by side, and each URL is stored once
)

# How far each site's validators and lastmods can be trusted. A row is added at the first fault.
hints = Table(
    "hints",
    metadata,
    source_id(primary_key=True, autoincrement=False),
    required("stuck_validators", Boolean),
    required("restamps", Integer),
)

# How well cars' pages read, a row for each visit. A reading is a 200 or 304 from a page that gives a
# car or did so last time; sold pages and challenges do not count.
yields = Table(
    "yields",
    metadata,
    source_id(primary_key=True),
    Column("hour", Moment, primary_key=True),  # when the visit began
    required("readings", Integer),
    required("cars", Integer),
    required("prices", Integer),  # a stated POA counts as read
    required("odometers", Integer),
)
# A source's yields lie all over their table. Here `extraction_drift` finds them side by side.
Index("ix_yields_whole_rows", *yields.c)
