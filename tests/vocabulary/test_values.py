import pytest

from crawl_assets.vocabulary.distances import Distance, distances_in
from crawl_assets.vocabulary.fields import FIELDS
from crawl_assets.vocabulary.makes import name_key
from crawl_assets.vocabulary.money import Amount, amounts_in
from crawl_assets.vocabulary.roles import Role
from crawl_assets.vocabulary.values import value_of


@pytest.mark.parametrize("place", ["as_label", "as_key", "as_heading"])
def test_no_word_names_two_fields_in_one_place(place):
    meanings = {(name_key(word), field.name) for field in FIELDS for word in getattr(field, place)}
    assert len(meanings) == len(dict(meanings))


@pytest.mark.parametrize(
    ("written", "distance"),
    [("40,000 km ODO", Distance(40_000, "km")), ("~62,000 miles", Distance(62_000, "miles"))],
)
def test_an_odometer_is_read_under_a_label_or_alone(written, distance):
    assert value_of("odometer", written) == ("odometer", distance)
    assert [found for found, _ in distances_in(written.lower())] == [distance]


@pytest.mark.parametrize("written", ["~450 km", "range: ~1,200 km", "~12 km away"])
def test_a_rough_range_or_journey_is_no_odometer(written):
    assert distances_in(written) == ()


@pytest.mark.parametrize(
    ("field", "written", "expected"),
    [
        ("drivetrain", "4 x 4", ("drivetrain", "4WD")),
        ("drivetrain", "FOUR_WD", ("drivetrain", "4WD")),
        ("status", "schema:SoldOut", ("status", "sold")),
        ("status", "https://schema.org/InStock", ("status", "available")),
        ("condition", "https://schema.org/DamagedCondition", ("condition", "used")),
        ("condition", "Caravan", ("category", "caravan")),
        ("body", "Motorhome", ("category", "caravan")),
    ],
)
def test_a_value_is_read_however_it_is_spelt(field, written, expected):
    assert value_of(field, written) == expected


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        ("18 450 C$", Amount(18_450, "CAD", Role.BARE)),
        ("$41,990 no more to pay", Amount(41_990, None, Role.DRIVE_AWAY)),
        ("$41,990 with trade-in", Amount(41_990, None, Role.OTHER)),
        ("$41,990 when you finance", Amount(41_990, None, Role.OTHER)),
        ("Price with trade $41,990", Amount(41_990, None, Role.OTHER)),
        ("Price without trade-in $41,990", Amount(41_990, None, Role.PRICE)),
        ("$41,990 with finance available", Amount(41_990, None, Role.BARE)),
    ],
)
def test_the_words_beside_an_amount_say_what_it_is(written, amount):
    assert amounts_in(written) == (amount,)
