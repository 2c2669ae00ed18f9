"""What sellers call each fact about a car: as a page's label, a key in its data, or a stock file's heading.

Besides a car's own fields there are those that settle into them: `km` and `miles` are odometers whose unit
the name gives, and `built` and `registered` are years that count for less than the advertised one.
"""

from typing import NamedTuple


class Field(NamedTuple):
    """Each list is divided by commas, the most telling first. Case, spaces and marks do not matter."""

    name: str
    words: str = ""  # clear wherever they stand
    in_data: str = ""  # as a key or a heading
    labels: str = ""  # and these three in one place alone, since they mean something else in the others
    keys: str = ""
    headings: str = ""
    counts_as: str = ""  # on a page

    @property
    def as_label(self) -> list[str]:
        return _listed(self.words, self.labels)

    @property
    def as_key(self) -> list[str]:
        return _listed(self.words, self.in_data, self.keys)

    @property
    def as_heading(self) -> list[str]:
        return _listed(self.words, self.in_data, self.headings)


def _listed(*lists: str) -> list[str]:
    return [word for words in lists if words for word in words.split(", ")]


ID_FIELDS = ("vin", "id", "stock_number", "sku")  # each tells one car from another

FIELDS = (
    Field(
        "year",
        "year, model year, year model, yr, modelljahr, modellår, årsmodell, année, año, anno, ano",
        "model date, manu year, release year",
    ),
    Field(
        "built",
        "build year, year built, manufacture year, year of manufacture, build date, built, manufactured, "
        "manufacture date, date of manufacture, build month/year, production date, baujahr, bouwjaar, "
        "rok produkcji",
        "manufacturing year",
        labels="build, production",
    ),
    Field(
        "registered",
        "reg year, registration year, registered, first registered, first registration, "
        "date of registration, registration date, reg date, year of registration, date first registered, "
        "erstzulassung, mise en circulation, immatricolazione, первая регистрация",
        labels="ez, registration year/month, first registration date",
        keys="registration, first registration date, purchase date, release date",
    ),
    Field(
        "make",
        "make, brand, manufacturer, marque, marke, märke, marca, merk, hersteller",
        "make name, brand name, manufacturer name, make description",
    ),
    Field("model", "model, modell, modèle, modelo", "model name, family, model family, model description"),
    Field(
        "variant",
        "variant, badge, trim, trim level, grade, derivative",
        "variations, variant name, trim name, badge description, model variant, model version",
    ),
    Field("series", "series"),
    Field("name", in_data="title", keys="name, heading", headings="vehicle, car, vehicle name, headline"),
    Field(
        "condition",
        "condition, new/used, new or used, used/new, state of vehicle, stock type, listing type, sale type, "
        "type, zustand",
        "veh type, inventory type",
        labels="category",
        headings="category",
    ),
    Field("category", in_data="google product category", headings="product type, vehicle class"),
    Field(
        "km",
        "odometer km, odometer kms, km, kms, klms, kilometres, kilometers, mileage km, mileage in km, "
        "odometer reading km, odometer reading kms, kilometres on clock, kms driven, km driven, "
        "kms travelled, km travelled, genuine kms, kilometres travelled, kilometres driven, kilometerstand, "
        "laufleistung, kilométrage, kilometraje, chilometraggio, tellerstand, km stand, przebieg, "
        "chilometri, kilómetros, quilómetros, km reading, current kms, kilometres approx",
        "mileage in km raw, odometer in km",
    ),
    Field(
        "odometer",
        "odometer, odometer reading, odo, mileage, milage, current mileage, indicated odometer, "
        "indicated odometer reading, current odometer, distance travelled, travelled, mileage since new, "
        "odometer showing, odometer showing on, odometer approx, speedo, speedo reading, пробег",
        "mileage from odometer, odometer value, mileage value",
    ),
    Field("miles", "odometer miles, odometer mi, mileage miles, mileage mi, miles, miles driven"),
    Field("mil", "miltal"),
    Field(
        "unit", in_data="odometer unit, odometer units, mileage unit, mileage units, km units, distance unit"
    ),
    Field(
        "vin",
        "vin, vin number, vin no, vin code, vehicle identification number, vin/chassis, vin/chassis no, "
        "vin/chassis number, chassis number, chassis no, fahrgestellnummer",
        "identification number",
        labels="chassis",
        headings="chassis, frame no, frame number",
    ),
    Field(
        "stock_number",
        "stock number, stock no, stock num, stock, stock id, stock code, stock ref, stk, stk no, "
        "dealer stock no, dealer ref, ref no, ref nr, angebotsnummer, fahrzeugnummer",
        labels="ref, inventory no, inventory number",
        headings="reference, ref",
    ),
    Field("id", in_data="id, offer id, listing id, advert id, ad id", keys="appointment id"),
    Field("sku", labels="sku", in_data="sku"),
    Field(
        "url",
        in_data="url, link, vdp url, vdp link, listing url, details url, detail page url, page url, "
        "detail url, canonical url, deep link url, permalink, listing link",
        keys="path, slug, href, uri, seo url, web url, relative url, cdp relative url",
        headings="link template, final url",
    ),
    Field(
        "price",
        "price, asking price, advertised price, internet price, our price, web price, selling price, preis, "
        "pris, prix, price aud",
        "listing price, display price, current price, final price, price amount, price value, cash price, "
        "price raw",
        headings="price nzd, price usd, price gbp, price eur, asking",
    ),
    Field("sale_price", "sale price", "special price", counts_as="price"),
    Field("sale_dates", headings="sale price effective date"),
    Field("list_price", in_data="retail price, list price", headings="retail"),
    Field("drive_away", in_data="drive away price, price drive away, dap price, dap"),
    Field("is_drive_away", in_data="drive away, is drive away, is dap"),
    Field(
        "excl_charges",
        in_data="price excl charges, egc price, price egc, egc, ex gov price, price excl govt charges, "
        "price excluding government charges, price ex govt charges, price ex on roads",
    ),
    Field("basis", in_data="price basis, price type, price qualifier, price label, price suffix"),
    Field("currency", in_data="currency, currency code, price currency"),
    Field("poa", in_data="poa, is poa, price on application, enable enquire for price, call for price"),
    Field(
        "body",
        "body, body type, body style, body shape, karosserieform, bauart",
        "simple body",
        labels="style",
    ),
    Field(
        "transmission",
        "transmission, transmission type, gearbox, gear type, trans, getriebe, växellåda",
        "simple transmission, transmission type abbreviated, transmission description",
    ),
    Field("fuel", "fuel, fuel type, kraftstoff, kraftstoffart, bränsle, carburant", "simple fuel"),
    Field(
        "drivetrain",
        "drivetrain, drive type, drive, driveline, driven wheels, wheel drive, antriebsart",
        "drive wheel configuration",
    ),
    Field(
        "engine",
        "engine, engine description, engine size, engine capacity, engine displacement, hubraum",
        "engine size litres",
    ),
    Field(
        "colour",
        "colour, color, exterior colour, exterior color, ext colour, ext color, body colour, body color, "
        "paint colour, farbe, außenfarbe, färg",
        "colour body, colour base",
        labels="exterior, paint",
    ),
    Field(
        "location",
        "location, suburb, located at, located in",
        keys="address, addresses",
        headings="city, town, address city, dealer city, dealership address, address",
    ),
    Field("state", headings="state, region, address region, address state, dealer state"),
    Field("seller", keys="seller, offered by, available at or from, dealer"),
    Field(
        "image_url",
        in_data="image url, image link, image, photo url, photo, main image, primary image, "
        "primary image url, image urls, image list, photo urls, images, photos, thumbnail",
        headings="image[0].url, image[0], images.url, photos.url",
    ),
    Field("description", keys="description"),
    Field(
        "status",
        "status, stock status, sale status, availability, listing status, ad status, lot status, "
        "auction status",
    ),
    Field("is_sold", in_data="sold, is sold, archived"),
    Field("sold_on", in_data="date sold, sold date, sold on, sold at"),
    Field("is_active", keys="listing active"),
    Field("reserved", in_data="reserved, is reserved, on hold, is on hold, deposit taken"),
    Field(
        "written_off",
        "written off, write off, wovr, wovr status, write off status, written off status",
        labels="title status, insurance category",
    ),
)
