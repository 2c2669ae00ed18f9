"""What the visits of one shard share."""

from dataclasses import dataclass

from crawl_assets.crawl.plan import Plan
from crawl_assets.listings.evidence import Evidence
from resources.clock import Clock
from resources.database import Database
from resources.fetcher import Fetcher


@dataclass(frozen=True, slots=True)
class VisitContext:
    plan: Plan
    database: Database
    fetcher: Fetcher
    clock: Clock
    evidence: Evidence
