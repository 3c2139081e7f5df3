"""Ledgers and cloud bills, from the export to the figure."""

from decimal import Decimal

import pytest

from grounding_kit import Project

BILL = """\
lineItem/UsageAccountId,lineItem/UsageStartDate,lineItem/ProductCode,lineItem/UsageAmount,pricing/unit,\
lineItem/CurrencyCode,lineItem/UnblendedCost
012345678901,2026-01-05,AmazonEC2,24,Hrs,USD,1.25
012345678901,2026-01-05,AmazonS3,300,GB-Mo,USD,6.5
987654321098,2026-01-06,AmazonEC2,48,Hrs,USD,2.5
"""


@pytest.fixture
def main_figure(run, here):
    def figure(text):
        (here / "export.csv").write_text(text)
        run("new", "p", "--from", "export.csv")
        project = Project.open(here / "p")
        return project.query(next(iter(project.config.metrics)))

    return figure


@pytest.mark.parametrize(
    ("header", "debit", "credit", "total"),
    [
        ("Type", "DR", "CR", 70),
        ("Transaction type", "debit", "credit", 70),
        ("D/C", "D", "C", 70),
        ("Card type", "Debit", "Credit", 130),
        ("Grade", "D", "C", 130),
    ],
)
def test_a_column_of_sides_signs_the_amounts(main_figure, header, debit, credit, total):
    assert main_figure(f"Date,Amount,{header}\n2026-01-05,100.00,{debit}\n2026-01-06,30.00,{credit}\n").value == total


def test_amounts_that_have_a_sign_keep_it(main_figure):
    assert main_figure("Date,Amount,Type\n2026-01-05,100.00,DR\n2026-01-06,-30.00,CR\n").value == 70


def test_cents_are_never_shown_as_dollars(main_figure):
    figure = main_figure("Date,amount_cents,currency\n2026-01-05,1050,USD\n2026-01-06,199,USD\n")
    assert (figure.value, figure.unit) == (Decimal("12.49"), "USD")


@pytest.mark.parametrize(
    ("headers", "labels"),
    [("cost_usd,weight_kg", {"Cost", "Weight"}), ("cost_usd,cost_eur", {"Cost USD", "Cost EUR"})],
)
def test_a_unit_in_a_header_is_no_word_of_the_label(proposed, headers, labels):
    proposal = proposed(f"Date,{headers}\n2026-01-05,1.5,2.5\n2026-01-06,3.5,4.5\n")
    assert labels <= {metric.label for metric in proposal.metrics.values()}


def test_a_cloud_bill_leads_with_its_cost_and_usage_is_not_money(proposed):
    proposal = proposed(BILL)
    assert next(iter(proposal.metrics)) == "unblended_cost"
    assert proposal.metrics["usage_amount"].unit == "units"
    assert {"usage_account_id", "product_code"} <= proposal.source.dimensions.keys()
    assert any("several units" in finding for finding in proposal.findings)
