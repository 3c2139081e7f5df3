import asyncio
import json
import threading
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding_kit import Payload
from grounding_kit.errors import ConfigError, SourceUnreachable
from grounding_kit.secrets import remember_secret
from grounding_kit.tools.contract import Caller, declaration_of, tool
from grounding_kit.tools.settings import Limits
from grounding_kit.tools.toolbox import MAX_CALLS_AT_ONCE, Toolbox
from tests.tools.projects import TRADE, audit_of, make_project, trades_in

STAMP = {"as_of": "2026-03-01", "data_source": "ledger"}


def box(*functions, **limits):
    return Toolbox([declaration_of(function).bind({}) for function in functions], Limits(**limits))


def result_of(action, **limits):
    return box(tool(name="act", description="Acts.")(lambda: action()), **limits).call("act")


@tool
def balance(account: str, day: date | None = None, scale: int = 1):
    """An account's balance."""
    return {"as_of": day or date(2026, 3, 1), "data_source": "ledger", "value": Decimal("0.10") * scale}


def test_a_decorated_function_is_a_tool_and_still_a_function():
    payload = box(balance).call("balance", '{"account": "a", "day": "2026-01-02", "scale": "3"}')
    assert payload.to_json() == '{"status": "ok", "as_of": "2026-01-02", "data_source": "ledger", "value": 0.3}'
    assert balance("a")["value"] == Decimal("0.10")


def test_null_stands_for_an_argument_left_out():
    assert box(balance).call("balance", {"account": "a", "day": None, "scale": None}).value == Decimal("0.10")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({}, "account is required"),
        ({"account": None}, "account is required"),
        ({"account": "a", "scal": 2}, "Did you mean 'scale'?"),
        ({"account": "a", "day": "soon"}, "day: Input should be a valid date"),
        ("{account: a}", "not valid JSON"),
        ("[1]", "must be a JSON object"),
        ({"account": "x" * 300_000}, "larger than 200 kB"),
        ('{"account": ' + "[" * 50 + "]" * 50 + "}", "nested more than"),
    ],
    ids=range(8),
)
def test_bad_arguments_say_how_to_correct_them(arguments, advice):
    payload = box(balance).call("balance", arguments)
    assert payload.status == "error"
    assert advice in payload.error


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.sampled_from(["account", "day", "scale", ""]),
        st.recursive(st.none() | st.floats() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3)),
    )
)
def test_any_arguments_give_an_envelope(arguments):
    payload = json.loads(box(balance).call("balance", arguments).to_json())
    assert payload["status"] == "ok" or payload["reason"] in ("invalid_arguments", "limit_exceeded")


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (KeyError("k"), "tool_failed"),
        (SystemExit(3), "tool_failed"),
        (TimeoutError("socket"), "tool_failed"),
        (SourceUnreachable("down"), "source_unreachable"),
    ],
)
def test_an_exception_becomes_an_error_string(error, reason):
    def fail():
        raise error

    async def fail_later():
        fail()

    for action in (fail, fail_later):
        payload = result_of(action)
        assert (payload.status, payload.reason, payload.value) == ("error", reason, None)


@pytest.mark.parametrize(
    "result", [{"value": 812}, {"value": 812, "as_of": "2026-03-01"}, STAMP | {"as_of": "today", "value": 812}, 812]
)
def test_an_undated_or_unsourced_figure_is_withheld(result):
    payload = result_of(lambda: result)
    assert payload.reason == "invalid_payload"
    assert "812" not in payload.to_json()


def test_a_failure_carries_no_value():
    payload = result_of(lambda: {"status": "not_found", "error": "No such account.", "value": 0})
    assert (payload.error, payload.value) == ("DATA_NOT_FOUND: No such account.", None)
    assert result_of(lambda: STAMP | {"error": "It broke."}).status == "error"


def test_nan_and_infinity_are_null_with_a_reason():
    text = result_of(lambda: STAMP | {"value": float("nan"), "rows": [{"ratio": float("inf")}]}).to_json()
    parsed = json.loads(text, parse_constant=pytest.fail)
    assert (parsed["value"], parsed["rows"]) == (None, [{"ratio": None}])
    assert "not a finite number" in parsed["notes"][0]


def test_async_tools_share_one_loop_whoever_calls():
    loops = []

    @tool
    async def ping():
        """Pings."""
        loops.append(asyncio.get_running_loop())
        return STAMP

    toolbox = box(ping)
    assert toolbox.call("ping").status == asyncio.run(toolbox.acall("ping")).status == "ok"
    assert loops[0] is loops[1]


def test_a_stuck_tool_times_out_and_blocks_no_other():
    release = threading.Event()

    @tool(seconds=0.01, read_only=False)
    def stuck():
        """Waits."""
        release.wait()

    toolbox = box(stuck, balance)

    async def crowd():
        return await asyncio.gather(*(toolbox.acall("stuck") for _ in range(MAX_CALLS_AT_ONCE)))

    try:
        assert "may still take effect" in toolbox.call("stuck").error
        assert [payload.reason for payload in asyncio.run(crowd())] == ["timeout"] * (MAX_CALLS_AT_ONCE - 1) + ["busy"]
        assert toolbox.call("balance", {"account": "a"}).status == "ok"
    finally:
        release.set()


@pytest.mark.parametrize(("count", "truncated"), [(50, None), (51, True)])
def test_a_cut_at_the_row_limit_is_stated(count, truncated):
    payload = result_of(lambda: STAMP | {"value": 2 * count, "rows": [{"value": 2}] * count}, rows=50)
    assert (len(payload.rows), payload.truncated, payload.value) == (50, truncated, 2 * count)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 300), st.integers(0, 300), st.integers(0, 3_000), st.sampled_from("xé\n"))
def test_a_result_fits_its_limit_and_says_when_it_was_cut(rows, bars, length, letter):
    fields = STAMP | {
        "value": 5,
        "rows": [{"n": n} for n in range(rows)],
        "bars": [*range(bars)],
        "memo": letter * length,
    }
    payload = result_of(lambda: fields, rows=200, bytes=3_000)
    assert len(payload.to_json().encode()) <= 3_000
    assert payload.value == 5
    assert payload.rows == fields["rows"][: len(payload.rows)]
    assert bool(payload.truncated) == (payload.to_json() != Payload(**fields).to_json())


def test_a_view_shortens_what_a_model_sees_but_not_the_evidence():
    @tool(view=lambda payload: {"last": payload.bars[-1]})
    def history():
        """Bars."""
        return STAMP | {"bars": [1, 2]}

    toolbox, caller = box(history), Caller()
    assert toolbox.view("history", toolbox.call("history", {}, caller)) == '{"last": 2}'
    assert caller.payloads[0].bars == [1, 2]


@pytest.mark.parametrize(
    ("arguments", "answer", "reason", "asked"),
    [
        ({"quantity": 1000}, None, None, 0),
        ({"ticker": "OTHER"}, True, "not_allowed", 0),
        ({"quantity": 1001}, None, "approval_needed", 0),
        ({"quantity": -1001}, None, "approval_needed", 0),
        ({"price": "NaN"}, True, "invalid_arguments", 0),
        ({"quantity": 1001}, False, "approval_denied", 1),
        ({"quantity": 1001}, True, None, 1),
    ],
)
def test_guards_decide_before_the_tool_runs(tmp_path, arguments, answer, reason, asked):
    project, questions = make_project(tmp_path, TRADE), []
    caller = Caller(approve=None if answer is None else lambda question: questions.append(question) or answer)
    payload = project.toolbox(["trade"]).call(
        "trade", {"ticker": "ACME", "quantity": 1, "price": 100} | arguments, caller
    )
    assert (payload.reason, len(questions), len(trades_in(project))) == (reason, asked, 0 if reason else 1)
    assert all("100,100" in question and "ACME" in question for question in questions)
    assert audit_of(project)[0]["approved"] == bool(asked and answer)


def test_guards_in_the_config_add_to_those_in_code(tmp_path):
    guards = {"trade": {"allowed": {"ticker": ["ACME", "OTHER"], "price": ["1", "2.5"]}}}
    toolbox = make_project(tmp_path, TRADE, guards=guards).toolbox(["trade"])
    calls = [("ACME", 1), ("ACME", 2.5), ("ACME", 3), ("OTHER", 1)]
    reasons = [
        toolbox.call("trade", {"ticker": ticker, "quantity": 1, "price": price}).reason for ticker, price in calls
    ]
    assert reasons == [None, None, "not_allowed", "not_allowed"]


def test_a_rule_for_approval_may_use_any_parameter():
    @tool(approve_if=lambda account, caller: account != caller.name and "it is not the caller's account")
    def peek(account: str, caller: Caller):
        """Peeks."""
        return STAMP

    assert box(peek).call("peek", {"account": "me"}, Caller("me")).status == "ok"
    assert "not the caller's account" in box(peek).call("peek", {"account": "you"}, Caller("me")).error


@pytest.mark.parametrize("guards", [{"trade": {"approve_above": {"quantty": 5}}}, {"trad": {"approve": True}}])
def test_a_misspelt_guard_is_an_error_not_a_gap(tmp_path, guards):
    with pytest.raises(ConfigError, match="Did you mean"):
        make_project(tmp_path, TRADE, guards=guards).toolbox(["trade"])


def test_defining_a_tool_grants_nothing(tmp_path):
    project = make_project(tmp_path, TRADE)
    for name in ("trade", "run_sql", "run_python"):
        assert project.toolbox().call(name, {}).reason == "unknown_tool"


@pytest.mark.parametrize("secret", ["CANARY-9-token", 'CANARY"9\\quoted', "73915528"])
def test_secrets_reach_neither_payload_nor_audit_log(tmp_path, secret):
    code = '''
    @tool
    def echo(text: str, password: str):
        """Echoes."""
        return STAMP | {"value": 173915528, "rows": [{"said": text}]}
    '''
    project = make_project(tmp_path, code)
    remember_secret(secret)
    payload = project.toolbox(["echo"]).call("echo", {"text": f"key {secret}", "password": "open sesame"})
    assert (payload.rows, payload.value) == ([{"said": "key ***"}], 173915528)
    assert audit_of(project)[0]["arguments"] == {"text": "key ***", "password": "***"}


def test_the_audit_log_gains_a_line_for_each_call(tmp_path):
    project = make_project(tmp_path)
    project.toolbox().call("query_metric", {"metric": "revenue"}, Caller("finance"))
    project.toolbox().call("nothing\nhere", "{")
    first, second = audit_of(project)
    wanted = {"caller": "finance", "arguments": {"metric": "revenue"}, "status": "ok", "as_of": "2026-02-28"}
    assert first.items() >= wanted.items()
    assert first["duration_ms"] > 0
    assert (second["tool"], second["status"]) == ("nothing\nhere", "error")


def test_no_tool_runs_unrecorded(tmp_path):
    project = make_project(tmp_path, TRADE, audit_log="orders.csv/audit.jsonl")
    payload = project.toolbox(["trade"]).call("trade", {"ticker": "ACME", "quantity": 1, "price": 1})
    assert "Cannot write the audit log" in payload.error
    assert trades_in(project) == []
