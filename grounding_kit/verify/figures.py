"""Claims that state an amount."""

import re
from collections.abc import Iterator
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
from grounding_kit.verify.mentions import Mention
from grounding_kit.verify.subjects import Statement, Subject

_REACHES = frozenset("to reach reached reaching hit hitting totalled totaled totalling totaling".split())
_CONTINUATIONS = ("open", "to", "comma", "and")


@dataclass(frozen=True)
class Figure:
    """An amount as its clause tells it."""

    amount: Amount
    as_level: bool = True
    as_change: bool = False
    move: Cue | None = None
    is_loss: bool = False
    noun: str = ""
    """The words after it, which for a count say what is counted."""


@dataclass(frozen=True)
class Finding:
    fact: Fact | None = None
    reason: str | None = None


def read_figure(amount: Amount, statement: Statement, header: Clause | None, text: str) -> Figure:
    clause = statement.clause
    place = next(place for place, mention in enumerate(clause.mentions) if mention.what is amount)
    before, after = clause.mentions[:place], clause.mentions[place + 1 : place + 4]
    level, change, move = _role(amount, before, after, text)
    if move is None and not change:
        level, change, move = _inherited_role(amount, statement, header, before)
    is_loss = any(
        mention.kind == "loss" or {"loss"} & set(words.stems(mention.text))
        for mention in [*before[-5:], *after[:2], *(header.mentions if header else ())]
    )
    is_loss = is_loss or (amount.unit != units.PERCENT and not change and speaks_of_loss(statement))
    move = move and mirrored(move, statement)
    if not change and (
        verb := next((mention for mention in before if mention.word == "lost" or mention.kind == "add"), None)
    ):
        change, move = True, Cue("move", 1 if verb.kind == "add" else -1)
    return Figure(amount, level, change, move, is_loss, " ".join(text[amount.end : amount.end + 40].split()[:2]))


def speaks_of_loss(statement: Statement) -> bool:
    """Whether the text says "loss" for what the evidence keeps as a negative profit."""
    measures = statement.readings[0].measures
    return any("loss" in words.stems(measure.name) and "loss" not in measure.meanings[-1] for measure in measures)


def mirrored(move: Cue, statement: Statement) -> Cue:
    """A loss that grows is a profit that falls."""
    return replace(move, sense=-move.sense) if speaks_of_loss(statement) and not move.valued else move


def _moving(mentions: list[Mention]) -> Cue | None:
    cues = [
        mention.what for mention in mentions if isinstance(mention.what, Cue) and mention.kind in ("move", "change")
    ]
    return next((cue for cue in reversed(cues) if cue.kind == "move"), cues[-1] if cues else None)


def _role(amount: Amount, before: list[Mention], after: list[Mention], text: str) -> tuple[bool, bool, Cue | None]:
    """Whether it may be a level, whether it may be a change, and the word that gives its direction."""
    lead = next(
        (mention.word for mention in reversed(before) if mention.word not in ("a", "an", "the", "just", "only")), ""
    )
    if (move := _moving(before)) and move != Cue("move", 0):
        crosses = re.search(r"(?:above|below|past) *$", text[max(0, amount.start - 8) : amount.start])
        if lead in _REACHES or crosses or any(mention.word == "to" for mention in before[-4:]):
            return True, False, None
        return lead in ("at", "with") or (lead == "of" and before[-2].kind not in ("move", "change")), True, move
    trailing = [mention for mention in after if not isinstance(mention.what, Amount)]
    if (move := _moving(trailing)) and move != Cue("move", 0):
        is_verb = any(
            mention.word.endswith(("ed", "ell", "ose", "rew", "up", "down")) or mention.word in ("was", "is")
            for mention in trailing
        )
        return is_verb or move.pivot, True, move
    return True, False, None


def _inherited_role(
    amount: Amount, statement: Statement, header: Clause | None, before: list[Mention]
) -> tuple[bool, bool, Cue | None]:
    clause, head = statement.clause, statement.head
    if (
        any(mention.word in _REACHES for mention in before[-2:])
        and clause.cue("move")
        or clause.opener == "pivot"
        or clause.opening_word == "to"
    ):
        return True, False, None
    if header and (move := _moving(header.mentions)):
        return False, True, move if move.kind == "move" else Cue("change")
    owner = head if head and (head.clause.amounts or head.clause.cue("move", "change")) else head.head if head else None
    if owner and clause.opener in _CONTINUATIONS and (move := _moving(owner.clause.mentions)):
        by = clause.opening_word == "by" or any(mention.word == "by" for mention in before[-1:])
        return not by, True, move
    compared = statement.readings[0].against is not None and (
        amount.unit in (units.PERCENT, units.POINTS) or header is not None
    )
    aside = clause.opener == "open" and amount.unit == units.PERCENT
    return not amount.text.startswith("+") or not compared, amount.signed or compared or aside, None


def find(figure: Figure, readings: list[Subject], evidence: Evidence) -> Finding:
    """The fact that supports the figure under any of its readings, or else why there is none."""
    for subject in readings:
        for fact in _near(figure.amount, subject, evidence):
            if not _objection(figure, fact, subject, evidence):
                return Finding(fact)
    for subject in readings:
        if "future" not in subject.cues and (fact := _worked_out(figure, subject, evidence)):
            return Finding(fact)
    return Finding(reason=_reason(figure, readings[0], evidence))


def find_range(ends: list[Figure], readings: list[Subject], evidence: Evidence) -> list[Finding]:
    """Its ends are two figures of the evidence, or one figure lies between them."""
    found = [find(end, [subject.cued("range") for subject in readings], evidence) for end in ends]
    if all(finding.fact for finding in found) and found[0].fact is not found[1].fact:
        return found
    low, high = (
        replace(end, amount=replace(end.amount, hedge=hedge))
        for end, hedge in zip(ends, ("over", "under"), strict=True)
    )
    inside = [
        find(end, [replace(subject, cues=subject.cues - {"range"}) for subject in readings], evidence)
        for end in (low, high)
    ]
    is_narrow = abs(high.amount.value) <= 2 * abs(low.amount.value)
    if (
        is_narrow
        and inside[0].fact
        and inside[1].fact
        and inside[0].fact.value == inside[1].fact.value
        and not inside[0].fact.scope.in_series
    ):
        return inside
    return (
        found
        if not all(finding.fact for finding in found)
        else [Finding(reason=f"{found[0].fact} is outside this range.")] * 2
    )


def _objection(figure: Figure, fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    return (
        _misstated(figure, fact)
        or _miscast(figure, fact, subject)
        or mismatch(fact, subject, evidence)
        or _unranged(fact, subject, evidence)
    )


def _spellings(amount: Amount) -> list[Amount]:
    """1.730 is a thousand and more in much of Europe."""
    european = re.search(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])", amount.text) and amount.unit in (
        None,
        "EUR",
        "DKK",
        "NOK",
        "BRL",
    )
    return (
        [amount, replace(amount.scaled(Decimal(1000)), scale=Decimal(1))]
        if european and amount.scale == 1
        else [amount]
    )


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
    value = _in_units_of(figure.amount, fact)
    if value is None:
        return "the unit differs"
    amount = figure.amount
    if not any(spelling.matches(abs(value).copy_sign(amount.value)) for spelling in _spellings(amount)):
        return "the value differs"
    if not value or "drawdown" in fact.names:
        return None
    if amount.signed and (amount.value < 0) != (value < 0):
        return "the sign differs"
    if (
        fact.is_move
        and figure.as_change
        and figure.move
        and (figure.move.kind == "move" or figure.move.sense and not amount.signed)
    ):
        return None if direction(figure.move, fact) * value > 0 else "it moved the other way"
    if amount.signed or (fact.role == "change" and figure.move):
        return (
            "it is no loss"
            if figure.is_loss and value > 0 and fact.role == "value" and "loss" not in fact.names
            else None
        )
    negative = figure.is_loss and (value < 0 or "loss" not in fact.names or "gain" in fact.names)
    return None if negative == (value < 0) else "the sign differs"


def direction(cue: Cue, fact: Fact) -> int:
    return -cue.sense if cue.valued and fact.names & words.LOWER_IS_BETTER else cue.sense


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
    if (
        fact.role == "value"
        and "share" in subject.cues
        and fact.unit == units.PERCENT
        and fact.scope.metric
        and "share" not in fact.names
    ):
        return "the text gives it as a share"
    return None


def _unranged(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    if (
        "range" not in subject.cues
        or not fact.scope.in_row
        or not mismatch(fact, replace(subject, cues=frozenset()), evidence)
    ):
        return None
    rows = [row for line in derived.timelines(subject, evidence) for row in line] or evidence.series[fact.series]
    return (
        None
        if fact.value in (min(row.value for row in rows), max(row.value for row in rows))
        else "it is no end of the range"
    )


def _worked_out(figure: Figure, subject: Subject, evidence: Evidence) -> Fact | None:
    amount = figure.amount
    facts: list[Fact] = []
    if figure.as_change:
        facts += [change for pair in derived.pairs(subject, evidence) for change in derived.changes(*pair)]
    if figure.as_level and not subject.cues & {"baseline", "prior"} or subject.periods:
        if "average" in subject.cues:
            facts += derived.averages(subject, evidence)
        elif figure.as_level and "every" in subject.cues:
            return _true_of_all(figure, subject, evidence)
        elif figure.as_level:
            facts += [fact for fact in derived.combined(subject, evidence) if _is_told_whole(fact, subject, evidence)]
            facts += derived.shares(subject, evidence) if amount.unit == units.PERCENT else ()
    return next((fact for fact in facts if _holds(figure, fact)), None)


def _is_told_whole(fact: Fact, subject: Subject, evidence: Evidence) -> bool:
    return "added" in fact.key or not mismatch(fact, replace(subject, cues=subject.cues - {"range"}), evidence)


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
