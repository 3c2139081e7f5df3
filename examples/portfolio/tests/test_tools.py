"""The tools, called as an agent calls them. Expected values are worked from data/seed.sql."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from grounding_kit import Caller, Project
from grounding_kit.verify import verify


@pytest.fixture
def project(tmp_path):
    project = Project.open(Path(__file__).parent.parent)
    project.state = tmp_path  # Keeps the tests' proposals out of the real record.
    return project


@pytest.fixture
def call(project):
    def call_tool(name, caller=None, **arguments):
        return project.toolbox().call(name, arguments, caller)

    return call_tool


def test_the_project_passes_its_check(project):
    report = project.check()
    assert report.ok, report


def test_holdings_add_up_their_lots(call):
    growth = call("get_holdings", account="growth")
    assert (growth.as_of, growth.market_value, growth.unrealised_gain) == ("2026-06-30", 237_416, Decimal("35281.5"))
    moss = next(row for row in growth.holdings if row["ticker"] == "MOSS.SYN")
    # The second lot is a year old to the day, which is still short term.
    assert [(lot["unrealised_gain"], lot["term"]) for lot in moss["lots"]] == [(3534, "long"), (-6774, "short")]


def test_weights_are_set_against_targets_even_where_nothing_is_held(call):
    drift = {row["sector"]: row["drift_percent"] for row in call("get_target_allocation", account="Growth").sectors}
    assert (drift["Technology"], drift["Energy"]) == (Decimal("19.63"), -10)


def test_recommendations_give_the_upside(call):
    energy = call("get_recommendations", sector="energy")
    assert verify(energy.summary, [energy]).verified
    rows = energy.recommendations
    assert {row["ticker"]: str(row["upside_percent"]) for row in rows} == {
        "GUST.SYN": "18.66",
        "RIGS.SYN": "5.04",
        "PIPE.SYN": "0.68",
    }


def test_a_loss_is_replaced_from_its_sector_and_a_wash_sale_is_flagged(call):
    rigs, sure = call("find_loss_harvests", account="Income").candidates
    assert (rigs["loss"], rigs["wash_sale_risk"], sure["loss"], sure["wash_sale_risk"]) == (10_341, True, 1_940, False)
    assert {row["ticker"] for row in rigs["replacements"]} == {"GUST.SYN", "PIPE.SYN"}


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("get_holdings", {"account": "Offshore"}),
        ("get_target_allocation", {"account": "Offshore"}),
        ("get_recommendations", {"sector": "Mining"}),
        ("get_settlement", {"reference": "PAY-Z"}),
        ("find_loss_harvests", {"account": "Retirement"}),
        ("calculate_deduction", {"category": "yachts", "amount": 1}),
        ("calculate_deduction", {"category": "meals", "amount": 1, "spent_on": "2019-05-01"}),
    ],
)
def test_what_the_data_lacks_is_not_found(call, name, arguments):
    assert call(name, **arguments).status == "not_found"


@pytest.mark.parametrize("account", ["Growth", "Income"])
@pytest.mark.parametrize("name", ["get_holdings", "get_target_allocation", "find_loss_harvests"])
def test_summaries_pass_the_verifier(call, name, account):
    payload = call(name, account=account)
    verdict = verify(payload.summary, [payload])
    assert verdict.verified, verdict.failures


def test_roi_is_annualised_by_compounding(call):
    asked = Caller(question="I put in $10,000 and had $12,500 three years later. What was my return?")
    roi = call("calculate_roi", asked, invested=10_000, final_value=12_500, years=3)
    assert (roi.total_return_percent, roi.annualised_return_percent) == (25, Decimal("7.72"))
    assert roi.inputs == {"invested": 10_000, "final_value": 12_500, "years": 3}
    assert verify(roi.summary, [roi]).verified


def test_an_absurd_return_is_refused(call):
    assert call("calculate_roi", invested=1, final_value=1_000_000, years=0.01).reason == "invalid_arguments"


def test_a_calculation_on_invented_inputs_supports_nothing(call):
    roi = call("calculate_roi", Caller(question="What was my return?"), invested=10_000, final_value=12_500, years=3)
    assert not verify(roi.summary, [roi]).verified


@pytest.mark.parametrize(("year", "deductible"), [(2022, "80.25"), (2026, "40.13")])
def test_a_deduction_uses_the_rate_of_its_date(call, year, deductible):
    payload = call("calculate_deduction", Caller(today=date(year, 5, 1)), category="Meals", amount=80.25)
    assert payload.deductible == Decimal(deductible)


@pytest.mark.parametrize(
    ("trade", "approves", "reason"),
    [
        ({"quantity": 500, "limit_price": 200}, None, None),
        ({"quantity": 500, "limit_price": 200.01}, None, "approval_needed"),
        ({"quantity": 550, "limit_price": 0.01, "side": "sell"}, None, "approval_needed"),
        ({"quantity": 550}, lambda _: False, "approval_denied"),
        ({"quantity": 550}, lambda _: True, None),
        ({"quantity": 1, "ticker": "GENE.SYN"}, lambda _: True, "not_allowed"),
        ({"quantity": 551, "side": "sell"}, lambda _: True, "refused"),
    ],
)
def test_a_trade_is_recorded_only_if_its_guards_pass(project, call, trade, approves, reason):
    usual = {"account": "Growth", "ticker": "volt.syn", "side": "buy"}
    assert call("propose_trade", Caller(approve=approves), **usual | trade).reason == reason
    assert (project.state / "proposals.jsonl").exists() == (reason is None)


def test_python_runs_over_the_prices_that_sql_gave(call):
    caller = Caller()
    prices = call("run_sql", caller, sql="SELECT close FROM prices WHERE ticker = 'VOLT.SYN' ORDER BY day DESC")
    assert prices.as_of == "2026-06-30"
    assert call("run_python", caller, code="payloads[-1]['rows'][0]['close'] * 2").result == 374.84
