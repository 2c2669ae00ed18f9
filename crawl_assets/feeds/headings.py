"""What dealers' feeds call each fact about a car. The most telling heading comes first."""

from crawl_assets.tabular import Layout

_HEADINGS = {
    "vin": "vin, vin number, vin no, vehicle identification number, vin chassis, chassis number, chassis no",
    "stock_number": "stock number, stock no, stock num, stock, stock id, stock code, stock ref, stk, stk no, "
    "reference, ref, id, offer id, listing id",
    "url": "url, link, vdp url, vdp link, listing url, vehicle url, details url, detail page url, page url",
    "year": "year, model year, year model, yr, vehicle year, build year, manufacture year, manu year, "
    "year of manufacture, build date, built",
    "make": "make, brand, manufacturer, marque, vehicle make",
    "model": "model, vehicle model, model name, family",
    "variant": "variant, badge, trim, trim level, grade, derivative",
    "series": "series",
    "title": "title, vehicle, car, vehicle name, vehicle title, headline",
    "condition": "condition, new used, new or used, used new, state of vehicle, stock type, listing type",
    "price": "price, asking price, advertised price, internet price, web price, selling price, retail price, "
    "list price, vehicle price, price aud, price nzd, price usd, price gbp, price eur, asking, retail",
    "sale_price": "sale price, special price",
    "drive_away": "drive away price, price drive away, drive away, is drive away, dap, dap price, is dap",
    "price_excl_charges": "price excl charges, egc price, price egc, egc, price excl govt charges, "
    "price excluding government charges, price ex govt charges, price ex on roads",
    "price_basis": "price basis, price type",
    "currency": "currency, currency code, price currency",
    "poa": "poa",
    "odometer": "odometer km, odometer kms, odometer, odometer reading, odo, km, kms, klms, kilometres, "
    "kilometers, mileage km, odometer miles, odometer mi, mileage miles, mileage mi, "
    "mileage, mileage value, miles",
    "odometer_unit": "odometer unit, odometer units, mileage unit, mileage units",
    "body": "body, body type, body style",
    "transmission": "transmission, transmission type, gearbox, gear type, trans",
    "fuel": "fuel, fuel type",
    "drivetrain": "drivetrain, drive type, drive, driveline",
    "engine": "engine, engine description, engine size, engine capacity",
    "colour": "colour, color, exterior colour, exterior color, ext colour, ext color, body colour",
    "location": "location, suburb, city, town, dealership address",
    "image_url": "image url, image link, image, photo url, photo, main image, "
    "image urls, photo urls, images, photos",
    "status": "status, stock status, sale status, availability",
    "sold": "sold, is sold",
    "sold_on": "date sold, sold date, sold on",
    "reserved": "reserved, is reserved, deposit taken",
    "written_off": "written off, write off, wovr",
}

LAYOUT = Layout(
    columns={column: headings.split(", ") for column, headings in _HEADINGS.items()},
    needs=("make", "model", "vin", "price", "title"),
)
