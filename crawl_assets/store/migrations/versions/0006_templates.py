"""Each site's template, and the rules that its operator has taught."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "templates",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("platform", sa.Text()),
        sa.Column("design", sa.Text()),
        sa.Column("release", sa.Text()),
        sa.Column("learnt", sa.Text()),
        sa.Column("template_text", sa.JSON()),
        sa.Column("edition", sa.Text()),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_templates_source_id"),
        sa.PrimaryKeyConstraint("source_id", name="pk_templates"),
    )
    op.create_table(
        "taught_rules",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("nth", sa.Integer(), nullable=False),
        sa.Column("misses", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_taught_rules_source_id"),
        sa.PrimaryKeyConstraint("source_id", "field", name="pk_taught_rules"),
    )
