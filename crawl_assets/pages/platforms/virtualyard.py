"""VirtualYard: a table of labelled specifics. Known from others' scrapers, and not from a saved page."""

from crawl_assets.pages.platforms import Platform

PLATFORM = Platform("VirtualYard", signs=("virtualyard.com.au",))
