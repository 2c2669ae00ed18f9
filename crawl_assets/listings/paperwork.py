"""Moved to `attempts`."""

from crawl_assets.listings.attempts import file_traversal, finish_pass, record_pass
from crawl_assets.listings.attempts import past_attempts as paperwork_of

__all__ = ["file_traversal", "finish_pass", "paperwork_of", "record_pass"]
