"""The search, on 13,000 real listings."""

import csv
import random
from collections import Counter

import pytest

from crawl_assets.boards.publishing import board_rows, publish
from crawl_assets.boards.site.rendering import joined_script
from crawl_assets.boards.site.writing import SEARCH_SCRIPTS
from crawl_assets.cli.main import run
from crawl_assets.market.filters import plain_key
from crawl_assets.store.opening import open_store
from crawl_assets.vocabulary.gazetteer import all_places, place_typed
from resources.errors import BadInput
from resources.settings import Settings
from tests.boards.site.reading import matches, number_in
from tests.boards.site.spellings import spellings, with_a_slip

# The page's own search, without its table, which would take minutes to draw for so many queries.
SEARCH = """async () => {
    const data = JSON.parse(byId("data").textContent);
    const search = new Search(data, () => {});
    search.add(data.first);
    for (let part = 1; part <= data.later; part++) search.add((await load(`search.${part}`)).content);
    search.gazetteer = new Gazetteer((await load("places")).content);
    return search;
}"""
MODELS_FOUND = """(search, queries) => queries.map((q) => {
    const found = search.find(search.read(new URLSearchParams({ q })).conditions);
    const { make, model } = search.rows.fields;
    const names = [...new Set(found.map((row) => make.codes[row]))]
        .map((code) => `${make.values[code]}${model.values[code]}`.toLowerCase().replace(/[^a-z0-9]/g, ""));
    return [found.length, ...new Set(names)].slice(0, 3);
})"""
# The titles, of every tenth car, that do not find it.
TITLES_MISSED = """(search) => Array.from({ length: search.rows.count / 10 }, (_, tenth) => tenth * 10)
    .map((row) => [row, search.rows.at(row)])
    .map(([row, car]) => [row, [car.year, car.make, car.model, car.variant].join(" ")])
    .filter(([row, q]) => !search.find(search.read(new URLSearchParams({ q })).conditions).includes(row))
    .map(([, q]) => q)"""


@pytest.fixture(scope="module")
def real(shared_data, tmp_path_factory):
    file = shared_data / "prices" / "australia-2023.csv"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YARDWATCH_HOME", str(home := tmp_path_factory.mktemp("real")))
        patch.delenv("YARDWATCH_DATABASE_URL", raising=False)
        assert run(["listings", "import", str(file), "--source", "australia"]) == 0
    with open_store(settings := Settings(home=home)) as database:
        publish(database, settings, ["market"])
        return file, (home / "site" / "search.html").as_uri(), list(board_rows(database, settings, "market"))


@pytest.fixture(scope="module")
def search(browser, real):
    with browser.new_page() as page:
        page.goto(real[1])
        script, _ = joined_script(("words", "loading", *SEARCH_SCRIPTS))
        yield page.evaluate_handle(f"() => {{ {script}; return ({SEARCH})(); }}")


def test_the_hilux_search_finds_what_the_file_holds(visit, real):
    with real[0].open(encoding="utf-8") as lines:
        wanted = sorted(
            int(car["price"])
            for car in csv.DictReader(lines)
            if (car["model"].lower(), car["transmission"]) == ("hilux", "Automatic")
            and (car["drivetrain"] == "4WD" or "4x4" in car["variant"].lower())
            and car["location"].endswith(", WA")
            and int(car["year"]) >= 2016
            and car["price"].isdigit()
            and int(car["price"]) <= 45_000
        )
    page = visit(f"{real[1]}?q=hilux+4x4+auto+2016+or+newer+under+45k+in+wa&sort=price")
    assert matches(page) == len(wanted) > 10
    assert [number_in(price) for price in page.locator("td.price b").all_text_contents()] == wanted


@pytest.mark.parametrize("slipping", [False, True])
def test_a_model_as_people_type_it_finds_all_of_that_model_and_no_other(search, real, slipping):
    models = [row for row in real[2] if row["make"] and row["model"]]
    makers, chance = Counter(row["model"].lower() for row in models), random.Random(1)
    wanted = [
        (query, [row["live_cars"], plain_key(row["make"] + row["model"])])
        for row in models
        for query in spellings(row["make"], row["model"], is_only_makers=makers[row["model"].lower()] == 1)
    ]
    if slipping:
        # Nobody could mend "n3", or know that "audi s4" was meant as an A4.
        meant = {plain_key(query): right for query, right in wanted}
        slipped = [
            (with_a_slip(query, chance), right) for query, right in wanted if len(plain_key(query)) > 3
        ]
        wanted = [(query, right) for query, right in slipped if meant.get(plain_key(query), right) == right]
    found = search.evaluate(MODELS_FOUND, [query for query, _ in wanted])
    missed = [(query, right, got) for (query, right), got in zip(wanted, found, strict=True) if got != right]
    print(f"{1 - len(missed) / len(wanted):.1%} of {len(wanted):,}", *missed[:100], sep="\n")
    assert len(missed) <= 0.02 * len(wanted) > 40


def test_a_cars_whole_title_finds_it(search):
    missed = search.evaluate(TITLES_MISSED)
    assert len(missed) <= 13, "\n".join(missed)  # 1%


def test_the_site_and_a_watch_take_the_same_words_for_the_same_place(search):
    def labelled(words):
        try:
            return place_typed(words).label
        except BadInput:
            return None

    places = random.Random(1).sample(all_places(), 100)
    typed = [
        words
        for each in places
        for words in (each.name, each.postcode, each.label, f"{each.name}, {each.state}")
    ]
    typed += ["perth", "richmond", "Saint Kilda", "mt gambier", "800", "nowhere"]
    called = search.evaluate("(search, all) => all.map((words) => search.placesCalled(words))", typed)
    found = ["{name} {state} {postcode}".format_map(each[0]) if len(each) == 1 else None for each in called]
    assert dict(zip(typed, found, strict=True)) == {words: labelled(words) for words in typed}
