"""A source's stock address, dealer group and crawl delay, and a new look at shared VINs."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("sources", sa.Column("stock_url", sa.Text()))
    op.add_column("sources", sa.Column("group", sa.Text()))
    op.add_column("sources", sa.Column("crawl_delay", sa.Float()))
    # A pasted VIN used to make its cars one vehicle. The next pass links these again.
    op.execute(
        "INSERT INTO unlinked (listing_id, is_new, taken) SELECT id, false, false FROM listings "
        "WHERE vin IN (SELECT vin FROM listings GROUP BY vin HAVING count(*) > 1)"
    )
