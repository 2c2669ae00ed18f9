"""Listings and their events, which are kept for good."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text, false, text

from crawl_assets.store.tables.columns import Moment, metadata, required, source_id

# Rows with `merged_into` set are no longer listings: leave them out of every count, board and export.
listings = Table(
    "listings",
    metadata,
    Column("id", Text, primary_key=True),
    source_id(index=True),
    required("url", Text),
    required("status", Text),
    Column("year", Integer),
    Column("make", Text),
    Column("model", Text),
    Column("variant", Text),
    Column("condition", Text),
    Column("price", BigInteger),
    Column("currency", Text),
    Column("price_basis", Text),
    Column("price_excl_charges", BigInteger),
    required("poa", Boolean, default=False),
    Column("odometer_km", Integer),
    Column("vin", Text, index=True),
    Column("stock_number", Text),
    Column("body", Text),
    Column("transmission", Text),
    Column("fuel", Text),
    Column("drivetrain", Text),
    Column("engine", Text),
    Column("colour", Text),
    Column("location", Text),
    Column("image_url", Text),
    required("reserved", Boolean, default=False),
    required("written_off", Boolean, default=False),
    required("category", Text, default="car", server_default="car"),
    required("first_seen", Moment),
    required("last_seen", Moment),
    required("last_read_at", Moment),
    required("found_in_pass", Integer, default=0),
    required("opening_stock", Boolean, default=False),
    Column("ended_at", Moment),
    Column("gone_since", Moment),
    Column("gone_read_at", Moment),
    Column("gone_evidence", Text),
    Column("held_since", Moment),
    Column("hold_reason", Text),
    Column("merged_into", Text),
    Column("doubt", Text),
    Column("doubt_since", Moment),
    required("gone_readings", Integer, default=0, server_default="0"),
    required("says_sold", Boolean, default=False, server_default=false()),
    Column("unindexed_since", Moment),
    required("edition", Text, default="", server_default=""),
    Column("asks", JSON(none_as_null=True)),
    Column("imported_at", Moment),
    required("vehicle_id", Text, index=True),
    Index("ix_listings_stock_number", text("ltrim(lower(stock_number), '0')"), "year"),
    # Few are held or merged. These are partial on Postgres too, but saying so would load that dialect.
    Index(None, "held_since", sqlite_where=text("held_since IS NOT NULL")),
    Index(None, "merged_into", sqlite_where=text("merged_into IS NOT NULL")),
    Index(None, "model"),
)

# Listings that wait to be matched with others of their vehicle. One may be here twice, or have been erased.
unlinked = Table(
    "unlinked",
    metadata,
    Column("id", Integer, primary_key=True),
    required("listing_id", Text),
    required("is_new", Boolean),
    required("taken", Boolean),  # by the linking under way, which must not clear a row that came after it
)

# Append-only: triggers refuse an update, and a delete unless the source has been removed.
events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    source_id(index=True),
    required("listing_id", Text, ForeignKey("listings.id"), index=True),
    required("url", Text),
    required("kind", Text),
    required("at", Moment),
    required("evidence", Text),
    Column("price", BigInteger),
    Column("previous_price", BigInteger),
    Column("previous_url", Text),
    Column("last_alive_at", Moment),
    Column("pass_id", Integer, ForeignKey("passes.id"), index=True),  # or forgetting a pass would scan these
    Column("price_basis", Text),
    Column("currency", Text),
    required("poa", Boolean, default=False, server_default=false()),
    required("imported", Boolean, default=False, server_default=false()),
    Index(None, "kind", "at"),
)

# The second witness of a `delisted` event, which may be filed after it.
corroborations = Table(
    "corroborations",
    metadata,
    Column("event_id", Integer, ForeignKey("events.id"), primary_key=True, autoincrement=False),
    required("at", Moment),
    Column("traversal_id", Integer, ForeignKey("traversals.id"), index=True),
    required("how", Text),
)
