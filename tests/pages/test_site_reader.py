from hypothesis import given, settings
from hypothesis import strategies as st

from crawl_assets.pages import site_reader
from crawl_assets.pages.markup.scanner import Scanner
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.making import CARDS, H1, SPECS, URL, page
from tests.pages.strategies import markup

FEATURES = "".join(f"<li>Feature {number}</li>" for number in range(200))


def car_page(price, banner="", features=FEATURES):
    return page(f'{banner}{H1}<p class="price">${price:,}</p>{SPECS}<ul>{features}</ul>{CARDS}')


def practised_reader():
    reader = SiteReader()
    for price in (41000, 42000, 43000):
        assert reader.read(car_page(price), URL).car.price == price
    return reader


def record_scanning(monkeypatch):
    scanned, step = [], Scanner.step
    monkeypatch.setattr(Scanner, "step", lambda *given: scanned.append(given[2][0]) or step(*given))
    return scanned


def test_only_what_is_new_on_a_page_is_scanned(monkeypatch):
    reader = practised_reader()
    scanned = record_scanning(monkeypatch)
    assert reader.read(car_page(44000), URL).car.price == 44000
    assert scanned == [b"$44,000</p>"]


def test_a_wrapper_named_for_its_page_does_not_make_the_rest_new(monkeypatch):
    reader = SiteReader()
    pages = [car_page(9000, f'<div id="post-{number}" class="post-{number}">') for number in (4471, 4472)]
    reader.read(pages[0], URL)
    scanned = record_scanning(monkeypatch)
    assert reader.read(pages[1], URL).car.price == 9000
    assert scanned == [b'<div id="post-4472" class="post-4472">']


def test_a_sold_banner_is_seen_wherever_it_appears():
    reader, banner = practised_reader(), "<div>This vehicle has been sold</div>"
    assert reader.read(car_page(43000, banner), URL).verdict == "sold"
    amid_learnt_markup = FEATURES.replace("<li>Feature 99", banner + "<li>Feature 99")
    assert reader.read(car_page(43000, features=amid_learnt_markup), URL).verdict == "sold"
    assert reader.read(car_page(43000), URL).verdict == "vehicle"


def test_a_reader_that_has_to_forget_reads_on(monkeypatch):
    monkeypatch.setattr(site_reader, "_MOST_REMEMBERED_BYTES", 1000)
    assert practised_reader().read(car_page(44000), URL).car.price == 44000


@settings(max_examples=100)
@given(markup, st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 30), markup), max_size=5))
def test_every_page_of_a_site_reads_as_it_would_alone(template, changes):
    reader = SiteReader()
    template = page(template.decode())
    variants = [
        template[: at % len(template)] + new[:60] + template[at % len(template) + cut :]
        for at, cut, new in changes
    ]
    for body in (template, template, *variants, template[:-9], *variants):
        assert reader.read(body, URL) == read_page(body, URL)
