"""Each site's template."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "templates",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("platform", sa.Text()),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_templates_source_id"),
        sa.PrimaryKeyConstraint("source_id", name="pk_templates"),
    )
