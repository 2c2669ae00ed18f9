import asyncio

import pytest

from crawl_assets.model import Source
from crawl_assets.sitemaps import pages_seen
from crawl_assets.sitemaps.lists import listed_cars
from crawl_assets.sitemaps.memory import Memory
from crawl_assets.sitemaps.walker import Walker
from resources.fetcher import Fetcher
from tests.limits.sites import EXCESSES
from tests.limits.trial import SOUND_CARS, run_trial
from tests.webserver import serving


@pytest.fixture(scope="module")
def trial():
    """All the sites in one pass, which dies if it goes over its cap on memory or time."""
    return run_trial(EXCESSES, small=True)


@pytest.mark.parametrize("name", EXCESSES)
def test_a_site_past_a_limit_is_refused_in_plain_words(trial, name):
    row, expected = trial.sources[name], EXCESSES[name]
    assert expected.words in (row["last_note"] or "")
    assert row["last_outcome"] == expected.outcome
    assert row["live_listings"] or expected.outcome != "complete"


def test_the_sound_dealer_beside_them_loses_nothing(trial):
    assert (trial.sources["sound"]["last_outcome"], trial.sources["sound"]["live_listings"]) == (
        "complete",
        SOUND_CARS,
    )


def test_no_connection_is_made_to_an_address_that_is_not_allowed(trial):
    assert not trial.outside_was_reached


@pytest.mark.parametrize(
    ("module", "limit", "value", "words"),
    [
        (pages_seen, "MAX_WORK_SECONDS", 0, "took over our limit of 0 s to read"),
        (listed_cars, "MAX_URLS", 3, "took 3 of its stock lists' URLs, and there are more"),
    ],
)
def test_a_walk_ends_when_its_files_add_up_to_too_much(settings, monkeypatch, module, limit, value, words):
    async def walk(site):
        async with Fetcher(settings) as fetcher:
            source = Source(1, "acme", "Acme", site.url)
            return await Walker(fetcher, source, Memory(), settings.clock.now()).walk({})

    monkeypatch.setattr(module, limit, value)
    with serving() as site:
        EXCESSES["endless_pagination"].build(site)
        traversal = asyncio.run(walk(site)).traversal
    assert (words in traversal.note, traversal.outcome != "complete") == (True, True)
