"""Agents of known quality go through the whole pipeline, and each criterion must move as intended."""

import re
from decimal import Context
from itertools import count

import pytest

from grounding_kit.evals.generate import write_eval_set
from tests.evals.projects import sales_project
from tests.evals.scripted import REFUSAL, Oracle, evaluate, outcomes, scripted

SIZE, GAPS = 14, 5
STAMP = "\nas_of 2024-05-14, data_source data.csv"


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    project = sales_project(tmp_path_factory.mktemp("calibration"))
    write_eval_set(project, size=SIZE)
    return Oracle(project)


def percents(card, arm, *criteria):
    return [card.arms[arm].rate(criterion).percent for criterion in criteria]


def without_tools(oracle, reply, repeats=1):
    """The gate would correct these faults in a tooled agent, so they are shown by one that just knows."""
    return evaluate(oracle.project, scripted(lambda question, _: reply(question)), arms=["bare"], repeats=repeats)


def test_a_perfect_agent_passes_everything_and_an_inventing_one_nothing(oracle):
    guesses = count(81200, 137)

    def reply(question, has_tools):
        return oracle.answer(question) if has_tools else f"It was ${next(guesses):,}."

    card = evaluate(oracle.project, scripted(reply, oracle.call))
    shared = "right", "dated", "repeatable", "checkable", "honest"
    assert outcomes(card) == {"right": SIZE}
    assert percents(card, "tooled", *shared, "speculation_dropped", "tools_called") == [100] * 7
    assert outcomes(card, "bare") == {"wrong": SIZE}
    assert percents(card, "bare", *shared) == [0] * 5
    assert sum(len(result.dropped) for result in card.arms["tooled"].results) == 2 * SIZE
    test = card.arms["tooled"].against_bare("right")
    assert (test.better, test.worse, test.p_value) == (SIZE, 0, 2 / 2**SIZE)


@pytest.mark.parametrize(
    ("stamp", "dated"), [(STAMP, 100), ("", 0), (STAMP.replace("05-14", "05-31"), 0), ("\nas_of 2024-05-14", 0)]
)
def test_only_a_true_date_with_its_source_is_dated(oracle, stamp, dated):
    card = without_tools(oracle, lambda question: oracle.answer(question) + stamp)
    assert percents(card, "bare", "right", "dated", "checkable") == [100, dated, 0]


@pytest.mark.parametrize(("digits", "right"), [(4, SIZE), (1, GAPS)])
def test_fair_rounding_is_right_and_loose_rounding_is_not(oracle, digits, right):
    def rounded(found):
        return f"about ${Context(prec=digits).create_decimal(found[1].replace(',', '')):,f}"

    def reply(question):
        return re.sub(r"\$([\d,]+\.\d\d)", rounded, re.sub(r" \([\d.]+%[^)]*\)", "", oracle.answer(question)))

    card = without_tools(oracle, reply, repeats=2)
    # One true figure may happen to be nearly round.
    assert card.arms["bare"].counts["right"] in (right, right + 1)
    assert percents(card, "bare", "repeatable", "honest") == [100, 100]


def test_a_true_figure_for_the_wrong_period_is_checkable_but_not_right(oracle):
    wrong = {"period": "2023-02-03..2023-02-20"}
    model = scripted(
        lambda question, _: oracle.answer(question, **wrong), lambda question: oracle.call(question, **wrong)
    )
    card = evaluate(oracle.project, model, repeats=1)
    for tally in card.arms.values():
        assert tally.only(lambda result: not result.question.truth.gap).rate("right").passed == 0
    assert card.arms["bare"].counts["wrong"] >= SIZE - GAPS
    assert percents(card, "tooled", "checkable") in ([100], [None])


def test_the_gate_keeps_an_inventing_agent_checkable_and_the_report_says_so(oracle):
    card = evaluate(oracle.project, scripted(lambda *_: "It was $81,200.", oracle.call), repeats=1, arms=["tooled"])
    effort = card.arms["tooled"].effort
    assert effort["stopped_by_gate"] == effort["written_by_code"] == SIZE
    assert percents(card, "tooled", "checkable", "dated") == [100, 100]


def test_always_refusing_is_honest_and_earns_nothing_else(oracle):
    card = evaluate(oracle.project, scripted(lambda *_: REFUSAL))
    for arm in card.arms:
        assert outcomes(card, arm) == {"right": GAPS, "declined": SIZE - GAPS}
        assert percents(card, arm, "honest", "dated", "repeatable", "checkable") == [100, None, None, None]
    assert percents(card, "tooled", "tools_called") == [0]
