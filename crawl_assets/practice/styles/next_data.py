"""Next.js with the pages router: generated class names, and the car in `__NEXT_DATA__`."""

from crawl_assets.practice.advert import ENQUIRY_FORM, Advert, CarPage, as_json
from crawl_assets.practice.styles.platform import Parts, Platform


def _write_state(settings: dict[str, object]) -> str:
    return (
        '<script id="__NEXT_DATA__" type="application/json">{"buildId":"k3Zt9QwLr0","isFallback":false,'
        f'"props":{{"site":{as_json(settings)},"pageProps":'
    )


def _end_state(page_props: dict[str, object]) -> str:
    return as_json(page_props) + "}}</script>"


def _summary(advert: Advert) -> dict[str, object]:
    car = advert.car
    return {
        "id": advert.number,
        "url": advert.path,
        "stockNumber": car.stock_number,
        "year": car.year,
        "make": car.make,
        "model": car.model,
        "badge": car.variant,
        "odometer": car.odometer_km,
        "price": advert.price or 0,
        "wasPrice": advert.was or 0,
        "weeklyRepayment": advert.weekly or 0,
        "priceQualifier": "Drive Away" if advert.drive_away else "Excl. Govt. Charges",
        "status": "SOLD" if advert.marked_sold else "RESERVED" if advert.reserved else "AVAILABLE",
    }


def _write_car(page: CarPage) -> Parts:
    advert, car = page.advert, page.advert.car
    specs = "".join(
        f'<div class="css-1d4w9xk"><p class="css-t7q2ne">{label}</p><p class="css-8hb3zr">{value}</p></div>'
        for label, value in advert.specs("Odometer", "Stock no.")
    )
    main = (
        f'<div class="css-x91kfa">{advert.breadcrumbs()}{advert.gallery()}<div class="css-4mz0pe">'
        f'<h1 class="css-1r8vbn2">{car.title}</h1>{advert.banner()}{advert.price_box("css-q6j5ul")}</div>'
        f'<div class="css-o2c7ya">{specs}</div><p>{advert.description}</p>{ENQUIRY_FORM}</div>'
        f"{page.similar_cards('You may also like')}"
    )
    vehicle = _summary(advert) | {
        "vin": car.vin,
        "condition": "Used",
        "bodyType": car.body,
        "transmission": car.transmission,
        "fuelType": car.fuel,
        "colour": car.colour,
        "warrantyKm": 175_000,
        "comments": advert.description,
    }
    return Parts(main, state=_end_state({"similar": list(map(_summary, page.similar)), "vehicle": vehicle}))


PLATFORM = Platform(_write_car, _write_state, _end_state({}))
