"""Whatever is done to a learnt site's pages, its template gives what the judge gives."""

import re
from random import Random

import pytest
from lxml import etree, html

from benchmarks.replay import replayed_sites
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from tests.pages.test_template import DESIGNS, address, no_templates  # noqa: F401

pytestmark = pytest.mark.usefixtures("no_templates")

BANNERS = (
    *("SOLD", "This vehicle has been sold", "This 2019 Kia Rio is no longer available", "Reserved"),
    *("Deposit taken", "Price on application", "Repairable write-off", "Similar cars", "Spring sale"),
    *("Now $19,990", "Was $99,990", "$17,450", "$31,990 drive away", "Excl. govt. charges", "per week"),
    *("Odometer: 12,345 km", "61,000 km", "Colour: Teal", "Manual", "Demo", "Stock #Z9981"),
)
MARKUP = (
    '<img alt="Sold" src="/a.png">',
    '<img src="/theme/sold.png">',
    '<meta property="product:availability" content="out of stock">',
    '<link itemprop="availability" href="https://schema.org/SoldOut">',
)
HIDING = (("hidden", ""), ("style", "display:none"), ("class", "d-none"), ("class", "was-price"))
PRICE = re.compile(r"(?<=[$£])\d{1,3},\d{3}")


def telling(root):
    """Elements that show figures or notices, and those around them."""
    found = [each for each in root.body.iter() if re.search(r"[$£]|\d{3}|Sold|SOLD", each.text or "")]
    shown = [each for each in found if each.tag not in ("script", "style") and each is not root.body]
    return shown + [each.getparent() for each in shown if each.getparent() is not root.body]


def add_a_banner(root, chance):
    banner = f'<div class="{chance.choice(["banner", "price", "note"])}">{chance.choice(BANNERS)}</div>'
    chance.choice(telling(root)).addprevious(html.fragment_fromstring(banner))


def add_a_mark(root, chance):
    chance.choice(telling(root)).addprevious(html.fragment_fromstring(chance.choice(MARKUP)))


def change_a_price_in_view(root, chance):
    for element in chance.sample(
        priced := [e for e in telling(root) if PRICE.search(e.text or "")], len(priced)
    )[:1]:
        element.text = PRICE.sub(
            f"{chance.choice([chance.randrange(300, 5000), chance.randrange(5000, 99_000)]):,}", element.text
        )


def change_the_data(root, chance):
    old, new = chance.choice(
        [("InStock", "SoldOut"), ("InStock", "Reserved"), (r'(?<="price":) ?"?\d\d', "71")]
    )
    for script in root.iter("script"):
        script.text = re.sub(old, new, script.text or "")


def hide(root, chance):
    element, (name, value) = chance.choice(telling(root)), chance.choice(HIDING)
    element.set(name, f"{element.get(name, '')} {value}".strip())


def show(root, _chance):
    for element in root.body.iter():
        element.attrib.pop("hidden", None)


def move(root, chance):
    element, place = chance.choice(telling(root)), chance.choice(telling(root))
    if element is not place and element not in place.iterancestors():
        place.addnext(element)


def remove(root, chance):
    chance.choice(telling(root)).drop_tree()


CHANGES = (add_a_banner, add_a_mark, change_a_price_in_view, change_the_data, hide, show, move, remove)


def changed(body, chance):
    root = html.document_fromstring(body, html.HTMLParser(encoding="utf-8", remove_comments=True))
    chance.choice(CHANGES)(root, chance)
    return etree.tostring(root, method="html", encoding="utf-8")


def disagreements(page_of, count, seed=0, learnt_from=30):
    """Half of the pages are changed. Gives those misread, and the share that the template read."""
    site, chance, misread = SiteReader(), Random(seed), []
    for car in range(learnt_from + count):
        body, judged = page_of(car), site.pages_judged
        if car >= learnt_from and chance.random() < 0.5:
            body = changed(body, chance)
        reading = site.read(body, address(car), "utf-8")
        if site.pages_judged == judged:
            right = read_page(body, address(car), "utf-8")
            if (reading.verdict, reading.car, reading.canonical_url) != (
                right.verdict,
                right.car,
                right.canonical_url,
            ):
                misread.append((car, reading, right))
    return misread, 1 - site.pages_judged / (learnt_from + count)


@pytest.mark.parametrize("design", DESIGNS)
def test_changed_pages_are_read_as_the_judge_reads_them(design):
    misread, by_template = disagreements(DESIGNS[design], 300)
    assert misread == []
    assert by_template > 0.4


def test_changed_real_pages_are_read_as_the_judge_reads_them(shared_data):
    for site in replayed_sites(shared_data / "runs"):
        misread, by_template = disagreements(site.page, 70, learnt_from=20)
        assert (site.name, misread) == (site.name, [])
        assert by_template > 0.4
