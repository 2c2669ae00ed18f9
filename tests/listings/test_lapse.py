import threading

from crawl_assets.listings import ledger
from crawl_assets.listings.lifecycle import InIndex
from crawl_assets.sources.queries import get_source
from tests.webserver import Response


def test_a_listing_lapses_after_14_unseen_days_and_not_before(either_watch):
    dealer = either_watch.crawled_dealer(2)
    either_watch.wait(days=13, hours=23)
    assert either_watch.lapse() == {}
    either_watch.wait(hours=1)
    assert either_watch.lapse() == {dealer.key: 2}
    assert either_watch.news() == ["lapsed", "lapsed"]


def test_when_a_dealer_answers_again_its_lapsed_cars_are_relisted_or_delisted(watch):
    dealer = watch.crawled_dealer(3)
    dealer.everything = Response(503)
    watch.wait(days=14)
    watch.deep()
    watch.lapse()
    assert watch.news() == ["lapsed"] * 3
    dealer.everything = None
    dealer.remove(1)
    watch.deep()
    assert watch.news() == ["relisted", "relisted", "delisted"]
    assert "at an unknown time" in watch.events()[-1]["evidence"]


def test_a_lapse_never_takes_a_listing_that_a_crawl_has_seen_and_not_yet_saved(either_watch, monkeypatch):
    dealer = either_watch.crawled_dealer(2)
    either_watch.wait(days=15)
    with either_watch.database.read() as connection:
        source = get_source(connection, dealer.key)
    editing, found_them_stale = ledger.editing, threading.Event()
    lapsing = threading.Thread(target=either_watch.lapse)
    with editing(either_watch.database, source) as stock:
        monkeypatch.setattr(ledger, "editing", lambda *given: editing(*given, found_them_stale.set))
        seen = stock.see(stock.live()[0], InIndex(), either_watch.settings.clock.now())
        lapsing.start()
        assert found_them_stale.wait(30)
        ledger.save(either_watch.database, stock)
    lapsing.join()
    assert [each["url"] for each in either_watch.listings("live")] == [seen.url]
    assert either_watch.news() == ["lapsed"]
