import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from crawl_assets.spreadsheet import safe_cell
from crawl_assets.tabular import Layout, read_table
from resources.errors import BadInput

LAYOUT = Layout({"name": ("name", "dealer name"), "url": ("url", "website")}, needs=("url",))
ROWS = [{"name": "Citroën, Perth", "url": "a.example"}, {"name": "Jo’s", "url": "b.example"}]


@pytest.fixture
def read(tmp_path):
    def run(content):
        path = tmp_path / "list"
        if isinstance(content, Workbook):
            content.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, LAYOUT)

    return run


def cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        'name,url\n"Citroën, Perth",a.example\nJo’s,b.example',
        "sep=;\r\nDEALER_NAME;Website\r\nCitroën, Perth;a.example\r\nJo’s;b.example\r\n",
        "url\tphone\tname\ra.example\t1\tCitroën, Perth\rb.example\t\tJo’s\r",
        "Dealers, 2027\n\n|Name (trading)|URL *\n|Citroën, Perth|a.example\n||\n|Jo’s|b.example||\n",
        'name , url\n "Citroën, Perth" , a.example \nname,url\nJo’s,b.example\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_reads_the_same_however_it_was_saved(read, text, encoding):
    assert cells(read(text.encode(encoding))) == ROWS


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x00'"), min_size=1))
def test_any_cell_of_our_own_csv_comes_back(tmp_path, name):
    written = io.StringIO()
    csv.writer(written).writerows([["name", "url"], [safe_cell(name), "a.example"]])
    (tmp_path / "ours.csv").write_bytes(written.getvalue().encode())
    assert read_table(tmp_path / "ours.csv", LAYOUT).rows[0].cells.get("name", "") == name.strip()


@pytest.mark.parametrize("name", ["€", "™ X®", "✓", '17" , alloys'])
def test_an_odd_name_is_not_mistaken_for_another_encoding_or_a_separator(read, name):
    quoted = name.replace('"', '""')
    assert cells(read(f'name,url\n"{quoted}",a\n'))[0]["name"] == name


def test_a_row_knows_its_line_in_the_file(read):
    assert [row.line for row in read('Title\n\nname,url\n"Two\nlines",a\n\nB,b\n').rows] == [4, 7]


def test_the_most_telling_heading_wins_and_the_rest_are_reported(read):
    table = read("website,url,phone\na,b,c\n")
    assert (cells(table), table.unread) == ([{"url": "b"}], ["website", "phone"])


def test_a_workbook_is_read_from_the_sheet_with_the_header(read):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Dealers")
    for row in [[], ["Our dealers"], [None, "Name", "URL"], [None, 1300, "a.example"], [None, "B", "#N/A"]]:
        sheet.append(row)
    assert [(row.line, row.cells) for row in read(book).rows] == [
        (4, {"name": "1300", "url": "a.example"}),
        (5, {"name": "B", "url": "#N/A"}),
    ]


def test_an_open_document_sheet_is_read(read):
    def row(*texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, texts))}</table:table-row>"

    table = f'<table:table table:name="A">{row("Name", "URL")}{row("A", "a.example")}</table:table>'
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    assert cells(read(saved.getvalue())) == [{"name": "A", "url": "a.example"}]


def test_a_second_sheet_of_rows_is_not_dropped_silently(read):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("South")):
        sheet.append(["url"])
        sheet.append(["a.example"])
    with pytest.raises(BadInput, match="'South'"):
        read(book)


def test_a_stray_cell_far_out_does_not_exhaust_memory(read):
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "url", "x"
    with pytest.raises(BadInput, match="cells"):
        read(book)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "neither text nor a workbook"),
        (b"name,url\nA,a.example\nB\x00,b.example\n", "see line 3"),
        (b"PK\x03\x04broken", "cannot be read as a workbook"),
        (b"\xd0\xcf\x11\xe0broken", "cannot be read as a workbook"),
        ("name,phone\nA,1\n", "no header with a column named url"),
        ("name,url\nSmith, Jones,a.example\n", "line 2: 3 cells stand under 2 headings"),
        ('name,url\nA,a\n"B,b\nC,c\n', "line 3: a quotation mark"),
        ('name,url\n"A,a\n"B",b\n', "line 2: a quotation mark"),
        ("url,URL\na,b\n", "line 1: the columns 'url' and 'URL'"),
    ],
)
def test_a_file_that_cannot_be_read_whole_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(content)


@pytest.mark.parametrize("limit", ["table.MOST_ROWS", "files.LARGEST_FILE"])
def test_a_limit_refuses_the_file_instead_of_cutting_it(read, monkeypatch, limit):
    monkeypatch.setattr(f"crawl_assets.tabular.{limit}", 3)
    with pytest.raises(BadInput, match="the limit"):
        read("url\na\nb\nc\nd\n")
