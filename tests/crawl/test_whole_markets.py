"""Whole crawls of the practice web and of real pages."""

import json
from dataclasses import replace
from urllib.parse import urlsplit

from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from tests.endurance.truth import wrong_listings
from tests.webserver import serving


def test_1044_yards_all_get_a_complete_traversal_and_every_car_its_price(watch, yardwatch, tmp_path):
    market = Market(7, 1044, cars=3)
    with PracticeWeb(market, page_kb=10) as web:
        web.write_sources(tmp_path / "yards.csv")
        for command in (("sources", "import", tmp_path / "yards.csv"), ("run", "deep"), ("run", "boards")):
            assert yardwatch(*command).status == 0
    assert [row["last_outcome"] for row in yardwatch("export", "sources", "--format", "jsonl").rows] == [
        "complete"
    ] * 1044
    assert (
        wrong_listings(market, market.start, yardwatch("export", "listings", "--format", "jsonl").rows) == []
    )
    assert all(row["passed"] for row in yardwatch("check", "--format", "jsonl").rows)


def test_each_physical_car_has_one_vehicle_id_and_no_host_has_three_requests_at_once(watch):
    market = Market(3, 16, cars=12, marketplace_cars=90)
    watch.settings = replace(watch.settings, workers=2)
    with PracticeWeb(market, page_kb=10, latency=0.01) as web:
        for yard in market.yards:
            watch.add_source(yard.key, web.url(yard), yard.kind)
        watch.deep()
        assert max(each.most_in_flight for each in web.stats().values()) == 2
    pairs = {(row["stock_number"], row["vehicle_id"]) for row in watch.listings()}
    assert len({stock for stock, _ in pairs}) == len({vehicle for _, vehicle in pairs}) == len(pairs)
    assert len(pairs) < len(watch.listings())


def test_real_pages_behind_a_sitemap_arrive_as_listings(watch, shared_data):
    manifest = [
        json.loads(line) for line in (shared_data / "pages" / "manifest.jsonl").read_text().splitlines()
    ]
    pages = {f"/stock/{page['file']}": page for page in manifest if page["file"].endswith(".html")}
    with serving() as site:
        site.routes |= {
            path: (shared_data / "pages" / page["file"]).read_bytes() for path, page in pages.items()
        }
        site.routes["/sitemap.xml"] = "\n".join(site.url + path for path in pages)
        watch.add_source("real", site.url)
        watch.deep()
    found = {urlsplit(row["url"]).path: row for row in watch.listings("live")}
    cars = {path: page for path, page in pages.items() if page["kind"] == "vehicle"}
    assert {path for path, page in cars.items() if page.get("english", True)} <= found.keys() <= cars.keys()
    for path, row in found.items():
        for name in ("year", "price"):
            right = cars[path]["expect"].get(name)
            unread = row[name] is None and not cars[path].get("english", True)
            assert unread or row[name] in (right if isinstance(right, list) else [right]), (path, name)
