import random

import pytest

from crawl_assets.sitemaps.shapes import Shapes
from crawl_assets.sitemaps.url_traits import Promise, is_stock_list_url, traits_of

D = "https://dealer.example"
WORDS = [
    "red",
    "quick",
    "summer",
    "family",
    "towing",
    "road",
    "trip",
    "best",
    "toyota",
    "ford",
    "guide",
    "perth",
    "why",
    "winter",
    "2024",
    "top",
    "10",
    "ute",
]
CARS = [f"{D}/cars/{2010 + n % 12}-mazda-cx-5-{7000 + n}" for n in range(40)]


def slugs(count, seed=0):
    chance = random.Random(seed)
    return ["-".join(chance.sample(WORDS, chance.randint(3, 7))) for _ in range(count)]


def tokens(count, seed=0):
    chance = random.Random(seed)
    return [
        "".join(chance.choices("abcdefghijklmnopqrstuvwxyzABCDEFGH0123456789", k=8)) for _ in range(count)
    ]


def crawl(urls, cars, known, unclear=()):
    """One pass. Gives the URLs that it asked for, and adds its verdicts to `known`."""
    shapes, asked, cars = Shapes(urls, known, None), [], set(cars)
    for url in shapes.ranked(url for url in urls if url not in known):
        if shapes.worth_reading(url):
            asked.append(url)
            if url not in unclear:
                known[url] = url in cars
                shapes.record(url, url in cars)
    return asked


OTHER_PAGES = {
    "a blog": [f"{D}/blog/{slug}" for slug in slugs(5000)],
    "flat": [f"{D}/{slug}" for slug in slugs(5000)],
    "a folder each": [
        f"{D}/{slug}/{other}" for slug, other in zip(slugs(1000) * 5, slugs(5000, 1), strict=True)
    ],
    "numbered": [f"{D}/stories/{slug}-{n}" for n, slug in enumerate(slugs(5000))],
    "beside the cars": [f"{D}/cars/{slug}" for slug in slugs(5000)],
    "like cars": [f"{D}/models/{2000 + n % 25}-kia-{slug}" for n, slug in enumerate(slugs(5000))],
}


@pytest.mark.parametrize("others", OTHER_PAGES.values(), ids=OTHER_PAGES)
def test_five_thousand_other_pages_cost_a_few_dozen_requests_and_then_a_trickle(others):
    urls, known = list(dict.fromkeys(others + CARS)), {}
    first = crawl(urls, CARS, known)
    assert set(CARS) <= set(first) and len(first) - len(CARS) <= 60
    later = [len(crawl(urls, CARS, known)) for _ in range(6)]
    assert 1 <= later[-1] <= 8


def test_opaque_urls_are_read():
    cars = [f"{D}/v/{token}" for token in tokens(200)]
    assert set(cars) <= set(crawl(OTHER_PAGES["a blog"] + cars, cars, {}))


@pytest.mark.parametrize(
    "names",
    [tokens(300), [f"p{n}" for n in range(300)], [f"item-{a}-{b}" for a in WORDS[:8] for b in WORDS[:8]]],
)
def test_a_minority_of_cars_in_one_flat_shape_are_all_read(names):
    urls = [f"{D}/{name}" for name in names]
    cars, known = urls[-len(urls) // 5 :], {}
    crawl(urls, cars, known)
    crawl(urls, cars, known)
    assert all(known.get(car) for car in cars)


def test_a_shape_that_has_given_a_car_is_never_skipped():
    urls = [f"{D}/p/{n}" for n in range(500)]
    shapes = Shapes(urls, dict.fromkeys(urls[:300], False) | {urls[300]: True}, None)
    assert all(map(shapes.worth_reading, urls[301:]))


def test_a_few_odd_pages_do_not_lose_a_shape():
    shapes = Shapes(CARS, {}, None)
    for url in CARS[:10]:
        assert shapes.worth_reading(url)
        shapes.record(url, False)
    assert shapes.worth_reading(CARS[10])


def test_a_shape_given_up_on_is_won_back_by_exploring():
    old = [f"{D}/p/{n}" for n in range(100)]
    new = [f"{D}/p/{n}" for n in range(100, 150)]
    assert set(crawl(old + new, new, dict.fromkeys(old, False))) == set(new)


def test_pages_that_give_no_answer_are_not_asked_for_without_end():
    assert len(crawl(CARS, CARS, {}, unclear=CARS)) <= 30


def test_the_likeliest_cars_come_first():
    others = [
        f"{D}/",
        f"{D}/about",
        f"{D}/used-cars",
        f"{D}/blog/2019-toyota-corolla-review",
        f"{D}/1234567.jpg",
    ]
    assert set(Shapes(others + CARS, {}, None).ranked(others + CARS)[: len(CARS)]) == set(CARS)


def test_a_pattern_alone_decides():
    shapes = Shapes([*CARS, f"{D}/blog/1"], {CARS[0]: True, f"{D}/blog/1": False}, "/blog/")
    assert shapes.worth_reading(f"{D}/blog/1") and not shapes.worth_reading(CARS[1])


def test_real_urls_are_mostly_told_apart_before_any_is_read(shared_data):
    lines = (shared_data / "pages" / "urls.txt").read_text().splitlines()
    cars, others = (
        [line.split()[1] for line in lines if line.startswith(kind)] for kind in ("vehicle", "other")
    )
    assert sum(traits_of(url).promise is Promise.LIKELY for url in cars) >= 0.95 * len(cars)
    assert sum(traits_of(url).promise is Promise.LIKELY for url in others) <= 0.05 * len(others)
    assert not any(map(is_stock_list_url, cars))


@pytest.mark.parametrize(
    "path",
    [
        *("/used-cars", "/inventory/", "/stock?sold=1", "/search", "/Our-Stock.html", "/stock/page/2"),
        *("/pre-owned/", "/searchused.aspx", "/acme/stock", "/used-cars-perth", "/used-cars/for-sale/"),
    ],
)
def test_a_stock_lists_url(path):
    assert is_stock_list_url(D + path)


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/about", "/stock/123", "/stock?id=7", "/used-cars/red-ute", "/security.php", "/login"),
        *("/blog/used-cars", "/sell-used-cars", "/used-cars-2019-kia-rio", "/car/42-ford-ka"),
    ],
)
def test_not_a_stock_lists_url(path):
    assert not is_stock_list_url(D + path)
