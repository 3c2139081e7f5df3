import json

import pytest

from tests.support import kit

PAYLOAD = {"status": "ok", "as_of": "2026-03-31", "data_source": "shop.db", "metric": "units", "value": 73}


@pytest.fixture
def evidence(tmp_path):
    path = tmp_path / "evidence.json"
    path.write_text(json.dumps([PAYLOAD]))
    return path


def test_a_bulleted_text_is_verified_as_json(evidence):
    run = kit("verify", "- We sold 73 units.", "--evidence", evidence, "--json")
    assert (run.code, run.json["verified"]) == (0, True)
    assert [(claim["text"], claim["fact"]) for claim in run.json["claims"]] == [("73", "units = 73")]


def test_standard_input_is_checked_against_a_saved_answer(evidence):
    evidence.write_text(json.dumps({"answer": "...", "evidence": [PAYLOAD]}))
    run = kit("verify", "-", "--evidence", evidence, stdin="We sold 74 units.")
    assert run.code == 1
    assert "No payload has 74. The evidence has units = 73." in run.out


@pytest.mark.parametrize("content", ["{not json", "[1, 2]"])
def test_unreadable_evidence_names_the_file(evidence, content):
    evidence.write_text(content)
    run = kit("verify", "73", "--evidence", evidence)
    assert run.code == 2
    assert "evidence.json" in run.err
