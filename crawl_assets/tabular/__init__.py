"""Rows from a spreadsheet as people save it: any separator, a title above the header, loose headings."""

from crawl_assets.tabular.files import read_table
from crawl_assets.tabular.table import Layout, Row, Table, quoted, unread_notes

__all__ = ["Layout", "Row", "Table", "quoted", "read_table", "unread_notes"]
