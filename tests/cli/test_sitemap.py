import subprocess
import sys

import pytest

from tests.sitemaps.dealer import urlset

D = "https://dealer.example"


def test_each_file_is_a_row_and_a_bad_one_is_data(tmp_path, yardwatch):
    (tmp_path / "good").write_text(urlset(["/1", f"{D}/2", f"{D}/2"]))
    (tmp_path / "cut").write_text(urlset([f"{D}/1", f"{D}/22"])[:-22])
    (tmp_path / "page").write_text("<html></html>")
    files = [tmp_path / name for name in ("good", "cut", "page")]
    result = yardwatch("sitemap", *files, "--url", f"{D}/sitemap.xml", "--format", "jsonl")
    assert result.status == 0
    assert [(row["file"], row["kind"], row["complete"], row["urls"]) for row in result.rows] == [
        (str(files[0]), "urlset", True, [f"{D}/1", f"{D}/2"]),
        (str(files[1]), "urlset", False, [f"{D}/1"]),
        (str(files[2]), "none", False, []),
    ]
    assert "it is cut short" in yardwatch("sitemap", files[1]).out


@pytest.mark.parametrize("arguments", [["absent.xml"], ["."], ["--url", "dealer"]])
def test_a_wrong_argument_is_one_line_and_no_rows(yardwatch, arguments):
    result = yardwatch("sitemap", __file__, *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(("command", "needs"), [("sitemap", set()), ("probe", {"sqlalchemy"})])
def test_the_light_commands_load_nothing_heavy(command, needs):
    """The probe reads the store, for a site's request to wait."""
    script = f"import sys, crawl_assets.cli.{command}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"dagster", "sqlalchemy", "pandas", "aiohttp"} & set(loaded.split()) == needs
