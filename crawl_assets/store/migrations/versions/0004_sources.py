"""A source's stock address, dealer group and crawl delay."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("sources", sa.Column("stock_url", sa.Text()))
    op.add_column("sources", sa.Column("group", sa.Text()))
    op.add_column("sources", sa.Column("crawl_delay", sa.Float()))
