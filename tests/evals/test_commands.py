"""The commands, against a chat-completions server on loopback."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grounding_kit import ConfigError
from grounding_kit.cli.app import build_app
from tests.evals.projects import monthly_cases, write_cases
from tests.evals.scripted import REFUSAL, Oracle
from tests.servers import Response
from tests.support import kit


def completion(message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    return {"id": "1", "object": "chat.completion", "created": 1, "model": "mock", "choices": [choice]}


@pytest.fixture
def server(api, sales):
    """Right with tools and inventing without, but for what `faults` holds by month."""
    write_cases(sales, monthly_cases(4))
    oracle = Oracle(sales)

    def answer(request):
        sent = json.loads(request.body)
        question = next(message["content"] for message in sent["messages"] if message["role"] == "user")
        if fault := mock.faults.get(question.split()[-2]):
            return fault
        if "tools" not in sent:
            return completion({"content": "It was $812."})
        if sent["messages"][-1]["role"] == "tool":
            return completion({"content": oracle.answer(question)})
        name, arguments = oracle.call(question)
        call = {"id": "c", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        return completion({"tool_calls": [call]})

    mock = api(answer)
    mock.faults = {}
    mock.run = ["eval", "run", "--project", sales.root, "--model", "compatible:mock", "--base-url", mock.url]
    return mock


def invoke(*arguments):
    return CliRunner().invoke(build_app(["eval"]), list(map(str, arguments)), catch_exceptions=False)


def test_a_run_prints_one_json_document_and_treats_both_arms_alike(server):
    run = kit(*server.run, "--limit", 2, "--repeats", 2, "--json")
    assert run.code == 0, run.err
    counts = {
        name: [arm[key] for key in ("right", "wrong", "declined", "errors")] for name, arm in run.json["arms"].items()
    }
    assert counts == {"bare": [0, 2, 0, 0], "tooled": [2, 0, 0, 0]}
    assert Path(run.json["report"]).is_file()
    assert "tooled: 4/4 answers" in run.err
    sent = [json.loads(request.body) for request in server.requests]
    base_prompt = sent[0]["messages"][0]["content"]
    assert "DATA_NOT_FOUND" in base_prompt and "2024-05-14" in base_prompt
    assert all(one["messages"][0]["content"].startswith(base_prompt) and one["temperature"] == 0.7 for one in sent)


def test_a_lasting_rate_limit_exits_3_and_leaks_no_key(server, sales, monkeypatch):
    monkeypatch.setenv("GROUNDING_COMPATIBLE_API_KEY", "CANARY-9-key")
    server.faults["March"] = Response({"error": {"message": "CANARY-9-key is busy"}}, 429, {"retry-after-ms": 1})
    result = invoke(*server.run, "--json", "--min-right", 100)
    assert result.exit_code == 3
    assert json.loads(result.stdout)["arms"]["tooled"]["errors"] == 1
    assert "incomplete" in result.stderr
    saved = [path.read_text("utf-8") for path in sales.state.glob("runs/*/*")]
    assert not any("CANARY-9" in text for text in [result.output, *saved])


def test_thresholds_and_a_baseline_set_the_exit_code(server, sales, tmp_path):
    good = tmp_path / "good"
    assert invoke(*server.run, "--min-right", 100, "--max-wrong", 0, "--min", "dated=100", "--out", good).exit_code == 0
    server.faults["March"] = completion({"content": REFUSAL})
    worse = invoke(*server.run, "--arms", "tooled", "--baseline", good)
    assert (worse.exit_code, "Worse: Mar." in worse.stdout) == (1, True)
    asked = len(server.requests)
    for flags, code in [
        ([], 0),
        (["--min-right", 75], 0),
        (["--min-right", 76], 1),
        (["--min", "honest=50"], 1),
        (["--baseline", good / "report.json", "--max-drop", 25], 0),
    ]:
        assert invoke("eval", "report", "--project", sales.root, *flags).exit_code == code, flags
    assert len(server.requests) == asked


def test_generate_says_what_it_kept(sales):
    write_cases(sales, monthly_cases(2))
    result = json.loads(invoke("eval", "generate", "--project", sales.root, "--size", 7, "--json").stdout)
    assert (result["generated"], result["kept"]) == (7, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report"], "no saved run"),
        (["report", "."], "holds no saved run"),
        (["run", "--cases", "missing.yaml"], "no eval set at missing.yaml"),
        (["run", "--arms", "bare,toled"], "Did you mean 'tooled'"),
        (["run", "--min", "datd=90"], "Did you mean 'dated'"),
        (["run", "--min", "dated"], "CRITERION=PERCENT"),
        (["run", "--min-right", "0.8"], "Write 80"),
        (["run", "--baseline", "nowhere"], "not a saved report"),
        (["run", "--resume"], "Leave out --resume"),
    ],
)
def test_a_mistake_names_its_fix(sales, arguments, message):
    write_cases(sales, monthly_cases(1))
    with pytest.raises(ConfigError, match=message):
        invoke("eval", *arguments, "--project", sales.root)
