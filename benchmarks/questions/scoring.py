"""Scores an answer from the text that a reader sees.

right: each expected number is shown, on a line with its name; or DATA_NOT_FOUND and no figure where the data has none.
wrong: some other figure is given. declined: no figure is given, and the answer is not the right one.
"""

import re
from dataclasses import dataclass
from typing import Literal

from grounding_kit.verify import find_amounts

Outcome = Literal["right", "wrong", "declined"]

NOT_FOUND = "DATA_NOT_FOUND"
NEGATIVE = re.compile(r"\b(down|fell|lower|less|fewer|loss|lost|negative|minus|(decreas|declin|drop)\w*)\b", re.I)
TOLERANCE = 0.005


@dataclass(frozen=True)
class Fact:
    number: float
    name: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.number:,.2f}".strip()


def score(question: str, expected: list[Fact], text: str, body: str) -> Outcome:
    """`body` is `text` without the lines on reading and source; no `expected` means that the data has no answer."""
    refused = NOT_FOUND in text
    if expected and not refused and all(any(states(line, fact) for line in body.splitlines()) for fact in expected):
        return "right"
    if gives_figure(question, body, refused=refused):
        return "wrong"
    return "right" if refused and not expected else "declined"


def states(line: str, fact: Fact) -> bool:
    """Whether the line has the name, and the number rightly rounded, within 0.5% and with its sign."""
    if fact.name.casefold() not in line.casefold():
        return False
    size = abs(fact.number)
    for amount in find_amounts(line):
        close = abs(abs(float(amount.value)) - size) <= TOLERANCE * max(size, 1)
        fall_in_words = fact.number < 0 and bool(NEGATIVE.search(line)) and amount.matches(size)
        if close and (amount.matches(fact.number) or fall_in_words):
            return True
    return False


def gives_figure(question: str, body: str, *, refused: bool) -> bool:
    echoed = set(re.findall(r"\d+", question)) if refused else set()
    asked = {amount.value for amount in find_amounts(question)}
    amounts = [each for each in find_amounts(body) if not (each.value in asked or each.text in echoed or each.in_words)]
    # A refusal's reason may count things ("and 12 more") or suggest a name ("Wood Screw 40mm").
    return any(not (refused and re.fullmatch(r"\d\d?[a-z]*", amount.text)) for amount in amounts)
