"""Writes the models' pages and the yards' into an edition of the site."""

from heapq import nlargest
from operator import itemgetter

from crawl_assets.boards.catalogue import Published
from crawl_assets.boards.reports.catalogue import PREVIEW_PAGES
from crawl_assets.boards.reports.model_pages import write_model_pages
from crawl_assets.boards.reports.yard_pages import write_yard_pages
from crawl_assets.boards.site.car_fields import CarFields
from crawl_assets.boards.site.rendering import Pages


def write_reports(pages: Pages, cars: CarFields) -> dict[str, Published]:
    written = {
        "model_pages": write_model_pages(pages, cars.snapshot),
        "yard_pages": write_yard_pages(pages, cars),
    }
    return {
        name: Published(len(rows), nlargest(PREVIEW_PAGES, rows, itemgetter("cars")))
        for name, rows in written.items()
    }
