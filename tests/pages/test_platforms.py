import pytest

from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.labelled import labelled_pages
from tests.pages.making import CAR, H1, PRICE, URL, page


def platform_of(body, url=URL):
    site = SiteReader()
    site.read(body, url)
    return site.platform


def test_the_lookalikes_platforms_are_told(shared_data):
    cars = [each for each in labelled_pages(shared_data / "lookalike-pages") if each.kind == "vehicle"]
    found = {each.file.name.partition("-")[0]: platform_of(each.file.read_bytes(), each.url) for each in cars}
    assert found == {"dealerstudio": "Dealer Studio", "carsguide": "CarsGuide"}


@pytest.mark.parametrize(
    ("credit", "url", "platform"),
    [
        ('<a href="https://www.easycars.com.au">Website by EasyCars</a>', URL, "EasyCars"),
        ("", "https://dealer.example/stock/details/OAG-AD-1234/2019-toyota-hilux", "AdTorque Edge"),
        ('<a href="https://www.carsguide.com.au">As seen on CarsGuide</a>', URL, None),
    ],
)
def test_a_platform_is_told_by_its_credit_or_its_addresses(credit, url, platform):
    assert platform_of(page(CAR + credit), url) == platform


def test_a_platform_s_rule_reads_what_the_judge_leaves_unread():
    body = page(f"{H1}{PRICE}<script>var vehicle = {{'price': '45990', 'body': 'Sedan'}}</script>")
    url = "https://dealer.example/stock/details/OAG-AD-1234/"
    assert (read_page(body, url).car.body, SiteReader().read(body, url).car.body) == (None, "Sedan")
