import gc
import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

from crawl_assets.pages.markup import memory, scanner, site_scanner
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.making import CARDS, H1, SPECS, URL, page
from tests.pages.strategies import markup

# Their end tags are implied, so they are scanned one by one and not skimmed as a long list.
FEATURES = "".join(f"<li>Feature {number}" for number in range(200))

LAST = b"</html>"  # never remembered, since another page might run on from it


def car_page(price, banner="", features=FEATURES):
    return page(f'{banner}{H1}<p class="price">${price:,}</p>{SPECS}<ul>{features}</ul>{CARDS}')


def practised_reader():
    reader = SiteReader()
    for price in (41000, 42000, 43000):
        assert reader.read(car_page(price), URL).car.price == price
    return reader


def record_scanning(monkeypatch):
    scanned, step = [], scanner.step
    for module in (scanner, site_scanner):
        monkeypatch.setattr(module, "step", lambda *given: scanned.append(given[1][0]) or step(*given))
    return scanned


def test_only_what_is_new_on_a_page_is_scanned(monkeypatch):
    reader = practised_reader()
    scanned = record_scanning(monkeypatch)
    assert reader.read(car_page(44000), URL).car.price == 44000
    assert scanned == [b"$44,000</p>", LAST]


def test_a_wrapper_named_for_its_page_does_not_make_the_rest_new(monkeypatch):
    reader = SiteReader()
    pages = [car_page(9000, f'<div id="post-{number}" class="post-{number}">') for number in (4471, 4472)]
    reader.read(pages[0], URL)
    scanned = record_scanning(monkeypatch)
    assert reader.read(pages[1], URL).car.price == 9000
    assert scanned == [b'<div id="post-4472" class="post-4472">', LAST]


def test_a_sold_banner_is_seen_wherever_it_appears():
    reader, banner = practised_reader(), "<div>This vehicle has been sold</div>"
    assert reader.read(car_page(43000, banner), URL).verdict == "sold"
    amid_learnt_markup = FEATURES.replace("<li>Feature 99", banner + "<li>Feature 99")
    assert reader.read(car_page(43000, features=amid_learnt_markup), URL).verdict == "sold"
    assert reader.read(car_page(43000), URL).verdict == "vehicle"


def test_a_site_gains_from_an_earlier_one_on_the_same_platform(monkeypatch):
    practised_reader()
    scanned = record_scanning(monkeypatch)
    assert SiteReader().read(car_page(44000), URL).car.price == 44000
    assert scanned == [b"$44,000</p>", LAST]


def test_what_follows_a_menu_is_not_taken_from_an_earlier_page():
    reader, menu = SiteReader(), "<div><p>Welcome to Jarrah Motors, in Welshpool</p><nav><a>Home</a>"
    for number in range(4):
        reader.read(car_page(43000, f"{menu}<main id=m{number}>"), URL)
    body = car_page(43000, f"{menu}<b>This vehicle has been sold</b></nav>")
    assert reader.read(body, URL).verdict == read_page(body, URL).verdict == "vehicle"


def site_page(site, price):
    script = f"<script>{f'run({site});' * 2000}</script>"
    return car_page(price, script, FEATURES.replace("<li>", f"<li class=site{site}>"))


def test_readers_together_keep_to_one_limit(monkeypatch):
    monkeypatch.setattr(memory, "MOST_BYTES", 2**20)
    for site in range(20):  # fills the caches of words and tags, which have limits of their own
        read_page(site_page(site, 41000), URL)
    tracemalloc.start()
    try:
        readers = [SiteReader() for _ in range(20)]
        for price in (41000, 42000, 43000):
            for site, reader in enumerate(readers):
                assert reader.read(site_page(site, price), URL).car.price == price
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 2**18 < held < 1.25 * 2**20


def test_a_full_memory_makes_room_for_a_new_site_by_forgetting_the_finished_ones(monkeypatch):
    monkeypatch.setattr(memory, "MOST_BYTES", 2**20)
    for site in range(20):
        SiteReader().read(site_page(site, 41000), URL)
    reader, scanned, counts = SiteReader(), record_scanning(monkeypatch), []
    for price in range(41000, 41012):
        scanned.clear()
        assert reader.read(site_page(99, price), URL).car.price == price
        counts.append(len(scanned))
    assert counts[0] > 200
    assert counts[-1] <= 3


def test_one_site_cannot_take_the_whole_memory(monkeypatch):
    monkeypatch.setattr(site_scanner, "MOST_BYTES_EACH", 50_000)
    reader = practised_reader()
    scanned = record_scanning(monkeypatch)
    assert reader.read(car_page(44000), URL).car.price == 44000
    assert 100 < len(scanned) < 220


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
