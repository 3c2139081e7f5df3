"""Claims that relate facts: a direction, a comparison, a multiple or a rank."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from grounding_kit.verify import derived, units, words
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.binding import about
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact
from grounding_kit.verify.figures import Finding, direction
from grounding_kit.verify.mentions import Group, Period
from grounding_kit.verify.subjects import Statement, Subject

Matched = Mapping[Clause, Fact]
"""The fact that each clause's amount was found to be."""
_FLAT = Decimal("0.02")
_KINDS = words.name_words("product region store channel category country department")
_TIME_WORDS = words.name_words("day week month quarter year peak peaked peaking bottomed high low close")


def _level(statement: Statement | None, matched: Matched) -> Fact | None:
    fact = matched.get(statement.clause) if statement else None
    return fact if fact and fact.role == "value" and not fact.is_move else None


def _stated_pair(statement: Statement, matched: Matched) -> tuple[Fact, Fact] | None:
    """The two figures of "from 5 to 6", or of "6, up from 5"."""
    own = statement.clause
    later = _level(statement.target, matched) or _level(statement, matched)
    if not later and not own.all(Group) and not own.all(Period):
        later = _level(statement.head, matched)
    earlier = _level(statement.baseline, matched)
    return (later, earlier) if later and earlier and later.unit == earlier.unit else None


def _is_backwards(pair: tuple[Fact, Fact], statement: Statement) -> bool:
    later, earlier = (fact.scope.period for fact in pair)
    return bool(
        statement.baseline
        and statement.baseline.clause.opening_word == "from"
        and later
        and earlier
        and later.end < earlier.start
    )


def _sides(subject: Subject) -> list[Subject]:
    """Each comparison that "A and B beat C and D" makes."""
    parts = [subject] if "range" in subject.cues or "together" in subject.cues else derived.each(subject)
    others = derived.each(subject.against) if subject.against else [None]
    return [replace(part, against=other) for part in parts for other in others]


def check_move(cue: Cue, statement: Statement, matched: Matched, evidence: Evidence) -> Finding:
    negated = "not" in statement.clause.cues
    if "streak" in statement.clause.cues and not any(
        derived.timelines(replace(statement.readings[0], periods=()), evidence)
    ):
        return Finding(reason="No payload has a series that shows this.")
    if pair := _stated_pair(statement, matched):
        if _is_backwards(pair, statement):
            return Finding(reason=f"The evidence has {pair[0]} first, and {pair[1]} later.")
        return _judged(cue, [list(derived.changes(*pair))], negated)
    reached = _level(statement.target, matched) or _level(statement, matched)
    findings = []
    for subject in statement.readings:
        moves = [moves for side in _sides(subject) for moves in _moves(side, statement, reached, evidence)]
        findings.append(_judged(cue, moves, negated))
    return next((finding for finding in findings if finding.fact), findings[0])


def _moves(subject: Subject, statement: Statement, reached: Fact | None, evidence: Evidence) -> Iterator[list[Fact]]:
    """For each thing that is said to have moved, the facts that tell how."""
    if (
        "every" in subject.cues
        and not subject.groups[1:]
        or ("wide" in subject.cues and names_rows(statement, evidence))
    ):
        steps = [(later, earlier) for line in derived.timelines(subject, evidence) for earlier, later in pairwise(line)]
        rows = [] if steps else derived.rows(subject, evidence)
        steps += [(row, earlier) for row in rows for earlier in evidence.before(row)[:1]]
        if steps or rows:
            yield from [list(derived.changes(*pair)) for pair in steps] or [[]]
            return
    plain = replace(subject, cues=subject.cues & {"total", "wide"})
    pairs = list(derived.pairs(subject, evidence))
    if reached and reached.scope.in_series and not subject.periods and not subject.against:
        pairs = [(reached, earlier) for earlier in evidence.before(reached)[:1]]
    is_between = subject.against is not None and bool(subject.against.groups)
    stated = (
        []
        if is_between
        else [
            fact
            for fact in about(plain, evidence)
            if fact.is_move and fact.names.isdisjoint({"gain", "pnl"} if subject.against else ())
        ]
    )
    if is_between and any(
        "perform" in mention.word or "outpac" in mention.word for mention in statement.clause.mentions
    ):
        pairs = _paired_moves(subject, evidence) or pairs
    yield stated or [change for pair in pairs[: 1 if subject.measures else 8] for change in derived.changes(*pair)]


def _paired_moves(subject: Subject, evidence: Evidence) -> list[tuple[Fact, Fact]]:
    """To outperform is to have the better return, not the higher price."""
    own = replace(subject, cues=frozenset(), against=None)
    sides = [own, replace(own, groups=subject.against.groups if subject.against else ())]
    first, second = (
        [fact for fact in about(side, evidence) if fact.is_move and fact.unit == units.PERCENT] for side in sides
    )
    return [(one, other) for one in first for other in second if one.key == other.key][:1]


def names_rows(statement: Statement, evidence: Evidence) -> bool:
    return any(words.stem(mention.text) in evidence.dimension_words for mention in statement.clause.mentions)


def _judged(cue: Cue, moves: list[list[Fact]], negated: bool) -> Finding:
    if not moves or not all(moves):
        return Finding(reason="No payload makes this comparison.")
    for facts in moves:
        if any(_goes(cue, fact) for fact in facts) == negated:
            return Finding(reason=f"The evidence has {facts[-1]}.")
    return Finding(next((fact for fact in moves[0] if _goes(cue, fact)), moves[0][0]))


def _goes(cue: Cue, change: Fact) -> bool:
    if not cue.sense:
        return not change.value or (change.unit == units.PERCENT and abs(change.value) <= 100 * _FLAT)
    return direction(cue, change) * change.value > 0


def check_multiple(amount: Amount, statement: Statement, matched: Matched, evidence: Evidence) -> Finding:
    clause = statement.clause
    stated = _stated_pair(statement, matched)
    ratios = [(stated[0], stated[0].value / stated[1].value)] if stated and stated[1].value else []
    for subject in statement.readings if not ratios else ():
        ratios += _ratios(amount, subject, statement, evidence)
    move = clause.cue("move")
    sense = (
        move.what.sense if move and isinstance(move.what, Cue) and amount.value < 1 and "halv" not in amount.text else 0
    )
    for fact, ratio in ratios:
        if _is_about((ratio - 1) * sense if sense else ratio, amount) != ("not" in clause.cues):
            return Finding(replace(fact, value=round(ratio, 3), unit=units.TIMES, key="ratio"))
    found = f"The ratio in the evidence is {ratios[0][1]:.2f}." if ratios else "No payload makes this comparison."
    return Finding(reason=found)


def _ratios(
    amount: Amount, subject: Subject, statement: Statement, evidence: Evidence
) -> Iterator[tuple[Fact, Decimal]]:
    against = subject.against or Subject()
    is_verb = amount.text.lower().endswith(("ed", "ing")) or statement.clause.cue("move")
    of_whole = statement.baseline is None or statement.baseline.clause.opening_word in ("of", "times")
    if amount.value < 1 and not is_verb and of_whole and not (against.groups and subject.groups):
        part = replace(
            subject,
            periods=subject.periods or against.periods,
            measures=subject.measures or against.measures,
            groups=subject.groups or against.groups,
        )
        shares = [(share, share.value / 100) for share in derived.shares(part, evidence)]
        yield from shares
        if shares:
            return
    sides = derived.each(against) if "together" in against.cues else []
    if len(sides) > 1:
        for fact in derived.figures(subject, evidence):
            yield from (
                (fact, fact.value / other.value)
                for other in derived.combined(against.within(subject), evidence)
                if other.value
            )
        return
    yield from ((fact, fact.value / other.value) for fact, other in derived.pairs(subject, evidence) if other.value > 0)


def _is_about(ratio: Decimal, amount: Amount) -> bool:
    size = amount.value
    if amount.hedge in ("over", "under"):
        return ratio > size if amount.hedge == "over" else 0 < ratio < size
    if not amount.in_words and amount.step < 1:
        return amount.matches(ratio)
    low, high = {"nearly": ("0.87", "1"), "just over": ("1", "1.15"), "about": ("0.89", "1.12")}.get(
        amount.hedge or "", ("0.95", "1.08")
    )
    return size * Decimal(low) <= ratio <= size * Decimal(high)


def check_rank(cue: Cue, statement: Statement, matched: Matched, evidence: Evidence) -> Finding | None:
    """None where the words rank nothing that the text names."""
    clause = statement.clause
    later = statement.following
    stated = matched.get(clause) or (
        matched.get(later.clause) if later and not later.clause.all(Group) and later.clause.opener != "pivot" else None
    )
    if stated and stated.names & {"high", "low"} and stated.key != "value":
        return (
            Finding(stated)
            if ("high" in stated.names) == (cue.sense > 0)
            else Finding(reason=f"The evidence has {stated}.")
        )
    readings = [replace(reading, against=None) for reading in statement.readings]
    if (
        later
        and not clause.all(Group)
        and not clause.all(Period)
        and later.clause.opener in ("comma", "open")
        and not (readings[0].groups and statement.head)
    ):
        readings = [replace(later.readings[0], against=None), *readings]
    findings = []
    for subject in readings:
        parts = derived.each(subject)
        facts = [_ranked_fact(part, stated if len(parts) == 1 else None, evidence) for part in parts]
        if not (subject.groups or subject.periods or stated) or (
            cue.place < 0 and not clause.all(Group) + clause.all(Period)
        ):
            continue
        if not subject.groups and (
            kinds := {words.stem(m.text) for m in clause.mentions} & _KINDS - evidence.dimension_words
        ):
            return Finding(reason=f"No payload ranks by {min(kinds)}.")
        ranks = [_rank(fact, cue, subject, clause, evidence) if fact else None for fact in facts]
        allowed = range(1, max(-cue.place, len(parts)) + 1) if cue.place < 0 or len(parts) > 1 else [cue.place]
        if all(rank and any(place in allowed for place in rank) for rank in ranks) != ("not" in clause.cues) and all(
            ranks
        ):
            return Finding(facts[0])
        if (
            all(ranks)
            or clause.all(Group)
            or (stated and not clause.amounts[1:])
            or (clause.all(Period) and clause.mentions[-1].word != ":")
        ):
            told = f"{facts[0]} is in place {ranks[0][0]}." if ranks[0] else "No payload ranks this."
            findings.append(Finding(reason=told[0].upper() + told[1:]))
    return findings[0] if findings else None


def _ranked_fact(subject: Subject, stated: Fact | None, evidence: Evidence) -> Fact | None:
    facts = derived.figures(subject, evidence) or [
        fact for fact in about(replace(subject, cues=frozenset()), evidence) if fact.is_move
    ]
    if stated and (stated.role == "value" and (stated.scope.in_row or not facts) or not facts):
        return stated
    return min(facts, key=lambda fact: (not fact.scope.in_row, fact.unit is None), default=None)


def _rank(fact: Fact, cue: Cue, subject: Subject, clause: Clause, evidence: Evidence) -> list[int] | None:
    """Its places among its peers: two where growth may be meant as an amount or a rate."""
    payload = evidence.payloads[fact.scope.payload]
    sense = direction(cue, fact)
    cut_from = payload.get("ranking") or ("top" if payload.get("truncated") else None)
    is_cut = payload.get("truncated") or payload.get("group_count", 0) > len(evidence.series[fact.series])
    peers = _peers(fact, subject, clause, evidence)
    move = clause.cue("move", "change")
    if "ever" in clause.cues and not fact.scope.in_row:
        return None
    if (is_cut and (cut_from == "top") != (sense > 0)) or (len(peers) < 2 and not cut_from):
        return None
    if not move or not isinstance(move.what, Cue):
        return [1 + sum(peer.value * sense > fact.value * sense for peer in peers)]
    changes = {
        peer: [peer]
        if peer.is_move
        else [change for other in evidence.before(peer)[:1] for change in derived.changes(peer, other)]
        for peer in peers
    }
    way = move.what.sense

    def size(change: Fact) -> Decimal:
        return (change.value * way if way else abs(change.value)) * cue.sense

    own = changes.get(fact, [])
    return [
        1 + sum(size(other[kind]) > size(change) for other in changes.values() if len(other) > kind)
        for kind, change in enumerate(own)
        if change.value * way >= 0
    ] or None


def _peers(fact: Fact, subject: Subject, clause: Clause, evidence: Evidence) -> list[Fact]:
    scope = fact.scope
    by_time = (
        not scope.labels
        and (scope.in_series or not clause.all(Group))
        or (scope.in_series and any(words.stem(m.text) in _TIME_WORDS for m in clause.mentions))
    )
    if by_time:
        spans = [
            span
            for period in subject.periods
            if scope.period
            for span in period.when.near(scope.period.end)
            if span.length > scope.period.length * 1.5 and span.holds(scope.period)
        ]
        line = [
            peer
            for peer in evidence.timeline(fact)
            if peer.scope.in_series == scope.in_series and (peer is fact or not peer.scope.partial)
        ]
        return [peer for peer in line if all(peer.scope.period and span.holds(peer.scope.period) for span in spans)]
    if not scope.in_row:
        return [
            peer
            for peer in evidence.headlines
            if peer.series[1:] == fact.series[1:]
            and peer.names == fact.names
            and peer.scope.filters.keys() == scope.filters.keys()
            and (peer.scope.period == scope.period or not scope.metric)
        ]
    ranked = (clause.all(Group) or subject.groups or [Group("")])[0].dimensions
    named = frozenset().union(*(group.dimensions for group in subject.groups))
    fixed = {name: label for name, label in scope.labels.items() if name in named and name not in ranked}
    rows = [peer for peer in evidence.series[fact.series] if peer.scope.period == scope.period or not subject.periods]
    within = [peer for peer in rows if fixed.items() <= peer.scope.labels.items()]
    return within if len(within) > 1 else rows


def check_order(statement: Statement, evidence: Evidence) -> Finding | None:
    """ "A, followed by B and C" also says that none comes between them."""
    if statement.baseline is None or statement.readings[0].against is None:
        return None
    subject = statement.readings[0]
    named = [subject, *(other.within(subject) for other in derived.each(statement.readings[0].against))]
    facts = [fact for part in named for fact in derived.figures(part, evidence)[:1]]
    if len(facts) == len(named) and facts[0].scope.in_row:
        for first, second in pairwise(facts):
            peers = _peers(first, subject, statement.clause, evidence)
            if second.value > first.value or any(second.value < peer.value < first.value for peer in peers):
                return Finding(reason=f"The next after {first} is not {second}.")
    return None
