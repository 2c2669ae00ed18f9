import pytest

from tests.sources.postgrest_double import Postgrest, dealers, serving
from tests.webserver import Response


@pytest.fixture
def listed(yardwatch):
    return lambda: {row["key"]: row for row in yardwatch("sources", "list", "--format", "jsonl").rows}


@pytest.fixture
def bring(yardwatch, tmp_path):
    def run(text, *options):
        (tmp_path / "list.csv").write_bytes(text.encode())
        return yardwatch("sources", "import", tmp_path / "list.csv", *options)

    return run


def test_a_spreadsheet_becomes_the_list(bring, listed):
    result = bring("Our dealers\n\nDealer Name;Website;Phone\n Citroën Perth ;citroen.example;9222\n")
    assert (result.status, result.out) == (0, "")
    assert "1 added" in result.err
    expected = {"name": "Citroën Perth", "url": "https://citroen.example", "kind": "dealer", "enabled": True}
    assert (
        listed()["citroen-perth"].items() >= (expected | {"last_outcome": None, "live_listings": 0}).items()
    )


def test_a_plain_list_of_domains_is_enough(bring, listed):
    bring("www.one.example\n\ntwo.example/used\n")
    assert list(listed()) == ["one-example", "two-example-used"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("B,,", "no URL"),
        ("B,b.example,wrecker", "'wrecker'"),
        ("B,call us,", "'call us'"),
        ("a,b.example,", "key"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(bring, listed, row, cause):
    result = bring(f"name,url,kind\nA,a.example,\n{row}\n")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "list.csv, line 3" in result.err
    assert cause in result.err
    assert listed() == {}


def test_a_dry_run_changes_nothing(either_settings, bring, listed):
    assert "Would add a." in bring("name,url\nA,a.example\n", "--dry-run").err
    assert listed() == {}


def test_our_own_csv_imports_again_unchanged(yardwatch, bring, listed, monkeypatch, tmp_path):
    bring('name,url,kind\n=Best,a.example,\n"Smith, ""Jo""",b.example,marketplace\n+Plus,,feed\n')
    yardwatch("sources", "add", "a.example", "--url-pattern=-car/")
    yardwatch("sources", "disable", "smith-jo")
    before, exported = listed(), yardwatch("sources", "list", "--format", "csv").out
    assert "0 added, 0 changed, 3 unchanged" in bring(exported).err
    monkeypatch.setenv("YARDWATCH_HOME", str(tmp_path / "elsewhere"))
    bring(exported)
    assert [row | {"added_at": 0} for row in listed().values()] == [
        r | {"added_at": 0} for r in before.values()
    ]


def test_add_changes_and_clears_the_settings_of_a_known_source(yardwatch, listed):
    yardwatch("sources", "add", "a.example", "--name", "A", "--sitemap-url", "a.example/map.xml")
    yardwatch("sources", "add", "a.example", "--url-pattern", r"/car/\d+", "--kind", "marketplace")
    assert listed()["a"]["sitemap_url"] == "https://a.example/map.xml"
    yardwatch("sources", "add", "a.example", "--sitemap-url", "")
    row = listed()["a"]
    assert (row["sitemap_url"], row["url_pattern"], row["kind"]) == (None, r"/car/\d+", "marketplace")


def test_add_does_not_mistake_a_second_dealer_of_one_name_for_a_move(yardwatch, listed):
    yardwatch("sources", "add", "a.example", "--name", "City Motors")
    assert yardwatch("sources", "add", "b.example", "--name", "City Motors").status == 2
    assert listed()["city-motors"]["url"] == "https://a.example"
    assert yardwatch("sources", "add", "b.example", "--name", "City Motors", "--moved").status == 0
    assert listed()["city-motors"]["url"] == "https://b.example"


def test_a_plain_list_may_have_a_title_comments_and_repeats(bring, listed):
    result = bring("Perth yards, 2027\n# north, mostly\none.example\n ONE.example/ \ntwo.example\n")
    assert list(listed()) == ["one-example", "two-example"]
    assert "Line 1 was taken for a title" in result.err
    assert "line 4 repeats line 3" in result.err
    assert "line 2: the URL 'three'" in bring("one.example\nthree\n").err
    assert "line 1: the URL 'three'" in bring("three\none.example\n").err


def test_suburb_state_and_postcode_are_kept_and_updated(either_settings, bring, listed):
    def places():
        return [(row["suburb"], row["state"], row["postcode"]) for row in listed().values()]

    bring("Website\tSuburb\tState\tPost Code\na.example\tBentley\tW.A.\t6,102\nb.example\t-\tnt\t800\n")
    assert places() == [("Bentley", "WA", "6102"), (None, "NT", "0800")]
    assert "suburb Bentley -> Cannington" in bring("url,suburb\na.example,Cannington\nb.example,\n").err
    assert places() == [("Cannington", "WA", "6102"), (None, "NT", "0800")]


def test_a_type_column_gives_the_kind_only_when_it_holds_kinds(bring, listed):
    result = bring("url,Type,Phone\na.example,Franchise,1\n")
    assert "'Type' was not taken" in result.err
    assert "Columns not read: 'Phone'" in result.err
    bring("url,Type\na.example,\nb.example,Marketplace\n")
    assert [row["kind"] for row in listed().values()] == ["dealer", "marketplace"]


def test_a_files_own_headings_can_be_named(bring, listed):
    assert bring("name,Firma,Netz\nJo,Yard,a.example\n", "--columns", "name=Firma,url=Netz").status == 0
    assert list(listed()) == ["yard"]
    assert bring("url\na.example\n", "--columns", "phone=url").status == 2


def test_a_feeds_token_is_in_the_export_alone(yardwatch, bring, listed):
    feed = "name,url,kind\n{},https://f.example/s.csv?token={},feed\n"
    results = [
        bring(feed.format("F", "secret1")),
        bring(feed.format("F", "secret2")),
        bring(feed.format("F", "secret 3")),
        bring("name,url\nF!,b.example\n"),
        yardwatch("sources", "add", "b.example", "--name", "F"),
        yardwatch("sources", "list"),
    ]
    assert [result.status for result in results] == [0, 0, 2, 2, 2, 0]
    assert not [result for result in results if "secret" in result.out + result.err]
    assert listed()["f"]["url"] == "https://f.example/s.csv?token=secret2"


def test_the_list_shows_each_sources_health(watch, yardwatch, listed):
    _, down, emptied, off = (watch.dealer(cars) for cars in (4, 4, 16, 4))
    watch.deep()
    down.everything = Response(500)
    for number in range(11):
        emptied.remove(number)
    yardwatch("sources", "disable", off.key)
    watch.deep()
    yardwatch("sources", "add", "--kind", "feed", "--name", "z")
    yardwatch("sources", "add", "zz.example")
    healths = ["healthy", "failed", "held", "disabled", "imported by hand", "never crawled"]
    assert [row["health"] for row in listed().values()] == healths
    screen = yardwatch("status").out
    assert [health for health in healths if f" 1 {health}" not in screen] == []
    assert "crawl_freshness" not in yardwatch("sources", "list").out
    watch.wait(hours=16)
    assert "crawl_freshness" in yardwatch("sources", "list").out.splitlines()[1]


def test_a_long_import_names_a_few_of_each_kind_and_says_of_how_many(bring):
    domains = [f"yard{number:03}.example\n" for number in range(100)]
    assert "yard099" in bring("".join(domains), "--dry-run", "--all").err
    added, summary = bring("".join(domains)).err.splitlines()
    assert added.startswith("Added yard000-example, ") and added.endswith("yard019-example (20 of 100).")
    assert summary == "100 rows: 100 added, 0 changed, 0 unchanged."
    assert bring(domains[0]).err.splitlines()[0].endswith("yard020-example (20 of 99).")


def test_postgrests_columns_and_order_can_be_named(yardwatch, listed):
    rows = [{"code": f"c{n}", "trading_as": f"Y{n}", "home": f"y{n}.example"} for n in range(9)]
    with serving(Postgrest(rows, cap=2)) as server:
        options = ("--columns", "name=trading_as,url=home", "--order", "code")
        assert yardwatch("sources", "import", server.url, *options).status == 0
    assert list(listed()) == [f"y{n}" for n in range(9)]


@pytest.mark.parametrize(
    "arguments",
    [
        *(["enable", "nobody"], ["disable", "nobody"], ["remove", "nobody"], ["import", "absent.csv"]),
        *(["add"], ["add", "not a url"], ["add", "a.example", "--url-pattern", "("], ["import", "http://["]),
    ],
)
def test_a_wrong_argument_is_one_line(yardwatch, listed, arguments):
    result = yardwatch("sources", *arguments)
    assert (result.status, result.err.count("\n"), listed()) == (2, 1, {})


def test_a_postgrest_list_is_imported_whole_or_not_at_all(yardwatch, listed, monkeypatch):
    monkeypatch.delenv("YARDWATCH_ALLOW_NETWORKS")
    with serving(Postgrest(dealers(1002), counts=False)) as server:
        assert (yardwatch("sources", "import", server.url).status, listed()) == (1, {})
        server.counts, server.interfere = True, lambda *_: (404, {}, '{"message": "No such table"}')
        assert yardwatch("sources", "import", server.url).status == 2
        server.interfere = None
        assert yardwatch("sources", "import", server.url).status == 0
    assert len(listed()) == 1002


def test_a_synced_lists_key_goes_to_no_other_server(yardwatch, monkeypatch):
    with serving(Postgrest(dealers(2))) as ours, serving(Postgrest(dealers(2))) as other:
        monkeypatch.setenv("YARDWATCH_POSTGREST_URL", ours.url)
        monkeypatch.setenv("YARDWATCH_POSTGREST_KEY", "secret")
        assert [yardwatch("sources", "import", each.url).status for each in (ours, other)] == [0, 0]
    assert ["secret" in str(each.requests) for each in (ours, other)] == [True, False]


def test_a_stock_url_is_a_column_whose_token_is_in_the_export_alone(yardwatch, bring, listed):
    results = [
        bring(f"url,Stock URL\na.example,api.example/cars?key={token}\n") for token in ("secret", "secret2")
    ]
    results += [yardwatch("sources", "list"), yardwatch("status", "--all")]
    assert not [result for result in results if result.status or "secret" in result.out + result.err]
    assert listed()["a-example"]["stock_url"] == "https://api.example/cars?key=secret2"


def test_a_move_drops_the_addresses_on_the_old_site_alone(yardwatch, listed):
    urls = ("--sitemap-url", "www.old.example/map.xml", "--stock-url", "api.example/cars")
    yardwatch("sources", "add", "old.example", "--name", "A", *urls)
    yardwatch("sources", "add", "new.example", "--name", "A", "--moved")
    assert (listed()["a"]["sitemap_url"], listed()["a"]["stock_url"]) == (None, "https://api.example/cars")


def test_a_dealers_home_page_never_becomes_its_stock_file(yardwatch, listed):
    yardwatch("sources", "add", "a.example", "--name", "A")
    refused = yardwatch("sources", "add", "a.example", "--kind", "feed")
    assert (refused.status, "not a stock file" in refused.err, listed()["a"]["kind"]) == (2, True, "dealer")
    yardwatch("sources", "add", "--name", "A", "--kind", "feed")
    assert (listed()["a"]["kind"], listed()["a"]["url"]) == ("feed", None)
    yardwatch("sources", "add", "b.example/stock.csv", "--name", "B")
    assert yardwatch("sources", "add", "b.example/stock.csv", "--kind", "feed").status == 0


@pytest.mark.parametrize("output", ["csv", "jsonl"])
def test_an_exported_list_is_imported_as_it_was(yardwatch, tmp_path, monkeypatch, output):
    def listed():
        return [row | {"added_at": None} for row in yardwatch("sources", "list", "--format", "jsonl").rows]

    yardwatch(
        "sources", "add", "yard.example/used", "--name", "Yard", "--group", "Acme", "--postcode", "0800"
    )
    yardwatch("sources", "add", "https://feeds.example/stock.csv?token=1", "--name", "Fed", "--kind", "feed")
    yardwatch("sources", "add", "--name", "By hand", "--kind", "feed")
    yardwatch("sources", "disable", "yard")
    before, saved = listed(), tmp_path / f"sources.{output}"
    saved.write_text(yardwatch("export", "sources", "--format", output).out)
    monkeypatch.setenv("YARDWATCH_HOME", str(tmp_path / "elsewhere"))
    yardwatch("sources", "import", saved)
    assert len(before) == 3 and listed() == before
