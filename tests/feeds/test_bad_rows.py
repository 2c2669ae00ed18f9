import pytest

from crawl_assets.feeds.reading import parse_stock
from crawl_assets.model import Car

VINS = ("MR0HA3CD100412345", "MR0HA3CD100498765")
KNOWN = Car(2018, "Ford", "Ranger", price=30000, odometer_km=70000, stock_number="U9")


def stock(*lines, end="\n"):
    good = [f"U{number},,2019,Kia,Rio,19990,85000" for number in range(1, 6)]
    text = "\n".join(["Stock,VIN,Year,Make,Model,Price,Kms", *good[:3], *lines, *good[3:]]) + end
    return parse_stock(text.encode(), "stock.csv")


def test_an_unreadable_cell_costs_only_itself_and_keeps_the_last_good_value():
    rows = stock("U9,,2018,Ford,Ranger,Not Priced,71000")
    assert (len(rows), rows[3].car.price) == (6, None)
    assert (rows[3].over(KNOWN).price, rows[3].over(KNOWN).odometer_km) == (30000, 71000)
    assert "'Price' were not read, on line 5: 'Not Priced' is not an asking price" in rows.notes[0]


@pytest.mark.parametrize("heading", ["Price", "Sale price", "Drive away", "EGC price"])
@pytest.mark.parametrize("kind", ["Weekly", "per week", "P/W", "PerMonth"])
def test_a_repayment_is_no_price_and_keeps_the_last_good_one(kind, heading):
    lines = ["U1,2019,Kia,Rio,19990,Drive away", "U2,2019,Kia,Rio,18990,", f"U9,2018,Ford,Ranger,1290,{kind}"]
    rows = parse_stock(
        "\n".join([f"Stock,Year,Make,Model,{heading},Price type", *lines]).encode(), "stock.csv"
    )
    assert [row.car.price for row in rows] == [19990, 18990, None]
    assert rows[2].over(KNOWN).price == 30000
    assert len(rows.notes) == 1
    assert f"on line 4: '{kind}' makes the price a repayment" in rows.notes[0]


def test_an_empty_cell_does_clear_the_last_value():
    assert stock("U9,,2018,Ford,Ranger,,71000")[3].over(KNOWN).price is None


@pytest.mark.parametrize(
    "line",
    [
        "U9,,2018,Ford,Ranger,30,000,70000",
        "U9,,2018,Ford,Ranger,30,000,",
        "U9,,2018,Ford,30000,70000",
        'U9,,2018,Ford,"Ranger,30000,70000',
        ",,2018,Ford,Ranger,30000,70000",
        "1.23E+11,,2018,Ford,Ranger,30000,70000",
    ],
)
def test_a_row_that_cannot_be_taken_costs_only_itself_and_its_car_is_not_absent(line):
    rows = stock(line)
    assert [row.line for row in rows] == [2, 3, 4, 6, 7]
    assert "1 of 6 rows were skipped, on line 5" in rows.notes[-1]
    assert rows.may_hold("feed:yard/U9", KNOWN)
    assert not rows.may_hold("feed:yard/U8", Car(2020, "MG", "ZS", stock_number="U8"))


@pytest.mark.parametrize(
    "line", ["TOTAL,,,,,99950,", ",,,Grand total:,,99950,425000", ",,,,,99950,", "Printed on 2 March 2027"]
)
def test_a_totals_row_is_no_car_and_hides_no_sale(line):
    rows = stock(line)
    assert (len(rows), rows.notes) == (5, ["Totals and footers are not cars: line 5."])
    assert not rows.may_hold("feed:yard/U9", KNOWN)


def test_two_dealers_cars_may_share_a_stock_number():
    rows = stock(f"U9,{VINS[0]},2018,Ford,Ranger,30000,1", f"U9,{VINS[1]},2020,MG,ZS,15000,2")
    assert ([row.car.vin for row in rows[3:5]], rows.notes) == (list(VINS), [])


def test_a_vin_pasted_on_two_cars_is_nobodys():
    rows = stock(f"U8,{VINS[0]},2018,Ford,Ranger,30000,1", f"U9,{VINS[0]},2020,MG,ZS,15000,2")
    assert [(row.car.stock_number, row.car.vin) for row in rows[3:5]] == [("U8", None), ("U9", None)]


def test_two_cars_known_only_by_one_stock_number_change_neither():
    rows = stock("U9,,2018,Ford,Ranger,30000,1", "U9,,2020,MG,ZS,15000,2")
    assert (len(rows), rows.may_hold("feed:yard/U9", KNOWN)) == (5, True)


@pytest.mark.parametrize(
    ("heading", "value", "is_noted"),
    [("Mileage", "85000", True), ("Mileage", "85000 km", False), ("Mileage (km)", "85000", False)],
)
def test_a_mileage_with_no_unit_is_taken_as_kilometres_and_that_is_said(heading, value, is_noted):
    rows = parse_stock(f"stock,make,{heading}\n1,Kia,{value}\n".encode(), "stock.csv")
    assert (rows[0].car.odometer_km, "taken as kilometres" in "".join(rows.notes)) == (85000, is_noted)


def test_a_row_may_leave_off_last_cells_that_are_usually_empty():
    text = (
        "stock,make,model,price,notes\n1,Kia,Rio,9990,\n2,Kia,Rio,8990\n3,Kia,Rio,7990,\n4,MG,ZS,6990,Tidy\n"
    )
    assert [row.car.price for row in parse_stock(text.encode(), "stock.csv")] == [9990, 8990, 7990, 6990]


@pytest.mark.parametrize(
    ("date", "is_stock"),
    [
        *((none, True) for none in ("0000-00-00", "1900-01-01", "30/12/1899 12:00 AM", "0/01/1900")),
        *((none, True) for none in ("0001-01-01T00:00:00", "19700101", "Jan 1 1753", "9999-12-31")),
        *((day, False) for day in ("2026-12-01", "1/12/26", "20261201", "46357", "2026-12-01 19:00")),
    ],
)
def test_a_databases_stand_in_for_no_date_is_no_sale(date, is_stock):
    rows = parse_stock(f"stock,make,date sold\n1,Kia,\n2,Kia,{date}\n".encode(), "stock.csv")
    assert len(rows) == 1 + is_stock


def test_a_status_that_is_not_known_is_reported_and_its_car_kept():
    rows = parse_stock(b"stock,make,status\n1,Kia,In stock\n2,Kia,Used\n3,Kia,At auction\n", "stock.csv")
    assert len(rows) == 3
    assert rows.notes == [
        "1 of 3 values of 'status' were not read, on line 4: 'At auction' is not understood."
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "Price (per week)",
        "Price (cost)",
        "Price (was)",
        "Price ($000)",
        "Kms ('000)",
        "Drive away (weekly)",
        "EGC price (per week)",
        "Price (incl. GST per week)",
    ],
)
def test_a_note_in_a_heading_can_make_it_another_amount(heading):
    rows = parse_stock(
        f"stock,make,{heading},Retail price (incl. delivery)\n1,Kia,89,19990\n".encode(), "stock.csv"
    )
    assert (rows[0].car.price, rows[0].car.odometer_km) == (19990, None)
    assert rows.notes == [f"Columns not read: {heading!r}."]


@pytest.mark.parametrize(
    ("cells", "kept"), [(("Y", "N", ""), "13"), (("1", "0", "1"), "13"), (("1", "0", "45"), "123")]
)
def test_a_car_marked_as_not_in_stock_is_not_stock(cells, kept):
    text = "stock,make,In stock\n" + "".join(f"{at},Kia,{cell}\n" for at, cell in enumerate(cells, 1))
    assert "".join(row.car.stock_number for row in parse_stock(text.encode(), "stock.csv")) == kept
