"""Crawlee's Parsel crawler, with XPath written for each site."""

import asyncio
import json
import re
import sys
from itertools import chain, zip_longest
from pathlib import Path
from urllib.parse import urlsplit

import uvloop
from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
from crawlee.http_clients import HttpClient, ImpitHttpClient
from crawlee.storage_clients import MemoryStorageClient

from benchmarks.peers.by_hand import CAR_URL, read_car

_MOST_IN_FLIGHT = 32


async def _car_urls(client: HttpClient, sitemap: str) -> list[str]:
    content = await (await client.send_request(sitemap)).read()
    urls = re.findall(r"<loc>([^<]+)</loc>", content.decode())
    return [url for url in urls if CAR_URL.search(url)]


async def crawl(sites: dict[str, str]) -> list[dict[str, object]]:
    async with ImpitHttpClient() as client:
        by_site = await asyncio.gather(*(_car_urls(client, sitemap) for sitemap in sites))
    names = {urlsplit(sitemap).netloc: site for sitemap, site in sites.items()}
    cars = []

    async def read(context: ParselCrawlingContext) -> None:
        url = context.request.url
        cars.append(read_car(url, context.selector, names[urlsplit(url).netloc]))

    # Taking the hosts in turn, with a total limit, stands in for a limit on each host.
    in_flight = min(_MOST_IN_FLIGHT, 2 * len(sites))
    crawler = ParselCrawler(
        request_handler=read,
        concurrency_settings=ConcurrencySettings(in_flight, in_flight, desired_concurrency=in_flight),
        storage_client=MemoryStorageClient(),
        use_session_pool=False,
        retry_on_blocked=False,
        configure_logging=False,
    )
    await crawler.run([url for url in chain.from_iterable(zip_longest(*by_site)) if url])
    return cars


if __name__ == "__main__":
    sites_file, out = map(Path, sys.argv[1:])
    found = uvloop.run(crawl(json.loads(sites_file.read_text())))
    out.write_text("".join(f"{json.dumps(car)}\n" for car in found))
