"""A watch's own destinations and feed, and its cars that are out of sight."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("watches", sa.Column("destinations", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("watches", sa.Column("has_feed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("watch_cars", sa.Column("lost", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("watch_news", sa.Column("at", sa.DateTime()))
    op.add_column("watch_news", sa.Column("url", sa.Text()))
