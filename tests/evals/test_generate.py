from collections import Counter
from datetime import date, timedelta

import pytest

from grounding_kit import ConfigError
from grounding_kit.evals import generate
from grounding_kit.evals.cases import TRAPS, balanced, read_eval_set
from grounding_kit.evals.generate import write_eval_set
from grounding_kit.evals.planning import RunOptions, prepare
from tests.evals.projects import add_sale, write_cases, write_project

GAP_KINDS = set(TRAPS) - {"partial", "false_premise"}
COST = {"cost": {"agg": "sum", "column": "cost"}}


def planned(project, **options):
    run, _ = prepare(project, RunOptions(resume=False, **options), print)
    return run.plan.questions


def assert_fair(questions):
    for question in questions:
        assert bool(question.truth.gap) == (question.case.kind in GAP_KINDS), question
        assert question.truth.gap or question.truth.readings


def test_every_kind_is_there_and_only_gaps_lack_an_answer(sales):
    write_eval_set(sales)
    questions = planned(sales)
    assert len(questions) == 25
    assert len({question.case.kind for question in questions}) == 14
    assert {question.case.kind for question in questions if question.truth.partial} == {"partial"}
    assert_fair(questions)


def test_the_seed_decides_the_set(sales):
    first = write_eval_set(sales, seed=1).read_text("utf-8")
    assert write_eval_set(sales).read_text("utf-8") == first
    assert write_eval_set(sales, seed=2).read_text("utf-8") != first
    assert write_eval_set(sales, seed=1).read_text("utf-8") == first


def test_the_clock_and_the_truth_follow_the_data_unless_pinned(sales):
    cases = [{"question": "Revenue last month?", "query": {"metric": "revenue", "period": "last month"}}]
    write_cases(sales, cases)
    assert planned(sales)[0].truth.period == "April 2024"
    add_sale(sales, "2024-06-02,North,Anvil,5")
    assert planned(sales)[0].truth.period == "May 2024"
    write_cases(sales, cases, today="2024-02-10")
    assert planned(sales)[0].truth.period == "January 2024"
    assert planned(sales, today=date(2023, 8, 1))[0].truth.period == "July 2023"


def test_regenerating_keeps_every_line_that_a_person_wrote(sales):
    path = write_eval_set(sales)
    edited = read_eval_set(path).cases[0]
    own = "  # From the audit\n  - question: 'Revenue, 007?'  # keep\n    value: 1405445.10\n  - How are we doing?\n"
    path.write_text(path.read_text("utf-8").replace(edited.question, "My own words?") + own, "utf-8")
    write_eval_set(sales, seed=9, size=5)
    assert own in path.read_text("utf-8")
    questions = [case.question for case in read_eval_set(path).cases]
    assert questions[:3] == ["My own words?", "Revenue, 007?", "How are we doing?"]
    assert len(questions) == 8


@pytest.mark.parametrize(
    "text", ["version: 1", "version: 1\ncases: []\nrepeats: 3\n", "cases:\n- question: |\n    Why?\nversion: 1\n"]
)
def test_cases_are_added_to_any_layout(sales, text):
    path = write_cases(sales, [])
    path.write_text(text, "utf-8")
    before = read_eval_set(path)
    after = read_eval_set(write_eval_set(sales, size=3, today=date(2024, 3, 5)))
    assert (after.cases[:-3], after.repeats, after.today) == (before.cases, before.repeats, date(2024, 3, 5))


def days(count, step=1):
    return [date(2024, 1, 1) + timedelta(step * number) for number in range(count)]


def table(dates, teams=("Ops", "Web", "Data")):
    return [[day, team, 100 + 37 * n + 11 * m] for n, day in enumerate(dates) for m, team in enumerate(teams)]


@pytest.mark.parametrize(
    ("rows", "settings"),
    [
        pytest.param(table(days(1), ["Ops"]), {}, id="one row"),
        pytest.param(table(days(9)), {}, id="nine days"),
        pytest.param(table(days(30, step=7)), {}, id="weekly"),
        pytest.param(table(date(2023, month, 1) for month in range(1, 12)), {}, id="monthly"),
        pytest.param(table(date(year, 1, 1) for year in range(1960, 1970)), {}, id="yearly"),
        pytest.param(table(days(3)), {"time": None, "types": {"day": "text"}}, id="undated"),
        pytest.param(table(days(99)), {"dimensions": [], "types": {"team": "text"}}, id="no dimensions"),
        pytest.param(table(days(99), ["no", "007", "{x}: #1", "東京", ""]), {}, id="odd values"),
        pytest.param(table(days(400)), {"calendar": {"fiscal_year_start": 4}}, id="fiscal year"),
        pytest.param(table(days(99)), {"metrics": {"stock": {"agg": "last", "column": "cost"}}}, id="level"),
        pytest.param(table(days(99), ["USD", "EUR"]), {"source": {"currency": "team"}}, id="currencies"),
        pytest.param([[day, "Ops", 0] for day in days(40)], {}, id="all zero"),
    ],
)
def test_an_odd_table_gets_a_fair_set(tmp_path, rows, settings):
    project = write_project(
        tmp_path, ["day", "team", "cost"], rows, **{"metrics": COST, "dimensions": ["team"]} | settings
    )
    first = write_eval_set(project).read_text("utf-8")
    assert_fair(planned(project))
    assert write_eval_set(project).read_text("utf-8") == first


def test_a_slow_source_is_not_queried_for_every_question(sales, monkeypatch):
    monkeypatch.setattr(generate, "PROBE_SECONDS", 0)
    monkeypatch.setattr(sales.metrics, "query", None)
    assert len(read_eval_set(write_eval_set(sales)).cases) == 25


def test_a_limit_is_balanced_over_kinds(sales):
    cases = read_eval_set(write_eval_set(sales, size=60)).cases
    assert set(Counter(case.kind for case in balanced(cases, 14)).values()) == {1}
    assert sum(case.kind in TRAPS for case in balanced(cases, 6)) == 2


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"question": "?", "querry": {}}, r"line \d+: cases.0.querry: unknown setting. Did you mean 'query'"),
        ({"question": "?", "value": 1, "not_found": True}, "only one of"),
        ({"id": "typo", "question": "?", "query": {"metric": "revenu"}}, "typo .* no metric 'revenu'"),
        ({"id": "when", "question": "?", "query": {"metric": "revenue", "period": "soonish"}}, "when .*soonish"),
        ({"question": "?", "tools": ["query_metrc"]}, "Did you mean 'query_metric'"),
    ],
)
def test_a_mistake_in_a_case_is_named_before_any_model_runs(sales, case, message):
    write_cases(sales, [case])
    with pytest.raises(ConfigError, match=message):
        planned(sales)
