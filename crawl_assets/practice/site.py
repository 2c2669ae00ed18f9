"""One yard's site: which reply each request gets. No I/O."""

from datetime import datetime
from functools import cached_property
from random import Random
from string import ascii_letters
from urllib.parse import quote, urlencode

from crawl_assets.practice.addresses import MODEL_LISTS, STOCK_LIST_PATH, car_path, serial_in
from crawl_assets.practice.advert import Advert, CarPage
from crawl_assets.practice.articles import ARTICLES
from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.faults import FLAKY_ONE_IN, LONG_RETRY_AFTER, SHORT_RETRY_AFTER, Fault
from crawl_assets.practice.habits import Habit
from crawl_assets.practice.indexes import Index
from crawl_assets.practice.market import Market
from crawl_assets.practice.pages import CARS_A_LIST_PAGE, CHALLENGE, Pages, bare_page, list_markup
from crawl_assets.practice.replies import Reply
from crawl_assets.practice.requests import Request, whole_number
from crawl_assets.practice.scripted import scripted_reply
from crawl_assets.practice.yards import IndexStyle, WhenSold, Yard

_SIMILAR_CARS = 3
_SESSION_MARKS = (";jsessionid=", "?PHPSESSID=", "?utm_campaign=", "?vk=")
_HIDDEN_RIBBON = '<link rel="stylesheet" href="/ribbons.css"><div class="ribbon">SOLD</div>'
_DRAWN_RIBBON = '<link rel="stylesheet" href="/ribbons.css"><div class="ribbon ribbon--3"></div>'
_UNAVAILABLE = Reply(503, bare_page("503 Service Unavailable", "No server is available for this request."))
_TOO_MANY = bare_page("429 Too Many Requests", "Please slow down.")
_REFUSALS = {
    Fault.UNAVAILABLE: _UNAVAILABLE,
    Fault.RATE_LIMITED: Reply(429, _TOO_MANY, retry_after=SHORT_RETRY_AFTER),
    Fault.RATE_LIMITED_LONG: Reply(429, _TOO_MANY, retry_after=LONG_RETRY_AFTER),
    Fault.CHALLENGE: Reply(200, CHALLENGE),
    Fault.FORBIDDEN: Reply(403, bare_page("403 Forbidden", "Access denied.")),
}


class Site:
    def __init__(self, market: Market, yard: Yard, origin: str, page_kb: int) -> None:
        self._market = market
        self._yard = yard
        self._origin = origin
        self._keeps_paths = False  # at its old domains
        self._sessions = Random(yard.index)
        self._session = ""
        self._page_kb = page_kb
        self._fault: Fault | None = None
        self._car_pages_only = False
        self._flaky_requests = 0
        self._old_urls_redirect: list[bool] = []  # one entry a redesign

    def set_fault(self, fault: Fault | None, car_pages_only: bool) -> None:
        self._fault, self._car_pages_only, self._flaky_requests = fault, car_pages_only, 0

    def redesign(self, redirects: bool) -> None:
        self._old_urls_redirect.append(redirects)

    def move_domain(self, origin: str, keeps_paths: bool) -> None:
        self._origin, self._keeps_paths = origin, keeps_paths

    def fault_for(self, target: str) -> Fault | None:
        spared = self._car_pages_only and serial_in(self._yard, target) is None
        return None if spared else self._fault

    def reply(self, origin: str, request: Request, now: datetime) -> Reply:
        if origin != self._origin:
            return Reply(301, location=self._origin + (request.target if self._keeps_paths else "/"))
        path, known_etag, fault = request.path, request.known_etag, self.fault_for(request.target)
        if fault and (refusal := self._refusal(fault)):
            return refusal
        if self._yard.habit is Habit.SESSION_IDS:
            mark = _SESSION_MARKS[self._yard.index % len(_SESSION_MARKS)]
            self._session = mark + "".join(self._sessions.choices(ascii_letters, k=20))
        if file := Index(self._market, self._yard, self._origin, now, self._link_to, fault).reply(path):
            return Reply(304, etag=file.etag) if file.etag and file.etag == known_etag else file
        if self._yard.loading:
            stock = [self._advert(car, now) for car in self._market.stock(self._yard, now)]
            if scripted := scripted_reply(self._yard.loading, request, stock, self._pages):
                return scripted
        serial = serial_in(self._yard, path)
        if serial is not None and (car := self._market.find(self._yard, serial, now)):
            return self._at_car_address(path, car, known_etag, now)
        if path == "/":
            featured = self._market.stock(self._yard, now, range(min(self._yard.size, 4)))
            return Reply(200, self._pages.home([self._advert(car, now) for car in featured]))
        if path.rstrip("/") == STOCK_LIST_PATH or path in MODEL_LISTS:
            return self._stock_list(path, request.query, fault, now)
        if path in ARTICLES:
            return Reply(200, self._pages.article(ARTICLES[path]))
        return Reply(404, self._pages.not_found())

    @cached_property
    def _pages(self) -> Pages:
        return Pages(self._yard, self._page_kb)

    @property
    def _redesigns(self) -> int:
        return len(self._old_urls_redirect)

    def _link_to(self, car: PracticeCar) -> str:
        return car_path(self._yard, car, self._redesigns) + self._session

    def _advert(self, car: PracticeCar, moment: datetime) -> Advert:
        return Advert(self._yard, car, moment, self._link_to(car))

    def _refusal(self, fault: Fault) -> Reply | None:
        if fault is Fault.FLAKY:
            self._flaky_requests += 1
            return None if self._flaky_requests % FLAKY_ONE_IN else _UNAVAILABLE
        if fault is Fault.MAINTENANCE:
            return Reply(200, self._pages.maintenance())
        if fault is Fault.NOT_FOUND:
            return Reply(404, self._pages.not_found())
        return _REFUSALS.get(fault)

    def _at_car_address(self, path: str, car: PracticeCar, known_etag: str | None, now: datetime) -> Reply:
        current = car_path(self._yard, car, self._redesigns)
        if self._fault is Fault.GATE:
            return Reply(302, location=f"/?returnUrl={quote(path, safe='')}")
        if path == current:
            return (car.sold_at <= now and self._in_place_of_sold_car()) or self._car(car, known_etag, now)
        for design, redirects in enumerate(self._old_urls_redirect):
            if redirects and path == car_path(self._yard, car, design):
                return Reply(301, location=self._origin + current)
        return Reply(404, self._pages.not_found())

    def _in_place_of_sold_car(self) -> Reply | None:
        if self._yard.habit is Habit.PAGES_LEFT_UP:
            return None
        match self._yard.when_sold:
            case WhenSold.NOT_FOUND:
                return Reply(404, self._pages.not_found())
            case WhenSold.GONE:
                return Reply(410, self._pages.not_found())
            case WhenSold.TO_STOCK_LIST:
                return Reply(301, location=self._origin + STOCK_LIST_PATH)
            case WhenSold.TO_HOME:
                return Reply(302, location="/")
            case WhenSold.SOLD_PAGE | WhenSold.STALE_SOLD_PAGE:
                return None

    def _car(self, car: PracticeCar, known_etag: str | None, now: datetime) -> Reply:
        # The page is as it was built at its car's last change, other cars' cards too, so its ETag is honest.
        built, etag = page_built(self._market, car, now), page_etag(self._market, self._yard, car, now)
        ribbon = self._ribbon(car, now)
        etag = None if self._fault is Fault.SOLD_RIBBON else etag
        if etag and etag == known_etag:
            return Reply(304, etag=etag)
        size = self._yard.size
        similar = [
            self._advert(neighbours[-1], built)
            for step in range(1, min(_SIMILAR_CARS + 1, size))
            if (neighbours := self._market.cars(self._yard, built, [(car.serial + step) % size]))
        ]
        advert = Advert(self._yard, car, built, car_path(self._yard, car, self._redesigns))
        return Reply(200, self._pages.car(CarPage(self._origin, advert, similar), ribbon), etag=etag)

    def _ribbon(self, car: PracticeCar, now: datetime) -> str:
        if self._fault is Fault.SOLD_RIBBON:
            return _HIDDEN_RIBBON
        return _DRAWN_RIBBON if self._yard.habit is Habit.PAGES_LEFT_UP and car.sold_at <= now else ""

    def _stock_list(self, path: str, query: dict[str, str], fault: Fault | None, now: datetime) -> Reply:
        cars = self._market.stock(self._yard, now)
        if path in MODEL_LISTS:
            cars = [car for car in cars if car.model == MODEL_LISTS[path]]
        if most := whole_number(query.get("max_price")):
            cars = [car for car in cars if 0 < (car.price_at(now) or 0) <= most]
        number = whole_number(query.pop("page", None)) or 1
        if self._yard.index_style is IndexStyle.STOCK_LIST:
            cars = [] if fault is Fault.EMPTY_SITEMAP else cars
            number = 1 if fault is Fault.CUT_SITEMAP else number
        first = (number - 1) * CARS_A_LIST_PAGE
        shown = [self._advert(car, now) for car in cars[first : first + CARS_A_LIST_PAGE]]
        link = f"{path}?{urlencode(query | {'page': ''})}".replace("&", "&amp;")
        return Reply(
            200, self._pages.titled("Used cars for sale", list_markup(shown, len(cars), number, link))
        )


def page_built(market: Market, car: PracticeCar, now: datetime) -> datetime:
    return max(car.last_changed(now), min(market.start, now))


def page_etag(market: Market, yard: Yard, car: PracticeCar, now: datetime) -> str | None:
    version = 0 if yard.habit is Habit.STUCK_VALIDATORS else int(page_built(market, car, now).timestamp())
    return f'W/"{car.serial:x}-{version:x}"' if yard.has_etags else None
