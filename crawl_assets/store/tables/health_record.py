"""Each source's health as last judged, since a view cannot run the code that judges it."""

from sqlalchemy import Column, Float, Integer, Table, Text

from crawl_assets.store.tables.columns import Moment, metadata, required, source_id

health_records = Table(
    "health_records",
    metadata,
    source_id(primary_key=True, autoincrement=False),
    required("health", Text),
    Column("reason", Text),
    Column("since", Moment),
    Column("last_outcome", Text),
    Column("last_attempt_at", Moment),
    required("live_listings", Integer),
    Column("stated_cars", Integer),
    required("cars_in_doubt", Integer),
    Column("price_share", Float),
    Column("odometer_share", Float),
    Column("vin_share", Float),
    required("checked_at", Moment),
)
