"""Scrapy, with XPath written for each site."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from benchmarks.peers.by_hand import read_car
from benchmarks.peers.scrapy_base import CarSpider, crawl


class XPathSpider(CarSpider):
    name = "xpath"

    def parse(self, response: Any, **_: Any) -> Iterator[dict[str, object]]:
        yield read_car(response.url, response.selector, self.sites[urlsplit(response.url).netloc])


if __name__ == "__main__":
    crawl(XPathSpider)
