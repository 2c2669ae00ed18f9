"""A watch's news knows its source, and stock numbers are indexed without their leading zeros."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.drop_index("ix_listings_stock_number", "listings")
    op.create_index(
        "ix_listings_stock_number", "listings", [sa.text("ltrim(lower(stock_number), '0')"), "year"]
    )
    op.add_column("watch_news", sa.Column("source_id", sa.Integer()))
    news, connection = (
        sa.table("watch_news", sa.column("words", sa.Text), sa.column("source_id")),
        op.get_bind(),
    )
    if connection.scalar(sa.select(sa.func.count()).select_from(news)):
        words = news.c.words + ":"
        for source_id, name in connection.execute(sa.text("SELECT id, name FROM sources")).all():
            names_it = (words.contains(f" · {name}{after}", autoescape=True) for after in (":", ",", " · "))
            connection.execute(news.update().where(sa.or_(*names_it)).values(source_id=source_id))
