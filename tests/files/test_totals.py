import pytest

from grounding_kit.errors import AmbiguousData

DATED = "date,shop,amount\n2025-01-01,North,15\n2025-01-02,North,25\n{}\n2025-01-03,Total Tiles,60\n{}\n"


@pytest.mark.parametrize(
    ("subtotal", "total"),
    [
        (",Subtotal,40", ",Grand total,100"),
        ("Zwischensumme,,40", "Gesamt:,,100"),
        ("Sous-total,,40", "Total général,,100"),
        ("2025-01-02,North Total,40", "2025-01-03,TOTAAL,100"),
        ("2025-01-02,Subtotal,40", "2025-01-03,Grand Total,100"),
        ("Total 2025-01,,40", "Razem,,101"),
        (",,40", ",,100"),
    ],
)
def test_total_rows_are_excluded_and_disclosed(load, subtotal, total):
    loaded = load(DATED.format(subtotal, total))
    assert loaded.total() == 100
    assert "2 total rows" in loaded.notes
    assert "line 4, line 6" in loaded.notes


@pytest.mark.parametrize(
    "text",
    [
        "shop,amount\nA,15\nB,25\nSubtotal,40\nTotal Tiles,60\nGrand total,100\n",
        "shop,amount\nTotal,100\nA,15\nB,25\nC,60\n",
        "shop,amount\nA,20\nB,30\nTotal Tiles,50\n",
        "shop,amount\nA,10\nB,10\nC,20\nTotal food,40\nD,10\nE,20\nF,30\nTotal drink,60\n",
        "date,shop,amount\n2025-01-01,A,20\n2025-01-02,B,30\n2025-01-03,Total Tiles,50\n",
        "date,shop,amount\n2025-01-01,A,50\n2025-01-02,TOTAL,50\n",
        "date,shop,amount\n2025-01-01,A,20\n2025-01-01,B,30\n,C,50\n",
        "shop,units,amount\nA,1,10\nB,1,10\nC,1,10\nTotal Tiles,3,70\n",
        "date,shop,amount\n,Opening balance,900\n2025-01-01,A,30\n2025-01-02,B,70\nClosing balance,,1000\n",
        "date,shop,amount\n2025-01-01,Opening balance,900\n2025-01-02,A,100\n2025-01-31,Closing balance,1000\n",
        ",date,amount\nA,,\n,2025-01-01,30\nTotal for A,,30\nB,,\n,2025-01-02,70\nTotal for B,,70\n",
        "mark,date,amount,currency\n,2025-01-01,30,EUR\n,2025-01-02,70,EUR\n*,,100,EUR\n",
        "year,sex,amount\n2023,Total,30\n2024,Total,70\n2023,Men,10\n2024,Men,30\n2023,Women,20\n2024,Women,40\n",
    ],
)
def test_totals_go_and_real_rows_stay(load, text):
    assert load(text).total() == 100


def test_a_total_that_does_not_add_up_is_asked_about(load):
    with pytest.raises(AmbiguousData, match=r"line 4.*total_rows=exclude"):
        load("shop,amount\nA,15\nB,25\nTotal,70\n")
    assert load(options={"total_rows": "exclude"}).total() == 40
    assert load(options={"total_rows": "keep"}).total() == 110


def test_a_total_in_the_place_of_a_date_is_never_data(load):
    loaded = load("date,amount\n2025-01-01,15\n2025-01-02,25\nTotal,70\n")
    assert loaded.total() == 40
    assert "do not add up" in loaded.notes
