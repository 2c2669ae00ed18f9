"""A stock file of any format as one table."""

from crawl_assets.feeds import amounts
from crawl_assets.feeds.records import Sheet, sheet_of
from crawl_assets.tabular import Layout
from crawl_assets.tabular.files import JSON, MARKUP, opened, table_in
from crawl_assets.tabular.workbooks import SHEET_IN_MARKUP
from crawl_assets.vocabulary.fields import FIELDS

LAYOUT = Layout(
    columns={
        field.name: [heading for word in field.as_heading for heading in (word, f"vehicle {word}")]
        for field in FIELDS
    }
    | {"in_stock": ("available", "is available", "in stock", "is in stock", "active", "is active")},
    needs=("make", "model", "vin", "price", "name"),
    takes_all=True,
    is_other=amounts.is_another_amount,
)


def sheet_in(data: bytes, origin: str) -> Sheet:
    """The readers of JSON and XML load much, so they are imported for those files alone."""
    content = opened(data, origin)
    if isinstance(content, str) and JSON.match(content):
        from crawl_assets.feeds.json_feed import json_sheet

        return json_sheet(origin, content, LAYOUT)
    if isinstance(content, str) and MARKUP.match(content) and not SHEET_IN_MARKUP.match(content, 0, 2000):
        from crawl_assets.feeds.xml_feed import xml_records

        return sheet_of(origin, xml_records(origin, content, LAYOUT), LAYOUT)
    return Sheet(table_in(content, origin, LAYOUT))
