import pytest

from crawl_assets.cli.amounts import amount_option
from tests.boards.market import Market
from tests.dealers import advert
from tests.webserver import serving


def test_a_watch_is_kept_in_our_spelling_until_it_is_removed(either_settings, yardwatch):
    added = yardwatch("watch", "add", "Ute", "--make", "TOYOTA", "--model", "hi-lux SR5", "--drive", "4x4")
    assert "YARDWATCH_NOTIFY is not set" in added.err
    yardwatch("watch", "add", "--make", "vw", "--max-price", 20_000)
    assert [(row["name"], row["search"]) for row in yardwatch("watch", "list", "--format", "jsonl").rows] == [
        ("Ute", "search.html?make=Toyota&model=HiLux&drive=4WD&badge=SR5"),
        ("Volkswagen max_price=20000", "search.html?make=Volkswagen&max_price=20000"),
    ]
    assert yardwatch("watch", "add", "ute", "--make", "Ford").status == 2
    assert [yardwatch("watch", "remove", "ute").status for _ in range(2)] == [0, 2]
    assert len(yardwatch("watch", "list", "--format", "jsonl").rows) == 1


def test_a_list_of_watches_gives_several_values_in_words(yardwatch):
    yardwatch("watch", "add", "Ute", "--model", "hilux", "--model", "ranger")
    assert "model: HiLux or Ranger" in yardwatch("watch", "list").out


def test_a_new_watch_says_how_many_cars_match_now(either_store, either_settings, yardwatch):
    market = Market(either_store, either_settings)
    market.car("twice", price=12_000, location="Midland WA", variant="SR 4x4")
    market.car(source="south", vehicle_id="twice", price=12_500)
    market.car(price=12_001)
    market.gone(price=9_000)
    for filters, said in (
        ("--make Toyota", "2 cars match now"),
        ("--max-price 12k", "1 car matches now"),
        ("--suburb midland --drive 4x4 --yard north --max-km 80k", "1 car matches now"),
        ("--make Toyoda", "No car matches now"),
        ("--max-price 12", "No car matches now"),
    ):
        assert said in yardwatch("watch", "add", *filters.split()).err


@pytest.mark.parametrize("typed", ["12500", "12,500", "$12,500", "12.5k", "$12.5K", "12500 km"])
def test_an_amount_is_read_as_people_type_it(typed):
    assert amount_option(0, 20_000).parser(typed) == 12_500


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((), "at least one filter"),
        (("--gearbox", "banana"), "--gearbox"),
        (("--state", "Texas"), "--state"),
        (("--suburb", " "), "--suburb"),
        (("--max-price", "cheap"), "--max-price"),
        (("--max-price", "12.500"), "--max-price"),
        (("--max-km", "2000k"), "--max-km"),
        (("--min-year", 2020, "--max-year", 2016), "--min-year"),
        (("two\nlines", "--make", "Kia"), "name"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(yardwatch, settings, arguments, named):
    result = yardwatch("watch", "add", *arguments)
    assert (result.status, result.err.count("\n"), settings.home.exists()) == (2, 1, False)
    assert named in result.err


def test_a_removed_dealers_cars_leave_the_watches_and_their_unsent_news(either_watch, yardwatch, monkeypatch):
    monkeypatch.setenv(
        "YARDWATCH_NOTIFY", f"json://127.0.0.1:{either_watch.enter_context(serving()).port}/down"
    )
    leaving = either_watch.dealer([advert(0)])
    either_watch.dealer([advert(4)])
    either_watch.deep()
    yardwatch("watch", "add", "Corollas", "--make", "Toyota")
    yardwatch("run", "boards")
    assert [len(either_watch.rows(table)) for table in ("watch_cars", "watch_news")] == [2, 2]
    assert yardwatch("sources", "remove", leaving.key, "--yes").status == 0
    kept = either_watch.rows("watch_cars") + either_watch.rows("watch_news")
    assert (len(kept), leaving.key in str(kept)) == (2, False)


@pytest.mark.parametrize(
    ("filters", "said"),
    [
        ("--model HiLux --model Ranger", "3 cars"),
        ("--model Ranger", "1 car "),
        ("--drive 2WD", "2 cars"),
        ("--near Perth", "2 cars"),
        ("--near 6000 --within 10", "1 car "),
        ("--near Fremantle --near Sydney --within 30", "2 cars"),
        ("--max-drive-away 31000", "1 car "),
    ],
)
def test_a_filter_may_be_given_twice_and_may_be_a_distance(market, yardwatch, filters, said):
    market.source("south", suburb="Victoria Park", state="WA")
    market.car(source="south", drivetrain="RWD", price_basis="drive_away")
    market.car(location="Midland, WA", drivetrain="4WD")
    market.car(make="Ford", model="Ranger", location="Parramatta NSW 2150", drivetrain="FWD", price=40_000)
    market.car(make="Kia", model="Rio")
    assert said in yardwatch("watch", "add", *filters.split()).err
