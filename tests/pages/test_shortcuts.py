"""A site's reader passes over long lists and other cars, and still answers as the full reading does."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl_assets.pages.markup import lists, scanner, site_scanner
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.labelled import labelled_pages
from tests.pages.making import CAR, CARDS, H1, HILUX, PRICE, SPECS, URL, VIN, card, five, hilux, json_ld, page

BANNER = "<div>This vehicle has been sold</div>"
ITEMS = {
    "links": lambda n: f'<li><a href="/used/{n}">Used Toyota Corolla in suburb {n}</a></li>',
    "cards": lambda n: card(f"{2000 + n % 24} Mazda CX-5", f"${n + 9},500", f"{n + 1},200 km"),
    "labelled cards": lambda n: card(extra=f"<b>Odometer</b><b>{n + 1},000 km</b><i>Sold</i>"),
    "paragraphs": lambda n: f'<div class="c{n}"><p>Finance is available to family number {n}.</p></div>',
}


@pytest.fixture
def scanned(monkeypatch):
    tokens, step = [], scanner.step
    for module in (scanner, site_scanner):
        monkeypatch.setattr(module, "step", lambda *given: tokens.append(given[1][0]) or step(*given))
    return tokens


def long_list(kind, amid="", at=100):
    items = [ITEMS[kind](number) for number in range(200)]
    items.insert(at, amid)
    return f"<section>{''.join(items)}</section>"


@pytest.mark.parametrize("kind", ITEMS)
def test_little_of_a_long_list_is_scanned(kind, scanned):
    assert five(SiteReader().read(page(long_list(kind) + CAR + long_list(kind)), URL)) == HILUX
    assert len(scanned) < 500


def test_a_list_of_known_cards_in_a_new_order_is_skimmed_and_an_unchanged_one_is_remembered(monkeypatch):
    skimmed, skim = [], lists.skim
    monkeypatch.setattr(lists, "skim", lambda *given: skimmed.append(given[0]) or skim(*given))
    reader, shuffled = SiteReader(), Random(1)
    same = long_list("paragraphs")
    for _ in range(8):
        skimmed.clear()
        cards = "".join(ITEMS["cards"](shuffled.randrange(5)) for _ in range(400))
        assert five(reader.read(page(f"{CAR}{same}<h2>More stock</h2><div>{cards}</div>"), URL)) == HILUX
    assert len(skimmed) == 1


def test_a_list_is_skimmed_though_each_item_begins_with_a_known_run(scanned):
    reader = SiteReader()
    for number in range(5):  # a lone card after new markup, so that a run begins with it
        reader.read(page(f"{CAR}<div><p>More</p><!-- {number} -->{ITEMS['cards'](number)}</div>"), URL)
    scanned.clear()
    cards = "".join(ITEMS["cards"](number) for number in range(300))
    assert five(reader.read(page(f"{CAR}<div>{cards}</div>"), URL)) == HILUX
    assert len(scanned) < 300


def test_a_list_is_remembered_though_each_pages_own_data_follows_it(monkeypatch):
    skimmed, skim = [], lists.skim
    monkeypatch.setattr(lists, "skim", lambda *given: skimmed.append(given[0]) or skim(*given))
    reader, cards = SiteReader(), "".join(map(ITEMS["cards"], range(200)))
    for colour in ("Red", "Blue", "Green", "White", "Black"):
        skimmed.clear()
        assert (
            reader.read(page(f"<main>{CAR}</main>{cards}{json_ld(hilux(color=colour))}")).car.colour == colour
        )
    assert not skimmed


@pytest.mark.parametrize("kind", ITEMS)
@pytest.mark.parametrize(
    "notice",
    [
        BANNER,
        "<p>Sorry, this car is no longer available.</p>",
        "<p>The vehicle you requested is not available.</p>",
        "<p>This listing has expired</p>",
        '<div class="ribbon">SOLD</div>',
        '<div class="ribbon"><img src="/sold.png"></div>',
    ],
)
def test_a_sold_notice_is_seen_amid_a_long_list(kind, notice):
    body = page(CAR + long_list(kind, notice))
    assert SiteReader().read(body, URL) == read_page(body, URL)
    assert read_page(body, URL).verdict == "sold"


@pytest.mark.parametrize(
    ("amid", "field", "value"),
    [
        (f"<dt>VIN</dt><dd>{VIN}</dd>", "vin", VIN),
        ("<p>\n Colour: Red</p>", "colour", "Red"),
        ('<meta itemprop="fuelType" content="Diesel">', "fuel", "Diesel"),
        (json_ld(hilux(color="Red")), "colour", "Red"),
        ('<div class="status">Deposit taken</div>', "reserved", True),
        ("<p>This is a repairable write-off.</p>", "written_off", True),
    ],
)
def test_a_fact_is_seen_amid_a_long_list(amid, field, value):
    assert getattr(SiteReader().read(page(CAR + long_list("paragraphs", amid)), URL).car, field) == value


def test_the_thousandth_card_is_still_another_cars():
    cards = "".join(map(ITEMS["labelled cards"], range(1000)))
    assert read_page(page(CAR + cards), URL) == read_page(page(CAR), URL)


def amid_its_like(text):
    """In markup that gives no sign of it."""
    items = [f'<div class="status"><p>Note {number}</p></div>' for number in range(200)]
    items[150] = f'<div class="status"><p>{text}</p></div>'
    return "".join(items)


@pytest.mark.parametrize(
    "text",
    [
        "This vehicle isn&#8217;t available anymore.",
        "This vehicle is not\n  available.",
        "Out&nbsp;of&nbsp;stock",
        "Under\n  Offer",
        "SÅLD",
        "This <!-- -->vehicle<!-- --> is no longer available.",
        "POA",
        "Call for price",
        "Now &#36;22,490",
        "Now £22,490",
        "Now AUD 22,490",
    ],
)
def test_a_notice_or_a_price_is_seen_in_any_spelling(text):
    body = page(H1 + SPECS + amid_its_like(text), head=json_ld(hilux()))
    plain = page(H1 + SPECS + amid_its_like("Note"), head=json_ld(hilux()))
    assert SiteReader().read(body, URL) == read_page(body, URL) != read_page(plain, URL)


def test_an_item_unlike_the_rest_is_read_whatever_it_says():
    body = page(H1 + SPECS + long_list("cards", '<div class="price">22,490</div>'), head=json_ld(hilux()))
    assert SiteReader().read(body, URL).car.price == 22490


def test_a_sale_in_the_data_alone_is_checked_against_the_whole_page():
    stale = json_ld(hilux(offers={"price": 45990, "availability": "SoldOut"}))
    assert SiteReader().read(page(CAR + amid_its_like("For sale"), head=stale), URL).verdict == "vehicle"


def test_a_missing_fact_is_looked_for_in_the_whole_page_each_time():
    reader = SiteReader()
    texts = ("Note", "It has covered 1,000 mi.", "It has covered 2,000 mi.")
    cars = [reader.read(page(H1 + PRICE + amid_its_like(text)), URL).car for text in texts]
    assert [car.odometer_km for car in cars] == [None, 1609, 3219]


def with_similar_cars(number, after="", car=CAR):
    cards = "".join(card(f"{2000 + number} Kia Rio S", f"${number + each},750") for each in (10, 20, 30))
    cards = cards.replace("/stock/9", f"/stock/{number}")
    return page(f'{car}<section class="similar-cars">{cards}</section>{after}')


def test_other_cars_are_passed_over_once_the_site_reads_the_same_without_them(scanned):
    reader = SiteReader()
    for number in (1, 2, 3):
        scanned.clear()
        assert five(reader.read(with_similar_cars(number), URL)) == HILUX
        assert any(b"Kia Rio" in token for token in scanned) == (number == 1)
    assert reader.read(with_similar_cars(4, BANNER), URL).verdict == "sold"


def test_the_cars_data_is_read_though_it_stands_among_other_cars():
    reader = SiteReader()
    for number, colour in enumerate(("Red", "Blue", "Green")):
        data = f"<div>{json_ld(hilux(color=colour))}</div></section>".encode()
        assert reader.read(with_similar_cars(number).replace(b"</section>", data), URL).car.colour == colour


def test_a_ribbon_is_seen_where_the_cars_own_wrapper_is_named_like_other_cars():
    reader = SiteReader()
    reader.read(with_similar_cars(1), URL)
    own = f'<div class="recently-sold">{H1}<div class="ribbon new">SOLD</div></div>{SPECS}{json_ld(hilux())}'
    assert reader.read(with_similar_cars(2, car=own), URL).verdict == "sold"


def test_other_cars_are_read_where_they_change_the_answer():
    def car_page(town):
        return page(f'{CAR}<div class="related">{CARDS}<div><p>{town}</p></div></div>')

    reader = SiteReader()
    towns = ["Call +64 9 555 0100", "Call +64 9 555 0101"]  # the page's only sign of its country
    assert [reader.read(car_page(town), URL).car.currency for town in towns] == ["NZD", "NZD"]


def test_a_list_is_still_told_from_a_car_by_its_cards():
    reader = SiteReader()
    reader.read(with_similar_cars(1), URL)
    body = with_similar_cars(2, car="<h1>Used cars for sale</h1>")
    assert reader.read(body, URL).kind == "stock_list"


def test_a_banner_that_ends_a_paragraph_of_other_cars_is_seen():
    reader = SiteReader()
    for note, verdict in (("", "vehicle"), (BANNER, "sold")):
        body = page(f'{CAR}<div class="related">{CARDS}</div><p class="related">More {verdict}s<br>{note}')
        assert reader.read(body, URL).verdict == verdict


PARTS = [H1, PRICE, SPECS, BANNER, "<p>$31,000</p>", "<p>Sold</p>", f"<p>VIN: {VIN}</p>", "<p>POA</p>"]


@settings(max_examples=40)
@given(st.sampled_from(list(ITEMS)), st.lists(st.sampled_from(PARTS), max_size=4), st.integers(0, 200))
def test_whatever_stands_in_a_long_list_gives_the_full_readings_answer(kind, parts, at):
    body = page(CAR + long_list(kind, "".join(parts), at))
    assert SiteReader().read(body, URL) == read_page(body, URL)


def test_real_pages_read_the_same_by_the_shortcuts(shared_data):
    for saved in labelled_pages(shared_data / "pages"):
        reader, body = SiteReader(), saved.file.read_bytes()
        assert [reader.read(body, saved.url) for _ in "12"] == [read_page(body, saved.url)] * 2, (
            saved.file.name
        )
