import pytest

from crawl_assets.vocabulary.gazetteer import locate, place_typed
from resources.errors import BadInput


@pytest.mark.parametrize(
    ("typed", "name", "state"),
    [
        ("midland", "Midland", "WA"),
        ("Perth", "Perth", "WA"),
        ("Perth, Tasmania", "Perth", "TAS"),
        ("richmond vic", "Richmond", "VIC"),
        ("Richmond 3121", "Richmond", "VIC"),
        ("Mt. Lawley", "Mount Lawley", "WA"),
        ("Saint Kilda VIC", "St Kilda", "VIC"),
        ("Victoria Park", "Victoria Park", "WA"),
        ("0800", "Darwin", "NT"),
        ("800", "Darwin", "NT"),
    ],
)
def test_a_place_is_found_as_people_type_it_and_again_by_its_label(typed, name, state):
    place = place_typed(typed)
    assert (place.name, place.state, place_typed(place.label)) == (name, state, place)


@pytest.mark.parametrize(
    ("typed", "said"), [("Richmond", "Richmond VIC 3121 or"), ("Atlantis", "No Australian")]
)
def test_a_namesake_or_an_unknown_place_is_refused(typed, said):
    with pytest.raises(BadInput, match=said):
        place_typed(typed)


def test_a_postcode_tells_two_places_of_one_state_apart():
    assert (locate("Albion", "QLD", None), locate("Albion", "QLD", "4010").latitude) == (None, -27.4336)


def test_perth_is_some_3300_km_from_sydney():
    sydney = place_typed("Sydney")
    assert place_typed("6000").km_to(sydney.latitude, sydney.longitude) == pytest.approx(3290, abs=10)
