from crawl_assets.integrity.rules import RULES
from tests.webserver import serving


def test_the_demo_ends_with_boards_and_touches_nothing_of_the_users(settings, yardwatch, monkeypatch):
    with serving() as monitor:
        monkeypatch.setenv("YARDWATCH_HEARTBEAT_URL", monitor.url)
        result = yardwatch("demo", "--days", 1, "--yards", 6)
    site = settings.home / "demo" / "site" / "index.html"
    assert (result.status, site.exists(), site.as_uri() in result.err) == (0, True, True)
    assert result.err.lower().count("added") == 1  # and not a line for each source
    assert "6 complete, 0 partial, 0 failed" in result.err
    assert "board_freshness" not in result.err
    with monkeypatch.context() as inside:
        inside.setenv("YARDWATCH_HOME", str(settings.home / "demo"))
        months = yardwatch("trend", "--by", "month", "--format", "jsonl").rows
    assert sum(bool(each["index"] and each["gone"]) for each in months) >= 4
    assert f"{len(RULES)} of {len(RULES)} rules pass" in result.err
    assert (monitor.requests, [each.name for each in settings.home.iterdir()]) == ([], ["demo"])


def test_the_demo_will_not_clear_a_folder_that_it_did_not_make(settings, yardwatch):
    (settings.home / "demo").mkdir(parents=True)
    (settings.home / "demo" / "notes.txt").write_text("mine")
    assert yardwatch("demo").status == 2
    assert (settings.home / "demo" / "notes.txt").read_text() == "mine"
