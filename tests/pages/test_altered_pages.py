"""Real pages with parts taken out or put in, which stand in for sites that the reader has not met."""

import pytest
from lxml import etree

from crawl_assets.pages.judging.other_cars import subject_of
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.template.paths import around
from crawl_assets.pages.tree import is_hidden, load
from tests.pages.labelled import MAIN_FIELDS, labelled_pages

NOTICES = ["<p>This vehicle has been sold</p>", "<span class='badge'>SOLD</span>"]


def without_data(root):
    etree.strip_elements(root, "script", "meta", with_tail=False)
    etree.strip_attributes(root, "itemprop", "itemscope")


def without_classes(root):
    for element in list(filter(is_hidden, root.iter())):
        element.set("hidden", "")
    etree.strip_attributes(root, "class", "id")


def without_title(root):
    etree.strip_elements(root, "title", "meta", with_tail=False)


def without_headings(root):
    for element in root.iter("h1", "h2", "h3", "h4", "h5", "h6"):
        element.tag = "div"


def without_tables(root):
    for element in root.iter("table", "tr", "th", "td", "dl", "dt", "dd", "ul", "li", "aside", "footer"):
        element.tag = "div"


@pytest.fixture
def pages(shared_data):
    return [page for folder in ("pages", "more-pages") for page in labelled_pages(shared_data / folder)]


def read_again(root, url):
    return read_page(etree.tostring(root, method="html", encoding="utf-8"), url, "utf-8")


def subjects(pages, kind):
    return [
        (page, subject_of(Outline(load(page.file.read_bytes())), page.url))
        for page in pages
        if page.kind == kind
    ]


def box_of(subject, card):
    return around(subject.page.pieces[card[0]].element, subject.page.pieces[card[-1]].element)


@pytest.mark.parametrize(
    "alter", [without_data, without_classes, without_title, without_headings, without_tables]
)
def test_a_page_that_says_less_keeps_its_verdict_and_gives_no_wrong_value(pages, alter):
    for page in [each for each in pages if each.kind != "blocked"]:  # which a title or a script gives away
        alter(root := load(page.file.read_bytes()).root)
        reading = read_again(root, page.url)
        assert reading.verdict == page.verdict, page.file.name
        for field in MAIN_FIELDS:
            value = getattr(reading.car, field, None)
            assert value is None or page.is_right(field, value), (page.file.name, field)


@pytest.mark.parametrize("notice", NOTICES)
def test_a_notice_after_a_cars_name_ends_its_advert(pages, notice):
    for page, subject in subjects(pages, "vehicle"):
        name = subject.page.pieces[subject.anchor].element
        next(name.iterancestors("h1", "h2", "h3"), name).addnext(etree.fromstring(notice))
        assert read_again(subject.page.tree.root, page.url).verdict == "sold", page.file.name


@pytest.mark.parametrize("notice", NOTICES)
@pytest.mark.parametrize("kind", ["vehicle", "index"])
def test_a_notice_on_every_card_changes_no_verdict(pages, notice, kind):
    with_cards = [(page, subject) for page, subject in subjects(pages, kind) if subject.cards]
    assert with_cards
    for page, subject in with_cards:
        for card in subject.cards:
            box_of(subject, card).insert(0, etree.fromstring(notice))
        assert read_again(subject.page.tree.root, page.url).verdict == page.verdict, page.file.name


@pytest.mark.parametrize("mark", ["<span/>", NOTICES[1]])
def test_a_list_cut_to_one_car_is_still_no_car(pages, mark):
    lists = [(page, subject) for page, subject in subjects(pages, "index") if subject.cards]
    assert lists
    for page, subject in lists:
        first, *others = dict.fromkeys(box_of(subject, card) for card in subject.cards)
        for box in others:
            box.clear()
        first.insert(0, etree.fromstring(mark))
        assert read_again(subject.page.tree.root, page.url).verdict == "not_vehicle", page.file.name
