import gzip
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_assets.sitemaps import parsing
from crawl_assets.sitemaps.parsing import is_usable_url, parse_sitemap
from crawl_assets.sitemaps.xml_entries import XmlEntries

D = "https://dealer.example"
URLS = [f"{D}/car/{number}?a=1&b=é" for number in (1, 10, 102, 1024)]


def urlset(*locs, extra=""):
    return f"<urlset>{''.join(f'<url><loc>{loc}</loc>{extra}</url>' for loc in locs)}</urlset>".encode()


def joined(template):
    return "".join(template.format(url.replace("&", "&amp;")) for url in URLS)


GOOD_FILES = [
    urlset(
        *URLS,
        extra="<lastmod>2027-01-01</lastmod><image:image><image:loc>http://a/1</image:loc></image:image>",
    ),
    urlset(*(f"<![CDATA[{url}]]><!-- <loc>{D}/old</loc> -->" for url in URLS)),
    f"<?xml version='1.0'?><sitemapindex>{joined('<sitemap> {} </sitemap>')}</sitemapindex>".encode(),
    f"<rss><channel><link>{D}</link>{joined('<item><link>{}</link></item>')}</channel></rss>".encode(),
    ("<feed>" + joined("<entry><link rel='edit' href='/x'/><link href='{}'/></entry>") + "</feed>").encode(),
    gzip.compress(urlset(*URLS)),
    gzip.compress("\n".join(URLS).encode()),
]


def read(body, **options):
    sitemap = parse_sitemap(body, **options)
    return list(sitemap.entries), sitemap.complete


def test_every_file_from_other_parsers_suites_gives_its_result(shared_data):
    folder = shared_data / "sitemaps"
    for row in map(json.loads, (folder / "manifest.jsonl").read_text().splitlines()):
        sitemap = parse_sitemap((folder / row["file"]).read_bytes(), row["url"])
        found = (sitemap.kind, len(sitemap.entries), sitemap.complete)
        assert found == (row["kind"], row["urls"], row["complete"]), row["file"]


@pytest.mark.parametrize(
    ("file", "kind"), [("houstonhyundai.com-4.xml", "index"), ("carscoutza.com-1.xml", "urlset")]
)
def test_dealers_real_sitemaps(shared_data, file, kind):
    body = (shared_data / "pages" / file).read_bytes()
    sitemap = parse_sitemap(body)
    assert (sitemap.kind, len(sitemap.entries), sitemap.complete) == (kind, body.count(b"<loc>"), True)


@pytest.mark.parametrize(
    "before", [b"\n\n", b"\xef\xbb\xbf", b"<br /><b>Warning</b>: slow", b"Notice: slow\n"]
)
def test_what_comes_before_the_declaration_is_passed_over(before):
    assert read(before + b'<?xml version="1.0"?>' + urlset(f"{D}/car/1")) == ([f"{D}/car/1"], True)


def test_raw_ampersands_and_html_entities():
    body = urlset(
        f"{D}/v?id=1&lot=2", f"{D}/v?id=3&amp;lot=4", f"{D}/citro&euml;n-c3", f"{D}/v?a&#38;b&region=wa"
    )
    assert read(body) == (
        [f"{D}/v?id=1&lot=2", f"{D}/v?id=3&lot=4", f"{D}/citroën-c3", f"{D}/v?a&b&region=wa"],
        True,
    )


def test_plain_text_after_the_gzip_stream():
    assert read(gzip.compress(urlset(*URLS)) + b"<!-- served in 0.2s -->") == (URLS, True)


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_a_declared_encoding(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + urlset(*URLS).decode()
    assert read(text.encode(encoding)) == (URLS, True)


def test_lastmod_is_kept_as_written_on_either_side_of_the_loc():
    body = f"<urlset><url><lastmod> soon </lastmod><loc>{D}/1</loc></url><url><loc>{D}/2</loc></url></urlset>"
    assert parse_sitemap(body.encode()).entries == {f"{D}/1": "soon", f"{D}/2": None}


@pytest.mark.parametrize(
    "loc",
    [
        f"{D}/1<2",
        f"{D}/1<b>2</b>",
        f"{D}/1\x002",
        f"{D}/1\n2",
        f"{D}/&own;",
        f"{D}/{'é' * 1024}",
        "car/2",
        "/car/2",
    ],
)
def test_an_entry_that_cannot_be_read_whole_is_left_out_and_owned_up_to(loc):
    assert read(urlset(f"{D}/a", loc, f"{D}/b")) == ([f"{D}/a", f"{D}/b"], False)


@pytest.mark.parametrize("lost", ["</url>", "<url>", "</url><url>", "<loc>", "</loc>"])
def test_a_lost_tag_costs_one_entry_at_most_and_never_silently(lost):
    urls, complete = read(urlset(*URLS).replace(lost.encode(), b"", 1))
    assert set(URLS[1:]) <= set(urls) <= set(URLS)
    assert not complete or urls == URLS


def test_a_path_is_resolved_against_the_files_address():
    assert read(urlset("/car/2"), url=f"{D}/maps/1.xml") == ([f"{D}/car/2"], True)


def test_entities_that_a_file_defines_are_never_expanded():
    prologue = b'<!DOCTYPE urlset [<!ENTITY a "lol"><!ENTITY b "&a;&a;">]>'
    assert read(prologue + urlset(f"{D}/&b;", f"{D}/1")) == ([f"{D}/1"], False)


def test_the_last_line_of_a_cut_text_file_is_not_trusted():
    assert read(f"{D}/car/1\n{D}/car/10".encode(), cut=True) == ([f"{D}/car/1"], False)


def test_a_gzip_bomb_stops_at_the_cap(monkeypatch):
    monkeypatch.setattr(parsing, "MAX_BYTES", 1_000_000)
    sitemap = parse_sitemap(gzip.compress(urlset(f"{D}/1", extra="<a/> " * 10 + " " * 3_000_000)))
    assert (list(sitemap.entries), sitemap.problem) == (
        [f"{D}/1"],
        "is larger than our limit of 1,000,000 bytes",
    )


def test_fifty_thousand_urls_take_little_more_memory_than_the_urls_themselves():
    body = gzip.compress(
        urlset(*(f"{D}/car/{n}" for n in range(50_000)), extra=f"<note>{'x' * 200}</note>"), 1
    )
    tracemalloc.start()
    sitemap = parse_sitemap(body)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(sitemap.entries) == 50_000
    assert peak - kept < 4_000_000  # the file unpacks to 13 MB


@pytest.mark.parametrize("body", GOOD_FILES, ids=range(len(GOOD_FILES)))
def test_any_cut_of_a_good_file_gives_some_of_its_urls_and_is_incomplete(body):
    assert read(body) == (URLS, True)
    for length in range(len(body)):
        urls, complete = read(body[:length])
        assert urls == URLS[: len(urls)] and not complete, length


@given(st.sampled_from(GOOD_FILES[:5]), st.integers(1, 60))
def test_the_result_does_not_depend_on_where_the_pieces_end(body, size):
    text = body.decode()
    entries = XmlEntries(text[start : start + size] for start in range(0, len(text), size))
    assert [address.strip() for address, _ in entries] == URLS
    assert entries.ended and not entries.damaged


def test_a_gzip_file_that_fails_its_checksum_gives_no_urls():
    assert read(gzip.compress(urlset(*URLS), 0).replace(b"/car/102", b"/car/902")) == ([], False)


def test_one_bad_byte_costs_one_url_and_alters_no_other():
    assert read(urlset(*URLS).replace(b"/car/1?", b"/car/\xff?")) == (URLS[1:], False)


FRAGMENTS = """<urlset> </urlset> <url> </url> <loc> </loc> <feed> <entry> <link href='
<![CDATA[ ]]> <!-- --> <? < > & &#x110000; &#0; / http://a/ //["""


@given(
    st.lists(
        st.binary(max_size=9) | st.sampled_from([b"\x1f\x8b\x08", b"\xff\xfe", *FRAGMENTS.encode().split()])
    )
)
def test_no_bytes_crash_it(parts):
    assert all(map(is_usable_url, read(b"".join(parts), url=D)[0]))


@pytest.mark.parametrize("filler", ["<", "<a>", "</a>", "<!--", "<![CDATA[", "<?", "<a b='", " ", "&a", "a"])
def test_no_repetition_hangs_it(filler):
    assert read(f"<urlset><url><loc>{filler * 50_000}".encode()) == ([], False)
