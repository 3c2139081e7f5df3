from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grounding_kit.errors import AmbiguousData, DataError


def table(*cells, header="amount", delimiter=";"):
    return "".join(
        f'{item}{delimiter}"{cell}"\n' for item, cell in [("item", header), *(("a", cell) for cell in cells)]
    )


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (
            ["1,234.50", "(20.25)", "7.5-", "−3", "+4", "1,23,456.00", ".5", "5.8E-07", " 12 ", "9.", "2.5*", "0"],
            "1234.5 -20.25 -7.5 -3 4 123456 0.5 0.00000058 12 9 2.5 0",
            None,
        ),
        (
            [" $1,618.50 ", " $-   ", "$(4,533.75)", "-$2", "$-3", "($4.00)", "USD5"],
            "1618.5 0 -4533.75 -2 -3 -4 5",
            "USD",
        ),
        (
            ["1.234,56 €", "-7.000 €", "12,- €", "1 234,5 EUR", "3,5 €-", "1\u202f000"],
            "1234.56 -7000 12 1234.5 -3.5 1000",
            "EUR",
        ),
        (["CHF 1'234.50", "Fr. 12.-", "Fr.100"], "1234.5 12 100", "CHF"),
        (["35%", "-2.5 %", "0"], "35 -2.5 0", "%"),
        (["1e+06", "1.5e+07", "3"], "1000000 15000000 3", None),
        (["0.30000000000000004", "17419000000000.1"], "0.30000000000000004 17419000000000.1", None),
    ],
)
def test_numbers_as_people_write_them(load, cells, values, unit):
    loaded = load(table(*cells))
    assert loaded.column("amount") == [Decimal(value) for value in values.split()]
    assert loaded.specs["amount"].unit == unit


@settings(max_examples=8, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    amounts=st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=20, max_size=40),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]),
    negative=st.sampled_from(["-{}", "({})", "{}-", "−{}"]),
    currency=st.sampled_from(["{}", "£{}", "{} €"]),
)
def test_any_style_of_amount_reads_back_exactly(load, amounts, marks, negative, currency):
    def written(amount):
        text = currency.format(f"{abs(amount):,.2f}".translate(str.maketrans(",.", marks)))
        return negative.format(text) if amount < 0 else text

    assert load(table(*map(written, amounts))).column("amount") == amounts


def test_a_dot_that_could_group_thousands_is_asked_about(load):
    with pytest.raises(AmbiguousData, match=r"line 2: '7\.000'.*--decimal"):
        load(table("7.000", delimiter=","))
    assert load(table("7.000", "12,50"), decimal=",").total() == Decimal("7012.50")
    assert load(table("7.000"), decimal=".").total() == 7


def test_other_cells_settle_the_decimal_mark(load):
    assert load(table("7.000", "12,50")).total() == Decimal("7012.50")
    assert load("item;units;amount\na;7.000;1,50\n").total("units") == 7000
    assert load(table("1,234", "987", delimiter=",")).total() == 2221


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["1.50", "2.50", "3,50"], "line 4: '3,50'"),
        (["$1", "$2", "€3"], "line 4.*is in EUR"),
        (["10%", "20%", "0.3"], "line 4.*no % sign"),
        (["1", "2", "1.2M"], "line 4"),
        (["1", "2", "12,34,5"], "line 4"),
    ],
)
def test_a_cell_that_does_not_fit_names_its_line(load, cells, problem):
    with pytest.raises(DataError, match=problem):
        load(table(*cells))


def test_one_bad_amount_in_a_hundred_fails_or_is_skipped_openly(load):
    text = table(*["1"] * 70, "tbc", *["1"] * 29)
    with pytest.raises(DataError, match="line 72: 'tbc'"):
        load(text)
    loaded = load(text, options={"invalid_rows": "skip"})
    assert loaded.total() == 99
    assert "99 of 100" in loaded.notes
    assert load(text, options={"null_values": "tbc"}).column("amount").count(None) == 1


def test_types_come_from_the_whole_file(load):
    assert load(table(*["1"] * 60_000, "2.6")).total() == Decimal("60002.6")


def test_null_markers_are_not_taken_from_text(load):
    loaded = load("region,band,amount\nNA,None,NA\nEU,Low,-\nNA,NULL,5\nEU,,n/a\n")
    assert loaded.rows() == [("NA", "None", None), ("EU", "Low", None), ("NA", None, 5), ("EU", None, None)]


def test_codes_stay_text(load):
    loaded = load('store,Invoice No,sku,month,amount\n007,536365,="0012",01,1\n120,C536379,="0013",02,2\n')
    assert loaded.rows() == [("007", "536365", "0012", 1, 1), ("120", "C536379", "0013", 2, 2)]


def test_doubt_about_a_column_that_no_metric_names_leaves_it_as_text(load):
    loaded = load("amount,vat\n1,0.20\n2,0.40\n3,see note\n", measures=("amount",))
    assert loaded.specs["vat"].type == "text"
    assert any("line 4: 'see note'" in finding for finding in loaded.inspection.findings)


def test_a_later_file_is_held_to_what_was_settled_but_never_rounded(load):
    loaded = load(table("1.5", "2"))
    loaded.path.write_text(table("1.23456", "7.000"))
    assert loaded.total() == Decimal("8.23456")
    loaded.path.write_text(table("1,5"))
    with pytest.raises(DataError, match="line 2: '1,5'"):
        loaded.total()


def test_whole_numbers_settle_no_decimal_mark(load):
    loaded = load(table("1", "2"))
    loaded.path.write_text(table("1", "2.6"))
    assert loaded.total() == Decimal("3.6")
    loaded.path.write_text(table("1", "7.000"))
    with pytest.raises(DataError, match=r"grounding\.yaml"):
        loaded.total()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,200.50 DR", "200.25 CR", "7CR", "3 Dr.", "1.00 cr", "0.00"], "1200.5 -200.25 -7 3 -1 0"),
        (["£40.00", "£12.50 CR"], "40 -12.5"),
        (["5 IDR", "7 IDR CR"], "5 -7"),
    ],
)
def test_a_credit_is_negative(load, cells, values):
    assert load(table(*cells)).column("amount") == [Decimal(value) for value in values.split()]


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        (["40.00", "12.50 DR"], "sign is unknown"),
        (["12.5 Cr", "3.2 Cr"], "crore"),
        (["₹12.5 CR", "₹3.2 CR"], "crore"),
        (["4 DR", "5 DR", "-3 CR"], "not a number"),
    ],
)
def test_a_doubtful_debit_or_credit_is_refused(load, cells, problem):
    with pytest.raises(DataError, match=problem):
        load(table(*cells))
