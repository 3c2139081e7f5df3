"""Mending a mistyped word, where one known word is clearly meant."""

from dataclasses import replace
from itertools import groupby

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from grounding_kit.agent.question import english
from grounding_kit.agent.question.vocabulary import Vocabulary
from grounding_kit.agent.question.words import Word, root, singular


def correct(word: Word, vocabulary: Vocabulary) -> Word:
    """A changed letter often makes another name (Bolton, Boston), so short words may only drop, add or swap one."""
    typed = word.plain
    if len(typed) < 4 or not typed.isalpha() or root(typed) in english.MEASURES:
        return word
    allowed = 2 if len(typed) >= 10 else 1
    if doubled := [
        each
        for each in vocabulary.spellings
        if len(typed) > 5 and each[0] == typed[0] and _single(each) == _single(typed)
    ]:
        return replace(word, plain=doubled[0])
    near = process.extract(typed, vocabulary.spellings, scorer=OSA.distance, score_cutoff=allowed, limit=None)
    fitting = {
        singular(spelling): spelling
        for spelling, distance, _ in near
        if distance == near[0][1] and spelling[0] == typed[0] and _is_likely_slip(typed, spelling)
    }
    return replace(word, plain=fitting.popitem()[1]) if len(fitting) == 1 else word


def _single(word: str) -> str:
    """Without doubled letters: Morroco is Morocco."""
    return "".join(letter for letter, _ in groupby(word))


def _is_likely_slip(typed: str, meant: str) -> bool:
    if len(typed) == len(meant):
        return len(typed) >= 7 or sorted(typed) == sorted(meant)
    return max(len(typed), len(meant)) >= 5
