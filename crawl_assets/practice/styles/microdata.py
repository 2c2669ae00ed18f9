"""An older template: schema.org microdata on the visible text, and on other cars' cards too."""

from crawl_assets.practice.advert import ENQUIRY_FORM, Advert, CarPage
from crawl_assets.practice.styles.json_ld import availability
from crawl_assets.practice.styles.platform import Parts, Platform

_PROPERTIES = {
    "Kilometres": "mileageFromOdometer",
    "Body": "bodyType",
    "Transmission": "vehicleTransmission",
    "Fuel type": "fuelType",
    "Colour": "color",
    "Stock Number": "sku",
    "VIN": "vehicleIdentificationNumber",
}


def _offer(advert: Advert, shown: str) -> str:
    price = f'<meta itemprop="price" content="{advert.price}"><meta itemprop="priceCurrency" content="AUD">'
    return (
        f'<div itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        f"{price if advert.price else ''}"
        f'<link itemprop="availability" href="{availability(advert)}">{shown}</div>'
    )


def _spec(label: str, value: str) -> str:
    attribute = f' itemprop="{_PROPERTIES[label]}"' if label in _PROPERTIES else ""
    return f"<li><b>{label}:</b> <span{attribute}>{value}</span></li>"


def _card(advert: Advert) -> str:
    return (
        '<div class="stock-item" itemscope itemtype="https://schema.org/Car">'
        f'<a itemprop="url" href="{advert.path}"><img src="{advert.photo}" alt="">'
        f'<h4 itemprop="name">{advert.car.title}</h4></a>'
        f'<span itemprop="mileageFromOdometer">{advert.car.odometer_km:,} km</span>'
        f"{_offer(advert, advert.price_text)}</div>"
    )


def _write_car(page: CarPage) -> Parts:
    advert, car = page.advert, page.advert.car
    specs = "".join(_spec(label, value) for label, value in advert.specs("Kilometres", "Stock Number"))
    return Parts(
        f'{advert.breadcrumbs()}<div id="stock-detail" itemscope itemtype="https://schema.org/Car">'
        f'<h1 itemprop="name"><span itemprop="vehicleModelDate">{car.year}</span> '
        f'<span itemprop="brand">{car.make}</span> <span itemprop="model">{car.model}</span> '
        f"{car.variant}</h1>"
        f'<link itemprop="itemCondition" href="https://schema.org/UsedCondition">{advert.banner()}'
        f'{advert.gallery()}{_offer(advert, advert.price_box("pricing"))}<ul class="details">{specs}</ul>'
        f'<p itemprop="description">{advert.description}</p></div>{ENQUIRY_FORM}'
        f"<aside><h3>More from our yard</h3>{''.join(map(_card, page.similar))}</aside>"
    )


PLATFORM = Platform(_write_car)
