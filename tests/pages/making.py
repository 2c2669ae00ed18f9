"""Small pages of our own, each written to show one trait."""

import json

from crawl_assets.pages.reader import read_page

URL = "https://dealer.example/stock/4471"
VIN = "MR0HA3CD100774471"
OTHER_VIN = "JM0KF4WLA00318822"
H1 = "<h1>2019 Toyota HiLux SR5</h1>"
PRICE = '<p class="price">$45,990</p>'
SPECS = "<table><tr><th>Odometer</th><td>84,500 km</td></tr><tr><th>Stock No</th><td>U4471</td></tr></table>"
CAR = H1 + PRICE + SPECS
HILUX = (2019, "Toyota", "HiLux", 45990, 84500)


def page(body, title="Jarrah Motors", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        '<nav><a href="/">Home</a><a href="/stock">Used cars</a><a href="/sold">Sold</a></nav>'
        f"{body}<footer>© 2027 Jarrah Motors. All rights reserved.</footer></body></html>"
    ).encode()


def read(body, title="Jarrah Motors", head="", url=URL):
    return read_page(page(body, title, head), url)


def five(reading):
    car = reading.car
    return car and (car.year, car.make, car.model, car.price, car.odometer_km)


def hilux(**changes):
    return {
        "@type": "Car",
        "name": "2019 Toyota HiLux SR5",
        "brand": {"@type": "Brand", "name": "Toyota"},
        "model": "HiLux",
        "vehicleModelDate": "2019",
        "mileageFromOdometer": {"value": 84500, "unitCode": "KMT"},
        "offers": {"@type": "Offer", "price": 45990, "priceCurrency": "AUD"},
    } | changes


def json_ld(data):
    return (
        f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'
    )


def card(name="2021 Mazda CX-5 Touring", price="$33,500", km="41,200 km", extra=""):
    return f'<div><a href="/stock/9"><h3>{name}</h3></a>{extra}<p class="price">{price}</p><p>{km}</p></div>'


CARDS = (
    card()
    + card("2017 Ford Ranger XLT", "$61,000", "132,000 km")
    + card("2020 Kia Rio S", "$15,750", "9,100 km")
)
