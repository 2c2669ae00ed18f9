"""A dealer whose sitemap and paged stock list can be made to disagree."""

import re

from tests.sitemaps.dealer import add_cars, links, page, urlset

A_PAGE = 4


class Yard:
    def __init__(self, site, cars, path="/car/2019-kia-rio-{}"):
        self.site, self.cars = site, add_cars(site, cars, path)
        self.in_sitemap = None  # every car, unless set
        self.heading = "{total} vehicles found"
        self.pages = True  # whether the list heeds its page number
        self.link = lambda url: url
        site.routes |= {"/": page(links(["/stock"])), "/stock": self._list, "/sitemap.xml": self._sitemap}

    @property
    def pages_asked(self):
        return sum(path.startswith("/stock") for path in self.site.paths)

    def _sitemap(self, _request):
        return urlset(self.link(url).replace("&", "&amp;") for url in self.in_sitemap or self.cars)

    def _list(self, request):
        asked = re.search("page=([0-9]+)", request.path)
        number = int(asked[1]) if asked and self.pages else 1
        shown = self.cars[(number - 1) * A_PAGE : number * A_PAGE]
        onward = f'<a href="/stock?page={number + 1}">Next</a>' if number * A_PAGE < len(self.cars) else ""
        heading = f"<p>{self.heading.format(total=len(self.cars))}</p>"
        return page(heading + links(map(self.link, shown)) + onward)
