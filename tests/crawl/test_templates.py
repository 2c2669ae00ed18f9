"""A site's template is kept between crawls."""

from dataclasses import dataclass

import pytest

from crawl_assets.crawl.visits import templates
from crawl_assets.pages import site_reader
from tests.dealers import Advert, advert


@pytest.fixture
def judged(monkeypatch):
    """The URLs that the judge reads."""
    urls, judge = [], site_reader.read_outline
    monkeypatch.setattr(site_reader, "shared_templates", {})
    monkeypatch.setattr(site_reader, "SAMPLE", 10**9)
    monkeypatch.setattr(site_reader, "read_outline", lambda *page: urls.append(page[1]) or judge(*page))
    return urls


def in_a_new_process(judged):
    site_reader.shared_templates.clear()
    judged.clear()


def test_a_later_crawl_reads_new_cars_by_the_stored_template_and_a_cut_by_the_judge(either_watch, judged):
    dealer = either_watch.crawled_dealer(8)
    in_a_new_process(judged)
    dealer.add(advert(8))
    dealer.edit(2, price=19_000)
    either_watch.deep()
    assert sorted(either_watch.news()) == ["listed", "price_changed"]
    assert [url for url in judged if "/used-cars/" in url] == [dealer.url + dealer.path(2)]


def test_another_release_learns_the_template_again(watch, judged, monkeypatch):
    dealer = watch.crawled_dealer(8)
    in_a_new_process(judged)
    monkeypatch.setattr(templates, "_release", lambda: "the next")
    path = dealer.add(advert(8))
    watch.deep()
    assert dealer.url + path in judged


@dataclass
class Ribboned(Advert):
    def html(self, banner=""):
        return super().html('<div class="ribbon">SOLD</div>')


@pytest.mark.parametrize("from_the_start", [True, False])
def test_cars_that_the_list_shows_stay_live_when_every_page_has_a_sold_ribbon(watch, from_the_start):
    dealer = watch.dealer(12)
    cards = "".join(
        f'<div><a href="{path}">{car.year} {car.make} {car.model}</a><p>${car.price:,}</p></div>'
        for path, car in dealer.cars.items()
    )
    dealer.site.routes["/"] = '<h1>Welcome</h1><a href="/used-cars">Used cars</a>'
    dealer.site.routes["/used-cars"] = f"<h1>Used cars</h1><p>12 cars found</p>{cards}"
    if not from_the_start:
        watch.deep()
    for path, car in dealer.cars.items():
        dealer.cars[path] = Ribboned(**vars(car))
        dealer.edit(car.number)
    for _ in range(3):
        watch.deep()
        watch.wait(hours=12)
    assert [(row["status"], row["doubt"]) for row in watch.listings()] == [("live", None)] * 12
    assert (watch.held(), set(watch.news())) == (0, {"listed"})
