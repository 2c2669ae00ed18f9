"""A plain HTTP client, so that the practice web is tested without the crawler that it serves."""

import gzip
import re
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urljoin, urlsplit

import lxml.html


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    raw: bytes

    @property
    def text(self):
        return (gzip.decompress(self.raw) if self.raw.startswith(b"\x1f\x8b") else self.raw).decode()

    @property
    def tree(self):
        return lxml.html.fromstring(self.text)

    @property
    def shown(self):
        return " ".join(self.tree.xpath("//main//text()[not(parent::script)]"))

    @property
    def locs(self):
        return re.findall(r"<loc>([^<]*)</loc>", self.text)


def get(url, etag=None, encoding="gzip", timeout=20):
    parts = urlsplit(url)
    headers = {"Accept-Encoding": encoding} | ({"If-None-Match": etag} if etag else {})
    with closing(HTTPConnection(parts.netloc, timeout=timeout)) as connection:
        connection.request("GET", url.removeprefix(f"http://{parts.netloc}"), headers=headers)
        with connection.getresponse() as response:
            return Answer(response.status, response.headers, response.read())


def sitemaps(home):
    """The site's files of URLs."""
    named = re.search(r"Sitemap: (\S+)", get(f"{home}robots.txt").text)
    root = get(named[1] if named else f"{home}sitemap.xml")
    if root.status != 200:
        return []
    return [get(child) for child in root.locs] if "<sitemapindex" in root.text else [root]


def indexed_urls(home):
    if files := sitemaps(home):
        return {url for file in files for url in file.locs}
    urls, pages = set(), ["used-cars"]
    while pages:
        tree = get(urljoin(home, pages[0])).tree
        urls |= {urljoin(home, link) for link in tree.xpath("//article/a/@href")}
        pages = tree.xpath("//a[@rel='next']/@href")
    return urls
