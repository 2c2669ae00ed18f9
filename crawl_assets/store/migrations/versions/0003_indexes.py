"""What a traversal was checked against, why it fell short, and what it leaves for the next."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("traversals", sa.Column("stated_cars", sa.Integer()))
    op.add_column("traversals", sa.Column("reason", sa.Text()))
    op.create_table(
        "index_memories",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("contents", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_index_memories_source_id"),
        sa.PrimaryKeyConstraint("source_id", name="pk_index_memories"),
    )
