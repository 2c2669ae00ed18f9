"""AdTorque Edge. Known from others' scrapers, and not from a saved page."""

from crawl_assets.pages.platforms import Platform
from crawl_assets.pages.template.rules import Rule

PLATFORM = Platform(
    "AdTorque Edge",
    signs=("/stock/details/OAG-AD-", "adtorqueedge.com"),
    rules=(Rule("odometer_km", "//b[normalize-space()='Kilometres:']/following-sibling::span[1]"),),
)
