"""A listing's category."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("listings", sa.Column("category", sa.Text(), nullable=False, server_default="car"))
