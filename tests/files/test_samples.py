"""Public files as their publishers saved them, against totals worked out without the kit."""

from decimal import Decimal

import pytest

from grounding_kit.errors import AmbiguousData
from tests.support import SAMPLES, needs_samples

pytestmark = needs_samples


@pytest.mark.parametrize(
    ("name", "column", "total"),
    [
        ("aws_cost_explorer.csv", "Total cost ($)", "24.451654"),
        ("financial_sample.xlsx", "Sales", "118726350.26"),
        ("financials.csv", "Sales", "118726350.29"),
        ("focus_cloud_cost.csv", "BilledCost", "20.520227"),
        ("montreal_bikes.csv", "Berri 1", "925365"),
        ("superstore_semicolon.csv", "Sales", "2297200.8603"),
        ("txhousing_year_month.csv", "volume", "858502159353"),
        ("uk_dwp_card.csv", "FIN.Transaction Amount", "2590.2"),
    ],
)
def test_totals(load, name, column, total):
    assert round(load(name=SAMPLES / "tables" / name).total(column), 6) == Decimal(total)


def test_a_statistics_workbook_asks_for_its_sheet_and_section(load):
    name = SAMPLES / "tables" / "census_retail_sales.xlsx"
    with pytest.raises(AmbiguousData, match="--table"):
        load(name=name)
    with pytest.raises(AmbiguousData, match="section=NOT ADJUSTED"):
        load(name=name, table="2021")
    loaded = load(name=name, table="2021", options={"section": "NOT ADJUSTED"})
    assert loaded.rows("""SELECT sum(value) FROM t WHERE "Kind of Business" = 'Retail sales, total'""") == [(4816406,)]
