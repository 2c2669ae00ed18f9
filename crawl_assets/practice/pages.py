"""Every HTML page that a practice site can serve."""

from collections.abc import Sequence

from crawl_assets.practice.addresses import STOCK_LIST_PATH
from crawl_assets.practice.advert import Advert, CarPage
from crawl_assets.practice.articles import Article
from crawl_assets.practice.replies import Body
from crawl_assets.practice.styles import json_ld, labelled, microdata, next_data, next_flight, nuxt
from crawl_assets.practice.theme import theme
from crawl_assets.practice.yards import Style, Yard

CARS_A_LIST_PAGE = 12

_PLATFORMS = {
    Style.JSON_LD: json_ld.PLATFORM,
    Style.MICRODATA: microdata.PLATFORM,
    Style.NEXT_DATA: next_data.PLATFORM,
    Style.NEXT_FLIGHT: next_flight.PLATFORM,
    Style.NUXT: nuxt.PLATFORM,
    Style.LABELLED: labelled.PLATFORM,
}


def bare_page(title: str, text: str, script: str = "") -> Body:
    """A page from in front of the site: a proxy's or a firewall's."""
    return (
        f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{title}</title></head>'
        f"<body><h1>{title}</h1><p>{text}</p>{script}</body></html>",
    )


CHALLENGE = bare_page(
    "Just a moment...",
    "Checking your browser before you continue. Enable JavaScript and cookies to verify you are human.",
    '<form id="challenge-form" method="post"></form><script src="/challenge/check.js"></script>',
)


def list_markup(shown: Sequence[Advert], total: int, number: int, link: str) -> str:
    """Page `number` of a list. `link` becomes another page's address when its number is added."""
    first, last_page = (number - 1) * CARS_A_LIST_PAGE, -(-total // CARS_A_LIST_PAGE)
    count = f"Showing {first + 1}–{first + len(shown)} of {total} vehicles" if shown else "0 vehicles found"
    nearby = range(max(number - 2, 1), min(number + 2, last_page) + 1)
    links = "".join(f'<a href="{link}{page}">{page}</a> ' for page in nearby if page != number)
    if number < last_page:
        links += f'<a rel="next" href="{link}{number + 1}">Next</a>'
    return (
        f'<p class="results-count">{count}</p><div class="results">'
        f'{"".join(advert.card() for advert in shown)}</div><nav class="pagination">{links}</nav>'
    )


class Pages:
    def __init__(self, yard: Yard, page_kb: int) -> None:
        self._yard = yard
        self._platform = _PLATFORMS[yard.style]
        self._theme = theme(yard.style, page_kb, self._platform.write_state)

    def car(self, page: CarPage, ribbon: str = "") -> Body:
        main, head, state = self._platform.write_car(page)
        title = f"Used {page.advert.car.title} for sale"
        main = main.replace("</h1>", f"</h1>{ribbon}", 1)
        return self._theme.page(self._yard, title, main, page.meta_tags() + head, state)

    def home(self, featured: Sequence[Advert]) -> Body:
        return self.titled(
            f"Quality used cars in {self._yard.suburb}",
            f'<a class="button" href="{STOCK_LIST_PATH}">View our stock</a>'
            f"<section><h2>Featured vehicles</h2>{''.join(advert.card() for advert in featured)}</section>",
        )

    def article(self, article: Article) -> Body:
        return self.titled(article.title, f"<article><p>{article.text}</p></article>")

    def not_found(self) -> Body:
        return self.titled("Page not found", "<p>Sorry, we could not find that page.</p>")

    def maintenance(self) -> Body:
        return self.titled(
            "Down for maintenance", "<p>We are updating our site and will be back shortly.</p>"
        )

    def titled(self, title: str, content: str) -> Body:
        main = f"<h1>{title}</h1>{content}"
        return self._theme.page(self._yard, title, main, state=self._platform.empty_state)
