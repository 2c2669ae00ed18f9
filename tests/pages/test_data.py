import html
import json
from urllib.parse import quote

import pytest

from crawl_assets.pages.data import scripts
from tests.pages.making import CAR, H1, HILUX, OTHER_VIN, VIN, five, hilux, json_ld, read

STATE = {"year": 2019, "make": "Toyota", "model": "Hilux", "price": 45990, "odometer": 84500, "vin": VIN}
OTHER = STATE | {"price": 52000, "odometer": 20000, "vin": OTHER_VIN}
TEXT = json.dumps(STATE)
LEASE = {"price": 899, "businessFunction": "http://purl.org/goodrelations/v1#LeaseOut"}


def script(source):
    return f"<script>{source}</script>"


def next_data(props):
    return f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"props": props})}</script>'


def flight(stream, size=37):
    chunks = (stream[at : at + size] for at in range(0, len(stream), size))
    return "".join(script(f"self.__next_f.push([1,{json.dumps(chunk)}])") for chunk in chunks)


@pytest.mark.parametrize(
    "data",
    [
        hilux(),
        [{"@type": "AutoDealer", "name": "Jarrah Toyota"}, hilux()],
        {"@graph": [{"@type": "WebPage", "mainEntity": hilux()}]},
        {"@graph": [hilux(offers={"@id": "#offer"}), {"@type": "Offer", "@id": "#offer", "price": 45990}]},
        hilux(**{"@type": ["Product", "https://schema.org/Vehicle"]}),
        {"@type": "Offer", "price": "45990.00", "itemOffered": hilux(offers=None)},
        {"@type": "Product", "name": "Ute", "offers": {"price": "45,990", "itemOffered": hilux(offers=None)}},
        hilux(offers=[LEASE, {"price": "45990.000"}]),
        hilux(offers={"priceSpecification": [{"price": 48990, "priceType": "ListPrice"}, {"price": 45990}]}),
        hilux(offers={"@type": "AggregateOffer", "lowPrice": 45990, "highPrice": 45990}),
        hilux(mileageFromOdometer=None, description="A tidy ute with 84,500 km on the clock."),
        hilux(brand="Jarrah Motors", model=None, vehicleModelDate=None),
        hilux(model={"@type": "ProductModel", "name": "HiLux SR5"}, mileageFromOdometer="84,500 km"),
        hilux(mileageFromOdometer={"value": "52506", "unitCode": "SMI"}),
        hilux(mileageFromOdometer=None, additionalProperty=[{"name": "Odometer", "value": "84500"}]),
        hilux(isRelatedTo=hilux(offers={"price": 52000}, mileageFromOdometer=20000)),
        json.dumps(hilux()).replace("}}", "},}") + ";",
        json.dumps(hilux(description="a|b")).replace("a|b", 'fitted with 17" alloys'),
        f"/*<![CDATA[*/{json.dumps(hilux())}/*]]>*/",
        f"<!--{json.dumps(hilux())}-->",
    ],
)
def test_json_ld_alone_is_enough(data):
    reading = read(json_ld(data))
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)
    assert reading.origins["price"] == "JSON-LD"


@pytest.mark.parametrize(
    "markup",
    [
        next_data({"pageProps": {"vehicle": STATE}}),
        next_data({"similarCars": [OTHER], "car": STATE}),
        next_data({"results": [OTHER], "car": STATE}),
        next_data({"car": STATE | {"price": None, "pricing": {"driveAway": 45990, "weekly": 215}}}),
        next_data({"car": {"title": "2019 Toyota HiLux", "askingPrice": "$45,990", "kilometres": "84,500"}}),
        next_data({"listing": {"price": {"amount": 45990}, "vehicle": STATE | {"price": None}}}),
        next_data({"ad": STATE | {"odometer": None, "specs": [{"label": "Kilometres", "value": "84,500"}]}}),
        next_data({"car": STATE | {"wasPrice": 48990, "weeklyPrice": 215, "finance": {"price": 215}}}),
        flight(f'1:I[7,[]]\n2:T5,a\nb:c3:["$","div",null,{{"car":{TEXT}}}]\n'),
        flight('a:{"value":45990}\nb:' + json.dumps(STATE | {"price": "$a"}) + "\n"),
        '<script type="application/json" id="__NUXT_DATA__">[["Reactive",1],{"data":2},'
        '{"year":3,"make":4,"model":5,"price":6,"odometer":7,"self":2},2019,"Toyota","Hilux",45990,84500]</script>',
        script(
            "window.__NUXT__=(function(a,b){return {data:"
            '[{year:2019,make:a,model:"Hilux",price:b,odometer:84500}]}}("Toyota",45990));'
        ),
        script(f'window.__PRELOADED_STATE__ = {{"carDetails":{{"content":{TEXT}}},"user":undefined}};'),
        script(f"window.state = JSON.parse({json.dumps(TEXT)});"),
        script(f"window.state = JSON.parse(decodeURIComponent('{quote(TEXT)}'));"),
        script(
            "dataLayer.push({'make': 'Toyota', // it's a ute\n"
            "'model': 'Hilux', year: 2019, 'price': '45990', 'kms': '84500'});"
        ),
        script(
            "var vehicleMake = 'Toyota'; var vehicleModel = 'Hilux'; var year = 2019, price = 45990, "
            "odometer = 84500;"
        ),
        script(f"var car = {json.dumps({key.title(): value for key, value in STATE.items()})}"),
        f'<div id="app" data-page="{html.escape(json.dumps({"props": {"vehicle": STATE}}))}"></div>',
    ],
)
def test_embedded_state_alone_is_enough(markup):
    reading = read(markup)
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)
    assert reading.origins["price"] == "embedded state"


def test_microdata_alone_is_enough():
    markup = """<div itemscope itemtype="https://schema.org/Car">
    <meta itemprop="vehicleModelDate" content="2019">
    <span itemprop="brand" itemscope><meta itemprop="name" content="Toyota"></span>
    <b itemprop="model">HiLux</b>
    <p itemprop="mileageFromOdometer" itemscope><meta itemprop="value" content="52506">
    <meta itemprop="unitCode" content="SMI"></p>
    <p itemprop="offers" itemscope><meta itemprop="price" content="45990.00"></p></div>"""
    assert five(read(markup)) == HILUX


def test_open_graph_alone_is_enough():
    head = """<meta property="og:title" content="2019 Toyota HiLux SR5">
    <meta property="product:price:amount" content="45990">
    <meta property="product:price:currency" content="NZD">
    <meta property="og:description" content="Diesel, 84,500 km, one owner">"""
    reading = read("", head=head)
    assert (five(reading), reading.car.currency) == (HILUX, "NZD")


def test_among_cars_of_one_name_the_address_picks_the_pages_own():
    cars = next_data({"vehicles": [OTHER | {"id": 88120}, STATE | {"id": 88121}]})
    assert five(read(H1 + cars, url="https://dealer.example/stock/88121")) == HILUX
    assert read(H1 + cars).verdict == "not_vehicle"


def test_another_cars_data_fills_no_gaps():
    mazda = hilux(name="2021 Mazda CX-5", brand="Mazda", model="CX-5", vehicleModelDate=2021, color="Red")
    assert read(CAR + json_ld(mazda)).car.colour is None
    assert read(CAR + next_data({"cars": [OTHER]})).car.vin is None
    assert read(CAR + next_data({"cars": [STATE]})).car.vin == VIN


def test_the_new_models_price_is_not_a_used_cars():
    models = [{"make": "Toyota", "model": model, "price": 63000} for model in ("HiLux", "Camry")]
    for others in (models, models[0]):
        car = read(
            H1 + next_data({"range": others, "car": STATE | {"price": None, "id": 88121}}),
            url="https://dealer.example/88121",
        ).car
        assert (car.price, car.vin) == (None, VIN)


def test_a_unit_code_left_from_a_template_yields_to_the_country():
    data = json_ld(
        hilux(
            mileageFromOdometer={"value": 52506, "unitCode": "KMT"},
            offers={"price": 9000, "priceCurrency": "USD"},
        )
    )
    assert read(H1 + "<p>Mileage: 52,506</p>" + data).car.odometer_km == 84500
    assert read(H1 + "<p>Mileage: 52,506 km</p>" + data).car.odometer_km == 52506


@pytest.mark.parametrize(
    ("seller", "location"),
    [
        ("Sam Citizen", None),
        (
            {"name": "Sam Citizen", "address": {"streetAddress": "1 Sample Rd", "addressLocality": "Albany"}},
            "Albany",
        ),
        (
            {"name": "Sam Citizen", "phone": "0412 345 678", "address": "1 Sample Rd, Albany WA 6330"},
            "Albany WA",
        ),
    ],
)
def test_of_a_seller_only_the_town_is_kept(seller, location):
    reading = read(next_data({"car": STATE | {"seller": seller, "rego": "1ABC234"}}))
    assert reading.car.location == location
    assert not any(private in repr(reading) for private in ("Sam", "Sample", "0412", "1ABC234"))


def test_zero_in_data_means_not_given():
    car = read(H1 + next_data({"car": STATE | {"price": 0, "odometer": 0}})).car
    assert (car.price, car.odometer_km, car.vin) == (None, None, VIN)


def test_state_gives_both_prices_and_the_flags():
    state = STATE | {
        "price_type": "Drive Away",
        "egcprice": 44100,
        "reserved": True,
        "badge": "SR5",
        "series": "GUN126R",
    }
    car = read(next_data({"car": state})).car
    assert (car.price_basis, car.price_excl_charges, car.reserved, car.variant) == (
        "drive_away",
        44100,
        True,
        "SR5 GUN126R",
    )


def test_a_second_price_equal_to_the_drive_away_price_says_nothing():
    car = read(next_data({"car": STATE | {"priceQualifier": "Drive Away", "egcPrice": 45990}})).car
    assert (car.price_basis, car.price_excl_charges) == ("drive_away", None)


def test_a_car_is_found_among_a_sites_settings():
    menu = {f"link{number}": {"label": "Home", "style": {"width": number}} for number in range(50)}
    settings = {f"menu{number}": menu for number in range(40)}
    assert five(read(next_data({"before": settings, "page": {"car": STATE}, "after": settings}))) == HILUX


@pytest.mark.parametrize(
    "car",
    [
        STATE | {"comments": "Half an emoji \ud83d"},
        {"title": "2019 Toyota HiLux", "price": 45990, "kms": 84500, "vin": VIN},
    ],
)
def test_a_car_is_found_late_in_a_large_state(car):
    settings = {f"link{number}": {"style": {"width": number}, "model": "page"} for number in range(200)}
    late = {f"setting{number}": number for number in range(60)} | {"page": {"car": car}}
    assert five(read(next_data({"late": late, "settings": settings}))) == HILUX


def test_code_that_only_names_a_cars_fields_is_not_parsed(monkeypatch):
    monkeypatch.setattr(scripts, "literals_in", lambda _: pytest.fail("it was parsed"))
    assert five(read(CAR + script("function card(e){return {model:e.model,price:e.price}}"))) == HILUX


@pytest.mark.parametrize(
    ("name", "brand", "model", "right"),
    [
        ("2019 Land Rover Defender 110", "Land", "Rover Defender", ("Land Rover", "Defender")),
        ("2019 Land Rover Defender 110", "Land", "Rover", ("Land Rover", "Defender")),
        ("2019 Alfa Romeo Giulia", "Alfa", "Romeo", ("Alfa Romeo", "Giulia")),
        ("2019 GWM Haval H6 Lux", "GWM", "Haval", ("GWM", "Haval H6")),
    ],
)
@pytest.mark.parametrize("is_named", [True, False])
def test_data_that_splits_a_make_at_its_space_is_still_the_cars(name, brand, model, right, is_named):
    data = hilux(name=name if is_named else None, brand=brand, model=model)
    assert five(read(f"<h1>{name}</h1>{json_ld(data)}")) == (2019, *right, 45990, 84500)
