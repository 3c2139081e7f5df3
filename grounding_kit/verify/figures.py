"""The fact behind an amount, or the reason that there is none."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain

from grounding_kit.verify import derived, units, words
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.binding import candidates, mismatch
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact
from grounding_kit.verify.subjects import Subject
from grounding_kit.verify.wording import Figure

_DOT_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_DOT_GROUPED_UNITS = (None, "EUR", "DKK", "NOK", "BRL")
Matched = Mapping[Clause, Fact]
"""The fact that each clause's amount was found to be."""


@dataclass(frozen=True)
class Finding:
    fact: Fact | None = None
    reason: str | None = None

    @classmethod
    def of(cls, fact: Fact, agrees: bool) -> Finding:
        return cls(fact) if agrees else cls(reason=f"The evidence has {fact}.")


def find(figure: Figure, readings: list[Subject], evidence: Evidence) -> Finding:
    """A payload's own figure under any of the readings comes before one that has to be worked out."""
    for subject in readings:
        for fact in evidence.counted(_near(figure.amount, subject, evidence)):
            if not _objection(figure, fact, subject, evidence):
                return Finding(fact)
    for subject in readings:
        if "future" not in subject.cues and (worked_out := _worked_out(figure, subject, evidence)):
            return Finding(worked_out)
    return Finding(reason=_reason(figure, readings[0], evidence))


def find_level(figure: Figure, readings: list[Subject], evidence: Evidence) -> Finding:
    """A level to watch is a figure of the evidence, whatever is said to cross it."""
    crossed = figure.amount.hedge in ("over", "under")
    level = replace(figure, amount=replace(figure.amount, hedge=None) if crossed else figure.amount, as_level=True)
    assets = [tuple(group for group in subject.groups if group.keys) for subject in readings]
    watched = find(level, [Subject(groups, cues=frozenset({"if"})) for groups in assets], evidence)
    return watched if watched.fact or crossed else find(figure, readings, evidence)


def find_range(ends: list[Figure], readings: list[Subject], evidence: Evidence) -> list[Finding]:
    """Its ends are two figures of the evidence, or one figure lies between them."""
    low, high = (find(end, [subject.cued("range") for subject in readings], evidence) for end in ends)
    if low.fact and high.fact and low.fact is not high.fact:
        return [low, high]
    plain = [replace(subject, cues=subject.cues - {"range"}) for subject in readings]
    bounds = [
        replace(end, amount=replace(end.amount, hedge=hedge))
        for end, hedge in zip(ends, ("over", "under"), strict=True)
    ]
    above, below = (find(bound, plain, evidence).fact for bound in bounds)
    is_narrow = abs(ends[1].amount.value) <= 2 * abs(ends[0].amount.value)
    if is_narrow and above and below and above.value == below.value and not above.scope.in_series:
        return [Finding(above)] * 2
    return [Finding.of(low.fact, False)] * 2 if low.fact and high.fact else [low, high]


def _objection(figure: Figure, fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    return (
        _misstated(figure, fact)
        or _miscast(figure, fact, subject)
        or mismatch(fact, subject, evidence)
        or _unranged(fact, subject, evidence)
        or _overstated(fact, subject, evidence)
    )


def _spellings(amount: Amount) -> list[Amount]:
    """1.730 is a thousand and more in much of Europe."""
    is_european = amount.scale == 1 and amount.unit in _DOT_GROUPED_UNITS and _DOT_GROUPED.search(amount.text)
    return [amount, replace(amount.scaled(Decimal(1000)), scale=Decimal(1))] if is_european else [amount]


def _near(amount: Amount, subject: Subject, evidence: Evidence) -> Iterator[Fact]:
    factors = {
        Decimal(1),
        *(units.conversion(amount.unit, unit) or Decimal(1) for unit in evidence.units if amount.unit),
    }
    factors |= {Decimal("0.01")} if amount.unit == units.PERCENT else set()
    bounds = [spelling.bounds() for spelling in _spellings(amount)]
    ranges = [
        evidence.sized(min(low, abs(amount.value)) * factor, max(high, abs(amount.value)) * factor)
        for low, high in bounds
        for factor in sorted(factors)
    ]
    named = candidates(subject, evidence)
    if sum(map(len, named)) < sum(map(len, ranges)):
        return chain.from_iterable(named)
    return chain.from_iterable(map(evidence.at, ranges))


def _in_units_of(amount: Amount, fact: Fact) -> Decimal | None:
    """The fact's value in the amount's unit, or None if it cannot be told in that unit."""
    unit, value = amount.unit, fact.value
    if amount.currencies:
        return value if fact.unit in amount.currencies or (fact.unit is None and _may_be_money(fact)) else None
    if unit == units.PERCENT and fact.unit is None:
        return (value * 100 if abs(value) <= 1 else value) if fact.names & words.RATES else None
    if unit is None:
        return None if fact.unit == units.PERCENT and fact.role != "value" else value
    if fact.unit is None:
        named = unit in fact.names or (unit == units.POINTS and not fact.names & words.SUMMED)
        return value if named or (unit not in (units.POINTS, units.TIMES) and not fact.names & words.SUMMED) else None
    factor = units.conversion(fact.unit, unit)
    return None if factor is None else value * factor


def _may_be_money(fact: Fact) -> bool:
    return fact.role != "count" and (
        not fact.names & (words.COUNTS | words.RATES)
        or bool(fact.names & {"value", "revenue", "cost", "price", "amount"})
    )


def _misstated(figure: Figure, fact: Fact) -> str | None:
    amount, value = figure.amount, _in_units_of(figure.amount, fact)
    if value is None:
        return "the unit differs"
    if not any(spelling.matches(value.copy_sign(amount.value)) for spelling in _spellings(amount)):
        return "the value differs"
    # A drawdown is a fall, whichever sign it is stored with.
    return _other_sign(figure, fact) if value and "drawdown" not in fact.names else None


def _other_sign(figure: Figure, fact: Fact) -> str | None:
    amount, move, is_negative = figure.amount, figure.move, fact.value < 0
    if amount.signed and (amount.value < 0) != is_negative:
        return "the sign differs"
    if fact.is_move and figure.as_change and move and (move.kind == "move" or (move.sense and not amount.signed)):
        return None if direction(move, fact) * fact.value > 0 else "it moved the other way"
    if fact.role == "change" and (move or amount.signed):
        return None
    is_loss = figure.is_loss and (is_negative or "loss" not in fact.names or "gain" in fact.names)
    return None if (is_loss or amount.value < 0) == is_negative else "the sign differs"


def direction(cue: Cue, fact: Fact) -> int:
    is_bad = fact.names & words.LOWER_IS_BETTER and not fact.names >= {"on", "time"}
    return -cue.sense if cue.valued and is_bad else cue.sense


def _miscast(figure: Figure, fact: Fact, subject: Subject) -> str | None:
    if fact.role == "count":
        counted = words.name_words(figure.noun) & fact.names or figure.amount.unit in fact.names
        return None if counted else "it is a count of rows"
    if fact.role == "input":
        return None
    if fact.role == "change":
        return None if figure.as_change else "the text gives it as a level"
    if not figure.as_level and not fact.is_move:
        return "the text gives it as a change"
    is_told_as_move = figure.as_change or figure.is_loss or subject.measures or subject.cues & {"move", "rank"}
    if "gain" in fact.names and not is_told_as_move:
        return "the text does not call it a gain"
    is_rate = fact.role == "value" and fact.unit == units.PERCENT and fact.scope.metric and "share" not in fact.names
    return "the text gives it as a share" if is_rate and "share" in subject.cues else None


def _overstated(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """A total is not the figure of "these three" rows of a cut list, nor of "each" group that it adds up."""
    scope = fact.scope
    if scope.in_row or fact.role != "value":
        return None
    if "listed" in subject.cues and evidence.payloads[scope.payload].get("truncated"):
        return "it also holds the rows that were cut"
    is_joint = len(subject.groups) > 1 and any(len(values) > 1 for values in scope.filters.values())
    return "it is of the groups together" if is_joint and "every" in subject.cues else None


def _unranged(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    is_ranged = "range" in subject.cues and fact.scope.in_row
    if not is_ranged or not mismatch(fact, replace(subject, cues=frozenset()), evidence):
        return None
    rows = [row for line in derived.timelines(subject, evidence) for row in line]
    values = [row.value for row in rows or evidence.series.get(fact.series, [fact])]
    return None if fact.value in (min(values), max(values)) else "it is no end of the range"


def _worked_out(figure: Figure, subject: Subject, evidence: Evidence) -> Fact | None:
    facts: list[Fact] = []
    if figure.as_change:
        facts += [change for pair in derived.pairs(subject, evidence) for change in derived.changes(*pair)]
    if figure.as_level and (subject.periods or not subject.cues & {"baseline", "prior"}):
        if "average" in subject.cues:
            facts += derived.averages(subject, evidence)
        elif "every" in subject.cues:
            return _true_of_all(figure, subject, evidence)
        else:
            sums = (fact for fact in derived.combined(subject, evidence) if not _miscast(figure, fact, subject))
            facts += [fact for fact in sums if _is_told_whole(fact, subject, evidence)]
            facts += derived.shares(subject, evidence) if figure.amount.unit == units.PERCENT else ()
    return next((fact for fact in facts if _holds(figure, fact)), None)


def _is_told_whole(fact: Fact, subject: Subject, evidence: Evidence) -> bool:
    whole = replace(subject, cues=subject.cues - {"range"})
    is_stated = fact.series in evidence.series
    return not (is_stated and (mismatch(fact, whole, evidence) or _overstated(fact, subject, evidence)))


def _holds(figure: Figure, fact: Fact) -> bool:
    """As an index would have matched it, but a bound holds however far off it is."""
    amount, value = figure.amount, _in_units_of(figure.amount, fact)
    if value is not None and amount.hedge in ("over", "under"):
        within = abs(value) >= abs(amount.value) if amount.hedge == "over" else abs(value) <= abs(amount.value)
        exact = replace(amount, value=abs(value).copy_sign(amount.value), hedge=None)
        return within and not _misstated(replace(figure, amount=exact), fact)
    return not _misstated(figure, fact)


def _true_of_all(figure: Figure, subject: Subject, evidence: Evidence) -> Fact | None:
    parts = derived.each(subject)
    rows = (
        [fact for part in parts for fact in derived.figures(part, evidence)[:1]]
        if len(parts) > 1
        else derived.rows(subject, evidence)
    )
    return rows[0] if rows and len(rows) >= len(parts) and all(_holds(figure, row) for row in rows) else None


def _reason(figure: Figure, subject: Subject, evidence: Evidence) -> str:
    amount = figure.amount
    same_size = evidence.at(evidence.sized(*replace(amount, hedge=None).bounds())[:50])
    near = sorted(same_size, key=lambda fact: (bool(_misstated(figure, fact)), fact.role == "count"))
    if near and near[0].role != "count":
        return f"The evidence has {near[0]}, but {_objection(figure, near[0], subject, evidence)}."
    meant = derived.figures(subject, evidence) if figure.as_level else []
    return f"No payload has {amount.text.strip()}." + (f" The evidence has {meant[0]}." if meant else "")
