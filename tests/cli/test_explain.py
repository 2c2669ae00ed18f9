from tests.dealers import advert
from tests.webserver import Response

SOLD = advert(1).html('<div class="banner">This vehicle has been sold</div>')


def test_a_dealer_who_says_that_car_is_not_sold_is_shown_the_page_that_said_so(either_watch, yardwatch):
    dealer = either_watch.crawled_dealer()
    url = dealer.url + dealer.remove(1, SOLD)
    either_watch.deep()
    told = yardwatch("explain", f"{url}/?utm_source=mail#photos").out
    assert "has been sold" in told
    assert "corroboration: complete traversal 2" in told
    delisting = yardwatch("explain", advert(1).vin.lower(), "--format", "jsonl").rows[-1]
    assert delisting["kind"] == "delisted"
    assert yardwatch("extract", delisting["saved_page"], "--format", "jsonl").rows[0]["verdict"] == "sold"


def test_an_old_address_tells_the_whole_story(watch, yardwatch):
    dealer = watch.crawled_dealer()
    old = dealer.url + dealer.remove(1)
    dealer.add(advert(1, price=15_000), "/used-cars/2016-mazda-cx-5-8001")
    watch.deep()
    kinds = [row["kind"] for row in yardwatch("explain", old, "--format", "jsonl").rows]
    assert kinds == ["listed", "moved", "price_changed", "last_read"]


def test_a_vin_tells_of_each_site_that_lists_the_car(watch, yardwatch):
    keys = {watch.dealer(2).key, watch.dealer([advert(1, vin=None)]).key}
    watch.deep()
    assert {row["source"] for row in yardwatch("explain", advert(1).vin, "--format", "jsonl").rows} == keys


def test_a_source_tells_of_its_traversals_and_the_pages_that_could_not_be_read(either_watch, yardwatch):
    dealer = either_watch.crawled_dealer()
    url = dealer.url + dealer.remove(1, "<p>\x1b[2J redesigned</p>")
    either_watch.deep()
    dealer.everything = Response(503)
    either_watch.deep()
    told = yardwatch("explain", dealer.key).out
    assert "traversal 3 was failed" in told
    assert "4 live, 1 unreadable" in told
    saved = yardwatch("explain", url, "--format", "jsonl").rows[-1]["saved_page"]
    assert yardwatch("extract", saved, "--format", "jsonl").rows[0]["verdict"] == "not_vehicle"


def test_a_url_that_never_gave_a_car_says_why(watch, yardwatch):
    dealer = watch.dealer()
    path = dealer.remove(1, Response(403), stays_in_index=True)
    watch.deep()
    assert "HTTP 403" in yardwatch("explain", dealer.url + path).out


def test_reread_reads_one_page_afresh_and_acts_on_it(watch, yardwatch):
    dealer = watch.crawled_dealer()
    path = dealer.remove(1, SOLD, stays_in_index=True)
    assert "Delisted" in yardwatch("reread", dealer.url + path).out
    dealer.site.routes[path] = advert(1).html()
    dealer.car_requests()
    assert "relisted" in yardwatch("reread", advert(1).vin).out
    assert (dealer.car_requests(), watch.news()) == ([path], ["delisted", "relisted"])
