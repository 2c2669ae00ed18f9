"""EasyCars, by its credit or its files' host. Its markup is not known."""

from crawl_assets.pages.platforms import Platform

PLATFORM = Platform("EasyCars", signs=("easycars.com.au",))
