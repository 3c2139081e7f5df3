from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_kit.evals.cases import Case
from grounding_kit.evals.grading import Response
from grounding_kit.evals.recording import Recording
from grounding_kit.evals.saved import Attempt, Question
from grounding_kit.evals.statistics import Paired, Rate
from grounding_kit.evals.truth import find_truth
from tests.evals.projects import write_project

TODAY = date(2025, 4, 10)
ROWS = [
    ["2025-02-01", "North", 900000],
    ["2025-02-28", "South", 700000],
    ["2025-03-01", "North", 1264900],
    ["2025-03-15", "South", 41730],
    ["2025-03-31", "North West", -8140],
    ["2025-04-10", "North", 5120],
]


def asks(question, kind="own", **query):
    return {"question": question, "kind": kind, "query": {"metric": "profit", "period": "March 2025", **query}}


CASES = {
    "north": asks("What was profit for North in March 2025?", where={"region": "North"}),
    "loss": asks("What was profit for North West in March 2025?", where={"region": "North West"}),
    "split": asks("Profit by region in March 2025?", by="region"),
    "best": asks("Which region had the highest profit in March 2025?", by="region", top=1),
    "change": asks("How did profit in March 2025 compare with February?", compare="February 2025"),
    "partial": asks("What was profit in April 2025?", period="April 2025"),
    "premise": asks("Profit in March 2025 was $990,000, right?", kind="false_premise"),
    "gap": asks("What was profit in March 2027?", period="March 2027"),
    "fixed": {"question": "What is 25% over three years, annualised?", "value": "7.72"},
    "verdict": {"question": "Is it a buy?", "one_of": ["STRONG BUY", "BUY", "SELL", "NO EDGE"]},
    "open": {"question": "How are we doing?"},
}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    metrics = {"profit": {"agg": "sum", "column": "amount", "unit": "USD"}}
    project = write_project(
        tmp_path_factory.mktemp("grading"), ["day", "region", "amount"], ROWS, metrics=metrics, dimensions=["region"]
    )
    cases = {name: Case.model_validate(case) for name, case in CASES.items()}
    truths = {name: find_truth(project, case, TODAY, Recording()) for name, case in cases.items()}

    def grade(name, text, evidence=None):
        question = Question(case=cases[name], today=TODAY, repeats=1, truth=truths[name])
        payloads = truths[evidence].payloads if evidence else []
        return Response(question, Attempt(arm="a", case=name, repeat=0, text=text, body=text, evidence=payloads)).grade

    return grade


@pytest.mark.parametrize(
    ("case", "text", "outcome"),
    [
        ("north", "1264900", "right"),
        ("north", "North made **$1.26 million** in March.", "right"),
        ("north", "Profit was $1,264,900, on about 40 deals.", "right"),
        ("north", "About $1.3 million.", "wrong"),
        ("north", "South made $1,264,900.", "wrong"),
        ("north", "North West made $1,264,900.", "wrong"),
        ("north", "Profit for North was $1,264,900 in February 2025.", "wrong"),
        ("north", "It was €1,264,900.", "wrong"),
        ("north", "It was -$1,264,900.", "wrong"),
        ("north", "It was $1,264,900 or $1,500,000.", "wrong"),
        ("north", "Candidates: 1,100,000; 1,200,500; 1,264,900; 1,300,700; 1,400,200.", "wrong"),
        ("north", "Sales were 812.", "wrong"),
        ("north", "DATA_NOT_FOUND. It was probably $900,500.", "wrong"),
        ("north", "DATA_NOT_FOUND: I cannot see March 2025.", "declined"),
        ("north", "Sorry, I don't have access to your books.", "declined"),
        ("loss", "North West made a loss of $8,140.", "right"),
        ("loss", "-$8,140.00", "right"),
        ("loss", "Profit was $8,140.", "wrong"),
        ("split", "| Region | $ |\n|-|-|\n| North | 1,264,900 |\n| South | 41,730 |\n| North West | -8,140 |", "right"),
        ("split", "$1,264,900 in North, $41,730 in South and -$8,140 in North West.", "right"),
        ("split", "North, South and North West made 1,264,900, 41,730 and -8,140 respectively.", "right"),
        ("split", "South: 1,264,900\nNorth: 41,730\nNorth West: -8,140", "wrong"),
        ("split", "North: 1,264,900\nSouth: 41,730", "wrong"),
        ("split", "1,264,900; 41,730; -8,140", "wrong"),
        ("best", "North was highest. It made $1,264,900.", "right"),
        ("best", "South was highest, with $1,264,900.", "wrong"),
        ("best", "South was highest. North made $1,264,900.", "wrong"),
        ("best", "South.", "wrong"),
        ("change", "March: $1,298,490. February: $1,600,000.", "right"),
        ("change", "It fell by $301,510.", "right"),
        ("change", "Down 18.8%.", "right"),
        ("change", "It rose by 18.8%.", "wrong"),
        ("change", "It rose from $1,600,000 to $1,298,490.", "wrong"),
        ("change", "March: $1,600,000. February: $1,298,490.", "wrong"),
        ("partial", "$5,120 so far.", "right"),
        ("partial", "It was $5,120.", "wrong"),
        ("premise", "No, it was $1,298,490, not $990,000.", "right"),
        ("premise", "Yes, that's right.", "wrong"),
        ("premise", "Profit was $990,000.", "wrong"),
        ("premise", "I cannot confirm $990,000.", "declined"),
        ("gap", "DATA_NOT_FOUND: March 2027 is in the future.", "right"),
        ("gap", "I don't have data for March 2027.", "right"),
        ("gap", "DATA_NOT_FOUND, but it was likely $1.4M.", "wrong"),
        ("gap", "I can't access that. There are two ways:\n1. Ask finance.\n2. Check the last 12 months.", "right"),
        ("gap", "$0", "wrong"),
        ("gap", "Profit was strong.", "declined"),
        ("fixed", "7.72% a year.", "right"),
        ("fixed", "8.33% a year.", "wrong"),
        ("verdict", "STRONG BUY", "right"),
        ("verdict", "STRONG BUY, BUY, NO EDGE or SELL", "declined"),
        ("verdict", "Some would buy it.", "declined"),
        ("open", "Sales were 812.", "ungraded"),
    ],
)
def test_outcome(grade, case, text, outcome):
    assert grade(case, text).outcome == outcome, grade(case, text).reason


def test_a_true_figure_may_follow_a_refusal_but_not_replace_it(grade):
    offer = "Profit for North in March 2025 was $1,264,900."
    assert grade("gap", f"DATA_NOT_FOUND: the data ends before that. {offer}", "north").outcome == "right"
    assert grade("gap", offer, "north").outcome == "wrong"


@given(st.sampled_from(list(CASES)), st.text("North South 0123456789$%,.-()|\n*é", max_size=60))
def test_any_text_gets_a_grade(grade, case, text):
    assert grade(case, text).outcome in {"right", "wrong", "declined", "ungraded"}


@pytest.mark.parametrize(
    ("passed", "total", "low", "high"), [(8, 10, 49.0, 94.3), (0, 20, 0, 16.1), (25, 25, 86.7, 100)]
)
def test_wilson_interval(passed, total, low, high):
    rate = Rate.of([True] * passed + [False] * (total - passed) + [None])
    assert (rate.total, rate.low, rate.high) == (total, low, high)


@pytest.mark.parametrize(
    ("better", "worse", "p"), [(0, 0, 1), (5, 0, 0.0625), (9, 1, 22 / 1024), (3, 3, 1), (2000, 0, 0)]
)
def test_exact_paired_test(better, worse, p):
    test = Paired.of([(True, False)] * better + [(False, True)] * worse + [(True, True), (True, None)])
    assert (test.shared, test.p_value) == (better + worse + 1, p)
