"""A small dealer's template: no structured data, and a table of labels and values."""

from crawl_assets.practice.advert import ENQUIRY_FORM, CarPage
from crawl_assets.practice.styles.platform import Parts, Platform


def _write_car(page: CarPage) -> Parts:
    advert, car = page.advert, page.advert.car
    identity = [("Make", car.make), ("Model", car.model), ("Variant", car.variant), ("Year", str(car.year))]
    rows = "".join(
        f'<tr>\n  <td class="name">{label}</td>\n  <td>{value}</td>\n</tr>\n'
        for label, value in identity + advert.specs("Odometer", "Stock No.")
    )
    return Parts(
        f'{advert.breadcrumbs()}<div class="left">{advert.gallery()}</div><div class="right">'
        f"<h1>{car.title.upper()}</h1>{advert.banner()}{advert.price_box('cost')}"
        f'<h2>Vehicle details</h2><table class="table">{rows}</table><p>{advert.description}</p>'
        f"{ENQUIRY_FORM}</div>{page.similar_cards('Recent vehicles')}"
    )


PLATFORM = Platform(_write_car)
