"""Figures that follow from two or more facts: changes, shares, sums and averages."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from grounding_kit.verify import units, words
from grounding_kit.verify.binding import about
from grounding_kit.verify.dates import Days
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact
from grounding_kit.verify.mentions import Period
from grounding_kit.verify.subjects import Subject
from grounding_kit.verify.timing import steps_back

_MOST_PAIRS = 8


def figures(subject: Subject, evidence: Evidence) -> list[Fact]:
    """The values that the subject names outright."""
    plain = replace(subject, cues=subject.cues & {"total", "wide", "same", "end"}, against=None)
    return list(islice((fact for fact in about(plain, evidence) if fact.role == "value"), _MOST_PAIRS))


def each(subject: Subject) -> list[Subject]:
    """One subject for each of "EMEA and APAC", or of "January and February"."""
    for group in subject.groups:
        alike = [
            other
            for other in subject.groups
            if other.dimensions & group.dimensions or (not other.keys and not group.keys)
        ]
        if len({other.keys or other.name for other in alike}) > 1:
            shared = tuple(other for other in subject.groups if other not in alike)
            return [replace(subject, groups=(other, *shared)) for other in alike]
    lengths = [period.when.spans[0].length for period in subject.periods if period.when.spans]
    if len(lengths) == len(subject.periods) > 1 and max(lengths) < 1.2 * min(lengths):
        return [replace(subject, periods=(period,)) for period in subject.periods]
    return [subject]


def pairs(subject: Subject, evidence: Evidence) -> Iterator[tuple[Fact, Fact]]:
    """The later or first-named fact, and the one it is compared with."""
    subject = _with_ends(subject)
    against = subject.against or Subject()
    if not against.groups + against.periods and len(both := each(subject)) == 2 and "range" in subject.cues:
        subject, against = both[1], both[0]
    lags = [period.when.lag for period in against.periods if period.when.lag]
    is_named = (
        against.groups
        or (against.periods and not lags)
        or (against.measures and against.measures != subject.measures and "prior" not in against.cues)
    )
    found = False
    for fact in figures(subject, evidence):
        others = _named_others(fact, against, subject, evidence) if is_named else _earlier(fact, lags, evidence)
        if fact.scope.period is None and not is_named and any(map(_outlasts_a_day, subject.periods)):
            continue
        for other in others:
            found = True
            yield fact, other
    if not found and not is_named and not lags:
        for rows in timelines(subject, evidence):
            yield rows[-1], rows[0]


def _outlasts_a_day(period: Period) -> bool:
    return bool(period.when.window) or any(span.length > 1 for span in period.when.spans)


def _with_ends(subject: Subject) -> Subject:
    """A span such as "from January to March" compares its two ends."""
    ends = subject.periods[0].ends if len(subject.periods) == 1 else None
    if not ends or (subject.against and subject.against.periods):
        return subject
    first, last = (Period(subject.periods[0].name, when) for when in ends)
    return replace(subject, periods=(last,), against=Subject(periods=(first,)))


def _named_others(fact: Fact, against: Subject, subject: Subject, evidence: Evidence) -> Iterator[Fact]:
    outer = replace(subject, periods=() if against.periods else subject.periods, as_ofs=())
    for other in figures(replace(against, cues=frozenset({"same"} if against.periods else ())).within(outer), evidence):
        alike = other.unit == fact.unit and (evidence.kin(other)[0] == evidence.kin(fact)[0] or against.measures)
        same_side = against.periods or other.scope.prior == fact.scope.prior
        if other is not fact and alike and same_side and _comparable(fact, other):
            yield other


def _comparable(fact: Fact, other: Fact) -> bool:
    """Half of one month is not compared with all of another."""
    is_level = "price" in fact.names or bool(fact.scope.snapshot)
    return is_level or other.scope.prior or fact.scope.partial == other.scope.partial


def _earlier(fact: Fact, lags: list[str], evidence: Evidence) -> Iterator[Fact]:
    for other in evidence.before(fact):
        if all(steps_back(lag, other.scope.period, fact.scope.period) for lag in lags):
            if _comparable(fact, other):
                yield other
            return


def timelines(subject: Subject, evidence: Evidence) -> Iterator[list[Fact]]:
    """The rows by time that the subject spans, in order, without an unfinished last one."""
    spanned = Subject(subject.groups, subject.periods, subject.measures, cues=frozenset({"endpoint"}))
    lines: dict[object, list[Fact]] = {}
    for fact in about(spanned, evidence):
        if fact.scope.in_series and fact.role == "value" and not fact.scope.prior and fact.scope.period:
            lines.setdefault((fact.series, evidence.kin(fact)), []).append(fact)
    for rows in islice(lines.values(), _MOST_PAIRS):
        whole = [row for row in rows if not row.scope.partial or "price" in row.names]
        if len(whole) > 1:
            yield sorted(whole, key=lambda row: row.scope.period or ())


def _made(fact: Fact, value: Decimal, unit: str | None, how: str) -> Fact:
    return replace(fact, value=value, unit=unit, key=how if fact.key == "value" else f"{fact.key} {how}")


def changes(fact: Fact, other: Fact) -> Iterator[Fact]:
    change = replace(fact, role="change")
    difference = fact.value - other.value
    yield _made(change, difference, units.POINTS if fact.unit == units.PERCENT else fact.unit, f"less {other.value:,f}")
    if other.value:
        yield _made(change, 100 * difference / abs(other.value), units.PERCENT, f"change from {other.value:,f}")


def combined(subject: Subject, evidence: Evidence) -> list[Fact]:
    """The subject's figure, as the sum of its parts where it names several or spans several rows."""
    parts = [figures(replace(part, cues=frozenset()), evidence)[:1] for part in each(subject)]
    if len(parts) > 1:
        rows = [fact for part in parts for fact in part]
        return [_sum(rows)] if len(set(rows)) == len(parts) and _adds_up(rows, evidence) else []
    if parts[0]:
        return figures(replace(subject, cues=frozenset()), evidence)
    spanned = (rows for rows in timelines(subject, evidence) if _adds_up(rows, evidence) and _fills(rows, subject))
    return [_sum(rows) for rows in spanned]


def _fills(rows: list[Fact], subject: Subject) -> bool:
    periods = [row.scope.period for row in rows if row.scope.period]
    whole = Days(periods[0].start, periods[-1].end)
    return any(whole in period.when.near(whole.end) for period in subject.periods)


def _adds_up(rows: list[Fact], evidence: Evidence) -> bool:
    first = rows[0]
    is_stock = first.scope.snapshot and first.scope.in_series
    if len({(row.names, row.unit) for row in rows}) > 1 or first.unit == units.PERCENT or is_stock:
        return False
    if evidence.has_total(first):
        return evidence.sums_to_total(first)
    return not first.names & (words.QUALIFIERS | {"price"})


def _sum(rows: list[Fact]) -> Fact:
    return _made(
        rows[0], sum((row.value for row in rows), Decimal(0)), rows[0].unit, f"with {len(rows) - 1} more added"
    )


def totals(fact: Fact, evidence: Evidence) -> list[Fact]:
    """What a group's figure is a share of."""
    if fact.unit == units.PERCENT:
        return []
    wholes = [whole for whole in evidence.wider(fact) if whole.value]
    series = evidence.series.get(fact.series, [])
    if wholes or len(series) < 2 or evidence.payloads[fact.scope.payload].get("truncated"):
        return wholes
    return [whole for whole in [_sum(series)] if whole.value and _adds_up(series, evidence)]


def shares(subject: Subject, evidence: Evidence) -> Iterator[Fact]:
    for fact in combined(subject, evidence):
        for whole in totals(fact, evidence):
            yield _made(
                replace(fact, role="share"), 100 * fact.value / whole.value, units.PERCENT, f"share of {whole.value:,f}"
            )


def averages(subject: Subject, evidence: Evidence) -> Iterator[Fact]:
    for rows in timelines(subject, evidence):
        if rows[0].unit != units.PERCENT:
            yield _made(rows[0], _sum(rows).value / len(rows), rows[0].unit, f"averaged over {len(rows)} rows")


def rows(subject: Subject, evidence: Evidence) -> list[Fact]:
    """Every row of the first list that the subject spans, for "each region" and "every month"."""
    spanned = Subject(subject.groups, subject.periods, subject.measures, cues=frozenset({"range"}))
    found = [
        fact for fact in about(spanned, evidence) if fact.scope.in_row and fact.role == "value" and not fact.scope.prior
    ]
    if not found or evidence.payloads[found[0].scope.payload].get("truncated"):
        return []
    return [fact for fact in found if fact.series == found[0].series]
