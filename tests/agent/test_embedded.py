"""The embedded runtime. The smallest sibling of the default model proves the plumbing, not the answers."""

import sys
from types import SimpleNamespace

import pytest

from grounding_kit import Agent, ModelUnreachable
from tests.agent.scripts import QUESTION, TODAY
from tests.servers import Response
from tests.support import kit

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.real_model
def test_a_real_model_answers_from_the_data(shop):
    run = kit(
        "ask", "How did EMEA do last month?", "--project", shop.root, "--model", SMALL, "--today", TODAY, "--json"
    )
    assert (run.code, run.json["model"]) == (0, SMALL)
    assert run.json["answer"].startswith("Revenue for region EMEA in November 2026 was $12,000.00.")


@pytest.mark.real_model
def test_a_real_model_fills_an_output_model(shop):
    output = Agent(shop, "structured", model=SMALL, today=TODAY).ask(QUESTION).output
    assert output.revenue == 12000
    assert 0 <= output.confidence <= 1


@pytest.mark.real_model
def test_a_real_model_answers_bare(shop):
    answer = Agent(shop, model=SMALL, bare=True).ask(QUESTION)
    assert answer.text and answer.output_tokens and not answer.evidence


def test_a_folder_that_holds_no_model_is_named(shop, tmp_path):
    run = kit("ask", QUESTION, "--project", shop.root, "--model", f"local:{tmp_path}")
    assert run.code == 3
    assert f"{tmp_path} is not a model" in run.err


def test_a_download_that_fails_says_how_to_name_another_model(shop, api, tmp_path):
    hub = {"HF_ENDPOINT": api(lambda request: Response("", 404)).url, "HF_HOME": str(tmp_path)}
    run = kit("ask", QUESTION, "--project", shop.root, "--model", "local:nobody/nothing", env=hub)
    assert run.code == 3
    assert "--model" in run.err


def test_a_platform_with_no_runtime_says_how_to_name_another_model(shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "mistralrs", None)
    with pytest.raises(ModelUnreachable, match=r"no build for this platform.*--model"):
        Agent(shop, model="local:any/model").ask(QUESTION)


def test_too_little_memory_is_told_before_loading(shop, tmp_path, monkeypatch):
    pytest.importorskip("mistralrs")
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1))
    with pytest.raises(ModelUnreachable, match=r"free memory.*--model"):
        Agent(shop, model=f"local:{tmp_path}").ask(QUESTION)


def test_a_hub_timeout_of_decades_does_not_stop_the_download(shop, api, tmp_path):
    asked = []

    def hub(request):
        asked.append(request.path)
        files = [{"type": "file", "path": "config.json", "size": 2, "oid": "0" * 40}]
        model = {"id": "some/model", "sha": "0" * 40, "siblings": [{"rfilename": "config.json"}]}
        return (
            Response("", 404) if "/resolve/" in request.path else Response(files if "/tree/" in request.path else model)
        )

    settings = {"HF_ENDPOINT": api(hub).url, "HF_HOME": str(tmp_path), "HF_HUB_ETAG_TIMEOUT": "1500000000"}
    run = kit("ask", QUESTION, "--project", shop.root, "--model", "local:some/model", env=settings)
    assert (run.code, "OverflowError" in run.err) == (3, False)
    assert any("/resolve/" in path for path in asked)
