import pytest

from tests.sources.postgrest_double import Postgrest, dealers, serving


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


def test_only_add_brings_back_a_removed_source(yardwatch, bring, listed):
    bring("name,url\nA,a.example\n")
    added_at = listed()["a"]["added_at"]
    assert yardwatch("sources", "remove", "a").status == 0
    assert "Left removed: a" in bring("name,url\nA,a.example\n").err
    assert (listed(), yardwatch("sources", "enable", "a").status) == ({}, 2)
    assert "Restored a" in yardwatch("sources", "add", "a.example").err
    assert (listed()["a"]["enabled"], listed()["a"]["added_at"]) == (True, added_at)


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
