"""What a traversal was checked against, and why it fell short."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("traversals", sa.Column("stated_cars", sa.Integer()))
    op.add_column("traversals", sa.Column("reason", sa.Text()))
