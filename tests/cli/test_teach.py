"""The operator gives one page's right value, and the whole site is read that way."""

from dataclasses import dataclass

import pytest

from crawl_assets.store.templates import failing_rules
from tests.dealers import Advert, advert

# Each keeps the real price where the judge does not look, beside a dearer one that it takes.
HIDING_PLACES = {
    "a label of its own": "<table><tr><th>Yours today</th><td>{price}</td></tr></table>",
    "a class": '<div class="x1"><span class="x2">{price}</span></div>',
    "a sentence": "<p>Repayments on ${dearer:,} less our discount, or ${price:,}, are low.</p>",
    "an attribute": '<div id="calc" data-principal="{price}"></div>',
    "script data": '<script>var loan = {{"quote": {{"principal": {price}}}}};</script>',
    "a position": "<div><div><i>{km}</i><i>{price}</i></div></div>",
}


@dataclass
class Misread(Advert):
    place: str = HIDING_PLACES["a class"]

    def html(self, banner=""):
        real = self.place.format(price=self.price, dearer=self.price + 3000, km=self.km)
        return (
            f'<main><h1>{self.year} {self.make} {self.model}</h1><p class="price">${self.price + 3000:,}</p>'
            f"<p>Odometer: {self.km:,} km</p><p>VIN: {self.vin}</p>{real}</main>"
        )


def misread_dealer(watch, cars=6, **changes):
    return watch.crawled_dealer([Misread(**vars(advert(number)), **changes) for number in range(cars)])


def teach(yardwatch, dealer, *lesson):
    return yardwatch("teach", dealer.key, dealer.url + dealer.path(1), *(lesson or ["price=20010"]))


def overcharges(watch, dealer):
    prices = {car.km: car.price for car in dealer.cars.values()}
    return {row["price"] - prices[row["odometer_km"]] for row in watch.listings()}


@pytest.mark.parametrize("place", HIDING_PLACES.values(), ids=HIDING_PLACES)
def test_one_right_price_corrects_every_car_at_the_next_crawl(watch, yardwatch, place):
    dealer = misread_dealer(watch, place=place)
    assert overcharges(watch, dealer) == {3000}
    taught = teach(yardwatch, dealer)
    assert taught.status == 0
    assert [dealer.url + dealer.path(4), "price", "23040", "20040"] in map(str.split, taught.out.splitlines())
    watch.rotation()
    assert overcharges(watch, dealer) == {0}
    assert watch.news() == ["corrected"] * 6


def test_a_seller_s_cut_is_still_a_price_change_and_forgetting_is_not(either_watch, yardwatch):
    dealer = misread_dealer(either_watch)
    teach(yardwatch, dealer, "Price=$20,010")
    either_watch.deep()
    either_watch.news()
    dealer.edit(2, price=19_000)
    either_watch.deep()
    assert either_watch.news() == ["price_changed"]
    assert yardwatch("teach", dealer.key, "--forget", "price").status == 0
    either_watch.deep()
    assert (either_watch.news(), overcharges(either_watch, dealer)) == (["corrected"] * 6, {3000})


def test_an_xpath_needs_no_page_and_the_key_alone_shows_it(watch, yardwatch):
    dealer = misread_dealer(watch)
    assert yardwatch("teach", dealer.key, "--xpath", 'price=//span[@class="x2"]').status == 0
    watch.deep()
    assert overcharges(watch, dealer) == {0}
    shown = yardwatch("teach", dealer.key).out
    assert 'price: //span[@class="x2"]' in shown
    assert "heading: main > h1" in shown


def test_a_dry_run_shows_the_effect_and_stores_nothing(watch, yardwatch):
    dealer = misread_dealer(watch)
    assert "20040" in teach(yardwatch, dealer, "price=20010", "--dry-run").out
    assert watch.rows("taught_rules") == []


@pytest.mark.parametrize(
    ("markup", "lesson", "field", "value"),
    [
        ("<p>Hue: Red</p>", "color=red", "colour", "Red"),
        ('<span class="q">{km}</span>', "odometer=69,203", "odometer_km", round(advert(3).km * 1.609344)),
        ('<span class="q">K{km}</span>', "stock_number=K43001", "stock_number", f"K{advert(3).km}"),
        ('<span class="q"></span>', '--xpath=reserved=//span[@class="q"]', "reserved", True),
    ],
)
def test_other_fields_can_be_taught(watch, yardwatch, markup, lesson, field, value):
    dealer = misread_dealer(watch, cars=4, place=markup)
    assert teach(yardwatch, dealer, lesson).status == 0
    watch.deep()
    assert [row[field] for row in watch.listings() if row["vin"] == advert(3).vin] == [value]


def test_a_site_that_gave_no_cars_gives_them_once_taught(watch, yardwatch):
    class Unread(Advert):
        def html(self, banner=""):
            name = f"<h1>{self.year} {self.make} {self.model}</h1>"
            return f'{name}<i class="a">{self.price}</i><i class="b">{self.km}</i>'

    dealer = watch.crawled_dealer([Unread(**vars(advert(number))) for number in range(6)])
    assert watch.listings() == []
    assert teach(yardwatch, dealer, "price=20010", "odometer_km=43001").status == 0
    watch.deep()
    assert (len(watch.listings()), overcharges(watch, dealer)) == (6, {0})


def test_a_rule_that_stops_matching_is_reported_and_changes_no_price(watch, yardwatch):
    def failing():
        with watch.database.read() as connection:
            return [rule.field for rule in failing_rules(connection)]

    dealer = misread_dealer(watch)
    teach(yardwatch, dealer)
    watch.deep()
    assert failing() == []
    for number in range(6):
        dealer.edit(number, place='<span class="redesigned">{price}</span>')
    watch.deep()
    assert failing() == ["price"]
    assert "no match on the last 6 pages" in yardwatch("teach", dealer.key).out
    assert "price_changed" not in watch.news()


def test_taught_rules_survive_a_backup(watch, yardwatch, tmp_path, monkeypatch):
    dealer = misread_dealer(watch)
    teach(yardwatch, dealer)
    shown = yardwatch("teach", dealer.key).out
    assert yardwatch("backup", tmp_path / "copy.zip").status == 0
    monkeypatch.setenv("YARDWATCH_HOME", str(tmp_path / "another"))
    assert yardwatch("restore", tmp_path / "copy.zip").status == 0
    assert yardwatch("teach", dealer.key).out == shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["PAGE", "price=31337"], "does not give 31337 as its price"),
        (["PAGE", "price=cheap"], "cannot be a car's price"),
        (["PAGE", "prize=20010"], "no field 'prize'"),
        (["PAGE", "20010"], "should be a field and its value"),
        (["PAGE", "price=20010", "price=20020"], "given twice"),
        (["PAGE"], "right value too"),
        (["price=20010"], "is not a page's address"),
        (["http://127.0.0.1:1/car", "price=20010"], "is not on yard-1's site"),
        (["PAGE", "--xpath", "price=//span["], "is not an XPath"),
        (["PAGE", "--xpath", "price=//h1"], "which is not a price"),
        (["--xpath", "price=//blink"], "finds nothing"),
        (["--forget", "price"], "no taught rule for price"),
    ],
)
def test_a_lesson_that_cannot_be_taken_names_the_cause(watch, yardwatch, arguments, cause):
    dealer = misread_dealer(watch, cars=2)
    page = dealer.url + dealer.path(1)
    refused = yardwatch("teach", dealer.key, *(page if each == "PAGE" else each for each in arguments))
    assert (refused.status, cause in refused.err, watch.rows("taught_rules")) == (2, True, []), refused.err
