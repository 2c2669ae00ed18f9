"""A content system with a stock plug-in: schema.org JSON-LD in the head, and a definition list."""

from crawl_assets.practice.advert import ENQUIRY_FORM, Advert, CarPage, as_json
from crawl_assets.practice.styles.platform import Parts, Platform


def availability(advert: Advert) -> str:
    state = "SoldOut" if advert.marked_sold else "Reserved" if advert.reserved else "InStock"
    return f"https://schema.org/{state}"


def json_ld_script(page: CarPage, vehicle_type: str | list[str]) -> str:
    advert, car = page.advert, page.advert.car
    offer: dict[str, object] = {"@type": "Offer", "availability": availability(advert), "url": page.url}
    if advert.price:
        offer |= {"price": advert.price, "priceCurrency": "AUD"}
    vehicle = {
        "@type": vehicle_type,
        "name": car.title,
        "url": page.url,
        "image": page.origin + advert.photo,
        "brand": {"@type": "Brand", "name": car.make},
        "model": car.model,
        "vehicleModelDate": str(car.year),
        "itemCondition": "https://schema.org/UsedCondition",
        "sku": car.stock_number,
        "mileageFromOdometer": {"@type": "QuantitativeValue", "value": car.odometer_km, "unitCode": "KMT"},
        "bodyType": car.body,
        "fuelType": car.fuel,
        "vehicleTransmission": car.transmission,
        "color": car.colour,
        "offers": offer,
    }
    if car.vin:
        vehicle["vehicleIdentificationNumber"] = car.vin
    seller = {"@type": "AutoDealer", "name": advert.yard.name, "url": page.origin, "priceRange": "$$"}
    graph = {"@context": "https://schema.org", "@graph": [seller, vehicle]}
    return f'<script type="application/ld+json">{as_json(graph)}</script>'


def _write_car(page: CarPage) -> Parts:
    advert = page.advert
    specs = "".join(
        f"<dt>{label}</dt><dd>{value}</dd>" for label, value in advert.specs("Odometer", "Stock #")
    )
    main = (
        f'{advert.breadcrumbs()}<div class="single-vehicle">{advert.gallery()}{advert.banner()}'
        f'<h1 class="entry-title">{advert.car.title}</h1>{advert.price_box("vehicle-price")}'
        f'<dl class="vehicle-specs">{specs}</dl><h2>Dealer comments</h2><p>{advert.description}</p>'
        f"{ENQUIRY_FORM}</div>{page.similar_cards('Similar vehicles')}"
    )
    return Parts(main, head=json_ld_script(page, "Car"))


PLATFORM = Platform(_write_car)
