"""Claims that relate two facts: a direction, a comparison or a multiple."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from grounding_kit.verify import derived, units
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.binding import about
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact
from grounding_kit.verify.figures import Finding, Matched, direction
from grounding_kit.verify.statements import Statement
from grounding_kit.verify.subjects import Subject

FLAT_PERCENT = 2
_NO_COMPARISON = Finding(reason="No payload makes this comparison.")
# How far a ratio may be from the "twice" or "half" that tells it, in hundredths.
_RATIO_BOUNDS = {None: (95, 108), "about": (89, 112), "nearly": (87, 100), "just over": (100, 115)}


def _level(statement: Statement | None, matched: Matched) -> Fact | None:
    fact = matched.get(statement.clause) if statement else None
    return fact if fact and fact.role == "value" and not fact.is_move else None


def _reached(statement: Statement, matched: Matched) -> Fact | None:
    return _level(statement.target, matched) or _level(statement, matched)


def _stated_pair(statement: Statement, matched: Matched) -> tuple[Fact, Fact] | None:
    """The two figures of "from 5 to 6", or of "6, up from 5"."""
    later = _reached(statement, matched) or (None if statement.clause.names_one else _level(statement.head, matched))
    earlier = _level(statement.baseline, matched)
    return (later, earlier) if later and earlier and later.unit == earlier.unit else None


def check_move(cue: Cue, statement: Statement, matched: Matched, evidence: Evidence) -> Finding:
    clause = statement.clause
    negated = "not" in clause.cues
    if "streak" in clause.cues and not any(derived.timelines(replace(statement.readings[0], periods=()), evidence)):
        return Finding(reason="No payload has a series that shows this.")
    if pair := _stated_pair(statement, matched):
        later, earlier = (fact.scope.period for fact in pair)
        is_from = statement.baseline and statement.baseline.clause.opening_word == "from"
        if is_from and later and earlier and later.end < earlier.start:
            return Finding(reason=f"The evidence has {pair[0]} first, and {pair[1]} later.")
        return _judged(cue, [list(derived.changes(*pair))], negated)
    reached = _reached(statement, matched)
    findings = [
        _judged(cue, [moves for side in sides for moves in _moves(side, clause, reached, evidence)], negated)
        for sides in (_sides(subject, evidence) for subject in statement.readings)
    ]
    return next((finding for finding in findings if finding.fact), findings[0])


def _sides(subject: Subject, evidence: Evidence) -> list[Subject]:
    """Each comparison that "A and B beat C and D" makes."""
    is_joint = len(subject.groups) > 1 and "every" not in subject.cues and derived.figures(subject, evidence)
    is_whole = subject.cues & {"range", "together"} or (is_joint and len(subject.periods) < 2)
    parts = [subject] if is_whole else derived.each(subject)
    others = derived.each(subject.against) if subject.against else [None]
    return [replace(part, against=other) for part in parts for other in others]


def _moves(subject: Subject, clause: Clause, reached: Fact | None, evidence: Evidence) -> list[list[Fact]]:
    """For each thing that is said to have moved, the facts that tell how."""
    is_every = "every" in subject.cues or ("wide" in subject.cues and clause.stems & evidence.dimension_words)
    if is_every and (steps := _every_step(subject, evidence)):
        return steps
    if subject.against and subject.against.groups:
        performs = any("perform" in word or "outpac" in word for word in clause.stems)
        pairs = (_paired_moves(subject, evidence) if performs else []) or list(derived.pairs(subject, evidence))
    elif stated := _stated_moves(subject, evidence):
        return [[fact] for fact in stated if fact.key == stated[0].key] if is_every else [stated]
    elif reached and reached.scope.in_series and not subject.periods and not subject.against:
        pairs = [(reached, earlier) for earlier in evidence.before(reached)[:1]]
    else:
        pairs = list(derived.pairs(subject, evidence))
    return [[change for pair in (pairs[:1] if subject.measures else pairs) for change in derived.changes(*pair)]]


def _stated_moves(subject: Subject, evidence: Evidence) -> list[Fact]:
    facts = about(replace(subject, cues=subject.cues & {"total", "wide"}), evidence)
    return [fact for fact in facts if fact.is_move and not (subject.against and fact.names & {"gain", "pnl"})]


def _every_step(subject: Subject, evidence: Evidence) -> list[list[Fact]]:
    """For "every month", each row against the one before. For "every region", each against its comparison."""
    lines = derived.timelines(subject, evidence)
    steps = [list(derived.changes(later, earlier)) for line in lines for earlier, later in pairwise(line)]
    return steps or [
        [change for earlier in evidence.before(row)[:1] for change in derived.changes(row, earlier)]
        for row in derived.rows(subject, evidence)
    ]


def _paired_moves(subject: Subject, evidence: Evidence) -> list[tuple[Fact, Fact]]:
    """To outperform is to have the better return, not the higher price."""
    own = replace(subject, cues=frozenset(), against=None)
    first, second = (
        [fact for fact in about(side, evidence) if fact.is_move and fact.unit == units.PERCENT]
        for side in (own, replace(own, groups=subject.against.groups if subject.against else ()))
    )
    return [(one, other) for one in first for other in second if one.key == other.key][:1]


def _judged(cue: Cue, moves: list[list[Fact]], negated: bool) -> Finding:
    if not moves or not all(moves):
        return _NO_COMPARISON
    for facts in moves:
        if any(_goes(cue, fact) for fact in facts) == negated:
            return Finding.of(facts[-1], False)
    return Finding(next((fact for fact in moves[0] if _goes(cue, fact)), moves[0][0]))


def _goes(cue: Cue, change: Fact) -> bool:
    if not cue.sense:
        return not change.value or (change.unit == units.PERCENT and abs(change.value) <= FLAT_PERCENT)
    return direction(cue, change) * change.value > 0


def check_multiple(amount: Amount, statement: Statement, matched: Matched, evidence: Evidence) -> Finding:
    stated = _stated_pair(statement, matched)
    named = (pair for subject in statement.readings for pair in _ratio_pairs(amount, subject, statement, evidence))
    pairs = [stated] if stated else named
    ratios = [(fact, fact.value / other.value) for fact, other in pairs if other.value]
    # "Up by a third" is a change, where "a third of" is a ratio.
    move = statement.clause.meaning("move")
    sense = move.sense if move and amount.value < 1 and not amount.is_verb else 0
    for fact, ratio in ratios:
        if _is_about((ratio - 1) * sense if sense else ratio, amount) != ("not" in statement.clause.cues):
            return Finding(replace(fact, value=round(ratio, 3), unit=units.TIMES, key="ratio"))
    return Finding(reason=f"The ratio in the evidence is {ratios[0][1]:.2f}.") if ratios else _NO_COMPARISON


def _ratio_pairs(
    amount: Amount, subject: Subject, statement: Statement, evidence: Evidence
) -> Iterator[tuple[Fact, Fact]]:
    against, baseline = subject.against or Subject(), statement.baseline
    is_part = amount.value < 1 and not amount.is_verb and not statement.clause.cue("move")
    of_whole = baseline is None or baseline.clause.opening_word in ("of", "times")
    if is_part and of_whole and not (against.groups and subject.groups):
        parts = derived.combined(subject.within(against), evidence)
        if shares := [(part, whole) for part in parts for whole in derived.totals(part, evidence)]:
            return iter(shares)
    if "together" in against.cues:
        others = derived.combined(against.within(subject), evidence)
        return ((fact, other) for fact in derived.figures(subject, evidence) for other in others)
    return derived.pairs(subject, evidence)


def _is_about(ratio: Decimal, amount: Amount) -> bool:
    if amount.hedge in ("over", "under"):
        return ratio > amount.value if amount.hedge == "over" else 0 < ratio < amount.value
    if not amount.in_words and amount.step < 1:
        return amount.matches(ratio)
    low, high = _RATIO_BOUNDS[amount.hedge]
    return amount.value * low <= ratio * 100 <= amount.value * high
