"""Every change in what a seller asks is recorded, and only a real one is a cut."""

from dataclasses import replace

import pytest

from crawl_assets.listings.price_history import histories
from crawl_assets.store import tables
from tests.dealers import advert

DRIVE_AWAY, PLUS_COSTS = "Drive Away", "Excl. Govt. Charges"


def cuts(watch):
    with watch.database.read() as connection:
        found = [each.changes(watch.settings.clock.now()) for each in histories(connection)]
    return [(each.previous_price, each.price) for changes in found for each in changes]


def ask(watch, first, *later, hours=12):
    def terms(each):
        return dict(zip(("price", "basis"), each if isinstance(each, tuple) else (each, ""), strict=True))

    dealer = watch.crawled_dealer([advert(1, **terms(first))])
    for each in later:
        watch.wait(hours=hours)
        dealer.edit(1, **terms(each))
        watch.deep()


@pytest.mark.parametrize(
    ("prices", "news", "real"),
    [
        ((246_900, 24_690), "price_slipped", []),
        ((99_999, 10_590), "price_slipped", []),
        ((99_999, 45_000), "price_slipped", []),
        ((99_999, 94_990), "price_changed", [(99_999, 94_990)]),
        ((29_990, 14_990), "price_changed", [(29_990, 14_990)]),
        ((29_990, 2_999, 29_990), "price_slipped price_slipped", []),
        ((29_990, 2_999, 27_990), "price_slipped price_changed", [(29_990, 27_990)]),
        ((29_990, None, 26_990), "terms_changed price_changed", [(29_990, 26_990)]),
        ((None, 26_990), "terms_changed", []),
        (((29_990, DRIVE_AWAY), (28_500, PLUS_COSTS)), "terms_changed", []),
        (
            ((29_990, DRIVE_AWAY), (28_500, PLUS_COSTS), (26_990, DRIVE_AWAY)),
            "terms_changed price_changed",
            [(29_990, 26_990)],
        ),
        (((29_990, DRIVE_AWAY), 28_500), "price_changed", [(29_990, 28_500)]),
        ((29_990, (29_990, DRIVE_AWAY), (28_500, PLUS_COSTS)), "terms_changed", []),
        ((29_990, 28_990, 29_990, 28_990), "price_changed price_flapped price_flapped", []),
    ],
)
def test_only_a_real_cut_is_one(watch, prices, news, real):
    ask(watch, *prices)
    assert (watch.news(), cuts(watch)) == (news.split(), real)


def test_a_flap_that_comes_to_rest_on_the_lower_price_is_a_cut(watch):
    ask(watch, 29_990, 28_990, 29_990, 28_990)
    watch.wait(hours=49)
    assert cuts(watch) == [(29_990, 28_990)]


def test_a_return_after_two_days_is_no_flap(watch):
    ask(watch, 29_990, 28_990, 29_990, hours=49)
    assert cuts(watch) == [(29_990, 28_990), (28_990, 29_990)]


def test_any_past_day_can_be_rebuilt(either_watch):
    watch, prices = (
        either_watch,
        [(29_990, DRIVE_AWAY), (None, ""), (28_500, PLUS_COSTS), (2_850, PLUS_COSTS)],
    )
    ask(watch, *prices, (28_500, PLUS_COSTS))
    with watch.database.read() as connection:
        (history,) = histories(connection)
    spells = [history.at(each["at"]) for each in watch.events()]
    assert [
        (each.ask.price, each.ask.price_basis, each.ask.poa, history.is_slip(each)) for each in spells
    ] == [
        (29_990, "drive_away", False, False),
        (None, None, True, False),
        (28_500, "excl_charges", False, False),
        (2_850, "excl_charges", False, True),
        (28_500, "excl_charges", False, False),
    ]


@pytest.mark.parametrize(
    ("misread", "page", "news"),
    [
        ({"price": 5_000}, "", ["corrected"]),
        ({"price": 22_500}, "<p>RRP $22,500</p>", ["corrected"]),
        (
            {"price": 22_500},
            "<p>Was <s>$22,500</s></p><script>x={wasPrice: 22500}</script>",
            ["price_changed"],
        ),
        ({"price": 22_500}, "", ["price_changed"]),
        ({"price": 22_500}, '<img src="/1225007.jpg">', ["price_changed"]),
        ({"price": 22_500}, "<p>Price before on-road costs $22,500</p>", ["corrected"]),
        ({"price": 30_000}, "<p>Reduced from $30,000</p>", ["price_changed"]),
        ({"price": 30_000}, "", ["corrected"]),
        ({"model": "Touring", "year": 2009, "odometer_km": 12}, "", ["corrected"]),
    ],
)
def test_what_other_rules_read_is_corrected_unless_the_seller_has_plainly_changed_it(
    watch, misread, page, news
):
    dealer = watch.crawled_dealer([replace(advert(1), vin=None)])
    dealer.page = lambda path: f"{dealer.cars[path].html()}\n{page}"
    with watch.database.write() as connection:
        connection.execute(tables.listings.update().values(edition="earlier", **misread))
    watch.deep(reread=True)
    assert watch.news() == news


def test_another_price_from_the_very_same_bytes_is_our_correction(watch):
    watch.crawled_dealer([advert(1)])
    with watch.database.write() as connection:
        connection.execute(tables.listings.update().values(price=22_500))
    watch.deep(reread=True)
    assert (watch.news(), cuts(watch), watch.rows("hints")) == (["corrected"], [], [])
