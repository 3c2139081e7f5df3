"""Check a text against payloads."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from grounding_kit.verify.plain import find_amounts
from grounding_kit.verify.verdict import Claim, Verdict


def _numbers(data: Any) -> Iterator[Decimal]:
    if isinstance(data, Mapping | list):
        for item in data.values() if isinstance(data, Mapping) else data:
            yield from _numbers(item)
    elif isinstance(data, Decimal | int | float):
        yield abs(Decimal(str(data)))


def verify(text: str, evidence: Iterable[Any], *, question: str = "", today: date | None = None) -> Verdict:
    known = [n for item in evidence for n in _numbers(item if isinstance(item, Mapping) else item.to_dict())]
    claims = []
    for amount in find_amounts(text):
        held = any(amount.matches(n) or amount.matches(-n) for n in known)
        reason = None if held else "No payload has this value."
        claims.append(Claim(amount.text, amount.start, amount.end, "amount", held, reason=reason))
    return Verdict(all(claim.supported for claim in claims), claims)
