"""Dealers found on a map, in the shapes that each map's own tools write."""

import json

import pytest

PLACE = {"suburb": "Bentley", "state": "WA", "postcode": "6102"}
TAGS = {
    **{"shop": "car", "name": "Acme Cars", "contact:website": "https://acme.example/bentley?utm_source=map"},
    **{"addr:suburb": "Bentley", "addr:state": "WA", "addr:postcode": "6102"},
}
OVERTURE = {
    "names": {"primary": "Acme Cars", "common": None},
    "websites": ["https://acme.example/"],
    "basic_category": "auto_dealer",
    "addresses": [{"locality": "Bentley", "region": "AU-WA", "postcode": "6102", "country": "AU"}],
}
ALL_THE_PLACES = {
    **{"@spider": "acme_au", "shop": "car", "name": "Acme", "branch": "Cars", "website": "acme.example"},
    **{"addr:city": "Bentley", "addr:state": "Western Australia", "addr:postcode": "6102"},
}


def feature(properties):
    point = {"type": "Point", "coordinates": [115.9, -32.0]}
    return {"type": "Feature", "geometry": point, "properties": properties}


def collection(*places):
    return json.dumps({"type": "FeatureCollection", "features": [*map(feature, places)]}, indent=1)


@pytest.fixture
def bring(yardwatch, tmp_path):
    def run(text):
        (tmp_path / "map.geojson").write_bytes(text.encode())
        result = yardwatch("sources", "import", tmp_path / "map.geojson")
        return result, {row["key"]: row for row in yardwatch("sources", "list", "--format", "jsonl").rows}

    return run


@pytest.mark.parametrize(
    "text",
    [
        collection(TAGS),
        "\ufeff" + collection({"type": "node", "tags": TAGS}).replace("\n", "\r\n"),
        json.dumps({"version": 0.6, "elements": [{"type": "way", "center": {}, "tags": TAGS}]}),
        collection(
            OVERTURE, {"basic_category": "cafe", "websites": ["a.example"]}, {"websites": ["b.example"]}
        ),
        "".join(f"\x1e{json.dumps(feature(each))}\n\n" for each in (OVERTURE, {"websites": None})),
        collection(ALL_THE_PLACES, {"shop": "car_repair", "website": "repairs.example"}),
    ],
    ids=["overpass turbo", "nested tags", "overpass", "overture", "a sequence", "all the places"],
)
def test_each_map_gives_the_same_dealer(bring, text):
    [row] = bring(text)[1].values()
    assert row.items() >= {"name": "Acme Cars", "url": "https://acme.example", **PLACE}.items()


def test_an_untidy_map_costs_only_its_unusable_places_and_says_so(bring):
    result, listed = bring(
        collection(
            {"name": "Group North", "website": "http://group.example/north"},
            {"name": "Group South", "website": "https://www.group.example/south"},
            {"name": "City Motors", "website": "one.example"},
            {"name": "City Motors", "website": "two.example;other.example", "addr:city": "Bunbury"},
            {"name": "Social", "website": "https://m.facebook.com/social"},
            {"name": "Shut", "website": "shut.example", "operating_status": "permanently_closed"},
            {"name": "Typo", "website": "call us"},
            {"name": "Offline"},
        )
    )
    assert list(listed) == ["city-motors", "city-motors-bunbury", "group-example"]
    assert result.err.count("Passed over") == 5
    assert "unusable: place 7." in result.err


def test_a_map_changes_no_known_source_and_brings_back_no_removed_one(bring, yardwatch):
    for url, name in (("acme.example/used", "Acme"), ("city.example", "City"), ("gone.example", "Gone")):
        yardwatch("sources", "add", url, "--name", name)
    yardwatch("sources", "remove", "gone", "--yes")
    text = collection(TAGS, {"name": "City", "website": "other.example"}, {"website": "www.gone.example"})
    assert "1 added, 0 changed, 1 unchanged, 1 left removed" in bring(text)[0].err
    assert {key: row["url"] for key, row in bring(text)[1].items()} == {
        "acme": "https://acme.example/used",
        "city": "https://city.example",
        "city-other-example": "https://other.example",
    }


@pytest.mark.parametrize(
    ("text", "cause"), [(collection(TAGS)[:-9], "not JSON"), (collection({"name": "A"}), "with no website")]
)
def test_a_file_that_is_cut_off_or_has_no_dealer_is_one_line(bring, text, cause):
    result, listed = bring(text)
    assert (result.status, cause in result.err, result.err.count("\n"), listed) == (2, True, 1, {})
