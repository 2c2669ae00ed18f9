import pytest

from crawl_assets.vocabulary import normalise

SPELLINGS = [
    (
        normalise.make,
        {"VW": "Volkswagen", "mercedes benz": "Mercedes-Benz", "CITROËN": "Citroen", "ZORVAN": "Zorvan"},
    ),
    (normalise.year, {2019: 2019, 2020.0: 2020, "03/2019": 2019, "20190": None, 1850: None}),
    (
        normalise.vin,
        {
            "mr0ha3cd100774471": "MR0HA3CD100774471",
            "0" * 17: None,
            "MR0HA3CD1XXXXXXXX": None,
            "ARE24-040130": None,
        },
    ),
    (
        normalise.stock_number,
        {"Stock #U4471": "U4471", "*1877*": "1877", 4471.0: "4471", "0": None, "In stock": None},
    ),
    (normalise.condition, {"Near new": "used", "Ex-demo": "demo", "https://schema.org/NewCondition": "new"}),
    (normalise.body, {"Ute / Tray": "Ute", "Sport/Utility": "SUV", "5D HATCH": "Hatchback"}),
    (
        normalise.transmission,
        {"6 Sp Sports Automatic": "Automatic", "CVT": "Automatic", "5 SP MANUAL": "Manual"},
    ),
    (normalise.fuel, {"Premium": "Petrol", "Unleaded Petrol/Electric": "Hybrid", "Turbo Diesel": "Diesel"}),
    (normalise.drivetrain, {"Front": "FWD", "4X4 Dual Range": "4WD", "AllWheelDriveConfiguration": "AWD"}),
    (normalise.colour, {"GUN GRAY": "Gun Grey", "#fff": None}),
]


@pytest.mark.parametrize(("read", "spellings"), SPELLINGS)
def test_each_field_has_one_spelling(read, spellings):
    assert {raw: read(raw) for raw in spellings} == spellings


@pytest.mark.parametrize("read", [read for read, _ in SPELLINGS])
def test_placeholders_and_junk_are_unknown(read):
    for junk in (
        None,
        "",
        "-",
        "N/A",
        "TBA",
        "Other",
        "{{ value }}",
        "\0",
        float("nan"),
        True,
        [],
        "x" * 5000,
    ):
        assert read(junk) is None


@pytest.mark.parametrize(
    ("make", "spellings", "model"),
    [
        ("Toyota", ["HILUX", "Hi-Lux", "Toyota Hilux"], "HiLux"),
        ("Toyota", ["Prado", "Land Cruiser Prado"], "LandCruiser Prado"),
        ("Toyota", ["Land Cruiser", "LANDCRUISER"], "LandCruiser"),
        ("Mazda", ["cx_9", "CX9", "Cx 9"], "CX-9"),
        ("Mazda", ["Mazda3", "Mazda 3", 3], "3"),
        ("BMW", ["320I", "320i"], "320i"),
        ("Zorvan", ["KESTREL", "kestrel"], "Kestrel"),
        ("Toyota", ["-", "Other", None], None),
    ],
)
def test_a_model_has_one_spelling(make, spellings, model):
    assert {normalise.model(make, raw) for raw in spellings} == {model}
