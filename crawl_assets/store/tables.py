"""The schema. A change here needs a numbered migration in `migrations/versions`."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """A time, stored in UTC and read back aware, whatever zone the database is in."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _required(name: str, *kind: Any, **options: Any) -> Column[Any]:
    return Column(name, *kind, nullable=False, **options)


def _source_id(**options: Any) -> Column[Any]:
    return _required("source_id", Integer, ForeignKey("sources.id"), **options)


sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("key", Text, unique=True),
    _required("name", Text),
    Column("url", Text),
    _required("kind", Text),
    _required("enabled", Boolean, default=True),
    Column("sitemap_url", Text),
    Column("url_pattern", Text),
    _required("added_at", Moment),
    _required("enabled_at", Moment),  # when it was added or last enabled: no deadline runs from before this
    Column("removed_at", Moment),  # a removed source is disabled and unlisted, and keeps its history
    Column("last_visited_at", Moment),  # the rotation history: any visit, with or without a traversal
    _required("walk_owed", Boolean, default=False),  # a deep pass deferred its traversal
    _required("pages_owed", Integer, default=0),  # pages that its last visit had to leave
    Column("hosts", JSON),  # every host that its visits have reached, for the host map
)

# Hosts that asked us, with Retry-After, to stay away for a while.
host_waits = Table(
    "host_waits",
    metadata,
    Column("host", Text, primary_key=True),
    _required("not_before", Moment),
)

passes = Table(
    "passes",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("job", Text),  # "deep" (every source's index), "rotation", "rerun" (less than that) or "import"
    Column("run_id", Text),  # the Dagster run that last worked on it
    _required("attempts", Integer, default=1),
    _required("started_at", Moment),
    Column("finished_at", Moment),
)

# What a deep pass did with each source.
visits = Table(
    "visits",
    metadata,
    Column("pass_id", Integer, ForeignKey("passes.id"), primary_key=True),
    _source_id(primary_key=True),
    Column("deferred", Text),  # why work was left, with "N of M"; null when none was
    _required("pages_read", Integer),
    _required("pages_left", Integer),
)

traversals = Table(
    "traversals",
    metadata,
    Column("id", Integer, primary_key=True),
    _source_id(),
    _required("pass_id", Integer, ForeignKey("passes.id"), index=True),
    _required("at", Moment),
    _required("outcome", Text),
    _required("method", Text),
    _required("urls", Integer),
    _required("car_urls", Integer),
    _required("note", Text),
    Index(None, "source_id", "id"),
)

# The last good copy of each sitemap file, for when it answers 304.
index_files = Table(
    "index_files",
    metadata,
    _source_id(primary_key=True),
    Column("url", Text, primary_key=True),
    Column("etag", Text),
    Column("last_modified", Text),
    _required("contents", LargeBinary),
)

# Every URL that a source's index has named, and what came of asking for it.
pages = Table(
    "pages",
    metadata,
    _source_id(primary_key=True),
    Column("url", Text, primary_key=True),
    _required("found_in_pass", Integer),
    _required("opening_stock", Boolean),
    _required("in_index", Boolean),
    Column("lastmod", Text),
    Column("wanted", Text),  # why it is waiting to be read
    Column("verdict", Text),  # its last clear answer: "car", "gone", "missing", "other" or "redirect"
    Column("tried_at", Moment),
    _required("failures", Integer),  # tries running that gave neither a car nor a sale
    Column("note", Text),  # what the last try gave, unless that was a car
    Column("etag", Text),
    Column("last_modified", Text),
    Column("redirects_to", Text),
    Column("listing_id", Text),
    Column("arrival", JSON(none_as_null=True)),  # a car read here that may be a known one that has moved
    Column("arrival_at", Moment),
    Column("confirm_after", Moment),  # when a second reading may corroborate a delisting here
)

# Rows with `merged_into` set are no longer listings: leave them out of every count, board and export.
listings = Table(
    "listings",
    metadata,
    Column("id", Text, primary_key=True),
    _source_id(index=True),
    _required("url", Text, index=True),
    _required("status", Text),
    Column("year", Integer),
    Column("make", Text),
    Column("model", Text),
    Column("variant", Text),
    Column("condition", Text),
    Column("price", BigInteger),
    Column("currency", Text),
    Column("price_basis", Text),
    Column("price_excl_charges", BigInteger),
    _required("poa", Boolean, default=False),
    Column("odometer_km", Integer),
    Column("vin", Text, index=True),
    Column("stock_number", Text, index=True),
    Column("body", Text),
    Column("transmission", Text),
    Column("fuel", Text),
    Column("drivetrain", Text),
    Column("engine", Text),
    Column("colour", Text),
    Column("location", Text),
    Column("image_url", Text),
    _required("reserved", Boolean, default=False),
    _required("written_off", Boolean, default=False),
    _required("first_seen", Moment),
    _required("last_seen", Moment),
    _required("last_read_at", Moment),
    _required("found_in_pass", Integer, default=0),
    _required("opening_stock", Boolean, default=False),
    Column("ended_at", Moment),
    Column("gone_since", Moment),
    Column("gone_read_at", Moment),
    Column("gone_evidence", Text),
    Column("held_since", Moment),
    Column("hold_reason", Text),
    Column("merged_into", Text),
    _required("vehicle_id", Text, index=True),
    _required("linked", Boolean, default=False, index=True),  # it has been matched with other listings
)

# Append-only: triggers refuse an update or a delete.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    _source_id(index=True),
    _required("listing_id", Text, ForeignKey("listings.id"), index=True),
    _required("url", Text),
    _required("kind", Text),
    _required("at", Moment),
    _required("evidence", Text),
    Column("price", BigInteger),
    Column("previous_price", BigInteger),
    Column("previous_url", Text),
    Column("last_alive_at", Moment),
    Column("pass_id", Integer, ForeignKey("passes.id")),
    Index(None, "kind", "at"),
)

# The paperwork of a `delisted` event, which may be filed after it.
corroborations = Table(
    "corroborations",
    metadata,
    Column("event_id", Integer, ForeignKey("events.id"), primary_key=True, autoincrement=False),
    _required("at", Moment),
    Column("traversal_id", Integer, ForeignKey("traversals.id")),
    _required("how", Text),
)

# How well cars' pages read, a row for each visit. A reading is a full 200 reply from a page that gives a
# car or did so last time; sold pages and challenges do not count.
yields = Table(
    "yields",
    metadata,
    _source_id(primary_key=True),
    Column("hour", Moment, primary_key=True),  # when the visit began
    _required("readings", Integer),
    _required("cars", Integer),
    _required("prices", Integer),  # a stated POA counts as read
    _required("odometers", Integer),
)

# Each try at reading the configured PostgREST list.
source_syncs = Table(
    "source_syncs",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("at", Moment),
    _required("whole", Boolean),
    _required("note", Text),
)

# The last publication of each board.
publications = Table(
    "publications",
    metadata,
    Column("board", Text, primary_key=True),
    _required("at", Moment),
    _required("rows", Integer),
)

# Failing rules, and what the operator has been told of them.
incidents = Table(
    "incidents",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("rule", Text),
    _required("opened_at", Moment),
    Column("closed_at", Moment),
    _required("summary", Text),
    _required("offenders", JSON),
    Column("told", JSON),
)
