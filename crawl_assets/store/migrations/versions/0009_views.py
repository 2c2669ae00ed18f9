"""What trends and the views for other programs need. The views are made after every migration."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "health_records",
        sa.Column("source_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("health", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("since", sa.DateTime()),
        sa.Column("last_outcome", sa.Text()),
        sa.Column("last_attempt_at", sa.DateTime()),
        sa.Column("live_listings", sa.Integer(), nullable=False),
        sa.Column("stated_cars", sa.Integer()),
        sa.Column("cars_in_doubt", sa.Integer(), nullable=False),
        sa.Column("price_share", sa.Float()),
        sa.Column("odometer_share", sa.Float()),
        sa.Column("vin_share", sa.Float()),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("source_id", name="pk_health_records"),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_health_records_source_id"),
    )
    merged = sa.text("merged_into IS NOT NULL")
    op.create_index(
        "ix_listings_merged_into", "listings", ["merged_into"], sqlite_where=merged, postgresql_where=merged
    )
    op.create_index("ix_listings_model", "listings", ["model"])
