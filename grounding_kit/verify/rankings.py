"""Claims of rank: "led", "the lowest", "the top two", "followed by"."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from grounding_kit.verify import derived, words
from grounding_kit.verify.binding import about
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact
from grounding_kit.verify.figures import Finding, Matched, direction
from grounding_kit.verify.mentions import Group
from grounding_kit.verify.statements import Statement
from grounding_kit.verify.subjects import Subject

_KINDS = words.name_words("product region store channel category country department")
_TIME_WORDS = words.name_words("day week month quarter year peak peaked peaking bottomed high low close")


def check_rank(cue: Cue, statement: Statement, matched: Matched, evidence: Evidence) -> Finding | None:
    """None where the words rank nothing that the text names, as in "Top regions:"."""
    stated = _stated(statement, matched)
    if stated and stated.names & {"high", "low"} and stated.key != "value":
        return Finding.of(stated, ("high" in stated.names) == (cue.sense > 0))
    clause = statement.clause
    findings = []
    for subject in _subjects(statement):
        is_named = clause.names_one if cue.place < 0 else subject.groups or subject.periods or stated
        finding = _judge(cue, subject, stated, clause, evidence) if is_named else None
        if finding and finding.fact:
            return finding
        findings += [finding] if finding else []
    return findings[0] if findings else None


def _stated(statement: Statement, matched: Matched) -> Fact | None:
    later = statement.following.clause if statement.following else None
    goes_on = later is not None and not later.all(Group) and later.opener != "pivot"
    return matched.get(statement.clause) or (matched.get(later) if later and goes_on else None)


def _subjects(statement: Statement) -> Iterator[Subject]:
    """In "the top region, EMEA," the one that is ranked comes after."""
    later = statement.following
    is_named = statement.clause.names_one or (statement.readings[0].groups and statement.head)
    if later and not is_named and later.clause.opener in ("comma", "open"):
        yield replace(later.readings[0], against=None)
    yield from (replace(reading, against=None) for reading in statement.readings)


def _judge(cue: Cue, subject: Subject, stated: Fact | None, clause: Clause, evidence: Evidence) -> Finding | None:
    if not subject.groups and (kinds := clause.stems & _KINDS - evidence.dimension_words):
        return Finding(reason=f"No payload ranks by {min(kinds)}.")
    # In "the top customers", the noun says what is ranked and not by what.
    measures = tuple(m for m in subject.measures if m.known or words.stem(m.name) not in evidence.dimension_words)
    parts = derived.each(replace(subject, measures=measures))
    facts = [fact for part in parts if (fact := _ranked(part, stated if len(parts) == 1 else None, evidence))]
    places = [_places(fact, cue, subject, clause, evidence) for fact in facts]
    if len(facts) < len(parts) or not all(places):
        is_claim = (
            stated is not None or bool(clause.all(Group)) or (clause.names_one and clause.mentions[-1].word != ":")
        )
        return Finding(reason="No payload ranks this.") if is_claim else None
    allowed = set(range(1, max(-cue.place, len(parts)) + 1)) if cue.place < 0 or len(parts) > 1 else {cue.place}
    if all(allowed.intersection(place) for place in places) != ("not" in clause.cues):
        return Finding(facts[0])
    fact, place = max(zip(facts, places, strict=True), key=lambda ranked: ranked[1])
    return Finding(reason=f"The evidence has {fact}, in place {place[0]}.")


def _ranked(subject: Subject, stated: Fact | None, evidence: Evidence) -> Fact | None:
    moves = (fact for fact in about(replace(subject, cues=frozenset()), evidence) if fact.is_move)
    facts = derived.figures(subject, evidence) or list(moves)
    if stated and (not facts or (stated.role == "value" and stated.scope.in_row)):
        return stated
    return min(facts, key=lambda fact: (not fact.scope.in_row, fact.unit is None), default=None)


def _places(fact: Fact, cue: Cue, subject: Subject, clause: Clause, evidence: Evidence) -> list[int]:
    """Its place among its peers, if the evidence shows it."""
    payload, sense = evidence.payloads[fact.scope.payload], direction(cue, fact)
    kept_end = payload.get("ranking") or ("top" if payload.get("truncated") else None)
    groups = payload.get("group_count")
    is_cut = payload.get("truncated") or (isinstance(groups, int) and groups > len(evidence.series[fact.series]))
    peers = list(evidence.counted(_peers(fact, subject, clause, evidence)))
    if (is_cut and (kept_end == "top") != (sense > 0)) or (len(peers) < 2 and not kept_end):
        return []
    if "ever" in clause.cues and not fact.scope.in_row:
        return []
    if (move := clause.meaning("move", "change")) and not move.pivot:
        return _places_by_change(fact, peers, move.sense, cue.sense, evidence)
    return [1 + sum(peer.value * sense > fact.value * sense for peer in peers)]


def _places_by_change(fact: Fact, peers: list[Fact], way: int, sense: int, evidence: Evidence) -> list[int]:
    """Two places, since the greatest growth may be meant as an amount or as a rate."""

    def sizes(peer: Fact) -> list[Decimal]:
        moves = [change for other in evidence.before(peer)[:1] for change in derived.changes(peer, other)]
        return [move.value * way if way else abs(move.value) for move in ([peer] if peer.is_move else moves)]

    others = list(map(sizes, peers))
    return [
        1 + sum(other[kind] * sense > size * sense for other in others if len(other) > kind)
        for kind, size in enumerate(sizes(fact))
        if size >= 0
    ]


def _peers(fact: Fact, subject: Subject, clause: Clause, evidence: Evidence) -> list[Fact]:
    scope = fact.scope
    if scope.in_series and (not scope.labels or clause.stems & _TIME_WORDS):
        return _other_times(fact, subject, evidence)
    if not scope.in_row:
        return _other_payloads(fact, evidence) if clause.all(Group) else _other_times(fact, subject, evidence)
    groups = clause.all(Group) or list(subject.groups)
    held = frozenset().union(*(group.dimensions for group in subject.groups if group != groups[0]))
    fixed = (
        {name: label for name, label in scope.labels.items() if name in held - groups[0].dimensions} if groups else {}
    )
    rows = [peer for peer in evidence.series[fact.series] if peer.scope.period == scope.period or not subject.periods]
    within = [peer for peer in rows if fixed.items() <= peer.scope.labels.items()]
    return within if len(within) > 1 else rows


def _other_times(fact: Fact, subject: Subject, evidence: Evidence) -> list[Fact]:
    """Unfinished periods are no rivals, and "the best month of 2026" looks only within that year."""
    line = [peer for peer in evidence.timeline(fact) if peer.scope.in_series == fact.scope.in_series]
    line = [peer for peer in line if peer is fact or not peer.scope.partial]
    if own := fact.scope.period:
        for span in (span for period in subject.periods for span in period.when.near(own.end)):
            if span.holds(own) and span.length > own.length * 1.5:
                line = [peer for peer in line if peer.scope.period and span.holds(peer.scope.period)]
    return line


def _other_payloads(fact: Fact, evidence: Evidence) -> list[Fact]:
    def kind(other: Fact) -> object:
        scope = other.scope
        return other.series[1:], other.names, set(scope.filters), scope.metric and scope.period

    return [peer for peer in evidence.headlines if kind(peer) == kind(fact)]


def check_order(statement: Statement, evidence: Evidence) -> Finding | None:
    """The words "A, followed by B and C" also say that none comes between them."""
    subject = statement.readings[0]
    named = [subject, *(other.within(subject) for other in derived.each(subject.against or Subject()))]
    facts = [fact for part in named for fact in derived.figures(part, evidence)[:1]]
    if len(facts) == len(named) and facts[0].scope.in_row:
        for first, second in pairwise(facts):
            peers = _peers(first, subject, statement.clause, evidence)
            if second.value > first.value or any(second.value < peer.value < first.value for peer in peers):
                return Finding(reason=f"The next after {first} is not {second}.")
    return None
