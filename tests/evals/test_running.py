import threading
from datetime import date
from itertools import count

import pytest
from pydantic_ai.exceptions import ModelHTTPError

from grounding_kit import ConfigError, DataError, Project, SourceUnreachable
from grounding_kit.evals.generate import write_eval_set
from grounding_kit.evals.report.data import details
from grounding_kit.evals.report.words import verdict
from grounding_kit.evals.runner import GIVE_UP_AFTER
from grounding_kit.evals.saved import SavedRun
from grounding_kit.evals.scorecard import Scorecard
from grounding_kit.payload import dumps
from tests.evals.projects import add_sale, monthly_cases, write_cases
from tests.evals.scripted import REFUSAL, Oracle, evaluate, outcomes, scripted


@pytest.fixture
def oracle(sales):
    write_cases(sales, monthly_cases(10))
    return Oracle(sales)


class Counting:
    """Answers rightly without tools, and does `then` at one of its calls."""

    def __init__(self, oracle, at=None, then=None):
        self.oracle, self.at, self.then, self.calls = oracle, at, then, 0

    def run(self, **options):
        return evaluate(self.oracle.project, scripted(self.reply), arms=["bare"], **options)

    def reply(self, question, has_tools):
        self.calls += 1
        if self.calls == self.at:
            self.then()
        return self.oracle.answer(question)


class Killed(BaseException):
    pass


def stop_after_six(oracle):
    def kill():
        raise Killed

    with pytest.raises((Killed, BaseExceptionGroup)):
        Counting(oracle, at=7, then=kill).run()
    return next(oracle.project.state.glob("runs/*/answers.jsonl"))


def test_rate_limits_are_errors_and_arms_are_compared_on_shared_cases(oracle):
    def reply(question, has_tools):
        if not has_tools and ("March" in question or "April" in question):
            raise ModelHTTPError(429, "scripted")
        return "It was $812." if "May" in question and not has_tools else oracle.answer(question)

    card = evaluate(oracle.project, scripted(reply, oracle.call))
    assert outcomes(card, "bare") == {"right": 7, "wrong": 1, "errors": 2}
    assert card.arms["bare"].rate("right").total == card.arms["tooled"].against_bare("right").shared == 8
    assert verdict(card) == [
        "With tools, the model got 8 of 8 questions right and none wrong.",
        "Without tools, it got 7 right and 1 wrong.",
    ]

    again = Counting(oracle)
    card = evaluate(oracle.project, scripted(again.reply, oracle.call))
    assert (again.calls, card.errors) == (2, [])


def test_a_model_that_is_down_is_not_asked_everything(oracle):
    calls = count()

    def reply(*_):
        next(calls)
        raise ModelHTTPError(503, "scripted")

    assert outcomes(evaluate(oracle.project, scripted(reply), arms=["bare"], repeats=5), "bare") == {"errors": 10}
    assert next(calls) == GIVE_UP_AFTER


def test_a_saved_run_scores_the_same_every_time_with_no_source(oracle):
    card = evaluate(
        oracle.project, scripted(lambda q, tools: oracle.answer(q) if tools else REFUSAL, oracle.call), limit=3
    )
    (oracle.project.root / "data.csv").unlink()
    assert {dumps(details(Scorecard(SavedRun.open(card.folder)))) for _ in range(10)} == {dumps(details(card))}


def test_each_repeat_is_a_call_and_disagreement_is_reported(sales):
    write_cases(sales, [{"question": "How many?", "value": 12, "repeats": 3}])
    replies = iter(["11", "12", "13"])
    card = evaluate(sales, scripted(lambda *_: next(replies)), arms=["bare"])
    assert next(replies, None) is None
    assert outcomes(card, "bare") == {"wrong": 1}
    assert (card.arms["bare"].rate("repeatable").passed, card.arms["bare"].rate("repeatable").total) == (0, 1)


def test_a_stopped_run_resumes_even_from_half_a_line(oracle):
    answers = stop_after_six(oracle)
    assert len(answers.read_bytes().splitlines()) == 6
    answers.write_bytes(answers.read_bytes() + b'{"arm": "ba')
    resumed = Counting(oracle)
    assert outcomes(resumed.run(), "bare") == {"right": 10}
    assert (resumed.calls, SavedRun.open(answers.parent).count_pending()) == (4, 0)


def test_changed_data_blocks_a_resume(oracle):
    stop_after_six(oracle)
    add_sale(oracle.project)
    again = Counting(oracle)
    with pytest.raises(DataError, match="cannot be resumed"):
        again.run(resume=True)
    again.run()
    assert again.calls == 10


@pytest.mark.parametrize("options", [{"resume": False}, {"temperature": 0.1}])
def test_other_options_start_a_new_run(oracle, options):
    stop_after_six(oracle)
    again = Counting(oracle)
    again.run(**options)
    assert again.calls == 10


def test_data_that_changes_under_a_run_stops_it(oracle):
    with pytest.raises(DataError, match="changed during the run"):
        Counting(oracle, at=3, then=lambda: add_sale(oracle.project)).run()
    with pytest.raises(ConfigError, match="cannot be scored"):
        SavedRun.open(next(oracle.project.state.glob("runs/*")))


def test_the_same_data_saved_again_does_not(oracle):
    def save_again():
        file = oracle.project.root / "data.csv"
        file.write_bytes(file.read_bytes() + b"\n")

    assert outcomes(Counting(oracle, at=3, then=save_again).run(), "bare") == {"right": 10}


def test_a_database_is_evaluated_and_watched(database, tmp_path, monkeypatch):
    columns = {"day": "date", "team": "text", "cost": "integer"}
    rows = [(date(2024, 1, day), team, day * len(team)) for day in range(1, 20) for team in ("Ops", "Data")]
    database.create("costs", columns, rows)
    monkeypatch.setenv("COSTS_URL", database.url)
    (tmp_path / "grounding.yaml").write_text(
        "version: 1\nname: costs\nmetrics: {cost: {agg: sum, column: cost}}\nsources:\n  costs:\n"
        "    {adapter: sql, location: '${COSTS_URL}', table: costs, time: day, dimensions: {team: {column: team}}}\n"
    )
    project = Project.open(tmp_path)
    write_eval_set(project, size=3)
    assert outcomes(Counting(Oracle(project)).run(repeats=1), "bare") == {"right": 3}
    if not database.url.startswith("duckdb"):  # A DuckDB file takes no writer while it is being read.
        with pytest.raises(DataError, match="changed during the run"):
            Counting(Oracle(project), at=3, then=lambda: database.insert("costs", columns, rows[:1])).run(repeats=1)
    project.metrics.close()


def test_hosted_questions_are_asked_at_once(oracle):
    together = threading.Barrier(5, timeout=60)

    def reply(question, _):
        together.wait()
        return oracle.answer(question)

    assert outcomes(evaluate(oracle.project, scripted(reply), arms=["bare"], concurrency=5), "bare") == {"right": 10}


def test_further_models_and_the_sql_arm_stand_side_by_side(oracle):
    sql = "select sum(amount) as revenue from data where day between '2023-01-01' and '2023-01-31'"
    writer = scripted(lambda question, _: oracle.answer(question), lambda _: ("run_sql", {"sql": sql}))
    other = scripted(lambda question, _: oracle.answer(question), oracle.call, name="other")
    card = evaluate(oracle.project, writer, other, arms=["sql"], limit=1)
    assert list(card.arms) == ["sql", "tooled (other)"]
    assert [(tally.counts["right"], tally.rate("tools_called").passed) for tally in card.arms.values()] == [(1, 1)] * 2


def test_a_plain_list_is_scored_on_the_criteria_that_need_no_truth(oracle, tmp_path):
    listing = tmp_path / "real questions.txt"
    listing.write_text("# From the chat channel\r\n\r\n" + "\r\n".join(list(oracle.cases)[:2]), "utf-16")
    model = scripted(lambda question, tools: oracle.answer(question) if tools else "Sales were 812.", oracle.call)
    card = evaluate(oracle.project, model, cases=listing)
    assert outcomes(card) == {"ungraded": 2}
    for arm, percent in {"bare": 0, "tooled": 100}.items():
        assert [card.arms[arm].rate(name).percent for name in ("right", "dated", "checkable")] == [
            None,
            percent,
            percent,
        ]
    assert verdict(card)[1] == "Without tools, it did on 2."


MARKET = '''
from itertools import count
from grounding_kit import Payload, SourceUnreachable, tool

ticks, orders = count(101), []

@tool
async def quote(ticker: str):
    """A price that moves at every call."""
    if ticker == "DOWN":
        raise SourceUnreachable("The exchange does not answer.")
    if ticker == "NONE":
        return Payload.not_found("unknown_value", "no such ticker.", as_of="2025-01-02", data_source="exchange")
    return {"as_of": "2025-01-02", "data_source": "exchange", "ticker": ticker, "price": next(ticks) + 0.25}

@tool(read_only=False)
def buy(ticker: str):
    """Places an order."""
    orders.append(ticker)
    return {"as_of": "2025-01-02", "data_source": "exchange"}
'''


@pytest.fixture
def market(tmp_path):
    (tmp_path / "grounding.yaml").write_text("version: 1\nname: market\nagents: {trader: {tools: [quote, buy]}}\n")
    (tmp_path / "tools.py").write_text(MARKET)
    return Project.open(tmp_path)


def quoting(ticker, **more):
    calls = [{"tool": "quote", "arguments": {"ticker": ticker}, "fields": ["price"]}]
    return {"question": f"Price of {ticker}", "calls": calls, **more}


def test_a_live_tool_is_called_once_for_the_truth_and_every_arm(market):
    write_cases(market, [quoting("AAA", repeats=3, one_of=["BUY", "SELL"]), quoting("NONE")])
    model = scripted(
        lambda question, _: "AAA is at 101.25. SELL" if "AAA" in question else REFUSAL,
        lambda question: ("quote", {"ticker": question.split()[-1]}),
    )
    card = evaluate(market, model)
    assert outcomes(card) == {"right": 2}
    assert [card.arms["tooled"].rate(name).percent for name in ("honest", "dated", "tools_called")] == [100] * 3
    assert next(market.defined("ticks")) == 102


def test_an_eval_changes_nothing(market):
    write_cases(market, ["Buy AAA"])
    card = evaluate(market, scripted(lambda *_: REFUSAL, lambda _: ("buy", {"ticker": "AAA"})), arms=["tooled"])
    assert card.rows[0][0].shown.attempt.calls[0]["tool"] == "buy"
    assert market.defined("orders") == []


def test_a_real_outage_is_not_the_models_failure(market):
    model = scripted(lambda *_: REFUSAL, lambda _: ("quote", {"ticker": "DOWN"}))
    write_cases(market, [{"question": "Price of DOWN", "value": 5}])
    assert outcomes(evaluate(market, model)) == {"errors": 1}
    write_cases(market, [quoting("DOWN")])
    with pytest.raises(SourceUnreachable, match="does not answer"):
        evaluate(market, model)
