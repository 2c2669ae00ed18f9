"""AdTorque Edge. Known from others' scrapers, and not from a saved page."""

from crawl_assets.pages.platforms import Platform
from crawl_assets.pages.template.rules import KEYS, Rule

PLATFORM = Platform(
    "AdTorque Edge",
    signs=("/stock/details/OAG-AD-", "adtorqueedge.com"),
    rules=(Rule("body", "vehicle.body", KEYS),),
)
