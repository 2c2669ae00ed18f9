from random import Random

from crawl_assets.listings.price_history import histories
from crawl_assets.market.asking_prices import read_asking_prices
from crawl_assets.market.frames import plain_rows
from crawl_assets.market.inventory import read_inventory
from crawl_assets.model import Status
from crawl_assets.store.tables import events


def story(chance):
    """Mostly cuts, among flaps, slips, stand-ins and changes of basis, as older stores have them."""
    prices, day, basis = [30_000], 60, None
    yield "listed", day, prices[0], None, basis
    for _ in range(chance.randrange(4)):
        odd = (prices[-2:][0], prices[-1] * 10, 1, 99_999, prices[-1] + 500)
        price = chance.choice([prices[-1] - 1000] * 8 + [*odd])
        day, basis = (
            day - chance.choice((1, 10)),
            chance.choice([basis] * 12 + ["drive_away", "excl_charges"]),
        )
        yield "price_changed", day, price, prices[-1], basis
        prices.append(price)


def test_a_simple_story_read_in_bulk_is_what_its_history_tells(either_market):
    market, chance = either_market, Random(1)
    stories = {f"car-{number}": list(story(chance)) for number in range(300)}
    market.cars(
        {
            "id": name,
            "age": 60,
            "price": told[-1][2] + chance.choice([0] * 9 + [7]),
            "price_basis": told[-1][4],
        }
        for name, told in stories.items()
    )
    rows = [
        {"listing_id": name, "source_id": market.source("north"), "url": "", "evidence": "", "kind": kind}
        | {"at": market.ago(day), "price": price, "previous_price": before, "price_basis": basis}
        for name, told in stories.items()
        for kind, day, price, before, basis in told
    ]
    with market.database.write() as connection:
        connection.execute(events.insert(), rows)
        cars = read_inventory(connection, market.now).listings
        prices, told = read_asking_prices(connection, cars, [], market.now), list(histories(connection))
    place_of = dict(zip(cars["listing_id"], cars.index, strict=True))
    told.sort(key=lambda each: place_of[each.listing_id])
    assert [tuple(row.values()) for row in plain_rows(prices.changes)] == [
        (place_of[history.listing_id], each.at, each.previous_price, each.price)
        for history in told
        for each in history.changes(market.now)
    ]
    repriced = [each for each in told if len(stories[each.listing_id]) > 1]
    spells = prices.spells[prices.spells["listing"].isin([place_of[each.listing_id] for each in repriced])]
    assert [tuple(row.values()) for row in plain_rows(spells[["since", "until", "price"]])] == [
        (each.since, each.until, None if history.is_slip(each) else each.ask.price)
        for history in repriced
        for each in history.spells
        if each.status is Status.LIVE
    ]


def test_a_merged_listings_cut_is_its_survivors(market):
    market.car("new", price=27_000)
    market.repriced(market.car("old", price=27_000, merged_into="new"), 5, 30_000, 27_000)
    with market.database.read() as connection:
        changes = read_asking_prices(
            connection, read_inventory(connection, market.now).listings, [], market.now
        ).changes
    assert changes[["listing", "previous_price", "price"]].to_numpy().tolist() == [[0, 30_000, 27_000]]
