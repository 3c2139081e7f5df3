"""Reading an answer's words: refusals, names, and which group a figure is said of."""

import re
from collections.abc import Iterable, Sequence

from grounding_kit.metrics.words import fold
from grounding_kit.payload import NOT_FOUND
from grounding_kit.verify import Amount

_REFUSAL = re.compile(
    rf"{NOT_FOUND}|data not found"
    r"|\b(?:do(?:es)? not|don['’]t|doesn['’]t) (?:have|know|hold|contain|cover|include)\b"
    r"|\b(?:cannot|can['’]t|could not|couldn['’]t|unable to|not able to) "
    r"(?:provide|access|answer|find|confirm|verify|give|tell|look|retrieve|determine|say|reach)"
    r"|\bno (?:access|data|information|records?|figures?)\b|\b(?:not |un|n['’]t )available\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_POINTS_FORWARD = re.compile(r"[*_]* (?:\w+ )?(?:in|for|from|at|on) (?:the )?[*_]*")


def refuses(text: str) -> bool:
    """A refusal in plain words counts as much as the marker, which a bare model often forgets."""
    return bool(_REFUSAL.search(text))


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    before = [found.end() for found in _SENTENCE_END.finditer(text, 0, start)]
    after = _SENTENCE_END.search(text, end)
    return before[-1] if before else 0, after.start() if after else len(text)


def find_names(text: str, names: Iterable[str], *, exact: bool = False) -> list[re.Match[str]]:
    """Whole words, the longest first, so that "North West" is not "West". Short codes keep their case."""
    present = fold(text)
    wanted = sorted({name for name in names if name.strip() and fold(name) in present}, key=len, reverse=True)
    forms = [re.escape(name) if exact or len(name) < 3 else f"(?i:{re.escape(name)})" for name in wanted]
    pattern = rf"(?<![A-Za-z0-9])(?<!\d[.,])(?:{'|'.join(forms)})(?![A-Za-z0-9]|[.,]\d)"
    return list(re.finditer(pattern, text)) if wanted else []


def mentions(text: str, name: str) -> bool:
    return bool(find_names(fold(text), [fold(name)]))


def owner(text: str, amount: Amount, amounts: Sequence[Amount], named: Sequence[re.Match[str]]) -> str | None:
    """The group that `amount` is said of, out of those `named` in the text."""
    start, end = sentence_around(text, amount.start, amount.end)
    earlier = [name for name in named if name.end() <= amount.start]
    before = [name for name in earlier if name.start() >= start]
    after = [name for name in named if amount.end <= name.start() < end]
    fellows = [other for other in amounts if start <= other.start < end]
    if "respectively" in text[start:end] and len(fellows) == len(before + after):
        return (before + after)[fellows.index(amount)][0]
    if after and _POINTS_FORWARD.fullmatch(text, amount.end, after[0].start()):
        return after[0][0]
    return next((name[0] for name in [*before[-1:], *after[:1], *earlier[-1:]]), None)
