from grounding_kit.verify import verify


def test_a_word_of_the_metrics_name_tells_no_direction():
    payload = {"status": "ok", "as_of": "2026-03-31", "data_source": "bill", "metric": "contracted_cost", "value": 2}
    assert verify("Contracted cost was 2.", [payload]).verified
    assert not verify("Cost contracted by 2.", [payload]).verified
