"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "host_waits",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("not_before", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("host", name="pk_host_waits"),
    )
    op.create_table(
        "incidents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("job", sa.Text()),
        sa.Column("opened_at", sa.DateTime(), nullable=False),
        sa.Column("closed_at", sa.DateTime()),
        sa.Column("ailing_at", sa.DateTime()),
        sa.Column("causes", sa.JSON(), nullable=False),
        sa.Column("told", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("id", name="pk_incidents"),
    )
    op.create_table(
        "job_states",
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("last_run_at", sa.DateTime()),
        sa.Column("outcome", sa.Text()),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("job", name="pk_job_states"),
        info={"local": True},
    )
    op.create_table(
        "mutes",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "name", name="pk_mutes"),
    )
    op.create_table(
        "open_runs",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("failure", sa.Text()),
        sa.PrimaryKeyConstraint("run_id", name="pk_open_runs"),
        info={"local": True},
    )
    op.create_table(
        "passes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Text()),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_passes"),
    )
    op.create_table(
        "publications",
        sa.Column("board", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("board", name="pk_publications"),
    )
    op.create_table(
        "pulses",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_pulses"),
        info={"local": True},
    )
    op.create_table(
        "shards",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("brief", sa.Text(), nullable=False),
        sa.Column("worker", sa.Text()),
        sa.Column("tally", sa.Text()),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.Column("trouble", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_shards"),
        info={"local": True},
    )
    op.create_table(
        "source_syncs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_source_syncs"),
    )
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("sitemap_url", sa.Text()),
        sa.Column("url_pattern", sa.Text()),
        sa.Column("suburb", sa.Text()),
        sa.Column("state", sa.Text()),
        sa.Column("postcode", sa.Text()),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("enabled_at", sa.DateTime(), nullable=False),
        sa.Column("removed_at", sa.DateTime()),
        sa.Column("last_visited_at", sa.DateTime()),
        sa.Column("walk_owed", sa.Boolean(), nullable=False),
        sa.Column("pages_owed", sa.Integer(), nullable=False),
        sa.Column("hosts", sa.JSON()),
        sa.PrimaryKeyConstraint("id", name="pk_sources"),
        sa.UniqueConstraint("key", name="uq_sources_key"),
    )
    op.create_table(
        "unlinked",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("listing_id", sa.Text(), nullable=False),
        sa.Column("is_new", sa.Boolean(), nullable=False),
        sa.Column("taken", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_unlinked"),
    )
    op.create_table(
        "watches",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("filters", sa.JSON(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_watches"),
        sa.UniqueConstraint("name", name="uq_watches_name"),
    )
    op.create_table(
        "evidence_in_transit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("shelf", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_evidence_in_transit_source_id"),
        sa.PrimaryKeyConstraint("id", name="pk_evidence_in_transit"),
        info={"local": True},
    )
    op.create_table(
        "index_files",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("etag", sa.Text()),
        sa.Column("last_modified", sa.Text()),
        sa.Column("contents", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_index_files_source_id"),
        sa.PrimaryKeyConstraint("source_id", "url", name="pk_index_files"),
    )
    op.create_table(
        "listings",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("year", sa.Integer()),
        sa.Column("make", sa.Text()),
        sa.Column("model", sa.Text()),
        sa.Column("variant", sa.Text()),
        sa.Column("condition", sa.Text()),
        sa.Column("price", sa.BigInteger()),
        sa.Column("currency", sa.Text()),
        sa.Column("price_basis", sa.Text()),
        sa.Column("price_excl_charges", sa.BigInteger()),
        sa.Column("poa", sa.Boolean(), nullable=False),
        sa.Column("odometer_km", sa.Integer()),
        sa.Column("vin", sa.Text()),
        sa.Column("stock_number", sa.Text()),
        sa.Column("body", sa.Text()),
        sa.Column("transmission", sa.Text()),
        sa.Column("fuel", sa.Text()),
        sa.Column("drivetrain", sa.Text()),
        sa.Column("engine", sa.Text()),
        sa.Column("colour", sa.Text()),
        sa.Column("location", sa.Text()),
        sa.Column("image_url", sa.Text()),
        sa.Column("reserved", sa.Boolean(), nullable=False),
        sa.Column("written_off", sa.Boolean(), nullable=False),
        sa.Column("first_seen", sa.DateTime(), nullable=False),
        sa.Column("last_seen", sa.DateTime(), nullable=False),
        sa.Column("last_read_at", sa.DateTime(), nullable=False),
        sa.Column("found_in_pass", sa.Integer(), nullable=False),
        sa.Column("opening_stock", sa.Boolean(), nullable=False),
        sa.Column("ended_at", sa.DateTime()),
        sa.Column("gone_since", sa.DateTime()),
        sa.Column("gone_read_at", sa.DateTime()),
        sa.Column("gone_evidence", sa.Text()),
        sa.Column("held_since", sa.DateTime()),
        sa.Column("hold_reason", sa.Text()),
        sa.Column("merged_into", sa.Text()),
        sa.Column("vehicle_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_listings_source_id"),
        sa.PrimaryKeyConstraint("id", name="pk_listings"),
    )
    op.create_index(
        "ix_listings_held_since",
        "listings",
        ["held_since"],
        sqlite_where=sa.text("held_since IS NOT NULL"),
        postgresql_where=sa.text("held_since IS NOT NULL"),
    )
    op.create_index("ix_listings_source_id", "listings", ["source_id"])
    op.create_index("ix_listings_stock_number", "listings", [sa.text("lower(stock_number)"), "year"])
    op.create_index("ix_listings_vehicle_id", "listings", ["vehicle_id"])
    op.create_index("ix_listings_vin", "listings", ["vin"])
    op.create_table(
        "pages",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("found_in_pass", sa.Integer(), nullable=False),
        sa.Column("opening_stock", sa.Boolean(), nullable=False),
        sa.Column("in_index", sa.Boolean(), nullable=False),
        sa.Column("lastmod", sa.Text()),
        sa.Column("wanted", sa.Text()),
        sa.Column("verdict", sa.Text()),
        sa.Column("tried_at", sa.DateTime()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column("etag", sa.Text()),
        sa.Column("last_modified", sa.Text()),
        sa.Column("redirects_to", sa.Text()),
        sa.Column("listing_id", sa.Text()),
        sa.Column("arrival", sa.JSON(none_as_null=True)),
        sa.Column("arrival_at", sa.DateTime()),
        sa.Column("confirm_after", sa.DateTime()),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_pages_source_id"),
        sa.PrimaryKeyConstraint("source_id", "url", name="pk_pages"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "traversals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("pass_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("urls", sa.Integer(), nullable=False),
        sa.Column("car_urls", sa.Integer(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["pass_id"], ["passes.id"], name="fk_traversals_pass_id"),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_traversals_source_id"),
        sa.PrimaryKeyConstraint("id", name="pk_traversals"),
    )
    op.create_index("ix_traversals_pass_id", "traversals", ["pass_id"])
    op.create_index("ix_traversals_source_id_id", "traversals", ["source_id", "id"])
    op.create_table(
        "visits",
        sa.Column("pass_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("deferred", sa.Text()),
        sa.Column("pages_read", sa.Integer(), nullable=False),
        sa.Column("pages_left", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["pass_id"], ["passes.id"], name="fk_visits_pass_id"),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_visits_source_id"),
        sa.PrimaryKeyConstraint("pass_id", "source_id", name="pk_visits"),
    )
    op.create_table(
        "watch_cars",
        sa.Column("watch_id", sa.Text(), nullable=False),
        sa.Column("listing_id", sa.Text(), nullable=False),
        sa.Column("vehicle_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("price", sa.BigInteger()),
        sa.Column("priced_in", sa.Text(), nullable=False),
        sa.Column("price_basis", sa.Text()),
        sa.ForeignKeyConstraint(["watch_id"], ["watches.id"], name="fk_watch_cars_watch_id"),
        sa.PrimaryKeyConstraint("watch_id", "listing_id", name="pk_watch_cars"),
    )
    op.create_table(
        "watch_news",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("watch_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("told", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["watch_id"], ["watches.id"], name="fk_watch_news_watch_id"),
        sa.PrimaryKeyConstraint("id", name="pk_watch_news"),
    )
    op.create_table(
        "yields",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("hour", sa.DateTime(), nullable=False),
        sa.Column("readings", sa.Integer(), nullable=False),
        sa.Column("cars", sa.Integer(), nullable=False),
        sa.Column("prices", sa.Integer(), nullable=False),
        sa.Column("odometers", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_yields_source_id"),
        sa.PrimaryKeyConstraint("source_id", "hour", name="pk_yields"),
    )
    op.create_index(
        "ix_yields_whole_rows", "yields", ["source_id", "hour", "readings", "cars", "prices", "odometers"]
    )
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("listing_id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=False),
        sa.Column("price", sa.BigInteger()),
        sa.Column("previous_price", sa.BigInteger()),
        sa.Column("previous_url", sa.Text()),
        sa.Column("last_alive_at", sa.DateTime()),
        sa.Column("pass_id", sa.Integer()),
        sa.ForeignKeyConstraint(["listing_id"], ["listings.id"], name="fk_events_listing_id"),
        sa.ForeignKeyConstraint(["pass_id"], ["passes.id"], name="fk_events_pass_id"),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_events_source_id"),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
    )
    op.create_index("ix_events_kind_at", "events", ["kind", "at"])
    op.create_index("ix_events_listing_id", "events", ["listing_id"])
    op.create_index("ix_events_pass_id", "events", ["pass_id"])
    op.create_index("ix_events_source_id", "events", ["source_id"])
    op.create_table(
        "corroborations",
        sa.Column("event_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("traversal_id", sa.Integer()),
        sa.Column("how", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["event_id"], ["events.id"], name="fk_corroborations_event_id"),
        sa.ForeignKeyConstraint(["traversal_id"], ["traversals.id"], name="fk_corroborations_traversal_id"),
        sa.PrimaryKeyConstraint("event_id", name="pk_corroborations"),
    )
    op.create_index("ix_corroborations_traversal_id", "corroborations", ["traversal_id"])
    _make_events_append_only()


def _make_events_append_only() -> None:
    """The one exception is the erasure of a source that has been removed."""
    kept = "(SELECT removed_at FROM sources WHERE id = OLD.source_id) IS NULL"
    if op.get_bind().dialect.name == "sqlite":
        for action, condition in (("update", "true"), ("delete", kept)):
            op.execute(
                f"CREATE TRIGGER events_refuse_{action} BEFORE {action} ON events WHEN {condition} "
                "BEGIN SELECT RAISE(ABORT, 'events are append-only'); END"
            )
        return
    op.execute(
        "CREATE OR REPLACE FUNCTION events_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN IF TG_OP = 'UPDATE' OR {kept} THEN RAISE EXCEPTION 'events are append-only'; END IF; "
        "RETURN OLD; END $$"
    )
    op.execute(
        "CREATE TRIGGER events_refuse BEFORE UPDATE OR DELETE ON events "
        "FOR EACH ROW EXECUTE FUNCTION events_refuse()"
    )
