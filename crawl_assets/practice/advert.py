"""A car as one page presents it at one moment, and the pieces that all page styles share."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import orjson

from crawl_assets.practice.addresses import STOCK_LIST_PATH, ad_number
from crawl_assets.practice.cars import PracticeCar
from crawl_assets.practice.habits import Habit
from crawl_assets.practice.yards import WhenSold, Yard

ENQUIRY_FORM = (
    '<form class="enquiry" method="post" action="/contact"><h3>Enquire about this car</h3>'
    '<label>Name<input name="name"></label><label>Phone<input name="phone" type="tel"></label>'
    '<label>Your trade-in\'s odometer<input name="trade_km" placeholder="e.g. 85,000 km"></label>'
    '<button type="submit">Send enquiry</button><button type="button">Reserve now for $500</button></form>'
)
_GALLERY = "".join(
    f'<li class="gallery__slide"><img src="/photos/#/{n}.jpg" alt="" loading="lazy" width="960"></li>'
    for n in range(1, 13)
)


class Advert:
    def __init__(self, yard: Yard, car: PracticeCar, moment: datetime, path: str) -> None:
        self.yard = yard
        self.car = car
        self.number = ad_number(yard, car)
        self.path = path
        self.price = car.price_shown_at(moment)
        self.was = car.first_price if car.first_price != car.price_at(moment) else None
        self.reserved = car.is_reserved_at(moment)
        self.sold = car.sold_at <= moment and yard.habit is not Habit.PAGES_LEFT_UP
        self.marked_sold = self.sold and yard.when_sold is not WhenSold.STALE_SOLD_PAGE  # in embedded data

    @property
    def drive_away(self) -> bool:
        return self.car.price_basis == "drive_away"

    @property
    def price_excl_charges(self) -> int | None:
        if self.price is None or not self.drive_away:
            return self.price
        return round((self.price - 21) / 1.035)

    @property
    def weekly(self) -> int | None:
        return self.price and round(self.price / 205)

    @property
    def photo(self) -> str:
        return f"/photos/{self.number}/1.jpg"

    @property
    def price_text(self) -> str:
        return "SOLD" if self.sold else f"${self.price:,}" if self.price else "POA"

    @property
    def description(self) -> str:
        car = self.car
        return (
            f"A tidy {car.colour.lower()} {car.make} {car.model} with two keys and its books, last serviced "
            f"at {car.odometer_km * 9 // 10_000 * 1000:,} km. Ask about our 3 year or 175,000 km warranty. "
            "Cars like this are sold quickly, and we deliver free within 100 km."
        )

    def price_box(self, block: str) -> str:
        """The asking price among its decoys."""
        figure = f'<span class="{block}__amount">{self.price_text}</span>'
        if self.sold or not self.price:
            return f'<div class="{block}">{figure}</div>'
        was = f'<span class="{block}__was">Was <s>${self.was:,}</s></span> ' if self.was else ""
        basis = "Drive Away" if self.drive_away else "Excl. Govt. Charges"
        return (
            f'<div class="{block}">{was}{figure} <small class="{block}__note">{basis}</small></div>'
            f'<p class="repayments">Finance from <b>${self.weekly}</b> per week</p>'
        )

    def banner(self) -> str:
        if self.sold:
            return '<div class="notice notice--status"><strong>This vehicle has been sold.</strong></div>'
        return '<div class="notice notice--status">Deposit taken</div>' if self.reserved else ""

    def breadcrumbs(self) -> str:
        return (
            '<nav aria-label="Breadcrumb"><ol><li><a href="/">Home</a></li>'
            f'<li><a href="{STOCK_LIST_PATH}">Used Cars</a></li><li>{self.car.title}</li></ol></nav>'
        )

    def gallery(self) -> str:
        return f'<ul class="gallery">{_GALLERY.replace("#", str(self.number))}</ul>'

    def specs(self, odometer_label: str, stock_label: str) -> list[tuple[str, str]]:
        car = self.car
        return [
            (odometer_label, f"{car.odometer_km:,} km"),
            ("Body", car.body),
            ("Transmission", car.transmission),
            ("Fuel type", car.fuel),
            ("Drive type", car.drivetrain),
            ("Engine", car.engine),
            ("Colour", car.colour),
            (stock_label, car.stock_number),
            *([("VIN", car.vin)] if car.vin else []),
            ("Location", car.location),
            ("Warranty", "3 years / 175,000 km"),
            ("Service interval", "15,000 km"),
        ]

    def card(self) -> str:
        car = self.car
        return (
            f'<article class="card"><a href="{self.path}"><img src="{self.photo}" alt="" loading="lazy">'
            f'<h3 class="card__title">{car.title}</h3></a><span class="card__price">{self.price_text}</span>'
            f'<ul class="card__facts"><li>{car.odometer_km:,} km</li><li>{car.transmission}</li>'
            f"<li>{car.fuel}</li></ul></article>"
        )


@dataclass(frozen=True, slots=True)
class CarPage:
    origin: str
    advert: Advert
    similar: Sequence[Advert]

    @property
    def url(self) -> str:
        return self.origin + self.advert.path

    def meta_tags(self) -> str:
        advert = self.advert
        return (
            f'<link rel="canonical" href="{self.url}"><meta property="og:type" content="website">'
            f'<meta property="og:title" content="{advert.car.title}">'
            f'<meta property="og:image" content="{self.origin}{advert.photo}">'
            f'<meta name="description" content="Used {advert.car.title} for sale in {advert.car.location}.">'
        )

    def similar_cards(self, heading: str) -> str:
        cards = "".join(other.card() for other in self.similar)
        return f'<section class="related"><h2>{heading}</h2>{cards}</section>'


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()
