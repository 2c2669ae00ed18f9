"""Sites whose stock is not in their pages, in a real browser and with no settings."""

from dataclasses import replace
from datetime import timedelta

import pytest

from crawl_assets.practice.habits import Loading
from crawl_assets.practice.market import Market
from crawl_assets.practice.web import PracticeWeb
from crawl_assets.practice.yards import WhenSold
from resources.clock import Clock
from tests.chromium import installed_chromium
from tests.endurance.truth import wrong_listings


@pytest.mark.parametrize("loading", Loading)
def test_every_car_is_found_and_later_passes_need_no_browser(watch, loading):
    installed_chromium()
    market = Market(4, 1, 30, even=True, loadings=[loading], when_sold=[WhenSold.NOT_FOUND])
    [yard] = market.yards
    with PracticeWeb(market, page_kb=10) as web:
        watch.add_source(yard.key, web.url(yard))
        scripts_fetched = []
        for day in (0, 3, 6):
            web.set_time(market.start + timedelta(days=day))
            watch.settings = replace(watch.settings, clock_offset=Clock.showing(web.now).offset)
            watch.deep()
            watch.deep(reread=True)
            assert wrong_listings(market, web.now, watch.listings()) == []
            scripts_fetched.append(web.stats(reset=True)[0].scripts > 0)
    assert scripts_fetched == [loading is not Loading.IFRAME, False, False]
    assert {row.outcome for row in watch.rows("traversals")} == {"complete"}
    assert {"delisted", "price_changed"} <= {row.kind for row in watch.rows("events")}
