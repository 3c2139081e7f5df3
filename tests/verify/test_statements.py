"""Statements as analysts and models write them: no false one may pass."""

import pytest

from grounding_kit.verify import verify
from tests.verify.corpus import EVIDENCE, statements


def misjudged(name, truth):
    texts = [text for evidence, text, is_true in statements() if (evidence, is_true) == (name, truth)]
    assert texts
    return {text for text in texts if verify(text, EVIDENCE[name]).verified != truth}


@pytest.mark.parametrize("name", EVIDENCE)
def test_no_false_statement_passes(name):
    assert not misjudged(name, False)


@pytest.mark.parametrize("name", EVIDENCE)
def test_true_statements_pass(name):
    assert not misjudged(name, True)


def test_each_claim_is_placed_in_the_text_and_gives_its_fact_or_reason():
    for name, text, _ in statements("batch2.txt"):
        for claim in verify(text, EVIDENCE[name]).claims:
            assert text[claim.start : claim.end] == claim.text
            assert claim.fact if claim.supported else claim.reason
