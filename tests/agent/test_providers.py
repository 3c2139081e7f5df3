"""Each provider's wire format, against mocks on loopback."""

import json
import socket

import pytest

from grounding_kit import Agent, ConfigError, ModelUnreachable
from tests.agent.scripts import ARGUMENTS, QUESTION, RIGHT, TODAY
from tests.servers import Response
from tests.support import kit

SIGNATURE = "b3BhcXVl"


def completion(message, prompt_tokens=900):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 9, "total_tokens": prompt_tokens + 9}
    return {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}


def chat_server(request, extra=None):
    if json.loads(request.body)["messages"][-1]["role"] == "tool":
        return completion({"content": RIGHT})
    function = {"name": "query_metric", "arguments": json.dumps(ARGUMENTS)}
    return completion({"tool_calls": [{"id": "c1", "type": "function", "function": function, **(extra or {})}]})


def responses_server(request):
    item = {"type": "function_call", "call_id": "c1", "name": "query_metric", "arguments": json.dumps(ARGUMENTS)}
    if b"function_call_output" in request.body:
        content = [{"type": "output_text", "text": RIGHT, "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
    output = [{"id": "i1", "status": "completed", **item}]
    return {"id": "r1", "object": "response", "created_at": 1, "model": "m", "status": "completed", "output": output}


def anthropic_server(request):
    block, stop = {"type": "tool_use", "id": "c1", "name": "query_metric", "input": ARGUMENTS}, "tool_use"
    if b"tool_result" in request.body:
        block, stop = {"type": "text", "text": RIGHT}, "end_turn"
    usage = {"input_tokens": 900, "output_tokens": 9}
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m", "stop_reason": stop, "usage": usage}
    return message | {"content": [block]}


def google_server(request):
    part = {"functionCall": {"name": "query_metric", "args": ARGUMENTS}, "thoughtSignature": SIGNATURE}
    if b"functionResponse" in request.body:
        if SIGNATURE.encode() not in request.body:
            return Response({"error": {"code": 400, "message": "missing thought_signature"}}, 400)
        part = {"text": RIGHT}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


@pytest.mark.parametrize(
    ("model", "server", "variable", "header", "forced"),
    [
        ("compatible:m", chat_server, "GROUNDING_COMPATIBLE_API_KEY", "authorization", True),
        ("openai:gpt-6.1-sol", responses_server, "OPENAI_API_KEY", "authorization", True),
        ("anthropic:claude-haiku-4-5", anthropic_server, "ANTHROPIC_API_KEY", "authorization", True),
        ("anthropic:claude-opus-5-5", anthropic_server, "ANTHROPIC_API_KEY", "authorization", False),
        ("google:gemini-3-pro", google_server, "GEMINI_API_KEY", "x-goog-api-key", True),
    ],
)
def test_a_question_goes_round_the_loop(shop, api, monkeypatch, model, server, variable, header, forced):
    monkeypatch.setenv(variable, "CANARY-key")
    mock = api(server)
    agent = Agent(shop, model=model, base_url=mock.url, today=TODAY)
    answer = agent.ask(QUESTION)
    assert (answer.body, answer.model) == (RIGHT, model)
    assert "CANARY-key" in {name.lower(): value for name, value in mock.requests[0].headers.items()}[header]
    first = json.loads(mock.requests[0].body)
    choice = json.dumps(first.get("tool_choice") or first.get("toolConfig"))
    assert any(word in choice for word in ("required", "any", "ANY", "query_metric")) == forced
    assert agent.ask(QUESTION).body == RIGHT


def test_a_compatible_server_never_sees_the_openai_key(shop, api, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "CANARY-openai")
    mock = api(chat_server)
    assert Agent(shop, model="compatible:m", base_url=mock.url, today=TODAY).ask(QUESTION).body == RIGHT
    assert not any("CANARY" in f"{request.headers}{request.body}" for request in mock.requests)


def test_an_opaque_field_on_a_compatible_servers_call_is_sent_back(shop, api):
    extra = {"extra_content": {"google": {"thought_signature": SIGNATURE}}}
    mock = api(lambda request: chat_server(request, extra))
    Agent(shop, model="compatible:m", base_url=mock.url, today=TODAY).ask(QUESTION)
    [call] = json.loads(mock.requests[1].body)["messages"][-2]["tool_calls"]
    assert call["extra_content"] == extra["extra_content"]


def test_a_key_in_the_environment_does_not_choose_a_hosted_model(shop, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "CANARY-openai")
    assert Agent(shop).model_name == "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"


def test_a_prompt_that_the_server_cut_is_an_error(shop, api):
    mock = api(lambda request: completion({"content": RIGHT}, prompt_tokens=2000))
    with pytest.raises(ModelUnreachable, match="context length") as raised:
        Agent(shop, model="compatible:m", base_url=mock.url).ask("word " * 8000)
    assert raised.value.reason == "context_exceeded"


def test_a_passing_rate_limit_is_retried(shop, api):
    busy = [Response({"error": {"message": "slow down"}}, 429, {"retry-after-ms": "1"})]
    mock = api(lambda request: busy.pop() if busy else chat_server(request))
    assert Agent(shop, model="compatible:m", base_url=mock.url, today=TODAY).ask(QUESTION).body == RIGHT


@pytest.mark.parametrize(
    ("status", "advice"),
    [(401, "Check GROUNDING_COMPATIBLE"), (404, "model's name"), (429, "rate limit"), (200, "log")],
)
def test_a_failure_says_what_to_check_and_hides_the_key(shop, api, status, advice):
    mock = api(lambda request: Response("<p>bad CANARY-key</p>", status, {"retry-after-ms": "1"}))
    options = ["--project", shop.root, "--model", "compatible:m", "--base-url", mock.url]
    run = kit("ask", QUESTION, *options, env={"GROUNDING_COMPATIBLE_API_KEY": "CANARY-key"})
    assert run.code == 3
    assert advice in run.err
    assert "CANARY" not in run.err + run.out


def test_a_server_that_is_not_running_is_named(shop):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        with pytest.raises(ModelUnreachable, match=f"at {url} cannot be reached"):
            Agent(shop, model="compatible:m", base_url=url).ask(QUESTION)


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("antropic:x", "Did you mean 'anthropic'"),
        ("openai:", "has no name"),
        ("openai:gpt-5", "Set OPENAI_API_KEY"),
        ("compatible:m", "--base-url"),
    ],
)
def test_a_misnamed_model_names_the_fix(shop, model, advice):
    with pytest.raises(ConfigError, match=advice):
        Agent(shop, model=model)


def test_ask_prints_one_json_document_and_traces_to_standard_error(shop, api):
    options = ["--model", "compatible:m", "--base-url", api(chat_server).url, "--today", TODAY, "--trace", "--json"]
    run = kit("ask", QUESTION, "--project", shop.root, *options)
    assert (run.code, run.json["model"], run.json["evidence"][0]["value"]) == (0, "compatible:m", 12000)
    assert run.json["answer"].startswith(RIGHT)
    assert all(claim["supported"] for claim in run.json["claims"])
    assert "→ query_metric" in run.err
    assert "supported by" in run.err


def test_chat_keeps_context_until_told_to_start_over(shop, api):
    mock = api(chat_server)
    options = ["--model", "compatible:m", "--base-url", mock.url, "--today", TODAY]
    run = kit("chat", "--project", shop.root, *options, stdin=f"{QUESTION}\nAgain?\n/new\n{QUESTION}\nexit\n")
    assert run.out.count(RIGHT) == 3
    assert [len(json.loads(request.body)["messages"]) for request in mock.requests] == [2, 4, 6, 8, 2, 4]
