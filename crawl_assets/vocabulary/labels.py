"""The field that a visible label, a data key or a class name stands for.

Besides a car's own fields there are those that settle into them: `km` and `miles` are odometers whose unit
the label gives, and `built` and `registered` are years that count for less than the advertised one.
"""

import re
from functools import lru_cache

from crawl_assets.vocabulary.makes import name_key


def _by_key(names: dict[str, str]) -> dict[str, str]:
    return {name_key(name): field for field, listed in names.items() for name in listed.split(",")}


_LABELS = _by_key(
    {
        "year": "year, model year, yr, modelljahr, modellår, årsmodell, année, año, anno, ano",
        "built": "build year, build date, built, build, year built, year of manufacture, manufacture year, "
        "manufactured, manufacture date, date of manufacture, build month/year, baujahr, bouwjaar, "
        "rok produkcji",
        "registered": "reg year, registration year, registered, first registered, first registration, "
        "date of registration, registration date, reg date, year of registration, date first registered, "
        "erstzulassung, ez, mise en circulation, immatricolazione, первая регистрация",
        "make": "make, manufacturer, brand, marque, marke, märke, marca, merk, hersteller",
        "model": "model, modell, modèle, modelo",
        "variant": "variant, badge, trim, trim level, grade, derivative",
        "series": "series",
        "condition": "condition, type, stock type, sale type, listing type, new/used, category, zustand",
        "odometer": "odometer, odometer reading, odo, mileage, milage, current mileage, indicated odometer, "
        "distance travelled, travelled, mileage since new, odometer showing, пробег",
        "km": "kilometres, kilometers, km, kms, klms, odometer km, odometer kms, mileage km, mileage in km, "
        "kms driven, km driven, kms travelled, kilometres travelled, kilometres driven, kilometerstand, "
        "laufleistung, kilométrage, kilometraje, chilometraggio, tellerstand, km stand, przebieg, "
        "chilometri, kilómetros, quilómetros",
        "miles": "miles, odometer miles, mileage miles, mileage mi",
        "mil": "miltal",
        "vin": "vin, vin number, vin no, vin code, vin/chassis, vin/chassis no, vin/chassis number, chassis, "
        "chassis no, chassis number, vehicle identification number, fahrgestellnummer",
        "stock_number": "stock, stock no, stock number, stock num, stock id, stock code, stock ref, stk, "
        "stk no, dealer ref, dealer stock no, ref no, ref nr, angebotsnummer, fahrzeugnummer",
        "body": "body, body type, body style, style, body shape, karosserieform, bauart",
        "transmission": "transmission, transmission type, trans, gearbox, gear type, getriebe, växellåda",
        "fuel": "fuel, fuel type, kraftstoff, kraftstoffart, bränsle, carburant",
        "drivetrain": "drivetrain, drive, drive type, driveline, driven wheels, wheel drive, antriebsart",
        "engine": "engine, engine size, engine capacity, engine description, engine displacement, hubraum",
        "colour": "colour, color, exterior, exterior colour, exterior color, ext colour, ext color, "
        "body colour, body color, paint, paint colour, farbe, außenfarbe, färg",
        "location": "location, located at, located in, suburb",
        "price": "price, asking price, sale price, our price, selling price, advertised price, "
        "internet price, "
        "preis, pris, prix",
        "status": "status, availability, stock status, sale status",
        "written_off": "wovr, wovr status, written off, write off, write off status, written off status",
    }
)
KEYS_OF_LABELS = frozenset(_LABELS)
_NOT_KEYS = {"style", "build", "paint", "ez", "category", "chassis", "exterior"}
_KEYS = {key: field for key, field in _LABELS.items() if key not in _NOT_KEYS} | _by_key(
    {
        "year": "model date, manu year, release year",
        "built": "production date, manufacturing year",
        "registered": "registration, first registration date, purchase date, release date",
        "make": "make name, brand name, manufacturer name, make description",
        "model": "model name, model description, family, model family",
        "variant": "variations, variant name, trim name, badge description, model variant, model version",
        "condition": "veh type, inventory type",
        "odometer": "mileage from odometer, odometer value, mileage value",
        "km": "mileage in km raw, odometer in km",
        "unit": "odometer unit, odometer units, mileage unit, km units, distance unit",
        "vin": "identification number",
        "sku": "sku",
        "body": "simple body",
        "transmission": "simple transmission, transmission type abbreviated",
        "fuel": "simple fuel",
        "drivetrain": "drive wheel configuration",
        "engine": "engine size litres",
        "colour": "colour body, colour base",
        "location": "address, addresses",
        "seller": "seller, offered by, available at or from, dealer",
        "price": "listing price, display price, current price, final price, price amount, price value, "
        "cash price, special price, web price, price raw",
        "list_price": "list price, retail price",
        "drive_away": "dap price, dap, drive away price, price drive away",
        "excl_charges": "egc price, egc, price egc, price excl charges, ex gov price",
        "basis": "price type, price qualifier, price basis, price label, price suffix",
        "is_drive_away": "is drive away, drive away",
        "poa": "poa, is poa, price on application, enable enquire for price, call for price",
        "currency": "currency, price currency, currency code",
        "is_sold": "sold, is sold, archived",
        "is_active": "listing active",
        "reserved": "reserved, is reserved, on hold, is on hold, deposit taken",
        "description": "description",
        "name": "name, title, heading",
        "image_url": "image, images, image url, photo, photos, primary image, main image, primary image url",
        "url": "url, path, slug, link, canonical url, vdp url, deep link url",
        "id": "id, listing id, advert id, ad id, appointment id",
    }
)
_OWNER = re.compile(r"^(?:vehicle|car|item|product|listing|inventory|vdp|og|dv)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[a-z]+")
# A class name is looser than a label: "card-body", "badge" and "text-color" are about looks.
_CLASS_ENDINGS = {
    **dict.fromkeys(("odometer", "odo", "mileage"), "odometer"),
    **dict.fromkeys(("kms", "km", "kilometres", "kilometers"), "km"),
    **dict.fromkeys(("stocknumber", "stockno", "stocknum"), "stock_number"),
    **dict.fromkeys(("exteriorcolor", "exteriorcolour"), "colour"),
    **{field: field for field in ("year", "make", "model", "vin", "variant", "transmission", "fuel")},
}
_CLASS_FILLERS = {"value", "val", "text", "data", "field", "item", "name", "wrapper", "wrap", "container"}
_NOT_THIS_FIGURE = {"annual", "warranty", "range", "service", "average", "max", "min", "per", "copyright"}


def keys_of_labels(fields: set[str]) -> tuple[str, ...]:
    """How the labels of these fields begin, without their spaces and marks."""
    return "vehicle", *(key for key, field in _LABELS.items() if field in fields)


def field_of_label(label: str) -> str | None:
    key = name_key(label)
    return _LABELS.get(key) or _LABELS.get(key.removeprefix("vehicle"))


@lru_cache(maxsize=8192)
def field_of_key(key: str) -> str | None:
    plain = name_key(key)
    return _KEYS.get(plain) or _KEYS.get(_OWNER.sub("", plain))


def class_words(name: str) -> list[str]:
    """The words of one class name or id, however it joins them."""
    return _WORD.findall(_CAMEL_CASE.sub(" ", name).lower())


def field_of_class(words: list[str]) -> str | None:
    if "price" in words or "pricing" in words:
        return "price"
    telling = [word for word in words if word not in _CLASS_FILLERS]
    if not telling or not _NOT_THIS_FIGURE.isdisjoint(telling):
        return None
    return _CLASS_ENDINGS.get("".join(telling[-2:])) or _CLASS_ENDINGS.get(telling[-1])
