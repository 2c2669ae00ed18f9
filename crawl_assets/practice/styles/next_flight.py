"""Next.js with the app router: JSON-LD in the body, and the full record in flight rows split mid-token."""

from crawl_assets.practice.advert import ENQUIRY_FORM, Advert, CarPage, as_json
from crawl_assets.practice.styles.json_ld import json_ld_script
from crawl_assets.practice.styles.platform import Parts, Platform


def _pushes(row: str, length: int) -> str:
    return "".join(
        f"<script>self.__next_f.push([1,{as_json(row[start : start + length])}])</script>"
        for start in range(0, len(row), length)
    )


def _write_state(settings: dict[str, object]) -> str:
    rows = f'1:I[4821,["static/chunks/app/layout.js"],"default"]\n2:{as_json(["$", "$L1", None, settings])}\n'
    return f"<script>(self.__next_f=self.__next_f||[]).push([0])</script>{_pushes(rows, 4096)}"


def _record(advert: Advert) -> dict[str, object]:
    car = advert.car
    return {
        "id": advert.number,
        "slug": advert.path.rpartition("/")[2],
        "stocknum": car.stock_number,
        "vin": car.vin,
        "year": car.year,
        "make": car.make,
        "model": car.model,
        "badge": car.variant,
        "km": car.odometer_km,
        "price": advert.price,
        "price_type": "DAP" if advert.drive_away else "EGC",
        "dapprice": advert.price if advert.drive_away else None,
        "egcprice": advert.price_excl_charges,
        "before_price": advert.was,
        "status": "sold" if advert.marked_sold else "in_stock",
        "reserved": advert.reserved,
    }


def _write_car(page: CarPage) -> Parts:
    advert = page.advert
    specs = "".join(
        f'<div class="col-6"><span class="text-muted">{label}<br/>'
        f'<span class="fw-bold">{value}</span></span></div>'
        for label, value in advert.specs("Kilometres", "Stock no")
    )
    main = (
        f'<div class="container">{json_ld_script(page, ["Product", "Vehicle"])}{advert.breadcrumbs()}'
        f'{advert.banner()}<h1 class="h3 mb-0">{advert.car.title}</h1>{advert.price_box("headline")}'
        f'{advert.gallery()}<div class="row">{specs}</div><p>{advert.description}</p>{ENQUIRY_FORM}</div>'
        f"{page.similar_cards('Similar cars in stock')}"
    )
    props = {"car": _record(advert), "related": list(map(_record, page.similar))}
    return Parts(main, state=_pushes(f"3:{as_json(['$', '$L1', None, props])}\n", 1024))


PLATFORM = Platform(_write_car, _write_state)
