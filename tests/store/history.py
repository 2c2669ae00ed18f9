"""A short history with something in most tables, and every stored row to compare it by."""

from sqlalchemy import select

from crawl_assets.store.backup import data_tables
from tests.dealers import advert
from tests.webserver import Response


def live_a_little(watch):
    """Five cars: one sold, with its page saved, one cheaper, and one that came later."""
    dealer = watch.dealer(3)
    dealer.add(advert(3), "/used-cars/2018-kia-cerato-%E8%BB%8A-7003")
    watch.add_source("café-車", None, "feed")
    watch.deep()
    watch.wait(hours=12)
    dealer.remove(0, Response(404, "<h1>Not found</h1>"))
    dealer.edit(1, price=18_990)
    dealer.add(advert(4))
    watch.deep()
    return dealer


def every_row(database):
    with database.read() as connection:
        return {table.name: sorted(map(repr, connection.execute(select(table)))) for table in data_tables()}


def saved_pages(home):
    return {str(path.relative_to(home)): path.read_bytes() for path in home.glob("evidence/*/*/*")}
