"""What is known of how each site writes its pages."""

from sqlalchemy import JSON, Column, Integer, Table, Text

from crawl_assets.store.tables.columns import metadata, required, source_id

templates = Table(
    "templates",
    metadata,
    source_id(primary_key=True),
    Column("platform", Text),
    Column("design", Text),  # sites of one design share a template
    Column("release", Text),  # of Yardwatch, whose judge the template was learnt from
    Column("learnt", Text),  # as JSON, which is parsed only if no site of this design has been visited yet
    Column("template_text", JSON),
    Column("edition", Text),  # of the taught rules, when the site's cars were last all queued to be read
)

taught_rules = Table(
    "taught_rules",
    metadata,
    source_id(primary_key=True),
    required("field", Text, primary_key=True),
    required("place", Text),
    required("kind", Text),
    required("nth", Integer),
    required("misses", Integer),  # cars' pages running on which it found nothing
)
