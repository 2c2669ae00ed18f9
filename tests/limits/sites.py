"""A site for each limit that goes past it, and the words that the operator should then read."""

import gzip
import itertools
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import brotli
from backports import zstd

from crawl_assets.pages import tree
from crawl_assets.pages.data import stock
from crawl_assets.sitemaps import parsing, sitemap_tree
from resources.fetcher import client, unpacking
from tests.sitemaps.dealer import add_cars, car_page, index, links, page, urlset
from tests.webserver import Response, redirect

GZIP = {"Content-Encoding": "gzip"}
# Loopback, but outside the 127.0.0.1/32 that the trial allows. It listens there, and must hear nothing.
OUTSIDE = "127.0.0.2"
NAME_OUTSIDE = "private.example"  # the trial's own resolver gives OUTSIDE for it


@dataclass
class Excess:
    build: Callable
    outcome: str
    words: str


EXCESSES = {}


def excess(outcome, words):
    def register(build):
        EXCESSES[build.__name__] = Excess(build, outcome, words)

    return register


def endless(piece, start=b""):
    return itertools.chain([start], itertools.repeat(piece))


def bomb(start, filler):
    """A gzip stream that never ends. Each piece of it is a megabyte unpacked."""
    packer = zlib.compressobj(wbits=31)
    head = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    return endless(packer.compress(filler * (2**20 // len(filler))) + packer.flush(zlib.Z_FULL_FLUSH), head)


def drip(site, start):
    yield start
    while not site.closing.wait(0.2):
        yield b" "


def one_car_answers(site, answer):
    (url,) = add_cars(site, 1)
    site.routes |= {"/sitemap.xml": urlset([url]), url.removeprefix(site.url): answer}


def stock_list(site, body):
    site.routes |= {"/": page('<a href="/stock">Stock</a>'), "/stock": page(body)}


@excess("failed", "the reply is larger than our limit")
def endless_page(site):
    one_car_answers(site, lambda _: Response(200, endless(b"<p>car</p>" * 10_000)))


@excess("failed", "the reply is larger than our limit")
def page_that_unpacks_for_ever(site):
    one_car_answers(site, lambda _: Response(200, bomb(b"<html>", b" "), GZIP))


@excess("failed", "the reply is larger than our limit")
def page_of_endless_zstd(site):
    frames = endless(zstd.compress(bytes(2**24)))
    one_car_answers(site, lambda _: Response(200, frames, {"Content-Encoding": "zstd"}))


@excess("failed", "the reply is larger than our limit")
def page_of_dense_brotli(site):
    packer = brotli.Compressor(quality=1)
    packed = b"".join(packer.process(bytes(client.MAX_BYTES)) for _ in range(100)) + packer.finish()
    one_car_answers(site, Response(200, packed, {"Content-Encoding": "br"}))


@excess("failed", "the packed reply is larger than our limit")
def packed_page_of_padding(site):
    one_car_answers(site, lambda _: Response(200, endless(bytes(100_000), gzip.compress(b"<html>")), GZIP))


@excess("failed", "the reply is packed with gzip, gzip")
def page_packed_twice(site):
    twice = gzip.compress(gzip.compress(bytes(2**20)))
    one_car_answers(site, Response(200, twice, {"Content-Encoding": "gzip, gzip"}))


@excess("failed", "did not finish its reply in time")
def trickling_page(site):
    one_car_answers(site, lambda _: Response(200, drip(site, b"<html>")))


@excess("partial", "gave only its first 1 URLs: the site did not finish its reply in time")
def trickling_sitemap(site):
    start = urlset(add_cars(site, 1)).removesuffix("</urlset>").encode()
    site.routes["/sitemap.xml"] = lambda _: Response(200, drip(site, start))


@excess("failed", "still redirects after 10 hops")
def endless_redirects(site):
    hops = itertools.count()
    site.routes["/sitemap.xml"] = lambda _: redirect(f"/sitemap.xml?hop={next(hops)}")


@excess("complete", "")
def endless_robots_txt(site):
    site.routes["/robots.txt"] = lambda _: Response(200, endless(b"Disallow: /*a*a*a*a*a*a*a*a*b\n" * 1000))
    site.routes["/sitemap.xml"] = urlset(add_cars(site, 1))


@excess("partial", "gave only its first 1 URLs: the reply is larger than our limit")
def sitemap_that_unpacks_for_ever(site):
    start = urlset(add_cars(site, 1)).removesuffix("</urlset>").encode()
    site.routes["/sitemap.xml"] = lambda _: Response(200, bomb(start, b"<!--" + b" " * 1000 + b"-->"), GZIP)


@excess("partial", "has more tags or lines than our limit")
def sitemap_of_nested_tags(site):
    start = urlset(add_cars(site, 1)).removesuffix("</urlset>").encode()
    site.routes["/sitemap.xml"] = gzip.compress(start + b"<a>" * (2 * parsing.MAX_PARTS), 1)


@excess("failed", "is a damaged gzip file")
def sitemap_of_empty_gzip_members(site):
    site.routes["/sitemap.xml"] = gzip.compress(b"") * (10 * unpacking.MOST_MEMBERS)


@excess("partial", "has no usable URL in 2 of 3 entries")
def xml_entities(site):
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    declared = f'<!DOCTYPE urlset [<!ENTITY e0 "ha">{laughs}<!ENTITY far SYSTEM "{site.outside}/entity">]>'
    entries = [*add_cars(site, 1), f"{site.url}/&e9;", f"{site.url}/&far;"]
    site.routes["/sitemap.xml"] = declared + urlset(entries)


@excess("partial", "read 10 of 11 sitemap files (our limit is indexes 10 deep)")
def endless_nested_indexes(site):
    depths = itertools.count()
    site.routes["/sitemap.xml"] = lambda _: index([f"{site.url}/sitemap.xml?depth={next(depths)}"])


@excess("partial", "sitemap files (our limit)")
def too_many_sitemaps(site):
    children = [f"{site.url}/part.xml?n={n}" for n in range(20 * sitemap_tree.MAX_FILES)]
    site.routes |= {"/sitemap.xml": index(children), "/part.xml": urlset(add_cars(site, 1))}


@excess("partial", "sitemap files (our limit)")
def too_many_missing_sitemaps(site):
    site.routes["/sitemap.xml"] = index(f"{site.url}/{n}.xml" for n in range(20 * sitemap_tree.MAX_FILES))


@excess("partial", "or more URLs (our limit)")
def too_many_urls_in_one_sitemap(site):
    pages = (f"{site.url}/blog/{n}" for n in range(2 * parsing.MAX_ENTRIES))
    site.routes["/sitemap.xml"] = "\n".join([*add_cars(site, 1), *pages])


@excess("partial", "sitemap files (our limit)")
def long_urls_in_many_sitemaps(site):
    def part(request):
        count = sitemap_tree.MAX_URL_CHARACTERS // 8000
        return urlset(f"{site.url}/blog/{request.path[-1]}/{n}/{'a' * 1900}" for n in range(count))

    children = [f"{site.url}/cars.xml", *(f"{site.url}/part.xml?n={n}" for n in range(10))]
    site.routes |= {
        "/sitemap.xml": index(children),
        "/cars.xml": urlset(add_cars(site, 1)),
        "/part.xml": part,
    }


@excess("partial", "or more pages (our limit is")
def endless_pagination(site):
    def next_page(request):
        number = int(request.path.partition("page=")[2] or 1)
        more = f'<a rel="next" href="/stock?page={number + 1}">Next</a>'
        return page(links([f"/car/2019-kia-rio-{1000 + number}"]) + more)

    stock_list(site, "")
    site.routes["/stock"] = next_page
    site.otherwise = lambda request: car_page() if request.path.startswith("/car/") else Response(404)


@excess("partial", "larger in all than our limit")
def many_large_pages(site):
    large = page("<!--" + " " * (client.MAX_BYTES // 2) + "-->")
    urls = [f"{site.url}/{folder}/2019-kia-rio-{1000 + n}" for n in range(20) for folder in ("a", "b")]
    site.routes["/sitemap.xml"] = urlset(urls)
    site.otherwise = lambda request: large if "kia" in request.path else Response(404)


@excess("failed", "is nested too deep to be read to its end")
def nested_stock_list(site):
    stock_list(site, links(add_cars(site, 1)) + '<div data-href="/a" class="pager">word ' * 5000)


@excess("failed", "tags, and our limit is")
def stock_list_of_tags(site):
    stock_list(site, "<b>x</b>" * tree.MAX_TAGS)


@excess("failed", "attributes, and our limit is 1,000")
def stock_list_of_attributes(site):
    stock_list(site, f"<a {' '.join(f'a{n}' for n in range(client.MAX_BYTES // 10))}>")


@excess("partial", "holds more data than our limit")
def wide_json_in_a_stock_list(site):
    wide = f'<script>{{"make":[{"{}," * 2 * stock.MOST_OBJECTS}{{}}]}}</script>'
    stock_list(site, links(add_cars(site, 1)) + wide)


@excess("complete", "")
def nested_json_in_a_stock_list(site):
    nested = "".join(
        f'<script>{start}{{"make":{"[" * (client.MAX_BYTES // 4)}</script>' for start in ("", "x=")
    )
    stock_list(site, links(add_cars(site, 1)) + nested)


@excess("complete", "")
def nested_json_in_a_cars_page(site):
    depth = client.MAX_BYTES // 20
    nested = f'<script type="application/ld+json">{{"make":{"[" * depth}{"]" * depth}}}</script>'
    one_car_answers(site, car_page() + nested)


@excess("complete", "")
def nested_html_in_a_cars_page(site):
    one_car_answers(site, car_page() + "<div>" * (tree.MAX_TAGS // 2))


@excess("failed", f"{OUTSIDE} is not a public address")
def redirect_to_a_private_address(site):
    site.routes["/sitemap.xml"] = redirect(f"{site.outside}/sitemap.xml")


@excess("failed", f"{OUTSIDE} is not a public address")
def sitemap_entry_at_a_private_address(site):
    site.routes["/sitemap.xml"] = urlset([f"{site.outside}/car/2019-kia-rio-1000"])


@excess("partial", f"{OUTSIDE} is not a public address")
def name_that_resolves_to_a_private_address(site):
    elsewhere = site.outside.replace(OUTSIDE, NAME_OUTSIDE)
    site.routes["/sitemap.xml"] = index([f"{site.url}/cars.xml", f"{elsewhere}/more.xml"])
    site.routes["/cars.xml"] = urlset(add_cars(site, 1))
