"""Doubt between a page and its index, the terms of each price, and a second look at old verdicts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_SECOND_LOOKS = (
    # A car delisted while the index named it had one witness only, and a redirect may have been to a gate.
    """UPDATE pages SET wanted = 'retry', failures = 0
    WHERE in_index AND source_id IN (SELECT id FROM sources WHERE kind != 'feed')
    AND (verdict = 'redirect' OR listing_id IN (SELECT id FROM listings WHERE status = 'delisted'))""",
    # A ribbon on every page made a new car look sold from the first.
    """UPDATE pages SET wanted = 'retry', failures = 0
    WHERE in_index AND verdict = 'gone' AND listing_id IS NULL
    AND source_id IN (SELECT id FROM sources WHERE kind = 'dealer')""",
    # Copies show themselves when read. A marketplace's are left to the rotation.
    """UPDATE pages SET wanted = 'retry'
    WHERE wanted IS NULL AND source_id IN (SELECT id FROM sources WHERE kind = 'dealer')
    AND listing_id IN (SELECT id FROM listings WHERE status = 'live')""",
    # Leaving the index meant nothing, so the next complete traversal must find these cars missing again.
    """UPDATE pages SET in_index = TRUE
    WHERE NOT in_index AND listing_id IN (SELECT id FROM listings WHERE status = 'live')""",
)


def upgrade() -> None:
    columns: dict[str, list[sa.Column[Any]]] = {
        "listings": [
            sa.Column("doubt", sa.Text()),
            sa.Column("doubt_since", sa.DateTime()),
            sa.Column("gone_readings", sa.Integer(), nullable=False, server_default="0"),
            sa.Column("says_sold", sa.Boolean(), nullable=False, server_default=sa.false()),
            sa.Column("unindexed_since", sa.DateTime()),
            sa.Column("edition", sa.Text(), nullable=False, server_default=""),
            sa.Column("asks", sa.JSON(none_as_null=True)),
            sa.Column("imported_at", sa.DateTime()),
        ],
        "events": [
            sa.Column("price_basis", sa.Text()),
            sa.Column("currency", sa.Text()),
            sa.Column("poa", sa.Boolean(), nullable=False, server_default=sa.false()),
            sa.Column("imported", sa.Boolean(), nullable=False, server_default=sa.false()),
        ],
        "pages": [
            sa.Column("fresh_at", sa.DateTime()),
            sa.Column("digest", sa.Text()),
            sa.Column("canonical_url", sa.Text()),
            sa.Column("position", sa.Integer()),
        ],
    }
    for table, added in columns.items():
        for column in added:
            op.add_column(table, column)
    op.create_table(
        "hints",
        sa.Column("source_id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("stuck_validators", sa.Boolean(), nullable=False),
        sa.Column("restamps", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name="fk_hints_source_id"),
        sa.PrimaryKeyConstraint("source_id", name="pk_hints"),
    )
    for statement in _SECOND_LOOKS:
        op.execute(statement)
