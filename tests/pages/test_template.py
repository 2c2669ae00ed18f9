"""A site's template: what it learns, what it leaves to the judge, and what it shares."""

from dataclasses import replace

import pytest

from crawl_assets.model import Verdict
from crawl_assets.pages import site_reader
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.pages.template.cases import PROOF
from crawl_assets.pages.template.learnt import Template
from crawl_assets.pages.tree import load
from tests.dealers import advert
from tests.pages.making import CARDS, json_ld, page

NAMES = ("Toyota HiLux SR5", "Mazda CX-5 Touring", "BMW 320i Sport Line", "Kia Rio S", "Ford Ranger XLT")
COLOURS = ("White", "Red", "Graphite")


def address(car, host="dealer.com.au"):
    return f"https://{host}/stock/{4000 + car}"


def facts(car):
    made = advert(car)
    return f"{made.year} {NAMES[car % 5]}", 12_990 + 730 * car, made.km, made.vin, made.stock


def labelled(car, extra=""):
    name, price, km, vin, stock = facts(car)
    rows = {"Kilometres": f"{km:,} km", "VIN": vin, "Stock No": stock, "Colour": COLOURS[car % 3]}
    table = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows.items())
    basis = "Drive away" if car % 4 else "Excl. govt. charges"
    return page(
        f'<main>{extra}<h1>{name}</h1><div class="offer"><p class="price">${price:,}</p>'
        f"<small>{basis}</small><p>From ${price // 200} per week</p></div><table>{table}</table>"
        f'<section class="similar"><h2>Similar cars</h2>{CARDS}</section></main>',
        title=f"{name} | Jarrah Motors",
        head=f'<link rel="canonical" href="/{car}"><meta property="og:image" content="/{car}.jpg">',
    )


def with_data(car):
    name, price, km, vin, _ = facts(car)
    offer = {"@type": "Offer", "price": price, "priceCurrency": "AUD", "availability": "InStock"}
    data = {"@type": "Car", "name": name, "vehicleIdentificationNumber": vin, "offers": offer}
    was = f"<del>${price + 2000:,}</del>" if car % 3 == 0 else ""
    return page(
        f'<div class="post-{9000 + car} car"><div class="ribbon" hidden>SOLD</div><h1>{name}</h1>'
        f'<div>{was}<b class="price">${price:,}</b></div><ul><li>{km:,} km</li>'
        f"<li>{'Automatic' if car % 2 else 'Manual'}</li><li>Petrol</li></ul></div>",
        head=json_ld(data),
    )


def in_pieces(car):
    name, price, km, _, stock = facts(car)
    year, make, rest = name.split(" ", 2)
    return page(
        f"<h1><span>{year}</span> <span>{make}</span> {rest}</h1>"
        f'<div class="price"><sup>$</sup>{price:,}</div><div class="facts">'
        f"<div><b>{km:,}</b><small>Kilometres</small></div><div><b>{stock}</b><small>Stock</small></div>"
        f'</div><p class="colour">{COLOURS[car % 3]}</p>'
    )


DESIGNS = {"labelled": labelled, "with data": with_data, "in pieces": in_pieces}
RIBBON = '<div class="ribbon">SOLD</div>'

pytestmark = pytest.mark.usefixtures("no_templates")


@pytest.fixture
def no_templates(monkeypatch):
    monkeypatch.setattr(site_reader, "shared_templates", {})
    monkeypatch.setattr(site_reader, "SAMPLE", 10**9)


def learnt(design=labelled, cars=12, **given):
    site = SiteReader(**given)
    for car in range(cars):
        site.read(design(car), address(car))
    site.pages_judged = 0
    return site


def needs_the_judge(site, body, url=None):
    before = site.pages_judged
    site.read(body, url or address(50))
    return site.pages_judged > before


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_a_learnt_site_is_read_whole_without_the_judge(design):
    site = learnt(design)
    for car in range(12, 40):
        right = read_page(design(car), address(car))
        assert site.read(design(car), address(car)) == replace(right, origins={})
    assert site.pages_judged == 0


def test_a_fuel_that_only_the_engine_gives_is_read_without_the_judge():
    def design(car):
        engine = f"<tr><th>Engine</th><td>2.{car % 9}L {'diesel' if car % 2 else 'hybrid'}</td></tr></table>"
        return labelled(car).replace(b"</table>", engine.encode())

    site = learnt(design)
    assert [site.read(design(car), address(car)).car.fuel for car in (20, 21)] == ["Hybrid", "Diesel"]
    assert site.pages_judged == 0


@pytest.mark.parametrize(
    ("offer", "price", "extra"),
    [("<b>${:,}</b><i>Price drop</i>", 45_000, 12_000), ("<b>Jarrah price ${:,}</b>", 3000, 1200)],
)
def test_a_figure_of_a_size_that_the_judge_weighs_otherwise_is_a_surprise(offer, price, extra):
    def design(car, amount):
        name, _, km, _, stock = facts(car)
        return page(f"<h1>{name}</h1><div>{offer.format(amount)}</div><p>{km:,} km</p><p>Stock #{stock}</p>")

    site = learnt(lambda car: design(car, price + car))
    assert not needs_the_judge(site, design(20, price))
    assert site.read(design(21, extra), address(21)).car.price is None


def test_a_text_between_a_value_and_its_label_is_a_surprise():
    site = learnt(in_pieces)
    assert not needs_the_judge(site, in_pieces(50))
    assert needs_the_judge(site, in_pieces(50).replace(b"<small>Stock", b"<i>Spring sale</i><small>Stock"))


def test_a_notice_that_was_harmless_a_few_times_is_still_the_judges():
    site, filler = learnt(), "<p>Cruise control</p>" * 40

    def verdict(car, rows):
        body = labelled(car).replace(b"</table>", f"</table><div>{rows}</div>".encode())
        return site.read(body, address(car)).verdict

    assert {verdict(car, f"{filler}<p>Sold</p>") for car in range(50, 55)} == {"vehicle"}
    assert verdict(55, f"<p>Sold</p>{filler}") == "sold"


def test_an_odd_page_that_needs_a_new_region_does_not_answer_for_ordinary_ones():
    site = learnt()
    for car in (20, 21):
        odd = labelled(car).replace(b"</tr><tr><th>Stock", b"<h3>2017 Ford Ranger XLT</h3></tr><tr><th>Stock")
        assert site.read(odd, address(car)).car.vin is None
    cars = range(22, 26)
    assert [site.read(labelled(car), address(car)).car.vin for car in cars] == [facts(car)[3] for car in cars]


def test_one_page_read_many_times_makes_no_template():
    site = SiteReader()
    assert all(needs_the_judge(site, labelled(1), address(1)) for _ in range(6))


@pytest.mark.parametrize("banner", [RIBBON, "<p>This vehicle has been sold</p>", '<img alt="Sold">'])
def test_only_the_judge_says_sold_however_often_it_has(banner):
    site = learnt()
    verdicts = {site.read(labelled(car, banner), address(car)).verdict for car in range(20, 26)}
    assert (verdicts, site.pages_judged) == ({Verdict.SOLD}, 6)


@pytest.mark.parametrize(("old", "new"), [(b" hidden>", b">"), (b"InStock", b"SoldOut")])
def test_a_ribbon_that_is_shown_or_data_that_says_so_is_a_sale(old, new):
    assert learnt(with_data).read(with_data(20).replace(old, new), address(20)).verdict is Verdict.SOLD


def test_a_page_without_its_odometer_always_goes_to_the_judge():
    site = learnt()
    assert all(needs_the_judge(site, labelled(car).replace(b"Kilometres", b"Range")) for car in (21, 22, 23))


def test_a_field_that_the_first_cars_lacked_is_read_when_a_car_has_it():
    site = learnt(lambda car: labelled(car).replace(COLOURS[car % 3].encode(), b"-"))
    assert site.read(labelled(21), address(21)).car.colour == "White"


def test_a_demonstrator_is_not_taken_for_the_used_cars_before_it():
    site = learnt(lambda car: labelled(car, "<p>Used</p>"))
    assert site.read(labelled(21, "<p>Demo</p>"), address(21)).car.condition == "demo"


def test_a_changed_price_goes_to_the_judge_and_a_steady_one_does_not():
    car = read_page(labelled(21), address(21)).car
    assert not needs_the_judge(learnt(known_car=lambda _: None), labelled(21))
    site = learnt()
    site.known_car = lambda _: car
    assert not needs_the_judge(site, labelled(21))
    site.known_car = lambda _: replace(car, price=car.price + 500)
    assert needs_the_judge(site, labelled(21))


def test_a_sample_goes_to_the_judge(monkeypatch):
    site = learnt()
    monkeypatch.setattr(site_reader, "SAMPLE", 10)
    assert 3 <= sum(needs_the_judge(site, labelled(car), address(car)) for car in range(12, 112)) <= 20


def test_a_template_that_disagreed_with_the_judge_must_prove_itself_again(monkeypatch):
    site, body = learnt(), labelled(21)
    right = read_page(body, address(21))
    otherwise = replace(right, car=replace(right.car, colour=None))
    site.template.learn(site.template.look(body, address(21)), Outline(load(body)), address(21), otherwise)
    monkeypatch.setattr(site_reader, "PATIENCE", 1000)
    judged = [needs_the_judge(site, labelled(car), address(car)) for car in range(22, 24 + 4 * PROOF)]
    assert judged == [True] * (1 + 4 * PROOF) + [False]


def test_a_template_that_reads_nothing_is_seldom_tried_until_it_does(monkeypatch):
    site, looks, look = learnt(), [], Template.look
    monkeypatch.setattr(Template, "look", lambda *page: looks.append(1) or look(*page))
    for car in range(100):
        site.read(labelled(car, RIBBON), address(car))
    assert len(looks) < 40
    assert [needs_the_judge(site, labelled(car), address(car)) for car in range(20)][8:] == [False] * 12


def test_another_site_of_the_same_design_needs_the_judge_once():
    learnt()
    other = SiteReader()
    assert [needs_the_judge(other, labelled(car), address(car, "b.com.au")) for car in (30, 31, 32)] == [
        1,
        0,
        0,
    ]


def test_a_site_in_another_country_does_not_take_its_currency():
    learnt()
    other = SiteReader()
    assert {other.read(labelled(car), address(car, "b.co.nz")).car.currency for car in range(8)} == {"NZD"}


def test_a_stored_template_reads_as_it_did():
    site = learnt()
    restored = SiteReader(design="its own", template=Template.from_json(site.template.to_json()))
    assert restored.read(labelled(21), address(21)) == site.read(labelled(21), address(21))
    assert restored.pages_judged == 0


def test_learning_again_leaves_other_sites_their_template():
    site, other = learnt(), learnt()
    site.relearn()
    assert (needs_the_judge(site, labelled(21)), needs_the_judge(other, labelled(21))) == (True, False)


ODD_MARKUP = {
    "deep": "<div>" * 3000 + "<b>Reserved</b>" + "</div>" * 3000,
    "many notices": "".join(f'<p class="n{chr(97 + n % 26)}{n // 26}">Reserved</p>' for n in range(700)),
    "many labels": "<dl>" + "<dt>Fuel</dt><dd>Diesel</dd>" * 3000 + "</dl>",
    "odd names": """<o:p class='a"b\\' id="é\n" style="x:url(\\)"><i class="">Reserved</i></o:p>""",
    "nulls": "<dl><dt>Fuel\0</dt><dd>\0Die&#0;sel\0</dd><dt>Body</dt></dl>",
    "broken data": """<p data-car='{"vin": [[[['>Demo</p>""" + json_ld('{"@type"'),
}


@pytest.mark.parametrize("markup", ODD_MARKUP.values(), ids=ODD_MARKUP)
def test_odd_markup_is_learnt_or_left_to_the_judge(markup):
    site = learnt(cars=1)
    for car in range(1, 6):
        body = labelled(car).replace(b"</table>", b"</table>" + markup.encode())
        assert site.read(body, address(car)).car == read_page(body, address(car)).car


def ribboned(site, cars):
    return [site.read(labelled(car, RIBBON), address(car)).verdict for car in cars]


def test_a_ribbon_on_five_listed_cars_and_all_others_is_template_text():
    site = SiteReader(listed={address(car) for car in range(20)})
    assert ribboned(site, range(4)) == [Verdict.SOLD] * 4
    assert site.misjudged() == []
    ribboned(site, [4])
    assert site.misjudged() == [address(car) for car in range(5)]
    assert ribboned(site, range(8)) == [Verdict.VEHICLE] * 8


def test_a_ribbon_that_one_listed_car_lacks_is_a_sale():
    site = SiteReader(listed={address(car) for car in range(20)})
    ribboned(site, range(6))
    site.read(labelled(6), address(6))
    assert ribboned(site, [7]) == [Verdict.SOLD]


@pytest.mark.parametrize("listed", [None, set()], ids=["no list", "a list without them"])
def test_a_ribbon_on_cars_that_no_list_shows_is_a_sale(listed):
    assert ribboned(SiteReader(listed=listed), range(9)) == [Verdict.SOLD] * 9


def test_one_site_s_template_text_does_not_excuse_another_s_ribbon():
    ribboned(learnt(cars=0, listed={address(car) for car in range(20)}), range(20))
    assert ribboned(learnt(), [21]) == [Verdict.SOLD]


def test_a_figure_on_every_page_is_no_price_unless_it_is_labelled():
    def design(figure):
        return lambda car: page(f"<h1>{facts(car)[0]}</h1>{figure}<p>Odometer: {facts(car)[2]} km</p>")

    for figure, price in (("<p>$9,990</p>", None), ("<dl><dt>Price</dt><dd>$9,990</dd></dl>", 9990)):
        site = learnt(design(figure), cars=5)
        assert site.read(design(figure)(21), address(21)).car.price == price
        assert site.misjudged() == [address(car) for car in range(5)]
        assert site.read(design(figure)(0), address(0)).edition  # so the change is a correction


def bannered(figure):
    return lambda car: page(f"<h1>{facts(car)[0]}</h1><p>{figure}</p><p>Odometer: {facts(car)[2]} km</p>")


def test_a_banner_s_new_figure_is_learnt_as_the_last_one_was():
    site = learnt(bannered("$9,990"), cars=5)
    for car in range(5, 10):
        site.read(bannered("$8,990")(car), address(car))
    assert site.read(bannered("$8,990")(21), address(21)).car.price is None


def test_the_first_car_s_price_on_other_pages_does_not_make_a_later_cut_our_correction():
    site = SiteReader()
    featured = f"<p>${site.read(labelled(0), address(0)).car.price:,}</p>"
    site = learnt(lambda car: labelled(car, featured), cars=5)
    assert site.text.figures
    assert not site.read(labelled(21, featured), address(21)).edition


def test_a_class_that_begins_with_a_serial_number_stands_for_no_other_class():
    site = learnt(lambda car: with_data(car + car // 2 * 3 + 1).replace(b"<div><b", b"<div></div><b"))
    body = with_data(50)
    assert not needs_the_judge(site, body.replace(b"<div><b", b"<div></div><b"))
    assert needs_the_judge(site, body.replace(b"<div><b", b'<div class="was-price"><b'))


def test_another_cars_name_among_the_specs_is_a_surprise():
    link = b'<a href="/stock/9"><h3>2017 Ford Ranger XLT</h3></a>'
    site = learnt(lambda car: labelled(car).replace(b"</table>", b"</table>" + link))
    assert needs_the_judge(site, labelled(50).replace(b"<tr><th>VIN", link + b"<tr><th>VIN"))
