"""What has been published, and the watches that are told of it."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Integer, Table, Text, false

from crawl_assets.store.tables.columns import Moment, metadata, required

# The last publication of each board.
publications = Table(
    "publications",
    metadata,
    Column("board", Text, primary_key=True),
    required("at", Moment),
    required("rows", Integer),
)

watches = Table(
    "watches",
    metadata,
    Column("id", Text, primary_key=True),
    required("name", Text, unique=True),
    required("filters", JSON),
    required("added_at", Moment),
    required("destinations", JSON, server_default="[]"),  # Apprise URLs, which are secrets
    required("has_feed", Boolean, server_default=false()),
)

# The cars that matched a watch at the last refresh, or when they went out of sight.
watch_cars = Table(
    "watch_cars",
    metadata,
    Column("watch_id", Text, ForeignKey("watches.id"), primary_key=True),
    Column("listing_id", Text, primary_key=True),
    required("vehicle_id", Text),
    required("name", Text),
    Column("price", BigInteger),
    required("priced_in", Text),
    Column("price_basis", Text),
    required("lost", Boolean, server_default=false()),  # the watch was told that we lost sight of it
)

# A line of a message, until every channel has taken it and it has left the watch's feed.
watch_news = Table(
    "watch_news",
    metadata,
    Column("id", Integer, primary_key=True),
    required("watch_id", Text, ForeignKey("watches.id")),
    required("kind", Text),
    required("words", Text),
    required("told", JSON),  # the ids of the channels that have it
    Column("at", Moment),
    Column("url", Text),
    Column("source_id", Integer),  # so that it is erased with the source that it names
)
