"""The proposal is what an analyst would have written."""

import random
from datetime import date, timedelta

import pytest

from grounding_kit.errors import ConfigError, DataError
from grounding_kit.metrics.definitions import Definitions
from grounding_kit.scaffold.dimensions import RESERVED
from tests.support import SAMPLES, needs_samples


def table(**columns):
    """CSV text of 48 rows. A list of cells is repeated; a function is given the row's number."""
    chance = random.Random(1)
    columns = {"Date": lambda row: date(2026, 1, 1) + timedelta(row * row // 40)} | columns
    cells = [
        [cells(row) if callable(cells) else chance.choice(cells) for cells in columns.values() if cells]
        for row in range(48)
    ]
    rows = [[header for header, cells in columns.items() if cells], *cells]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def aggregates(proposal):
    return {each.column: each.agg for each in proposal.metrics.values() if each.agg in ("sum", "avg", "last")}


def exposed(proposal):
    return {dimension.column for dimension in proposal.source.dimensions.values()}


def daily(row):
    return date(2026, 1, 1) + timedelta(row)


MONEY = [12.5, 99.95, 240.1, 7.25]
WHOLE = [3, 17, 250, 41, 8]


def test_each_kind_of_number_gets_its_aggregate(proposed):
    summed = {
        "Total price": MONEY, "Tax 5%": MONEY, "Discount amount": MONEY, "Number of guests": WHOLE, "Nights": WHOLE,
        "Gesamtbetrag": MONEY, "New subscribers": WHOLE, "Wind [MWh]": MONEY, "Quantity": [1], "Errors": [0, 1],
    }  # fmt: skip
    averaged = {
        "UnitPrice": MONEY, "Rating": [1, 4, 5], "Margin": ["35%", "12%"], "Discount": [0, 0.1, 0.25], "Age": WHOLE,
        "latency_ms": WHOLE, "Cost per click": MONEY, "Einzelpreis": MONEY, "temp_max": MONEY,
    }  # fmt: skip
    never = {
        "customerid": WHOLE, "Invoice No": WHOLE, "Year": [2025, 2026], "Month Number": [1, 2], "Zip": [10115, 90210],
        "Latitude": MONEY, "is_member": [0, 1], "Returned": [0, 1], "Kundennummer": WHOLE, "Row": lambda row: row + 1,
    }  # fmt: skip
    found = aggregates(proposed(table(**summed, **averaged, **never)))
    assert found == dict.fromkeys(summed, "sum") | dict.fromkeys(averaged, "avg")


def test_a_whole_number_that_labels_a_group_is_a_dimension(proposed):
    groups = {"Store": WHOLE, "Cost centre": [4100, 4200], "Holiday": [0, 1], "Werk": lambda row: 10 * (row % 4)}
    proposal = proposed(table(Sales=MONEY, **groups))
    assert exposed(proposal) == set(groups)
    assert set(aggregates(proposal)) == {"Sales"}


@pytest.mark.parametrize(
    ("file", "others", "name"),
    [
        ("orders.csv", {}, "revenue"),
        ("export.csv", {"Customer": ["Ann", "Bo"]}, "revenue"),
        ("export.csv", {"Supplier": ["Acme", "Zed"]}, "spend"),
        ("refunds.csv", {"Customer": ["Ann", "Bo"]}, "refund_amount"),
        ("export.csv", {}, "amount"),
    ],
)
def test_a_bare_amount_is_named_for_its_table_and_comes_first(proposed, file, others, name):
    proposal = proposed(table(Quantity=WHOLE, Tax=MONEY, Price=MONEY, Amount=MONEY, **others), file)
    assert next(iter(proposal.metrics.items()))[0] == name
    assert proposal.metrics[name].column == "Amount"


def test_order_lines_with_no_total_get_revenue_from_price_and_quantity(proposed):
    metrics = proposed(table(Price=MONEY, Qty=WHOLE, Discount=[0, 0.1]), "orders.csv").metrics
    assert metrics["revenue"].expr == '"Price" * "Qty" * (1 - coalesce("Discount", 0))'


def test_orders_are_counted_once_each(proposed):
    metrics = proposed("orders.csv").metrics
    assert (metrics["orders"].agg, metrics["orders"].column) == ("count_distinct", "Order ID")
    assert (metrics["average_order_value"].numerator, metrics["average_order_value"].denominator) == (
        "revenue",
        "orders",
    )


def test_stock_is_a_level_only_where_it_is_counted_again_and_again(proposed):
    stock = {"On hand": WHOLE}
    snapshots = table(Date=lambda row: daily(row // 4), Item=lambda row: "ABCD"[row % 4], **stock)
    catalogue = table(Item=lambda row: f"Item {row}", **stock)
    assert aggregates(proposed(snapshots))["On hand"] == "last"
    assert aggregates(proposed(catalogue))["On hand"] == "sum"
    assert aggregates(proposed(table(Date=None, Item=["A", "B"], **stock)))["On hand"] == "sum"


def test_a_running_balance_has_no_metric(proposed):
    proposal = proposed(table(Amount=lambda row: row + 1, Balance=lambda row: (row + 1) * (row + 2) // 2))
    assert "Balance" not in aggregates(proposal)
    assert any("running balance" in finding for finding in proposal.findings)


def test_a_series_that_barely_moves_is_a_level(proposed):
    proposal = proposed(
        table(
            Date=daily, Mining=lambda row: 9000 + row * row % 31, Harbour=WHOLE, Visits=lambda row: 900 + row * row % 7
        )
    )
    assert aggregates(proposal) == {"Mining": "last", "Harbour": "sum", "Visits": "sum"}
    bills = table(Date=daily, Database=lambda row: 9000 + row * row % 31, **{"Total cost": MONEY})
    assert aggregates(proposed(bills))["Database"] == "sum"


def test_a_count_to_date_is_a_level_for_each_group(proposed):
    states = {"Date": lambda row: daily(row // 2), "State": lambda row: "AB"[row % 2]}
    proposal = proposed(
        table(**states, Cases=lambda row: (row // 2) ** 2 * (1 + row % 2), Visits=lambda row: 100 + row)
    )
    assert aggregates(proposal) == {"Cases": "last", "Visits": "sum"}


def test_a_plain_quantity_is_a_level_only_in_a_table_of_levels(proposed):
    text = table(Date=lambda row: daily(row // 4), Item=lambda row: "ABCD"[row % 4], Quantity=WHOLE)
    assert aggregates(proposed(text, "inventory.csv")) == {"Quantity": "last"}
    assert aggregates(proposed(text, "stock movements.csv")) == {"Quantity": "sum"}


def test_exchange_rates_are_averaged_and_have_no_currency(proposed):
    metrics = proposed(table(Date=daily, USD=[1.09, 1.1], JPY=[150.5, 151])).metrics
    assert [(metric.agg, metric.unit) for metric in metrics.values()] == [("avg", None)] * 2


def test_headers_run_together_are_read_as_words(proposed):
    proposal = proposed(table(ORDERLINENUMBER=WHOLE, QUANTITYORDERED=WHOLE, CUSTOMERNAME=["Acme", "Zed"]))
    assert proposal.metrics["quantity_ordered"].label == "Quantity ordered"
    assert (aggregates(proposal), list(proposal.source.dimensions)) == ({"QUANTITYORDERED": "sum"}, ["customer"])


def test_headers_that_differ_only_in_punctuation_get_names_of_their_own(proposed):
    proposal = proposed(table(**{"Lane 1": MONEY, "Lane1": MONEY, "Lane-1": MONEY}))
    assert len(Definitions(sources={"table": proposal.source}, metrics=proposal.metrics).metrics) == 3


def test_budget_and_actuals_are_never_added(proposed):
    metrics = proposed(table(Scenario=["Budget", "Actual"], Cost=MONEY)).metrics
    assert {name: metric.filter for name, metric in metrics.items()} == {
        "actual_cost": "\"Scenario\" = 'Actual'",
        "budget_cost": "\"Scenario\" = 'Budget'",
    }


def test_units_come_from_cells_and_headers(proposed):
    columns = {
        "Sales": ["£5.00"], "Cost (EUR)": MONEY, "fee_usd": MONEY, "Load [MWh]": MONEY, "Growth %": MONEY,
        "Tax 5%": MONEY, "Share %": [0.2, 0.4], "Units sold": ["$5.00"], "Budget ($000)": MONEY,
    }  # fmt: skip
    units = {metric.column: metric.unit for metric in proposed(table(**columns)).metrics.values() if metric.column}
    assert [units[header] for header in columns] == ["GBP", "EUR", "USD", "MWh", "%", None, None, "units", "$000"]


def test_a_currency_column_binds_amounts_and_not_quantities(proposed):
    proposal = proposed(table(Ccy=["EUR", "USD"], Amount=MONEY, Quantity=WHOLE))
    assert proposal.source.currency == "ccy"
    assert (proposal.metrics["amount"].unit, proposal.metrics["quantity"].unit) == (None, "units")


def test_personal_and_unreadable_text_is_not_exposed_whatever_its_header(proposed):
    hidden = {
        "Contact": lambda row: f"p{row}@example.com",
        "Reach": lambda row: f"+44 20 7946 00{row:02}",
        "Where": lambda row: f"{row + 1} Long Mill Road",
        "Anschrift": lambda row: f"Hauptstraße {row}",
        "Phone": ["unlisted", "withheld"],
        "Tags": ["{a: 1}", "{b: 2}"],
        "Details": lambda row: f"The parcel number {row} came late and the box was badly dented",
        "Clock": ["13:08", "09:30"],
    }
    shown = {"Customer": lambda row: f"Firm {row}", "Channel": ["Email", "Phone"], "Address city": ["Leeds", "York"]}
    text = table(Sales=MONEY, **hidden, **shown)
    assert exposed(proposed(text)) == set(shown)
    assert exposed(proposed(text, dimensions=["contact"])) == {*shown, "Contact"}


def test_no_dimension_takes_a_reserved_name(proposed):
    headers = ["Value", "Period", "Month", "Change", "Top"]
    proposal = proposed(table(Sales=MONEY, **dict.fromkeys(headers, ("x", "y"))), dimensions=headers)
    assert exposed(proposal) == set(headers)
    assert RESERVED.isdisjoint(proposal.source.dimensions)


def test_the_business_date_is_chosen_among_several_and_said(proposed):
    proposal = proposed(
        table(Date=None, updated_at=daily, ShipDate=daily, Birthday=daily, OrderDate=daily, Sales=MONEY)
    )
    assert proposal.source.time == "OrderDate"
    assert any("'OrderDate' is taken as the business date, not 'ShipDate'" in note for note in proposal.findings)


@pytest.mark.parametrize(
    ("columns", "time"),
    [
        ({"Year": [2025, 2026], "Month": ["Jan", "Feb"]}, "Year+Month"),
        ({"Jahr": [2025, 2026], "Monat": [1, 12], "Tag": [1, 28]}, "Jahr+Monat+Tag"),
        ({"Year": [2025, 2026]}, "Year"),
        ({"Year built": [1990, 2001], "Date of birth": daily}, None),
    ],
)
def test_a_date_may_come_in_parts_or_not_at_all(proposed, columns, time):
    assert proposed(table(Date=None, Sales=MONEY, **columns)).source.time == time


def test_named_metrics_replace_the_inferred_ones_and_get_synonyms(proposed):
    proposal = proposed("orders.csv", metrics=["takings=SUM( amount )", "items=sum(Quantity)", "lines=count()"])
    assert [(name, metric.column) for name, metric in proposal.metrics.items()] == [
        ("takings", "Amount"),
        ("items", "Quantity"),
        ("lines", None),
    ]
    assert "revenue" in proposal.metrics["takings"].synonyms
    assert exposed(proposal) == {"Region", "Product"}


def test_a_synonym_never_means_two_metrics(proposed):
    metrics = proposed(table(Revenue=MONEY, Sales=MONEY, Units=WHOLE, Quantity=WHOLE)).metrics
    words = [word for name, metric in metrics.items() for word in (name, *metric.synonyms)]
    assert len(words) == len(set(words))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"metrics": ["revenue"]}, r"is not NAME=AGG\(COLUMN\)"),
        ({"metrics": ["r=summ(Amount)"]}, "Did you mean 'sum'"),
        ({"metrics": ["r=sum(Amont)"]}, "Did you mean 'Amount'"),
        ({"metrics": ["r=sum(Region)"]}, "Region"),
        ({"metrics": ["r=sum(Amount)", "r=count()"]}, "already"),
        ({"dimensions": ["Regoin"]}, "Did you mean 'Region'"),
        ({"time": "Product"}, "Product"),
        ({"options": ["header_row"]}, "is not KEY=VALUE"),
        ({"without": ["regoin"]}, "Did you mean 'region'"),
    ],
)
def test_a_wrong_flag_is_explained(proposed, flags, message):
    with pytest.raises((ConfigError, DataError), match=message):
        proposed("orders.csv", **flags)


@needs_samples
@pytest.mark.parametrize(
    ("file", "time", "main"),
    [
        ("supermarket_sales.csv", "Date", "Total"),
        ("financial_sample.xlsx", "Date", "Sales"),
        ("aws_cost_explorer.csv", "Service", "Total cost ($)"),
        ("focus_cloud_cost.csv", "ChargePeriodStart", "BilledCost"),
        ("uk_hmrc_25k.csv", "Date", "Amount"),
    ],
)
def test_real_files(proposed, file, time, main):
    proposal = proposed(str(SAMPLES / "tables" / file))
    first = next(iter(proposal.metrics.values()))
    assert (proposal.source.time, first.agg, first.column) == (time, "sum", main)
