"""Nuxt 3: other cars come before the heading, and the record is in a flat array of indexes."""

from crawl_assets.practice.advert import ENQUIRY_FORM, Advert, CarPage, as_json
from crawl_assets.practice.styles.platform import Parts, Platform

_DATA_INDEX = 3


def _flatten(value: object, cells: list[object]) -> int:
    """Appends the value to the cells, with its members replaced by their indexes, and gives its own."""
    place = len(cells)
    cells.append(value)
    if isinstance(value, dict):
        cells[place] = {key: _flatten(member, cells) for key, member in value.items()}
    elif isinstance(value, list):
        cells[place] = [_flatten(member, cells) for member in value]
    return place


def _write_state(settings: dict[str, object]) -> str:
    return f"<script>window.__NUXT__={{}};window.__NUXT__.config={as_json({'public': settings})}</script>"


def _payload(data: dict[str, object]) -> str:
    cells: list[object] = [["ShallowReactive", 1], {"data": 2}, ["ShallowReactive", _DATA_INDEX]]
    _flatten(data, cells)
    return f'<script type="application/json" id="__NUXT_DATA__" data-ssr="true">{as_json(cells)}</script>'


def _summary(advert: Advert) -> dict[str, object]:
    car = advert.car
    return {
        "id": advert.number,
        "url": advert.path,
        "year": car.year,
        "make": car.make,
        "model": car.model,
        "variant": car.variant,
        "odometer": car.odometer_km,
        "advertised_price": advert.price,
    }


def _write_car(page: CarPage) -> Parts:
    advert, car = page.advert, page.advert.car
    rows = "".join(
        f'<tr data-v-5c1e><th scope="row">{label}</th><td>{value}</td></tr>'
        for label, value in advert.specs("Kilometres", "Stock No")
    )
    main = (
        f"{advert.breadcrumbs()}{page.similar_cards('Others also viewed')}"
        f'<div class="listing" data-v-5c1e>{advert.gallery()}{advert.banner()}'
        f"<h1 data-v-5c1e>{car.title}</h1>"
        f"{advert.price_box('listingPrice')}<p>{advert.description}</p>"
        f'<div role="tabpanel"><table><tbody>{rows}</tbody></table></div>{ENQUIRY_FORM}</div>'
    )
    listing = _summary(advert) | {
        "stock_no": car.stock_number,
        "vin": car.vin,
        "condition": "Used",
        "is_driveaway": int(advert.drive_away),
        "egc_price": advert.price_excl_charges,
        "previous_price": advert.was,
        "status": "Sold" if advert.marked_sold else "Reserved" if advert.reserved else "Live",
    }
    others = list(map(_summary, page.similar))
    return Parts(main, state=_payload({"alsoViewed": others, f"listing-{advert.number}": listing}))


PLATFORM = Platform(_write_car, _write_state, _payload({}))
