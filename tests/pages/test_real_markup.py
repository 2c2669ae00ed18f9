"""Habits of real platforms' markup, each of which once gave a wrong reading."""

import json

import pytest

from tests.pages.making import CAR, CARDS, H1, HILUX, PRICE, SPECS, card, five, hilux, json_ld, read

GONE = "<p>This vehicle has been sold.</p>"
FILLER = "<p>Lovely</p>" * 40


def state(**car):
    return (
        f"<script>window.car = {json.dumps({'model': 'HiLux', 'km': 84500, 'price': 45990} | car)}</script>"
    )


ENDED = {
    "a notice in a quotation": f"<blockquote>{GONE}</blockquote>{CAR}",
    "a header laid out as a nav": f"<div class='car-header nav'><b>SOLD</b></div>{CAR}",
    "a notice by the model's name": f"<p>This HiLux is sold</p>{CAR}",
    "a notice after an apology": f"<p>We regret to inform you that this car has been sold</p>{CAR}",
    "a dated sale above the price": f"{H1}<p>This car was sold on 3/3/26.</p>{PRICE}{SPECS}",
    "a description that opens with it": f"{CAR}<p>NOW SOLD - more coming. {'A tidy ute. ' * 12}</p>",
    "an overlay": f"<img src='/i/sold-overlay-red.png'>{CAR}",
    "a hammer price": f"{H1}<p>Hammer price: $31,200</p>{SPECS}",
    "a winning bid": f"{H1}<p><span>Winning bid</span><span>$31,200</span></p>{SPECS}",
    "a closed lot": f"{H1}<p>Bidding on this lot has closed</p>{PRICE}{SPECS}",
    "a lot's result": f"{CAR}<table><tr><td>Result</td><td>Passed in</td></tr></table>",
    "a labelled answer": f"{CAR}<table><tr><td>Sold</td><td>Yes</td></tr></table>",
    "an archive": f"<p>This car has been sold and is shown for reference.</p>{CAR}",
    "a shop's meta tag": f"{CAR}<meta property='product:availability' content='oos'>",
    "a car gone from a database": "<b>The vehicle you requested is no longer in our database.</b>",
    "an advert already gone": f"<h3>This ad was so good it's already gone!</h3>{CARDS}",
    "a notice after a row of links": (
        "<p>Call us</p><div><a href='/w'>Warranty</a><p>It may have been sold.</p></div>"
    ),
    "a post's tag": f"{H1}<span class='wp-block-post-terms'>SOLD</span>{PRICE}{SPECS}",
    "a mark for a price, with no heading": "<b>2019 Toyota HiLux</b><p>84,500 km</p><p>Price: SOLD</p>",
    "a likely sale": f"<p>We could not locate stock number 7714. It has probably been sold.</p>{CARDS}",
    "a notice after a script's condition": f"<p>{{{{#new}}}}<b>New</b>{{{{/new}}}}</p>{GONE}{CAR}",
    "a lot's status": CAR + state(status="ENDED"),
    "a date of sale": CAR + state(sold_date="2026-03-01"),
}
LIVE = {
    "no date of sale": state(sold_date="0001-01-01"),
    "an earlier sale in the data": state(sold_date="2021-03-01", status="in_stock"),
    "an earlier sale in a comment": "<div><p>This car was sold on 3/3/21.</p></div>",
    "an earlier sale in a timeline": "<p><span>Mar 2019</span><span>Sold</span></p>",
    "a long thread": f"<div><h2>84 Comments</h2>{FILLER}{GONE}</div>",
    "a reported sale": "<p>Drove two hours to be told the car has been sold.</p>",
    "a disclaimer": "<p>In some cases, the vehicle has been sold.</p>",
    "a script's condition": "<div data-ng-show='car.sold'>SOLD</div>",
    "a template's condition": "<div>{{#flags.sold}}<p class='banner'>SOLD</p>{{/flags.sold}}</div>",
    "a server's condition": "<div>{% if car.sold %}<p class='banner'>SOLD</p>{% endif %}</div>",
    "a seller's other adverts": "<h3>Seller’s other ads</h3><p><a href='/a'>Rack $250</a> Sold</p>",
    "an offer that has ended": state(offers=[{"title": "Winter sale", "status": "ended"}]),
    "terms of sale": "<table><tr><td>Sold</td><td>Unregistered</td></tr></table>",
    "customers' pictures": "<div><h3>Happy customers</h3><p>SOLD! Congratulations Sam</p></div>",
    "a shortlist's message": "<div role='alert'>Vehicle removed</div>",
    "a lightbox": f"<div class='mfp-hide'>{GONE}</div>",
    "a clear overlay": "<div class='sold-overlay opacity-0'>Sold</div>",
    "a selling point": "<div><h4>Sold</h4><p>with a warranty</p></div>",
    "a filter": "<div><span>Status</span><ul><li>All</li><li>New arrival</li><li>Sold</li></ul></div>",
    "an accessory": "<div><div>Floor mats</div><div>$120</div><div>Out of stock</div></div>",
    "tabs": "<ul><li class='active'>Current stock</li><li>Sold</li></ul>",
}


@pytest.mark.parametrize("name", ENDED)
def test_an_ended_advert_is_sold(name):
    assert read(ENDED[name]).verdict == "sold"


@pytest.mark.parametrize("name", LIVE)
def test_a_live_advert_is_not_sold(name):
    reading = read(CAR + LIVE[name])
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


def test_a_sidebar_of_sold_cars_before_the_car_does_not_sell_it():
    sidebar = "<aside><h3>Just Sold</h3><p>2014 Kia Rio <b>SOLD</b></p><p>2011 BMW X5 <b>SOLD</b></p></aside>"
    assert read(f"{sidebar}<main>{CAR}</main>").verdict == "vehicle"


ATTRIBUTES = [{"name": "Make", "value": "Toyota"}, {"name": "Model", "values": ["HiLux"]}]
ATTRIBUTES += [{"name": "Year", "value": "2019"}, {"name": "Kilometres", "value": "84500"}]
WHOLE = {
    "a name in a link": f"<h1>Great ute</h1>{PRICE}<p><b>2019</b><a href='/s'>toyota hilux</a></p>{SPECS}",
    "a name in a list of attributes": (
        f"<script>ad = {json.dumps({'title': 'Great ute', 'price': 45990, 'facts': ATTRIBUTES})}</script>"
    ),
    "labels, and then their values": H1
    + PRICE
    + "".join(
        f"<p id='{'abcdef'[at]}'>{words}</p>"
        for at, words in enumerate(("Kilometres", "Gearbox", "Fuel", "84,500", "Manual", "Diesel"))
    ),
    "a badge that says range": f"{H1}<p><span>Long Range</span><span>84,500 km</span></p>{PRICE}",
    "a footnote's mark": f"{H1}<p>Drive away<sup>[P1]</sup></p><p>$45,990</p><p>$24,100</p>{SPECS}",
    "a conditional price": f"{H1}<p>Sale price: $45,990</p><p>Conditional final price: $44,990</p>{SPECS}",
    "a slider's far end": f"{CAR}<div>$400,000</div>",
    "a retail price beside a linked caption": (
        f"{H1}<p><a href='/t'>Market value</a><b>$48,200</b></p>"
        f"<p><a href='/t'>Retail price</a><b>$45,990</b></p>{SPECS}"
    ),
    "a retail price over its caption": (
        f"{H1}<p><b>$45,990</b><i>Retail price</i></p><p><b>$39,490</b><i>Amount financed</i></p>{SPECS}"
    ),
    "a retail price and a lower one": f"{H1}<p><i>Retail price</i><b>$49,990</b></p><h2>$45,990</h2>{SPECS}",
    "values after dashes": f"<h1>Toyota HiLux</h1>{PRICE}<p><b>Year</b> – 2019<br><b>Kms</b> - 84,500</p>",
    "a value after a long dash": f"{H1}{PRICE}<p>KMs – 84,500</p>",
    "a verified odometer": f"{H1}{PRICE}<p>Ready to go. Verified 84,500km, grade 4.</p>",
    "values after ticks": f"<h1>Toyota HiLux</h1>{PRICE}<p>✔ Diesel</p><p>✔ 2019</p><p>✔ 84,500 km</p>",
    "values between strokes": "<h1>Toyota HiLux</h1><h4>2019 / 84,500 km / $45,990</h4>",
    "a year labelled as the model": f"<h1>Toyota HiLux</h1>{PRICE}{SPECS}<p><b>Model</b><i>2019</i></p>",
    "a price before an unfilled repayment": f"{H1}<p>$45,990</p><div><p>$</p><p>per month</p></div>{SPECS}",
    "a price before its options": f"{H1}<h3>$45,990</h3><p>$8,150 of factory options.</p>{SPECS}",
    "a price in prose": f"{H1}{SPECS}<p>{'A tidy ute. ' * 14}Reluctant sale. $45,990 ono.</p>",
    "a drawn odometer": f"{H1}{PRICE}<div><svg><use href='#i-odometer'/></svg><p>84,500</p></div>",
    "a drawn dial": f"{H1}{PRICE}<div><svg class='lucide lucide-gauge'></svg>84,500</div>",
    "a road for an odometer": f"{H1}{PRICE}<div><i class='fa fa-road'></i>84,500</div>",
    "a search's range of years": f"<p>Year: 2001 - 2025</p><h1>Toyota HiLux</h1><p>2019</p>{PRICE}{SPECS}",
    "another car's offer": f"<p>New MG ZS $22,990 drive away</p>{H1}<b>$45,990</b>{SPECS}",
    "a checkout's total": f"{H1}<b>$45,990</b>{SPECS}<p><i>Total</i><i>$46,340</i></p>",
    "an odometer cut at its comma": f"{H1}{PRICE}<p>84,500 km</p>" + json_ld(hilux(mileageFromOdometer=84)),
    "an older odometer in prose": f"{H1}{PRICE}<p>84,500 km</p><p>One owner, 81,000 km</p>",
    "a saving beside the odometer": f"{H1}{PRICE}<p>$1,212 below market</p><p>84,500 km</p>",
    "a trade-in offer": f"<div>$9,000 minimum trade in</div>{H1}<b>$45,990</b>{SPECS}",
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_car_is_read_whole(name):
    assert five(read(WHOLE[name])) == HILUX


@pytest.mark.parametrize(
    "markup",
    [
        "<div class='x-bid-price'><b class='price'>$9,100</b></div>",
        "<p>$9,100 bid placed by Sam</p>",
        "<p>$1,290 Shipping</p>",
        "<h2>$</h2><ul><li><span>2019</span></li></ul>",
        "<a href='/stock?from=50001'>$50,001 - & Above</a>",
        "<span class='price'>$</span><div>84,500 km</div>",
        f"<p class='finance'>{'Terms apply. ' * 12}The cash price is $46,900.</p>",
        "<div><h4>Protection pack</h4><p>$1,995</p></div>",
        "<div class='modal'><p>Tint and mats</p><p class='price'>$1,995</p></div>",
    ],
)
def test_a_bid_an_extra_or_an_unfilled_sign_is_no_price(markup):
    assert five(read(H1 + SPECS + markup)) == (2019, "Toyota", "HiLux", None, 84500)


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Odometer</p><p></p><p>2019</p>",
        "<div><p><b>2019</b></p><p><b> km</b></p>" + "<p><b>Diesel</b></p>" * 4 + "</div>",
        "<dl><dt>Model</dt><dd>1500</dd><dt>Kilometres</dt><dd></dd></dl>",
        "<div><p>Mileage</p><p> miles</p></div><div><p>Registration</p><p>2019</p></div>",
        "<p>We have moved up to a 2023 BMW X3. New tyres at 72,000km.</p>",
        "<p>Bought mine with 20,000 miles and had no trouble.</p>",
    ],
)
def test_a_missing_odometer_is_not_taken_from_elsewhere(markup):
    assert read(H1 + PRICE + markup).car.odometer_km is None


def test_a_sellers_tally_above_the_car_does_not_sell_it():
    assert read(f"<div><p><span>Sold</span><b>8</b></p></div>{CAR}").verdict == "vehicle"
    assert read(f"<div><p><span>SOLD</span><b>8</b></p></div>{CAR}").verdict == "sold"


def test_a_road_beside_a_short_distance_is_no_odometer():
    assert read(f"{H1}{PRICE}<div><i class='fa fa-road'></i>450 km</div>").car.odometer_km is None


@pytest.mark.parametrize(
    "footer",
    [
        "<div>© 2025 Midland Kia. <a href='/map'>Sitemap</a></div>",
        "<div>Copyright 2025 Kia Midland</div>",
        "<div><span>Midland Kia</span><span>1975 Rose Avenue,</span><span>Midland</span></div>",
    ],
)
def test_a_dealers_name_in_a_footer_is_not_the_car(footer):
    assert five(read(f"<div>Toyota HiLux SR5</div>{PRICE}{SPECS}<p>Year: 2019</p>{footer}")) == HILUX


def test_a_car_just_arrived_is_the_pages_own_where_the_title_has_its_badge():
    body = f"<h2>Just arrived</h2><h3>2019 Toyota HiLux SR5 Dual Cab</h3>{PRICE}<p>84,500 km</p>"
    assert five(read(body, "Toyota HiLux SR5")) == HILUX
    assert read(body, "Toyota HiLux").verdict == "not_vehicle"


def test_a_make_that_begins_its_models_names_is_read_with_no_year_before_it():
    assert read(f"<h1>DS DS 7 Crossback</h1>{PRICE}{SPECS}").car.model == "DS 7"


def test_an_auctions_bid_gives_its_mileage_a_unit():
    reading = read(f"{H1}<p>Current bid: US $9,100</p><p>Mileage: 10,000</p>")
    assert (reading.car.price, reading.car.odometer_km) == (None, 16093)


def test_an_address_in_the_title_gives_the_mileage_a_unit():
    assert read(f"{H1}{PRICE}<p>Mileage: 10,000</p>", "For sale in Macon GA 31201").car.odometer_km == 16093


def test_cars_given_only_by_labels_are_a_list():
    labelled = (
        "<div><p>Make: Kia</p><p>Model: Rio</p><p>Odometer: {0}0,000 km</p><p>Price: ${0},990</p></div>"
    )
    assert read(labelled.format(7)).verdict == "vehicle"
    assert read(labelled.format(7) + labelled.format(8)).kind == "stock_list"


def test_cars_laid_out_by_hand_each_in_its_own_way_are_not_one_car():
    cars = (
        f"<div><h2>2019 Toyota HiLux</h2>{PRICE}</div><div><b>2020 Kia Rio</b><h4>$9,490</h4></div>{card()}"
    )
    assert read(cars, url="https://dealer.example/for-sale").verdict == "not_vehicle"
    assert read(cars, "2019 Toyota HiLux").verdict == "vehicle"


def test_a_result_in_the_data_is_the_pages_car_only_by_some_tie():
    hits = json.dumps({"hits": [{"id": "88123", "make": "Toyota", "model": "HiLux", "price": 45990}]})
    body = f"{H1}<script>results = {hits}</script>"
    assert read(body, url="https://dealer.example/toyota/2019/").verdict == "not_vehicle"
    assert read(body, url="https://dealer.example/toyota/88123/").car.price == 45990


def test_a_search_with_one_result_in_its_data_is_a_list():
    result = card("2019 Toyota HiLux SR5", "$45,990", "84,500 km") + json_ld(hilux())
    assert read(f"<h1>Used Toyota HiLux for sale</h1>{result}", "Used Toyota HiLux").kind == "stock_list"


@pytest.mark.parametrize("path", ["news/barn-find/", "threads/shudder.88/", "parts/door-88", "specials/"])
def test_a_story_a_part_or_a_page_of_specials_is_no_advert(path):
    story = f"<h2>2019 Toyota HiLux</h2><p>It has done 84,500 km.</p><p>It is priced at $45,990.</p>{CARDS}"
    assert read(story, url=f"https://site.example/{path}").verdict == "not_vehicle"
    assert read(story, url="https://site.example/cars/barn-find-4471/").verdict == "vehicle"


def test_a_car_with_no_year_is_no_list_where_its_address_has_an_id():
    body = f"<h1>Toyota HiLux</h1>{PRICE}<p>84,500 km</p>{CARDS}"
    assert read(body, url="https://dealer.example/view/55123").verdict == "vehicle"
    assert read(body, url="https://dealer.example/toyota/hilux").kind == "stock_list"


def test_a_name_that_ends_in_a_heading_takes_no_badge_from_below_it():
    car = read(f"<div><p>2019 Toyota</p><h1>HiLux SR5</h1><span>1 / 24</span></div>{PRICE}{SPECS}").car
    assert (car.model, car.variant) == ("HiLux", "SR5")


def test_a_series_before_the_model_is_part_of_the_badge():
    car = read(f"<h1>2005 Holden VZ Commodore SV6</h1>{PRICE}{SPECS}").car
    assert (car.model, car.variant) == ("Commodore", "VZ SV6")
