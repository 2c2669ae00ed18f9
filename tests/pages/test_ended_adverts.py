"""The ways that dealers, marketplaces and auctions end an advert, each beside a live twin."""

import json

import pytest

from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.reader import read_outline, read_tree
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.pages.tree import load
from tests.pages.making import CAR, CARDS, H1, HILUX, PRICE, SPECS, URL, five, hilux, json_ld, page, read

SIMILAR = f"<section><h2>Similar vehicles</h2>{CARDS}</section>"
TITLE = "2019 Toyota HiLux SR5 | Jarrah Motors"
FILLER = "".join(f"<li>Feature number {number}</li>" for number in range(40))

SENTENCES = [
    "This certified pre-owned vehicle is no longer available.",
    "This beautiful car has found a new home.",
    "This vehicle has moved on to a new owner",
    "The listing you followed has been sold or taken down.",
    "Oops! Looks like this 2019 Toyota HiLux has already left the lot.",
    "The requested stock item could not be located.",
    "Unfortunately the 2019 Toyota HiLux SR5 (stock 4471) is no longer available.",
    "The dealer removed this listing 19 days ago.",
    "Bummer! You just missed it.",
    "The seller has taken this ad down.",
    "The owner has removed this listing.",
    "Please note that this motor car has now been sold and the page is kept for reference.",
    "Bidding has ended",
    "Bidding has ended on this item.",
    "Bidding ended on 3 March at 7:15 PM.",
    "Bidding closed",
    "Bidding is now closed for this lot",
    "This auction has ended",
    "Auction ended",
    "Auction closed 03/03/2026",
    "This lot is now closed",
    "This lot has been withdrawn from the sale.",
    "Lot closed",
    "This listing was ended by the seller because the item is no longer available.",
    "This listing was ended by the seller on Tue, 3 Mar at 9:12 AM because there was an error in the "
    "listing.",
    "This listing sold on Tue, 3 Mar at 9:12 AM.",
    "This listing has closed",
    "This posting has been deleted by its author.",
    "This posting has expired.",
    "This posting has been flagged for removal.",
    "This ad has been deactivated",
    "This ad is inactive",
    "This advert has now been removed through sale or otherwise. Please see the list below for "
    "similar adverts.",
    "The advert you are looking for is no longer available but we have some similar vehicles below.",
    "Sorry, the ad you're looking for has been removed or has expired.",
    "Sorry, this car has been sold or removed by the seller",
    "This car has either been sold or withdrawn.",
    "This vehicle was sold on March 3, 2026",
    "This vehicle has been sold, but we have others like it",
    "This vehicle has recently sold – see similar cars below",
    "This listing has been archived.",
    "This sale has now concluded. Thank you for your interest.",
    "This is an archived listing",
    "You are viewing an expired listing.",
    "This vehicle is out of stock",
    "This vehicle is not in stock anymore.",
    "This vehicle isn't available anymore",
    "This car is not for sale anymore",
    "This vehicle is no longer in inventory",
    "This vehicle is no longer part of our inventory.",
    "That car's no longer with us",
    "This vehicle is no longer being offered for sale.",
    "This car is off the market",
    "We no longer have this vehicle in stock.",
    "We're sorry, but we have sold this vehicle.",
    "The seller has removed this listing.",
    "The seller marked this item as sold",
    "Looks like someone already bought this car.",
    "Sorry, you missed it! This car has been sold.",
    "You just missed this one!",
    "Oh no, that one got away",
    "This car has gone to a new home",
    "Vehicle Sold",
    "Vehicle no longer in stock",
    "Listing has expired",
    "Ad expired",
    "Expired listing",
    "Advert withdrawn",
    "No longer listed",
    "No longer in stock",
    "Sorry - now sold",
    "Recently sold! This one is no longer available.",
    "Sold to the highest bidder for $45,990",
    "Sold for USD $45,990 on 3/3/26",
    "Sold at auction",
    "SOLD - Similar cars wanted",
    "Sold 03/03/2026",
    "Sold in March 2026",
    "Sold in 4 days",
    "Dieses Inserat ist nicht mehr verfügbar",
    "Cette annonce n'est plus disponible",
    "Deze advertentie is niet meer beschikbaar",
    "Este vehículo ya no está disponible",
    "Vendido",
    "Looks like that one got away",
    "Sorry, it looks like this vehicle has just been sold to a lucky customer!",
    "This vehicle appears to have been sold.",
    "The vehicle you requested seems to be no longer available",
    "The vehicle with ID 4471 is no longer available.",
    "Vehicle details are no longer available",
    "No vehicle found with that stock number.",
    "This vehicle is not currently listed for sale.",
    "Reserve not met, bid to $41,000",
    "This advert has now been removed due to sale or otherwise.",
    "This classified listing has finished",
    "This ad has been disabled",
    "This vehicle has been delisted",
    "This car is no longer being advertised",
    "This car sold in 12 days",
    "This vehicle has been marked as sold",
    "Marked as sold",
    "This listing has been taken off the market",
    "This vehicle has left our inventory",
    "Your selected vehicle is no longer available",
    "Vehicle no longer available. View similar vehicles below.",
    "Sorry, we have sold this vehicle, but have others like it",
    *("Someone beat you to it!", "Sorry, you just missed out on this one", "Vehicle withdrawn from sale"),
    *("Another customer has purchased this vehicle", "Sale completed", "No longer advertised"),
    "The vehicle you were viewing has sold or is no longer in our inventory.",
    *("Sale ended", "This sale has now closed", "This offer has expired", "Expired", "Not available"),
    *("Auction complete", "This auction was cancelled", "This lot was passed in", "Listing ended 2 days ago"),
    *("Sold yesterday", "This car was sold 3 days ago", "This vehicle is not available for purchase"),
    *("Status: Expired", "Stock status: Sold", "Availability: No longer available"),
    *("Listing withdrawn by seller", "This ad is currently inactive"),
    "The vehicle you're looking for has driven off our lot.",
    "You are viewing a previously sold vehicle.",
    "The seller has marked this car as sold and is no longer taking enquiries.",
    "Sorry, this vehicle is no longer available. " + "We would be glad to help you find another. " * 9,
]


@pytest.mark.parametrize("notice", SENTENCES)
def test_a_notice_above_the_car_ends_it(notice):
    assert read(f'<div class="notice">{notice}</div>{CAR}{SIMILAR}', TITLE).verdict == "sold"


ENDED = {
    "a mark said twice": f"<h1>SOLD SOLD 2019 Toyota HiLux SR5</h1>{PRICE}{SPECS}",
    "a mark between emoji inside the name": f"<h1>2019 Toyota HiLux SR5 ❌SOLD❌ Diesel</h1>{PRICE}{SPECS}",
    "a mark between slashes": f"<h1>2019 Toyota HiLux SR5 / SOLD / Diesel</h1>{PRICE}{SPECS}",
    "a picture of a ribbon": f'<img alt="Sold badge" src="/a.png">{CAR}',
    "a notice that leads the name": f"<h3>No Longer Available - 2012 Kia Rio $7,100</h3>{CARDS}",
    "the same, under its title": (
        f"<h3>No Longer Available - 2012 Kia Rio $7,100</h3><p>See these instead</p>{CARDS}",
        "2012 Kia Rio for sale",
    ),
    "a notice that follows the name": f"<h1>2019 Toyota HiLux SR5 (No longer available)</h1>{PRICE}{SPECS}",
    "an expired title": (CAR, "[Expired] 2019 Toyota HiLux SR5"),
    "a withdrawn heading": f"<h1>WITHDRAWN: 2019 Toyota HiLux SR5</h1>{PRICE}{SPECS}",
    "a shouted heading": f"<h1>***NOW SOLD*** 2019 Toyota HiLux SR5</h1>{PRICE}{SPECS}",
    "sold before a name with no year": f"<h1>SOLD Toyota HiLux SR5 2019</h1>{PRICE}{SPECS}",
    "a sentence that names the car": f"<h1>The 2019 Toyota HiLux SR5 is no longer available</h1>{CARDS}",
    "a name and its fate": f"<h2>2019 Toyota HiLux SR5 has been sold</h2>{CARDS}",
    "a sentence split by emphasis": f"<p>This vehicle has been <span class='red'>sold</span>.</p>{CAR}",
    "a sentence around a name": f"<p>Sorry, this <b>2019 Toyota HiLux</b> is no longer available.</p>{CARDS}",
    "a sentence around a link": f"<p>This <a href='/toyota'>Toyota HiLux</a> has been sold.</p>{CAR}",
    "a notice that is a link": f"<a href='/stock'>This vehicle has been sold. See similar cars</a>{CAR}",
    "a notice inside the similar cars": (
        f"{H1}<div class='similar-vehicles'><h2>This vehicle is no longer available</h2>{CARDS}</div>"
    ),
    "a notice over a list": f"<div class='alert'>That vehicle has been sold.</div><h1>Used cars</h1>{CARDS}",
    "a notice under the heading of other cars": (
        f"<div><h2>Similar cars for sale</h2><p>The car you requested has been sold.</p>{CARDS}</div>"
    ),
    "a ribbon above a long gallery": (
        f"<div class='gallery'><span class='ribbon'>SOLD</span><ul>{FILLER}</ul></div>{CAR}"
    ),
    "a status of ended": f"{CAR}<dl><dt>Status</dt><dd>Ended</dd></dl>",
    "a status of expired": f"{CAR}<p>Listing status: Expired</p>",
    "a spec row": CAR.replace("</table>", "<tr><th>Status</th><td>Expired</td></tr></table>"),
    "an offer's end between the name and the price": f"{H1}<p>This offer has expired</p>{PRICE}{SPECS}",
    "a stamp that is a photograph": f"<img src='/p/1.jpg'><img src='/i/sold.jpg' alt='HiLux'>{CAR}",
    "a stamp in one of its sizes": f"<img src='/uploads/sold-300x200.jpeg'>{CAR}",
    "a sold price": f"{H1}<dl><dt>Sold price</dt><dd>$45,990</dd></dl>{SPECS}",
    "sold for, with the amount apart": f"{H1}<p>Sold for <strong>$45,990</strong></p>{SPECS}",
    "a ribbon on the picture's link": f"<a href='/photos/1'><span class='ribbon'>Sold</span></a>{CAR}",
    "a picture's words": f"<img src='/i/r.png' alt='Vehicle sold'>{CAR}",
    "a bid that was not enough": f"{H1}<p>Bid to <strong>USD $45,990</strong></p>{SPECS}",
    "a status beside the name": f"<span class='listing-status'>Unavailable</span>{CAR}",
    "a mark between emoji": f"<h1>❌SOLD❌ 2019 Toyota HiLux</h1>{PRICE}{SPECS}",
    "sold, far down a page with no price": f"{H1}<ul>{FILLER}</ul><h3>SOLD</h3>{SPECS}",
    "a toast that is showing": f"<div class='toast show'>This vehicle is no longer available</div>{CAR}",
    "a notice after the visitor's saved cars": f"<div><h2>Saved cars</h2></div><p>This car has sold</p>{CAR}",
    "sold for an amount in A$": f"<p><span>Sold for</span> <span>A$45,990</span></p>{H1}{SPECS}",
    "a message with a footer's role": f"<p class='messages' role='contentinfo'>This car has sold</p>{CAR}",
    "an alert in two parts": f"{CAR}<div class='alert'><b>Sorry!</b><span>No longer available</span></div>",
    "an auction's end over other lots": f"<h1>Jarrah Auctions</h1><p>This auction has ended</p>{CARDS}",
    "an earlier sale in the price's place": f"{H1}<p class='price'>Previously Sold</p>{json_ld(hilux())}",
    "a post's category, with no price": f"{H1}<a class='category' href='/c/sold'>Sold</a>{SPECS}",
    "a result after the amount": f"{H1}<p>$45,990 USD | Sold</p>{SPECS}",
    "a buyer's name as a link": f"{H1}<p>Sold to <a href='/user/4'>kpm</a> for <b>$45,990</b></p>{SPECS}",
    "a class in camel case": f"{H1}<p class=lotEnded>Ended</p>{PRICE}{SPECS}",
    "an auction's timeline": f"{H1}<div><h3>Auction Timeline</h3><p>Auction ended</p></div>{SPECS}",
    "a final bid": f"{H1}<p>Final Bid Price <b>$3,109</b></p>{SPECS}",
    "a custom dialog that is open": f"{CAR}<x-modal open>This vehicle is no longer available.</x-modal>",
    "data alone": CAR + json_ld(hilux(offers={"price": 45990, "availability": "schema:SoldOut"})),
    "data by reference": (
        CAR + json_ld(hilux(offers={"price": 45990, "availability": {"@id": "https://schema.org/SoldOut"}}))
    ),
    "a state with no car": (
        "<h1>Oops!</h1><p>We couldn't find the car you were looking for. It may have been sold.</p>" + CARDS
    ),
}


@pytest.mark.parametrize("name", ENDED)
def test_an_ended_advert_is_sold(name):
    parts = ENDED[name]
    assert read(*((parts,) if isinstance(parts, str) else parts)).verdict == "sold"


def headed(words):
    return read(f"<h1>{words.format('2019 Toyota HiLux SR5')}</h1>{PRICE}{SPECS}")


@pytest.mark.parametrize(
    "words",
    [
        *("[ENDED] {}", "{} [CLOSED]", "{} (Archived)", "{} - Auction ended", "{} - SOLD OUT"),
        *("{} SOLD THANKS", "NO LONGER FOR SALE - {}", "{} - 12 months rego - SOLD"),
        "{} <span class='badge'>Ended</span>",
    ],
)
def test_a_mark_in_the_heading_ends_the_advert(words):
    assert headed(words).verdict == "sold"


@pytest.mark.parametrize(
    "words",
    [
        *("{} - rear-ended", "{} - Warranty - Expired", "{} (rego: expired)", "{} - EOFY sale ended"),
        *("{} - needs sold", "{}, locally sold", "{} | Over 5,000 sold", "{} | Buy | Sell | Sold"),
    ],
)
def test_like_words_in_a_live_heading_end_nothing(words):
    assert headed(words).verdict == "vehicle"


@pytest.mark.parametrize(
    "markup",
    [
        "<div class='banner'>Black Friday sale ended</div>",
        "<div><p>Summer sale</p><p class='banner'>Sale ended</p></div>",
        "<div class='countdown'><p>This offer has expired</p></div>",
        "<div><h4>1.9% finance</h4><p class='alert'>This offer has expired</p></div>",
        "<h3>Factory warranty</h3><p>Status: Ended</p>",
        "<table><tr><th>Rego<td>1ABC234<tr><th>Status<td>Expired</table>",
        "<p>Rego status: Expired</p>",
        "<dl><dt>Service book<dd>No longer available</dl>",
        "<div class='chat'><span class='status'>Unavailable</span></div>",
        "<div class='status'>Closed</div>",
        "<x-modal open='false'>This vehicle is no longer available.</x-modal>",
        "<div class='price-analysis'>Not available</div>",
        "<div class='disclosure'>Not available</div>",
        "<div class='extended-cover'>Expired</div>",
        "<div class='closing-time'>Not available</div>",
        "<div class='price-note'>Sold to trade only</div>",
        "<form><input name=vin><div class='invalid-feedback'>Vehicle not found</div></form>",
        "<p>Now sold to make room for new stock</p>",
        "<p>Sold to <a href='/user/4'>kpm</a> for <b>$31,000</b> in 2021</p>",
        "<p>The car has been driven off the lot, so someone else took the depreciation.</p>",
        "<p>Sold to order for $62,000 when new</p>",
        "<p>Sold to the highest bidder with no reserve</p>",
        "<p>The car lot is currently closed. We reopen on 6 January.</p>",
        "<a class='category' href='/c/sold'>Sold</a>",
        "<p>Bidding opens on Monday. This auction is currently inactive.</p>",
        "<p>This one is now with its new owners. Enjoy!</p>",
        "<img src='/uploads/sold-to-jane.jpg'>",
        "<img src='/uploads/sold.jpg' alt='Another happy customer'>",
        "<div><h3>Recent deliveries</h3><img src='/uploads/sold.jpg'></div>",
        "<div><h3>How it works</h3><ol><li>Enquire<li>Test drive<li>Sold!</ol></div>",
        "<div><span class='counter'>0</span><p>Sold</p></div>",
    ],
)
def test_the_end_of_something_else_leaves_the_car_for_sale(markup):
    for body in (markup + CAR, H1 + markup + PRICE + SPECS, CAR + markup):
        assert read(body).verdict == "vehicle", body


@pytest.mark.parametrize(
    "markup",
    [
        "<aside><a href='/lot/7'>1955 Chevrolet Nomad</a><p>Auction ended</p></aside>",
        "<table><tr><td>10/01/23<td>Listing removed<td>$47,400</table>",
        "<h2>Listing timeline</h2><p>Listing removed</p>",
    ],
)
def test_the_end_of_another_advert_below_the_car_leaves_it_for_sale(markup):
    assert read(CAR + markup).verdict == "vehicle"


LIVE_WORDS = [
    "This car has been sold and serviced by us since new.",
    "This demo vehicle is sold with the balance of its warranty.",
    "This vehicle is not in stock. It is on its way.",
    "This courtesy car is no longer available.",
    "This optional item is no longer available.",
    "The seller has taken this car on two long trips.",
    "This car is sold, serviced and warranted by Jarrah Motors",
    "Why so cheap? Because of how we bought this car.",
    "Bidding ends in 2 days",
    "Auction ends 3 March",
    "Once bidding has ended, the winner has two days to pay.",
    "Payment is due within 48 hours after the auction has ended.",
    "Lots closed by the auctioneer cannot be reopened",
    "Let us know if this ad has expired",
    "Report this ad as sold",
    "Has this car been sold? Tell us",
    "Mark as sold",
    "Don't let this be the one that got away!",
    "Don't miss this one!",
    "This car was sold new in Perth and has had one owner.",
    "Sold new in 2019 by Jarrah Motors",
    "This vehicle is sold as is, where is.",
    "This car is sold with a 12 month warranty.",
    "This vehicle is sold unregistered",
    "Sold in excellent condition",
    "Sold by Jarrah Motors",
    "We have sold this model for years.",
    "We sold this car new and have serviced it ever since.",
    "This model is no longer available new.",
    "The factory warranty has expired.",
    "Rego expired",
    "This offer has ended",
    "Our summer sale has ended, but prices are still low",
    "Closed",
    "Sunday: Closed",
    "The tow bar has been removed.",
    "The seller has removed the roof racks.",
    "Vehicles shown may have been sold. Please call to confirm.",
    "Finance unavailable",
    "Photos unavailable",
    "Over 5,000 cars sold",
    "Sold 2,400",
    "Lot closed Sunday",
    "Sold separately",
    "Cars bought & sold",
    "Bought - Sold - Traded",
    "Sold price history",
    "Similar cars recently sold for $44,000",
    "Last sold for $52,000 in 2019",
    "The unit has been removed, and a new stereo fitted.",
    "The lot is closed on Sunday.",
    "The car was sold. Great service!",
]


@pytest.mark.parametrize("words", LIVE_WORDS)
def test_like_words_on_a_live_page_end_nothing(words):
    reading = read(f"{H1}{PRICE}<p>{words}</p>{SPECS}{SIMILAR}", TITLE)
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


LIVE = {
    "a tagline in the title": (CAR, "2019 Toyota HiLux SR5 | Jarrah Motors | Bought - Sold - Traded"),
    "a tagline alone in the title": (CAR, "Jarrah Motors - Cars Bought | Sold | Traded"),
    "a tagline that ends on sold": (CAR, "2019 Toyota HiLux SR5 - Classics Bought, Traded, Sold"),
    "a tagline of three elements": f"<div><span>Bought</span><span>Sold</span><span>Traded</span></div>{CAR}",
    "another lot that has ended": CAR + SIMILAR.replace("<p>41", "<p>Bidding has ended</p><p>41"),
    "another car that is gone": CAR + SIMILAR.replace("<p>41", "<p>This vehicle has been sold</p><p>41"),
    "another car named as gone": CAR + SIMILAR.replace("<h3>2021", "<h3>No Longer Available - 2021"),
    "an auction's hidden notice": f"{CAR}<div style='display:none'>Bidding has ended</div>",
    "a tab": f"<div><a href='/stock'>For sale</a><a class='status' href='/sold'>Sold</a></div>{CAR}",
    "a report form's reasons": f"{CAR}<form><label><input type=radio>This car is sold</label></form>",
    "a report that is a link": f"{CAR}<a href='/report'>Vehicle no longer available</a>",
    "a missing report": f"{CAR}<dl><dt>History report</dt><dd>Unavailable</dd></dl>",
    "an expired registration": f"{CAR}<dl><dt>Registration</dt><dd>Expired</dd></dl>",
    "a registration's status": f"{CAR}<h3>Registration</h3><dl><dt>Status</dt><dd>Expired</dd></dl>",
    "a shop's spare badge": (
        f"{H1}<div class='price'><span>$45,990</span><span class='badge badge-sale'>Sale</span>"
        f"<span class='badge badge-sold-out'>Sold out</span></div>{SPECS}"
    ),
    "a toast that is not showing": f"<div class='toast'>This vehicle is no longer available</div>{CAR}",
    "a visitor's saved cars": f"{CAR}<div><h2>Your saved cars (1)</h2><p>This car has been sold</p></div>",
    "a comparison's tray": f"<div><h2>Compare vehicles</h2><p>Vehicle removed</p></div>{CAR}",
    "words in a footer by its role": f"{CAR}<p role='contentinfo'>This car has sold</p>",
    "an accessory's row": f"{CAR}<div><div>Floor mats</div><div>Out of stock</div></div>",
    "a customer's review": f"{CAR}<h2>What our customers say</h2><p>This one is gone, thanks guys</p>",
    "a bidder's comment": f"{CAR}<div class='comment'>This car was sold on March 3, 2021.</div>",
    "sold cars that we cannot name": CAR
    + "".join(
        f"<div><a href='/car/{n}'>Zorro Z{n}</a><b class='ribbon'>Sold</b>"
        f"<p>$3{n},000</p><p>1{n},000 km</p></div>"
        for n in range(3)
    ),
    "words for scripts": CAR + f"<script>var t={json.dumps({'gone': 'This vehicle has been sold'})}</script>",
}


@pytest.mark.parametrize("name", LIVE)
def test_a_live_advert_is_not_sold(name):
    parts = LIVE[name]
    reading = read(*((parts,) if isinstance(parts, str) else parts))
    assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


@pytest.mark.parametrize("word", ["Ended 3 March", "Passed in", "Not for sale", "Sold to a buyer in Sydney"])
def test_a_bare_word_beside_the_name_ends_only_an_advert_with_no_price(word):
    assert read(f"{H1}<p>{word}</p>{SPECS}").verdict == "sold"
    assert read(f"{H1}<p>{word}</p>{PRICE}{SPECS}").verdict == "vehicle"


@pytest.mark.parametrize("words", ["Now sold and off to Tasmania", "Previously sold by Jarrah Motors"])
def test_a_remark_on_a_sale_ends_only_an_advert_with_no_price(words):
    assert read(f"{H1}<p>{words}</p>{SPECS}").verdict == "sold"
    assert read(f"{H1}<p>{words}</p>{PRICE}{SPECS}").verdict == "vehicle"


def test_template_text_is_no_sale_no_price_and_no_odometer():
    tree = load(page(f"{H1}<b class='ribbon'>SOLD</b><p>$9,990</p><p>90,000 km</p><p>Stock No: U4471</p>"))
    alone, learnt = read_tree(tree, URL), read_outline(Outline(tree, {"SOLD", "$9,990", "90,000 km"}), URL)
    assert (alone.verdict, alone.car.price, alone.car.odometer_km) == ("sold", 9990, 90000)
    assert (learnt.verdict, learnt.car.price, learnt.car.odometer_km) == ("vehicle", None, None)


def test_a_labelled_value_is_never_template_text():
    tree = load(page(f"{CAR}<dl><dt>Status</dt><dd>Reserved</dd></dl>"))
    reading = read_outline(Outline(tree, {*Outline(tree).lines()}), URL)
    assert (five(reading), reading.car.reserved) == (HILUX, True)


def test_a_menus_words_are_not_among_a_pages_own_lines():
    assert "Sold" not in Outline(load(page(f"<a href='/sold'>Sold</a>{CAR}"))).lines()


@pytest.mark.parametrize(
    "start",
    [
        f"<p>Sale ended</p>{H1}",
        f"<p class='alert'>Expired</p>{H1}",
        f"{H1}<dl><dt>Status<dd>Expired</dl>",
        f"<img src='/i/sold.jpg'>{H1}",
        H1.replace("2019", "[ENDED] 2019"),
    ],
)
def test_an_end_is_seen_on_a_site_whose_template_is_learnt(start):
    site = SiteReader()
    for number in range(10, 40):
        site.read(
            page(CAR.replace("45,", f"{number},").replace("4471", f"44{number}")), f"{URL}{number}", None
        )
    assert site.pages_judged < 30
    assert site.read(page(start + PRICE + SPECS), URL, None).verdict == "sold"


@pytest.mark.parametrize(
    ("folder", "price", "verdict"),
    [("sold-cars", "", "sold"), ("sold-cars", PRICE, "vehicle"), ("unsold", "", "vehicle")],
)
def test_a_car_filed_under_sold_with_no_price_is_sold(folder, price, verdict):
    assert read(H1 + price + SPECS, url=f"https://dealer.example/{folder}/4471").verdict == verdict


@pytest.mark.parametrize(
    "box", ["<div v-if='gone'>{}</div>", "<div class='modal'>{}</div>", "<template>{}</template>"]
)
def test_a_hidden_notice_sells_nothing_though_it_has_the_top_heading(box):
    shell = box.format("<h1>This vehicle has been sold</h1>") + "<script src='/app.js'></script>"
    assert read(shell).kind == "needs_browser"
    dialog = box.format(f"{H1}<p>This vehicle has been sold</p>")
    assert read(dialog + "<div v-else>{{ car.price }}</div>").verdict == "not_vehicle"
    for car in (f"<div v-else>{CAR}</div>", CAR.replace("h1", "h2")):
        reading = read(dialog + car)
        assert (reading.verdict, five(reading)) == ("vehicle", HILUX)


@pytest.mark.parametrize("rest", [CAR, SIMILAR])
def test_a_notice_counts_in_a_wrapper_that_hides_the_whole_page_until_it_loads(rest):
    assert read(f"<div v-cloak><h1>This vehicle has been sold</h1>{rest}</div>").verdict == "sold"


@pytest.mark.parametrize("subtitle", ["Premium Pack", "5 Year Warranty"])
@pytest.mark.parametrize("mark", ["SOLD", "Out of stock"])
def test_a_cars_subtitle_heads_no_section_of_extras(subtitle, mark):
    assert read(f"{H1}<h2>{subtitle}</h2><b>{mark}</b>{PRICE}{SPECS}").verdict == "sold"


@pytest.mark.parametrize("box", ["<div class='modal'>{}</div>", "<dialog>{}</dialog>"])
@pytest.mark.parametrize("inside", [CAR, f"{H1}<p>This vehicle has been sold</p>"])
def test_a_closed_dialog_on_an_empty_shell_is_not_the_page(box, inside):
    assert read(box.format(inside) + "<script src='/app.js'></script>").kind == "needs_browser"


def test_a_shortlist_at_the_top_of_a_page_with_no_car_sells_nothing():
    shortlist = "<div><h2>Your saved cars</h2><p>This vehicle is no longer available</p></div>"
    assert read(f"{shortlist}<p>Open six days</p>").verdict == "not_vehicle"


def test_a_write_off_counts_in_a_dated_row():
    assert read(f"{CAR}<table><tr><td>12/03/2022<td>Repairable write-off</table>").car.written_off


@pytest.mark.parametrize("buyer", ["the highest bidder", "<b>the highest bidder</b>"])
def test_an_auctions_terms_do_not_end_it(buyer):
    terms = f"<ul><li>No reserve<li>Sold to {buyer}</ul>"
    assert read(f"{H1}{terms}<p>Current bid: $12,000</p>{SPECS}").verdict == "vehicle"


def test_a_car_shown_as_unsold_is_for_sale_whatever_its_data():
    data = json_ld(hilux(offers={"price": 45990, "availability": "https://schema.org/OutOfStock"}))
    assert read(f"{CAR}<dl><dt>Status<dd>Unsold</dl>{data}").verdict == "vehicle"


def test_a_sold_tab_among_other_tabs_is_not_the_cars_category():
    tabs = (
        "<a class='category' href='/c/live'>Current auctions</a><a class='category' href='/c/sold'>Sold</a>"
    )
    assert read(f"{H1}<div>{tabs}</div><p>Current bid: $12,000</p>{SPECS}").verdict == "vehicle"
    assert read(f"{H1}<div>{tabs.replace('Current auctions', 'Utes')}</div>{SPECS}").verdict == "sold"


@pytest.mark.parametrize("path", ["research/holden/commodore", "news/the-last-commodore"])
def test_a_story_of_a_discontinued_model_is_no_sale_but_an_advert_filed_there_is(path):
    url, notice = f"https://dealer.example/{path}", "<p>This vehicle is no longer available</p>"
    assert read(f"<h1>2017 Holden Commodore</h1>{notice}", url=url).verdict == "not_vehicle"
    assert read(f"{H1}{notice}<p>Stock No: U4471</p>", url=url).verdict == "sold"
