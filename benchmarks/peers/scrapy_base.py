"""The sitemap spider and the settings that both Scrapy peers use."""

import json
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
from scrapy.spiders import SitemapSpider

from benchmarks.peers.by_hand import CAR_URL


class SlotPerPort(BaseSpiderMiddleware):
    """Scrapy limits requests by host name, and would take every yard for one host."""

    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        request.meta["download_slot"] = urlsplit(request.url).netloc
        return request


class CarSpider(SitemapSpider):
    sitemap_rules = ((CAR_URL, "parse"),)

    def __init__(self, sites: dict[str, str], **options: Any) -> None:
        super().__init__(**options)
        self.sitemap_urls = list(sites)
        self.sites = {urlsplit(sitemap).netloc: site for sitemap, site in sites.items()}


def crawl(spider: type[CarSpider]) -> None:
    sites, out = map(Path, sys.argv[1:])
    process = AsyncCrawlerProcess(
        {
            "ASYNCIO_EVENT_LOOP": "uvloop.Loop",
            "CONCURRENT_REQUESTS": 64,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
            "COOKIES_ENABLED": False,
            "DOWNLOAD_DELAY": 0,
            "FEEDS": {out: {"format": "jsonlines", "overwrite": True}},
            "HTTPPROXY_ENABLED": False,
            "LOG_LEVEL": "ERROR",
            "REMOTE_CONTROL_ENABLED": False,
            "SPIDER_MIDDLEWARES": {SlotPerPort: 1},
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(spider, sites=json.loads(sites.read_text()))
    process.start()
