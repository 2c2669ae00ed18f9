"""Lists, marketing pages and new models' pages, which name a car and a price but offer no one car."""

import pytest

from tests.pages.making import CAR, CARDS, H1, HILUX, PRICE, SPECS, URL, VIN, card, five, hilux, json_ld, read

TITLE = "2019 Toyota HiLux SR5 | Jarrah Motors"
OWN_CARD = card("2019 Toyota HiLux SR5", "$45,990", "84,500 km")
WHOLE_LINK = '<a href="/car/{0}"><h3>{1}</h3><p>{2}</p><p>{3} km</p></a>'
FULL_CARD = (
    f'<div><h2><a href="/car/9">2019 Toyota HiLux SR5</a></h2>{PRICE}{SPECS}<p>VIN: {VIN}</p>'
    '<a href="/car/9">View details</a></div>'
)
UNLINKED_CARD = f'<div><h3>2019 Toyota HiLux SR5</h3>{PRICE}{SPECS}<a href="/car/9">View details</a></div>'
SORTING = "<p>Sort by</p><select><option>Price</option></select>"
PROSE = "<p>We are a family business and have served the district for thirty years.</p>"
HILUXES = "".join(card("2019 Toyota HiLux SR5", f"$4{n},990", f"8{n},500 km") for n in range(4))

LISTS = {
    "one result under its own name, with its data": (
        f"<h1>2019 Toyota HiLux for sale</h1><p>1 result</p>{FULL_CARD}{json_ld(hilux())}",
        "2019 Toyota HiLux for sale",
    ),
    "five cars under one car's title": (f"<h1>The Full Collection</h1>{OWN_CARD}{CARDS}", TITLE),
    "linked cards under one car's title": (
        WHOLE_LINK.format(1, "2019 Toyota HiLux SR5", "$45,990", "84,500")
        + WHOLE_LINK.format(2, "2020 Kia Rio S", "$15,750", "9,100")
        + WHOLE_LINK.format(3, "2017 Ford Ranger XLT", "$61,000", "132,000"),
        TITLE,
    ),
    "one car under a list's heading": (f"<h1>Used cars</h1>{OWN_CARD}", "Used cars"),
    "one car with its VIN": (f"<h1>Our stock</h1>{FULL_CARD}", "Our stock"),
    "one car whose name is no link": (f"<h1>Used vehicles</h1>{UNLINKED_CARD}", "Jarrah Motors"),
    "one result": (f"<p>1 vehicle found</p>{SORTING}{FULL_CARD}", "Search"),
    "one result of a model": (
        f"<h1>Used 2019 Toyota HiLux for sale</h1><p>Showing 1 - 1 of 1 results</p>{SORTING}{OWN_CARD}",
        "Used 2019 Toyota HiLux for sale",
    ),
    "one result in data": (
        f"<h1>Used cars</h1>{OWN_CARD}" + json_ld(hilux(url="/stock/9", vehicleIdentificationNumber=VIN)),
        "Used cars",
    ),
    "one result in a table": (
        "<h1>Current stock</h1><table><tr><th>Vehicle<th>Odometer<th>Price"
        "<tr><td><a href='/car/9'>2019 Toyota HiLux SR5</a><td>84,500 km<td>$45,990</table>",
        "Stock",
    ),
    "a year and model's results": (
        f"<h1>2019 Toyota HiLux for sale in Perth</h1><p>Average price $44,200</p>{HILUXES}",
        "2019 Toyota HiLux for sale in Perth",
    ),
    "the same with filters": (
        f"<h1>Used 2019 Toyota HiLux for Sale</h1><div><p>Price</p><p>$50,000</p><p>Odometer</p>"
        f"<p>150,000 km</p></div><p>4 results</p>{SORTING}{HILUXES}",
        "Used 2019 Toyota HiLux for Sale",
    ),
    "a model's offers in data": (
        f"<h1>2019 Toyota HiLux</h1>{HILUXES}"
        + json_ld(
            {"@type": "Car", "name": "2019 Toyota HiLux"}
            | {"offers": {"@type": "AggregateOffer", "lowPrice": 40990, "highPrice": 43990, "offerCount": 4}}
        ),
        "2019 Toyota HiLux",
    ),
    "cards whose names are top headings": (
        (OWN_CARD + CARDS).replace("h3>", "h1>"),
        "Jarrah Motors",
    ),
    "a list of sold cars": ("<h1>Sold cars</h1>" + CARDS.replace("<p class", "<b>SOLD</b><p class"), "Sold"),
    "a list with an ended lot": (
        "<h1>Current auctions</h1>" + CARDS.replace("<p>41", "<p>Bidding has ended</p><p>41"),
        "Auctions",
    ),
    "a featured car over a list": (
        f"<h1>Inventory</h1><div><h2>2019 Toyota HiLux SR5</h2>{PRICE}<p>84,500 km</p></div>{CARDS}",
        "Jarrah Motors",
    ),
    "one result with no link": (
        f"<h1>Used cars</h1><p>Showing 1 of 1 vehicles</p>"
        f"<h3>2019 Toyota HiLux SR5</h3>{PRICE}<p>84,500 km</p>",
        "Used cars",
    ),
    "one card whose name is the only heading": (
        f"<article><h1><a href='/v/8810'>2019 Toyota HiLux SR5</a></h1>{PRICE}{SPECS}</article>",
        "Jarrah Motors",
    ),
    "a count of records under one car's name": (
        f"{H1}<p>Price</p><p>30000</p><p>4 records matched your search</p>{HILUXES}",
        TITLE,
    ),
    "one result under a count of a model": (
        f"<h1>230 Used Toyota HiLuxes for Sale</h1>{OWN_CARD}<div><p>84,500 km</p></div>",
        "Used Toyota HiLux for Sale",
    ),
    "one result after a column of filters": (
        f"<p>1 Car Found</p>{PROSE * 20}<h3>2019 Toyota HiLux SR5</h3>{PRICE}{SPECS}<p>VIN: {VIN}</p>",
        "Jarrah Motors",
    ),
    "one result with no link, under its own name": (
        f"{H1}<p>$5,000 - $90,000</p><p>1 car</p>{SORTING}<b>2019 Toyota HiLux SR5 4x4</b>{PRICE}{SPECS}",
        TITLE,
    ),
    "one result under a menu that sorts": (
        f"<h1>Used 2019 Toyota HiLux for Sale</h1><select name=sortBy></select>{FULL_CARD}{json_ld(hilux())}",
        "Used cars",
    ),
    "one card under its model's title": (OWN_CARD.replace("/9", "/447112"), "Used Toyota HiLux for sale"),
    "no result, beside a filter": (
        "<h1>Used 2019 Toyota HiLux for Sale</h1><h4>Mileage</h4><p>148,220 miles</p><p>0 results</p>",
        "Used 2019 Toyota HiLux for Sale",
    ),
    "a search to save": (f"{H1}<p>Kms: 0</p><button>Save search</button>{HILUXES}", TITLE),
    "one record": (f"<p>Records 1 to 1 of 1</p><b>2019 Toyota HiLux SR5</b>{PRICE}{SPECS}", "Toyota HiLux"),
    "a list that scripts fill": (
        f"<h1>New Toyota HiLux for Sale in Perth</h1><div id=hits></div>{PROSE}"
        '<link rel=canonical href="https://dealer.example/new-vehicles/hilux/">',
        "New Toyota HiLux for Sale in Perth",
    ),
    "an auction's results": (f"<h1>Auction results</h1><p>This auction has ended</p>{CARDS}",),
    "an ended auction's lots": (f"<h1>March Classic Car Auction</h1><p>Bidding has ended</p>{CARDS}",),
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_is_a_list(name):
    reading = read(*LISTS[name], url="https://dealer.example/search")
    assert (reading.verdict, reading.kind) == ("not_vehicle", "stock_list")


MODEL_SPECS = "<dl><dt>Transmission<dd>Automatic<dt>Fuel type<dd>Diesel<dt>Drive<dd>4WD</dl>"
OTHERS = {
    "a form about a car": (f"<h1>Credit Application</h1><h5>2019 Toyota HiLux SR5</h5>{PRICE}{SPECS}",),
    "a deposit as a shop's product": (
        "<h1>Holding Deposit - 2019 Toyota HiLux SR5</h1><p>Price $500</p>",
        "Holding Deposit - 2019 Toyota HiLux SR5",
        json_ld({"@type": "Product", "name": "2019 Toyota HiLux SR5", "offers": {"price": 500}}),
    ),
    "a part for several years": (
        "<h1>Toyota HiLux 2019+ Steel Bull Bar</h1><p class=price>$1,295</p>",
        "2019 Toyota HiLux Steel Bull Bar",
    ),
    "a part by its type": (f"<h1>2019 Toyota HiLux Engine</h1>{PRICE}{SPECS}<p>Part type: Engine</p>",),
    "a scale after the name": ("<h1>1971 Ford Falcon GTHO 1:18</h1><p class=price>$299</p>",),
    "the price of servicing": ("<h1>2019 Toyota HiLux service pricing</h1><p class=price>$1,595</p>",),
    "a road test": (f"<h1>Driven: 2019 Toyota HiLux SR5</h1>{PRICE}{MODEL_SPECS}",),
    "a home page with a featured car": (
        f"<h1>Welcome to Jarrah Motors</h1>{PROSE}{FULL_CARD}",
        "Jarrah Motors",
    ),
    "a car of the week": (
        f"<h1>Quality cars at fair prices</h1>{PROSE}<section><p>This week's special</p>"
        f"{UNLINKED_CARD}</section>",
        "Jarrah Motors",
    ),
    "a featured car with no link": (
        f"<h1>Drive home happy</h1>{PROSE}<section><span>Featured</span><h3>2019 Toyota HiLux SR5</h3>{PRICE}"
        "<p>84,500 km</p></section><h2>Why choose us</h2>" + PROSE,
        "Jarrah Motors | Used cars in Perth",
    ),
    "a featured car in data": (
        f"<h1>Car finance made easy</h1>{PROSE}<h2>Featured vehicle</h2>{OWN_CARD}"
        + json_ld(hilux(url="/stock/9")),
        "Finance",
    ),
    "a hero with a car": (
        f"<h1>Find your next car</h1><div class='hero-card'><p>2019 Toyota HiLux SR5</p>{PRICE}<p>"
        "84,500 km</p>"
        f"</div><a href='/stock'>Browse inventory</a><h2>About us</h2>{PROSE}<h2>Testimonials</h2>",
        "Jarrah Motors",
    ),
    "a new model from a price": (
        f"<h1>2027 Toyota HiLux</h1><p>From</p><p class='price'>$45,990</p><p>drive away</p>{MODEL_SPECS}",
        "2027 Toyota HiLux | Jarrah Toyota",
    ),
    "a new model with a brochure": (
        f"<h1>2027 Toyota HiLux</h1>{PRICE}{MODEL_SPECS}<a href='/b'>Download brochure</a>"
        "<h2>Explore the range</h2>",
        "2027 Toyota HiLux | Jarrah Toyota",
    ),
    "an all-new model": (
        f"<h1>The all-new 2027 Kia Tasman</h1>{PRICE}{MODEL_SPECS}",
        "All-new 2027 Kia Tasman",
    ),
    "a new model in data": (
        "<h1>2027 Toyota HiLux</h1><p>Starting at $45,990</p><a href='/build'>Build your own</a>"
        + json_ld({"@type": "Car", "name": "2027 Toyota HiLux", "offers": {"price": 45990}}),
        "2027 Toyota HiLux",
    ),
    "a model's grades": (
        "<h1>2027 Toyota HiLux</h1><h2>Choose your grade</h2>"
        "<div><h3>WorkMate</h3><p class='price'>$35,990 drive away</p></div>"
        "<div><h3>SR</h3><p class='price'>$45,990 drive away</p></div>"
        f"<div><h3>SR5</h3><p class='price'>$62,990 drive away</p></div>{MODEL_SPECS}",
        "2027 Toyota HiLux",
    ),
    "a model with an electric range": (
        "<h1>2027 BYD Seal</h1><p class='price'>$46,990</p><div><b>570 km</b></div><div><b>3.8 s</b></div>"
        "<a href='/c'>Configure yours</a>",
        "2027 BYD Seal",
    ),
    "a model's specifications": (
        f"<h1>2019 Toyota HiLux SR5 Specifications</h1><p>Price: $54,440</p>{MODEL_SPECS}",
        "2019 Toyota HiLux SR5 specs",
    ),
    "a model's value": (
        "<h1>2019 Toyota HiLux Value</h1><p>Private price</p><p class='price'>$41,200</p><p>90,000 km</p>",
        "How much is a 2019 Toyota HiLux worth?",
    ),
    "a lease offer": (
        f"<h1>2027 Toyota HiLux Lease Deals</h1>{PRICE}{MODEL_SPECS}",
        "2027 Toyota HiLux offers",
    ),
    "a range of prices": (
        "<h1>2027 Toyota HiLux</h1><p>$35,990 — $62,990</p>"
        + json_ld({"@type": "Car", "name": "2027 Toyota HiLux", "offers": {"price": 35990}}),
        "2027 Toyota HiLux",
    ),
    "a starting price": (f"<h1>2027 Toyota HiLux</h1><p>Starting MSRP</p>{PRICE}", "2027 Toyota HiLux"),
    "a special offer": (f"<h1>2027 Toyota HiLux SR5</h1>{PRICE}<p>Offer ends 31 March.</p>", "Specials"),
    "other cars under the name and data of one that has gone": (H1 + CARDS + json_ld(hilux()), TITLE),
    "a wanted advert": (f"<h1>Wanted: 2019 Toyota HiLux SR5</h1>{PRICE}<p>100,000 km</p>", "Wanted"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_a_page_that_only_shows_a_car_offers_none(name):
    assert read(*OTHERS[name], url="https://dealer.example/page").verdict == "not_vehicle"


def test_a_count_of_the_yards_cars_does_not_make_a_list_of_a_car_that_the_title_names():
    body = f"<p>85 vehicles available</p><h2>Toyota HiLux SR5</h2>{PRICE}{SPECS}"
    assert read(body, "Toyota HiLux SR5", url="https://dealer.example/hilux-sr5").verdict == "vehicle"


@pytest.mark.parametrize("car", [UNLINKED_CARD, OWN_CARD])
def test_a_list_of_one_at_a_cars_address_is_known_by_its_sorting(car):
    url = "https://dealer.example/stock/2019-toyota-hilux-4471"
    assert read(SORTING + car, url=url).verdict == "not_vehicle"
    assert read(f"<p>3 of 42 results</p>{car}", url=url).verdict == "vehicle"


@pytest.mark.parametrize("search", [SORTING, "<p>141 vehicles found</p>", "<button>Save search</button>"])
@pytest.mark.parametrize("url", [URL, "https://dealer.example/cars/hilux"])
def test_a_search_above_a_car_whose_name_leads_nowhere_makes_no_list(search, url):
    assert five(read(f"<div>{search}</div><h2>2019 Toyota HiLux SR5</h2>{PRICE}{SPECS}", url=url)) == HILUX


@pytest.mark.parametrize("title", ["Jarrah Motors", "Used Toyota HiLux cars | Jarrah Motors"])
def test_a_lists_heading_makes_a_list_of_a_car_that_leads_to_its_own_page(title):
    body = f"<h1>Used Toyota HiLux cars for sale</h1><div><h2>2019 Toyota HiLux SR5</h2>{PRICE}{{}}</div>"
    url = "https://dealer.example/used/toyota/hilux"
    assert read(body.format("<a href='/stock/4471'>View details</a>"), title, url=url).kind == "stock_list"
    assert five(read(body.format(SPECS), title, url=url)) == HILUX


def test_a_count_of_one_makes_a_list_of_a_car_whose_name_leads_nowhere():
    body = f"<p>1 vehicle found</p><h2>2019 Toyota HiLux SR5</h2>{PRICE}{SPECS}"
    assert read(body, url="https://dealer.example/search").verdict == "not_vehicle"


@pytest.mark.parametrize("heading", ["Your saved cars (4)", "Saved inventory", "Compare vehicles"])
def test_a_shortlist_is_not_sold_with_one_of_its_cars(heading):
    body = f"<h3>2019 Toyota HiLux SR5</h3><p>This advert is no longer available</p>{CARDS}"
    assert read(f"<h1>{heading}</h1>{body}").verdict == "not_vehicle"
    assert read(body).verdict == "sold"


def test_a_home_page_is_not_the_car_in_its_slider():
    slider = f"<div class='slide'><h2>2019 Toyota HiLux SR5</h2>{PRICE}<p>84,500 km</p></div>{PROSE}"
    assert read(slider, url="https://dealer.example/").verdict == "not_vehicle"
    assert read(json_ld(hilux()), url="https://dealer.example/").verdict == "not_vehicle"
    assert read(slider).verdict == "vehicle"


def test_a_home_page_is_not_the_car_in_its_top_heading():
    body = f"{H1}{PRICE}<p>84,500 km</p><h2>Latest arrivals</h2>{CARDS}"
    assert read(body, url="https://dealer.example/").verdict == "not_vehicle"
    assert read(body).verdict == "vehicle"


NAME = "<h2>2019 Toyota HiLux SR5</h2>"
CARS = {
    "under the list's banner": (f"<h1>Used cars</h1>{NAME}{PRICE}{SPECS}", "Used cars"),
    "under the list's banner, with others": (f"<h1>Our stock</h1>{NAME}{PRICE}{SPECS}{CARDS}", TITLE),
    "under the yard's name": (f"<h1>Jarrah Motors</h1>{NAME}{PRICE}{SPECS}{PROSE}", "Jarrah Motors"),
    "under a plain heading": (f"<h1>Vehicle details</h1>{NAME}{PRICE}<p>84,500 km</p>", "Jarrah Motors"),
    "with a name that links to itself": (
        f"<h1><a href='/stock/4471'>2019 Toyota HiLux SR5</a></h1>{PRICE}{SPECS}",
        TITLE,
    ),
    "with a lesser heading that links to itself": (
        f"<h1>Jarrah Motors</h1><h2><a href='/stock/4471'>2019 Toyota HiLux SR5</a></h2>{PRICE}{SPECS}",
        TITLE,
    ),
    "with a count of other cars": (f"{CAR}<p>42 vehicles in stock</p>{CARDS}", TITLE),
    "with a way back to the results": (f"<p>1 of 42 results</p>{CAR}", TITLE),
    "with reviews to sort": (f"{CAR}<h2>Reviews</h2>{SORTING}<b>2019 Toyota HiLux</b>{PROSE}", TITLE),
    "with others of its model": (f"{CAR}{HILUXES}", TITLE),
    "for sale in a town": (
        f"<h1>Used 2019 Toyota HiLux for sale in Perth</h1>{PRICE}{SPECS}{HILUXES}",
        TITLE,
    ),
    "with its figures in data, over similar cars": (
        f"{H1}<h2>Similar vehicles</h2>{CARDS}{json_ld(hilux())}",
        TITLE,
    ),
    "with a seller's pitch": (f"<h1>2019 Toyota HiLux, suits tradie</h1>{PRICE}<p>84,500 km</p>", TITLE),
    "with a featured badge": (f"<span>Featured</span>{H1}{PRICE}<p>84,500 km</p>", TITLE),
    "with a brochure": (f"{CAR}<a href='/b'>Download brochure</a>", TITLE),
    "with its specifications in the title": (CAR, "2019 Toyota HiLux SR5 - price, specs and photos"),
    "with great value in its name": (
        f"<h1>2019 Toyota HiLux SR5 - Great Value</h1>{PRICE}<p>84,500 km</p>",
        TITLE,
    ),
}


@pytest.mark.parametrize("name", CARS)
def test_a_cars_own_page_is_still_a_car(name):
    reading = read(*CARS[name])
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


def test_a_new_car_in_stock_is_a_car():
    body = f"<h1>New 2027 Toyota HiLux SR5</h1>{PRICE}<p>Stock No: N12</p><a href='/b'>Download brochure</a>"
    assert read(body).verdict == "vehicle"


@pytest.mark.parametrize(("link", "own"), [("/cars/hilux", "/cars/hilux"), ("/v/8810", "/hilux-8810")])
def test_a_name_that_links_to_its_own_page_is_still_a_car(link, own):
    body = f"<h1><a href='{link}'>2019 Toyota HiLux SR5</a></h1>{PRICE}{SPECS}"
    assert read(body, url=f"https://dealer123.example{own}").verdict == "vehicle"


def test_a_car_in_a_closed_dialog_is_not_the_pages_own():
    dialog = "<div class='modal'><h1>2011 Kia Rio S</h1><p class='price'>$5,990</p><p>150,000 km</p></div>"
    assert read(f"<h2>Our story</h2>{PROSE * 4}{dialog}").verdict == "not_vehicle"
    assert five(read(f"{dialog}<h2>Toyota HiLux SR5</h2>{PRICE}<p>Year: 2019</p>{SPECS}")) == HILUX


def test_a_heading_that_is_hidden_by_itself_still_names_the_car():
    assert five(read(CAR.replace("<h1>", "<h1 hidden>"))) == HILUX


def test_a_models_number_in_a_lists_address_is_no_id():
    body = "<div><h2><a href='/inventory/l8812'>2021 Lexus LC 500</a></h2><p>$84,900</p><p>9,100 km</p></div>"
    assert read(body, "Lexus LC 500", url="https://dealer.example/used/lc-500").verdict == "not_vehicle"
    assert read(body, "Lexus LC 500", url="https://dealer.example/inventory/l8812").verdict == "vehicle"


@pytest.mark.parametrize(
    "markup",
    [
        "<h2>Similar vehicles</h2><p>No vehicles found</p>",
        "<div><input type=search><p>No results found</p></div>",
        "<h2>Comments</h2><select name=sort></select><a href='/toyota/hilux'>Toyota HiLux</a>",
        "<h1>Finance Application</h1>",
        "<p>Stolen check</p><p>0 results</p>",
    ],
)
def test_a_lists_or_a_forms_words_below_an_unpriced_car_leave_it_a_car(markup):
    assert read(f"{H1}<p>Current bid: $12,000</p><p>Odometer: 84,500 km</p>{markup}").verdict == "vehicle"


def test_a_dated_address_is_one_cars_though_its_heading_links_to_an_id():
    body = f"<h1><a href='/?p=4471'>2019 Toyota HiLux SR5</a></h1>{PRICE}{SPECS}"
    assert five(read(body, url="https://dealer.example/cars/2019-toyota-hilux-sr5")) == HILUX


def test_a_model_to_lease_is_no_car():
    url = "https://dealer.example/novated-lease/tesla/model-y"
    assert read("<h1>2026 Tesla Model Y</h1><p>Vehicle price: $63,400</p>", url=url).verdict == "not_vehicle"


@pytest.mark.parametrize("words", ["- low servicing costs", "closes 1:24 p.m."])
def test_words_of_other_goods_in_a_cars_heading_leave_it_a_car(words):
    assert five(read(f"<h1>2019 Toyota HiLux SR5 {words}</h1>{PRICE}<p>84,500 km</p>")) == HILUX


def test_a_card_in_a_sidebar_is_no_list_of_one():
    aside = "<aside><h3><a href='/stock/44713'>2018 Ford Ranger XLT</a></h3><p>$39,990</p></aside>"
    body = f"{aside}<h1>Vehicle details</h1><p>Make: Toyota</p><p>Model: HiLux</p>{PRICE}{SPECS}"
    assert read(body, url="https://dealer.example/cars/hilux").verdict == "vehicle"


def test_a_form_above_the_cars_own_top_heading_leaves_it_a_car():
    assert five(read(f"<h1>Credit Application</h1>{H1}{PRICE}{SPECS}")) == HILUX


def test_a_search_for_a_badge_with_one_result_is_a_list():
    name, url = "Toyota HiLux SR5 cars for sale in Perth", "https://dealer.example/cars/toyota/hilux"
    result = f"<div>{OWN_CARD}<p>Odometer: 84,500 km</p><p>Stock No: U4471</p></div>"
    assert read(f"<h1>{name}</h1>{result}", name, url=url).kind == "stock_list"
