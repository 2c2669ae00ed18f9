"""What the first release delisted or doubled wrongly is read again and put right, with its events kept."""

import warnings
from datetime import timedelta

from sqlalchemy import MetaData
from sqlalchemy.exc import SAWarning

from crawl_assets.store.opening import migrate, open_store
from crawl_assets.store.schemas import move_in
from resources.database import Database
from tests.dealers import Dealer, Watch, advert
from tests.webserver import serving


def write_first_format(settings, dealer, listed):
    """`listed` has a listing's number, path, status and misread facts."""
    settings.home.mkdir(exist_ok=True)
    start = settings.clock.now().replace(tzinfo=None) - timedelta(days=2)
    with Database(settings) as database, database.write() as connection:
        if not database.is_sqlite:
            move_in(connection)
        migrate(connection, "0001")
        with warnings.catch_warnings(action="ignore", category=SAWarning):
            (schema := MetaData()).reflect(connection)

        def add(table, **row):
            blanks = {
                each.name: each.type.python_type() for each in schema.tables[table].c if is_unset(each, row)
            }
            connection.execute(schema.tables[table].insert(), blanks | row)

        def is_unset(column, row):
            return not (column.nullable or column.name in row or column.name == "id")

        source = {"key": dealer.key, "url": dealer.url, "kind": "dealer", "enabled": True}
        add("sources", **source, added_at=start, enabled_at=start)
        pages = {}
        for place, (number, path, status, misread) in enumerate(listed):
            car, at, name = advert(number), start + timedelta(minutes=place), f"listing-{place}"
            facts = {"year": car.year, "make": car.make, "model": car.model, "odometer_km": car.km}
            facts |= {
                "vin": car.vin,
                "stock_number": car.stock,
                "price": car.price,
                "currency": "AUD",
            } | misread
            where = {"source_id": 1, "url": dealer.url + path}
            times = dict.fromkeys(("first_seen", "last_seen", "last_read_at"), at)
            times["ended_at"] = at + timedelta(seconds=1) if status == "delisted" else None
            add("listings", id=name, vehicle_id=name, status=status, **where, **facts, **times)
            for kind, moment in (("listed", at), ("delisted", times["ended_at"])):
                if moment:
                    add("events", listing_id=name, kind=kind, at=moment, price=facts["price"], **where)
            verdict = "car" if status == "live" else "gone"
            pages[path] = where | {"listing_id": name, "verdict": verdict, "in_index": path in dealer.index}
        for path in set(dealer.index) - {each[1] for each in listed}:  # taken for sold at its first reading
            pages[path] = {"source_id": 1, "url": dealer.url + path, "verdict": "gone", "in_index": True}
        for page in pages.values():
            add("pages", **page, tried_at=start)


def test_one_pass_after_the_upgrade_puts_the_history_right(either_settings, monkeypatch):
    with serving() as site:
        dealer = Dealer(site, "yard", map(advert, range(8)))
        path = {number: dealer.path(number) for number in range(7)}
        dealer.remove(5)
        dealer.index.remove(path[6])
        write_first_format(
            either_settings,
            dealer,
            [
                (0, path[0], "live", {"price": 5_000}),
                (1, path[1], "delisted", {}),  # its page was broken for an hour
                (2, path[2], "delisted", {"vin": advert(2).vin[:-1] + "0"}),
                (2, path[2], "live", {}),
                *((3, f"{path[3]}?PHPSESSID={value}", "live", {}) for value in ("a1", "b2", "c3")),
                (4, path[4], "live", {}),
                (5, path[5], "delisted", {}),  # really sold
                (6, path[6], "live", {}),  # sold, with its page left up
            ],
        )
        with open_store(either_settings) as database, Watch(either_settings, database, monkeypatch) as watch:
            before = watch.rows("events")
            watch.deep()
            after = [watch.listing(number) for number in range(7)]
            assert watch.listing(7)["status"] == "live"
            assert watch.rows("events")[: len(before)] == before
            assert "price_changed" not in watch.news()
    assert [each["status"] for each in after] == [*["live"] * 5, "delisted", "live"]
    assert [each["listing_id"] for each in after[2:4]] == ["listing-2", "listing-4"]
    assert (after[0]["price"], after[3]["url"]) == (advert(0).price, dealer.url + path[3])
    assert [each["doubt"] is not None for each in after] == [*[False] * 6, True]
