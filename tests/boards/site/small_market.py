"""A market with one of each thing that the site must tell apart."""

from tests.boards.market import ordinary_cars

MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>'
FORMULA = '=HYPERLINK("x"), 1'
WANTED = {"variant": "SR5", "transmission": "Automatic", "drivetrain": "4WD", "location": "Victoria Park, WA"}
WANTED |= {"body": "Ute", "fuel": "Diesel", "condition": "used"}
OTHERS = (
    ("Volkswagen", "Golf", "GTI", {"drivetrain": "FWD", "body": "Hatchback", "location": "Richmond, VIC"}),
    ("Mazda", "3", "Maxx", {"drivetrain": "FWD", "condition": "demo", "fuel": "Petrol", "colour": "Black"}),
    ("Mazda", "CX-3", "Maxx (4X2)", {"location": "Mandurah, WA"}),
    ("Hyundai", "i30", FORMULA, {"price": 999_999}),
    ("Toyota", "LandCruiser", "LC200 VX (4X4)", {"price": 90_000}),
    ("Toyota", "LandCruiser", "LC300 GX", {"price": 110_000}),
    ("Toyota", "LandCruiser", "GXL", {"year": 2003}),
    ("Toyota", "LandCruiser Prado", "GXL (7 Seats)", {}),
    ("Ford", "Ranger", "XLT", {"body": "Ute", "transmission": "Manual", "source": "autos"}),
    ("Land Rover", "Range Rover", "Vogue (4X4)", {"currency": "NZD", "drivetrain": "AWD"}),
    ("BMW", "3 Series", "320i Sport Line", {}),
    ("BMW", "3 Series", "330i", {}),
    ("GWM", "Haval Jolion", "Lux", {}),
    ("GWM", "Cannon", "X", {}),
)
CARS = 110 + 1 + 6 + len(OTHERS) + 2 + 2


def fill(market, photo):
    market.source("south", name="South", suburb="Cannington", state="WA")
    market.cars(ordinary_cars(110))
    market.car("wanted", **WANTED, price=44_000, price_basis="drive_away", image_url=photo)
    market.repriced("wanted", 10, 47_000, 44_000)
    market.car("elsewhere", **WANTED, price=44_500, vehicle_id="wanted", source="south")
    market.repriced("elsewhere", 5, 49_500, 44_500)
    for change in (
        {"price": 46_000},
        {"price": None, "poa": True},
        {"year": 2015, "source": "south"},
        {"transmission": "Manual", "source": "autos"},
        {"drivetrain": "RWD"},
        {"location": "Wangaratta, VIC"},
    ):
        market.car(**WANTED | change)
    for make, model, variant, more in OTHERS:
        market.car(make=make, model=model, variant=variant, **more)
    market.car(make="Kia", model="Rio", doubt="its page looks gone", doubt_since=market.ago(1))
    market.car(make="Kia", model="Soul", source="blocked", last_read_at=market.ago(11))
    market.source("odd", name=MARKUP, url="javascript:alert(1)")
    odd = {"source": "odd", "make": MARKUP, "variant": MARKUP, "location": MARKUP, "age": 1}
    odd["image_url"] = "javascript:alert(1)"
    market.repriced(market.car(**odd, url="javascript:alert(1)", vehicle_id="v"), 0.5, 35_000, 30_000)
    market.car(**odd, url="feed:odd/1", vehicle_id="v")
    market.car(age=1, **dict.fromkeys(("year", "make", "model", "variant", "price", "odometer_km")))
    market.gone(**odd, evidence=f"HTTP 302 redirect to {MARKUP}", ended_at=market.now)
