import pytest

from crawl_assets.pages import tree
from crawl_assets.pages.tree import lines_in_view, load


def lines(markup):
    return lines_in_view(load(markup.encode()))


@pytest.mark.parametrize(
    "markup",
    [
        '<p class="d-none">Sold</p>',
        '<p style="visibility: hidden">Sold</p>',
        '<div style="display:none"><p>Sold</p></div>',
        "<p hidden>Sold</p>",
        "<p popover>Sold</p>",
        '<p class="js-hidden">Sold</p>',
        '<p class="offcanvas offcanvas-end">Sold</p>',
        '<p role="alertdialog" aria-hidden="true">Sold</p>',
        '<p class="micromodal-slide" aria-hidden="true">Sold</p>',
        '<p ng-switch-when="sold">Sold</p>',
        '<p v-if="sold">Sold</p>',
        '<div class="modal fade">Sold</div>',
        "<dialog>Sold</dialog>",
        "<template><p>Sold</p></template>",
        "<select><option>Sold</select>",
        "<script>a='</p><p>Sold'</script><svg><title>Sold</title></svg><!-- <b>Sold</b> -->",
    ],
)
def test_hidden_text_is_not_in_view_and_what_follows_it_is(markup):
    assert lines(f"<div>{markup}For sale</div>") == ["For sale"]


@pytest.mark.parametrize(
    "markup",
    [
        '<p class="d-none d-md-block">Sold</p>',
        '<div hidden id="S:1">Sold</div>',
        '<p class="overflow-hidden">Sold</p>',
        '<p class="offcanvas show">Sold</p>',
        '<div class="modal show">Sold</div>',
        "<dialog open>Sold</dialog>",
        '<body style="display:none">Sold</body>',
        "<html><body></body></html><p>Sold</p>",
        "<svg><path d=1><h1>Sold</h1>",
        "<select><option><h2>Sold</h2>",
    ],
)
def test_text_that_a_browser_shows_is_in_view(markup):
    assert lines(markup) == ["Sold"]


def test_no_bytes_give_an_empty_tree():
    assert (len(load(b"").root), load(b"").problem) == (0, "")


@pytest.mark.parametrize("value", ["", '=">"', "='\">'", '= ">"'])
def test_a_tag_with_too_many_attributes_is_refused(value):
    crowded = " ".join(f"a{number}{value}" for number in range(30_000))
    assert load(f"<p>One</p><a {crowded}>".encode()).problem.startswith("has a tag with 30,000 attributes")


def test_a_long_page_of_ordinary_tags_is_read_whole():
    assert len(lines('<p class="a" title="a > b">One</p>' * 10_000)) == 10_000


def test_too_many_tags_and_too_deep_a_nest_are_named(monkeypatch):
    assert load(b"<div>" * 3000).problem == "is nested too deep to be read to its end"
    monkeypatch.setattr(tree, "MAX_TAGS", 100)
    assert load(b"<br>" * 101).problem == "has 101 tags, and our limit is 100"
