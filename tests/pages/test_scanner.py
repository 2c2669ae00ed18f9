import pytest

from crawl_assets.pages.markup.scanner import Piece, scan


def outline(markup):
    """Each text, after the tags of the elements around it."""
    pieces = [each for each in scan(markup.encode()) if isinstance(each, Piece)]
    return [
        " ".join([*(element.tag for element in piece.place.ancestry()[-2::-1]), piece.text])
        for piece in pieces
    ]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<DIV><P>One<P>Two</DIV>Three", ["div p One", "div p Two", "Three"]),
        ("<ul><li><b>One<li>Two</ul>", ["ul li b One", "ul li Two"]),
        (
            "<table><tr><td>One<td>Two<tr><td>Three</table>",
            ["table tr td One", "table tr td Two", "table tr td Three"],
        ),
        ("<div>One</span></i>Two<br>Three</div>", ["div One", "div Two", "div Three"]),
        ("<div><table><tr><td></div>One</table>Two", ["div table tr td One", "div Two"]),
        ("<h1>One</h2>Two", ["h1 One", "Two"]),
        ("""<p title="a > b" lang='>' id=it's>One</p>""", ["p One"]),
        ("<p>1 < 2 &amp; 3&nbsp;km</p>", ["p 1 < 2 & 3 km"]),
        ("<p>84,500<!-- --> km<!-- <b>Sold</b> --></p>", ["p 84,500 km"]),
        (
            "<script>a='</p><p>Sold'</SCRIPT ><style>p{}</style><svg/><svg><title>Icon</title></svg>One",
            ["One"],
        ),
        ("<nav><ul><li>Sold</ul></nav>One", ["One"]),
        ("<nav><div>Home<h1>One</h1>", ["nav h1 One"]),
    ],
)
def test_untidy_markup_nests_as_a_browser_would_nest_it(markup, expected):
    assert outline(markup) == expected
