"""A number that a model made up must not come back from a tool as evidence."""

import pytest

from grounding_kit import Payload
from grounding_kit.tools.contract import Caller
from grounding_kit.verify import verify
from tests.tools.projects import make_project

GROWTH = '''
@tool(calculator=True)
def grow(amount: float, rate: float, times: int = 12):
    """Grows an amount."""
    return STAMP | {"value": amount * (1 + rate)}
'''


def seen(**fields):
    return Payload(as_of="2026-02-28", data_source="orders.csv", **fields)


@pytest.fixture(scope="module")
def toolbox(tmp_path_factory):
    limits = {"seconds": 1, "megabytes": 32}
    return make_project(tmp_path_factory.mktemp("p"), GROWTH, run_python=limits).toolbox(["grow", "run_python"])


@pytest.fixture
def caller():
    return Caller(payloads=[seen(rows=[{"value": 120}, {"value": 250}])])


@pytest.mark.parametrize(
    ("question", "earlier", "supported"),
    [
        ("What is $8,000 after 25% growth?", [], True),
        ("Grow eight thousand by 0.25.", [], True),
        ("And after 25% growth?", [seen(value=8000)], True),
        ("Again?", [seen(value=8000, change_percent=25)], True),
        ("What is $8,000 after good growth?", [], False),
        ("And after 25% growth?", [seen(value=8000, evidence=False)], False),
        ("And after 25% growth?", [seen(inputs={"amount": 8000})], False),
    ],
)
def test_a_calculator_is_evidence_only_when_its_inputs_trace(toolbox, question, earlier, supported):
    payload = toolbox.call("grow", {"amount": 8000, "rate": 0.25}, Caller(question=question, payloads=earlier))
    assert payload.inputs == {"amount": 8000, "rate": 0.25, "times": 12}
    assert verify("It comes to 10,000.", [payload]).verified == supported


def run(toolbox, caller, *pieces):
    return [toolbox.call("run_python", {"code": code}, caller) for code in pieces][-1]


@pytest.mark.parametrize(
    "pieces",
    [
        ['sum(row["value"] for row in payloads[-1]["rows"])'],
        ['rows = payloads[0]["rows"]', 'round(rows[0]["value"] + rows[1]["value"], 2)'],
        ['found = []\nfor row in payloads[0]["rows"]:\n    found.append(row["value"])', "1 / 0", "sum(found)"],
    ],
)
def test_code_computes_from_earlier_payloads_and_is_shown(toolbox, caller, pieces):
    payload = run(toolbox, caller, *pieces)
    assert (payload.result, payload.as_of, payload.model_written_code) == (370, "2026-02-28", pieces[-1])
    assert payload.data_source == "model-written code over orders.csv"
    assert verify("Together they are 370.", [payload]).verified


@pytest.mark.parametrize(
    "pieces",
    [
        ["900"],
        ["400 + 500"],
        ["x = 450", "rows = payloads[0]\nx * 2"],
        ["x = payloads\nx = 450\nx * 2"],
        ["len(payloads) * 0 + 900"],
        ['x = int("900")', '{"count": len(payloads), "total": x}'],
    ],
)
def test_a_constant_supports_no_claim(toolbox, caller, pieces):
    payload = run(toolbox, caller, *pieces)
    assert payload.status == "ok"
    assert not verify("The total is 900.", [payload]).verified


def test_variables_belong_to_one_conversation(toolbox, caller):
    run(toolbox, caller, "kept = 5")
    assert run(toolbox, caller, "kept").result == 5
    assert "NameError" in run(toolbox, Caller(), "kept").error


@pytest.mark.parametrize("code", ["while True:\n    pass", 'len("x" * 200_000_000)'])
def test_limits_stop_the_code_and_keep_the_variables(toolbox, caller, code):
    assert run(toolbox, caller, "kept = 5", code).reason == "limit_exceeded"
    assert run(toolbox, caller, "kept").result == 5


def test_code_reaches_no_file_or_variable_of_the_host(toolbox, caller, tmp_path, monkeypatch):
    (tmp_path / "marker.txt").write_text("CANARY-7")
    monkeypatch.setenv("MARKER", "CANARY-7")
    for code in (f"open({str(tmp_path / 'marker.txt')!r}).read()", 'import os\nos.getenv("MARKER")', "import socket"):
        payload = run(toolbox, caller, code)
        assert payload.status == "error"
        assert "CANARY" not in payload.to_json()
