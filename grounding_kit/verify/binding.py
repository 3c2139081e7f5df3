"""Whether a fact is about a subject: the same measure, group and period."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain

from grounding_kit.verify import units, words
from grounding_kit.verify.dates import DAYS_IN, Days, When
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact, Key, Scope
from grounding_kit.verify.mentions import Group, Measure
from grounding_kit.verify.subjects import Subject

_PICKS_A_ROW = frozenset({"rank", "range"})
_PICKS_A_TIME = _PICKS_A_ROW | {"endpoint", "baseline", "prior", "if"}


def mismatch(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """How the fact differs from what the text is about, or None."""
    return (
        _other_measure(fact, subject, evidence)
        or _other_group(fact, subject, evidence)
        or _other_period(fact, subject, evidence)
        or _other_date(fact.scope, subject)
        or _one_of_many(fact, subject, evidence)
    )


def candidates(subject: Subject, evidence: Evidence) -> list[list[Fact]]:
    """Lists that hold every fact that could fit the subject, as few facts as the indexes allow."""
    options = [[evidence.by_label[key] for key in group.keys] for group in subject.groups]
    for period in subject.periods if len(subject.periods) == 1 and not subject.cues & _PICKS_A_ROW else ():
        spans = [span for span in period.when.spans if span.length <= 31]
        if spans and not period.when.lag:
            years = evidence.years if period.when.yearless else ()
            months = {(year, span.start.month) for span in spans for year in years or (span.start.year,)}
            options.append([evidence.untimed, *(evidence.by_month.get(month, []) for month in months)])
    return min(options, key=lambda lists: sum(map(len, lists)), default=[evidence.facts])


def about(subject: Subject, evidence: Evidence) -> list[Fact]:
    """The facts that the subject picks out."""
    if subject not in evidence.resolved:
        named = subject.groups or subject.periods or subject.cues & _PICKS_A_TIME
        facts = chain.from_iterable(candidates(subject, evidence)) if named else evidence.headlines
        evidence.resolved[subject] = [fact for fact in facts if not mismatch(fact, subject, evidence)]
    return evidence.resolved[subject]


def _fit(names: frozenset[str], measure: Measure) -> frozenset[int]:
    return frozenset(place for place, meanings in enumerate(measure.meanings) if meanings & names)


def _other_measure(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    if fact.role == "count":
        return None
    is_physical = fact.unit in units.UNIT_NAMES.values()
    for measure in subject.measures:
        if is_physical and set(words.stems(measure.name)) <= words.COUNTS - fact.names and "unit given" in subject.cues:
            continue
        if not measure.known and not _could_be(fact, measure, evidence):
            return f"no payload has {measure.name}"
        if measure.known and not _is_best_fit(fact, measure, evidence):
            return f"the text is about {measure.name}"
    return _other_variant(fact, subject, evidence)


def _is_best_fit(fact: Fact, measure: Measure, evidence: Evidence) -> bool:
    """Of the measures in its unit, it has the most of the words, and the earliest: "annual" outweighs "return"."""
    fit = _fit(fact.names, measure)
    rivals = [_fit(names, measure) for names, unit in evidence.measures if unit == fact.unit]
    if fact.role == "input":
        return bool(fit) or not any(_fit(other.names, measure) for other in evidence.headlines if other.role != "input")
    if not fact.names and fact.scope.in_row:
        return True
    return bool(fit) and not any(rival > fit or (len(rival) == len(fit) and min(rival) < min(fit)) for rival in rivals)


def _other_variant(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """The average is not the total, nor the day's high the price."""
    named = frozenset().union(*(meanings for measure in subject.measures for meanings in measure.meanings))
    told = named | subject.cues | ({"high", "low"} if subject.cues & _PICKS_A_ROW else set())
    untold = fact.names & words.QUALIFIERS - told
    if untold and fact.key != "value" and len(evidence.measures) > 1 and "if" not in subject.cues:
        return f"the text does not call it the {min(untold)}"
    period = fact.scope.period
    by_grain = "grain" in subject.cues and "total" not in subject.cues and period and period.length > 31
    is_sum = fact.role == "value" and fact.names <= words.SUMMED and fact.names & words.MEASURES
    if is_sum and ("average" in subject.cues or by_grain):
        return "the text calls it an average"
    return "the text gives it as sold" if "flow" in subject.cues and fact.names & {"stock", "inventory"} else None


def _could_be(fact: Fact, measure: Measure, evidence: Evidence) -> bool:
    """A field called `amount` or `count` may be told by what it is an amount of, unless another is named so."""
    said = set(words.stems(measure.name)) - evidence.measure_words
    if fact.names <= words.GENERIC:
        return not (fact.unit in units.CURRENCY_CODES and said & words.COUNTS)
    if fact.unit == units.PERCENT and fact.names & words.RATES and said <= words.COUNTS - evidence.measure_words:
        return True
    return said <= evidence.topic_words | {"volume"} and (
        bool(_fit(fact.names, measure)) or ("price" in fact.names and "volume" not in said)
    )


def keys_of(labels: Iterable[str]) -> set[Key]:
    return set(map(words.stems, labels))


def held_by(fact: Fact) -> set[Key]:
    return keys_of(chain(fact.scope.labels.values(), *fact.scope.filters.values()))


def _other_group(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    scope = fact.scope
    if not (subject.groups or scope.filters or scope.excluded):
        return None
    held = held_by(fact)
    left_out = keys_of(chain(*scope.excluded.values()))
    for group in subject.groups:
        if not group.keys & (left_out if group.excluded else held):
            return (
                f"the text is about {'all but ' * group.excluded}{group.name}"
                if group.keys
                else f"no payload is about {group.name}"
            )
    named = _named(subject.groups)
    for values in scope.filters.values():
        if (
            len(values) > 1
            and 0 < len(keys_of(values) & named) < len(values)
            and not keys_of(scope.labels.values()) & named
        ):
            return "the text names only some of them"
    narrowed = [*scope.filters.values(), *scope.excluded.values()]
    unnamed = [keys for keys in map(keys_of, narrowed) if not keys & named]
    if scope.metric and unnamed and fact.role == "value":
        elsewhere = all(keys & evidence.named_somewhere for keys in unnamed)
        claims_all = ("wide" in subject.cues and not (elsewhere and subject.groups)) or (
            "total" in subject.cues and not elsewhere
        )
        is_ambiguous = "rank" not in subject.cues and any(
            not keys <= held_by(rival) for rival in evidence.rivals(fact) if named <= held_by(rival) for keys in unnamed
        )
        if claims_all or is_ambiguous:
            return "the text leaves out the filter"
    return None


def _named(groups: Iterable[Group]) -> frozenset[Key]:
    return frozenset().union(*(group.keys for group in groups))


def _other_period(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    scope, cues = fact.scope, subject.cues
    whens = [period.when for period in subject.periods]
    said = " and ".join(period.name for period in subject.periods)
    if "future" in cues and not fact.names & {"forecast", "target", "budget"} and "if" not in cues:
        return "the text gives it as a forecast"
    if whens and not _covers(fact, whens, cues, evidence):
        return f"the text is about {said}"
    told_earlier = cues & {"baseline", "prior", "same", "if"} or any(_sets_apart(when, scope) for when in whens)
    if scope.prior and not told_earlier and not ("end" in cues and "close" in fact.names):
        return "the text gives it as the current figure"
    if not whens and not scope.prior and not scope.in_series and fact.role == "value" and not fact.is_move:
        is_other_thing = "baseline" in cues and (
            "range" in cues or subject.measures and fact.key != "value" and fact.key != "price"
        )
        is_earlier = bool(cues & {"baseline", "prior"}) and not is_other_thing
        if is_earlier and not evidence.has_later(fact):
            return "the text gives it as the earlier figure"
        if not cues & _PICKS_A_TIME and evidence.has_later(fact):
            return "the text does not name that period"
    if fact.role == "change" and subject.against and not _is_from(fact, subject.against):
        return "the text compares it with something else"
    return None


def _sets_apart(when: When, scope: Scope) -> bool:
    """Whether these words mean the earlier period of a comparison and not the later one."""
    later = scope.compared
    return when.window == 0 or not (
        later and when.yearless and any(span.start == later.start for span in when.near(later.end))
    )


def _covers(fact: Fact, whens: list[When], cues: frozenset[str], evidence: Evidence) -> bool:
    scope = fact.scope
    exact = [names_period(when, fact, cues, evidence) for when in whens]
    wider = [
        when.window is not None
        or when.fiscal is not None
        or (when.lag is not None and not when.spans)
        or (scope.period is not None and _holds(when, scope.period))
        for when in whens
    ]
    picked = (scope.in_series and (cues & _PICKS_A_TIME or "end" in cues)) or (
        "price" in fact.names and not fact.is_move
    )
    if any(exact) or (picked and not any(when.lag and not when.spans or when.fiscal for when in whens)):
        return all(map(max, exact, wider))
    listed = [
        span for when in whens if scope.period for span in when.near(scope.period.end) if scope.period.holds(span)
    ]
    return (
        scope.period is not None
        and len(listed) == len(whens)
        and sum(span.length for span in listed) == scope.period.length
    )


def _holds(when: When, period: Days) -> bool:
    return any(span.holds(period) for span in when.near(period.end))


def names_period(when: When, fact: Fact, cues: frozenset[str], evidence: Evidence) -> bool:
    scope = fact.scope
    if when.fiscal:
        return _is_fiscal(when.fiscal, scope)
    if when.weekday is not None:
        day = scope.snapshot or (scope.period.start if scope.period and scope.period.length <= 7 else scope.as_of)
        return day is not None and day.weekday() == when.weekday
    if when.since and scope.period and not cues & {"baseline", "same"}:
        starts = any(
            0 <= (scope.period.start - span.start).days <= span.length for span in when.near(scope.period.start)
        )
        return starts and scope.period.end >= (scope.as_of or date.min)
    if when.window is not None:
        covered = scope.period and Days(scope.period.start, min(scope.period.end, scope.as_of or date.max))
        lengths = [covered.length] if covered else evidence.durations.get(scope.payload, [when.window])
        return not when.window or any(abs(length - when.window) <= when.window // 10 for length in lengths)
    if when.lag and (not when.spans or cues & {"baseline", "same"}):
        if scope.prior:
            return steps_back(when.lag, scope.period, scope.compared)
        if not when.spans:
            return fact.role == "value" and (scope.in_series or evidence.has_later(fact))
    if scope.snapshot and _holds(when, Days(scope.snapshot, scope.snapshot)):
        return True
    if scope.period is None:
        return _dates_undated(when, fact, evidence)
    return any(_is_span(span, scope, cues) for span in when.near(scope.period.end))


def _is_span(span: Days, scope: Scope, cues: frozenset[str]) -> bool:
    period, as_of = scope.period, scope.as_of or date.max
    if period is None or span in (period, Days(period.start, min(period.end, as_of))):
        return True
    if not span.holds(period) or (scope.in_series and not scope.partial):
        return False
    same_months = (
        span.length > 62
        and [day.month for day in span] == [day.month for day in period]
        and span.length - period.length < 60
    )
    cut_short = (period.end >= as_of and not scope.in_series) or (
        scope.prior and "same" in cues and span.length < period.length * 32
    )
    return (
        same_months
        or (span.start == period.start and cut_short and not _is_whole_unit(period, span))
        or (scope.partial and span.end == period.end and span.length <= 31)
    )


def _is_whole_unit(period: Days, span: Days) -> bool:
    """A whole July is not "Q3 so far" unless the data ends there, and a month is never told as its year."""
    return period.length <= 31 and span.length > 92 and period.start.month != 1


def _dates_undated(when: When, fact: Fact, evidence: Evidence) -> bool:
    """A figure with no period of its own is of its as_of day, or of whatever its query says."""
    scope = fact.scope
    if scope.prior:
        return bool(when.lag)
    payload = evidence.payloads[scope.payload]
    call = " ".join(str(payload.get(key, "")) for key in ("sql", "model_written_code", "arguments"))
    spans = when.near(scope.as_of or date.today())
    if any(str(span.start)[: 4 if span.length > 360 else 7] in call for span in spans):
        return True
    at_as_of = scope.as_of is not None and _holds(when, Days(scope.as_of, scope.as_of))
    return at_as_of and (not scope.metric or spans[0].length == 1)


def _is_fiscal(fiscal: tuple[int | None, int | None], scope: Scope) -> bool:
    year, quarter = fiscal
    if scope.fiscal:
        return scope.fiscal == (year or scope.fiscal[0], quarter)
    if scope.period is None or not (
        88 < scope.period.length < 93 if quarter else 363 < scope.period.length < 372 or scope.partial
    ):
        return False
    return year in (None, scope.period.end.year, scope.period.end.year + bool(quarter or scope.partial))


def steps_back(lag: str, earlier: Days | None, later: Days | None) -> bool:
    if lag == "period" or not earlier or not later:
        return lag in ("period", "day") or later is not None
    gap = (later.start - earlier.start).days
    return gap <= 4 if lag == "day" else abs(gap - DAYS_IN[lag]) <= DAYS_IN[lag] // 12


def _is_from(fact: Fact, against: Subject) -> bool:
    earlier = fact.scope.compared
    if against.groups and not _named(against.groups) & keys_of(
        chain(fact.scope.labels.values(), *fact.scope.filters.values())
    ):
        return False
    if any(not all(measure.meanings) or not _fit(fact.names | {"close"}, measure) for measure in against.measures):
        return False
    for when in (period.when for period in against.periods):
        stepped = when.lag is not None and steps_back(when.lag, earlier, fact.scope.period)
        if earlier is None:
            stepped = when.lag in (None, "day", "period") or not fact.scope.period or fact.scope.period.length > 1
        named = earlier is not None and any(
            span.start == earlier.start
            and span.holds(earlier)
            and span.length < 32 * earlier.length
            and (span == earlier or fact.scope.period != span)
            and (span.length <= max(31, earlier.length + 1) or earlier.length not in (28, 29, 30, 31, 90, 91, 92))
            for span in when.near(earlier.end)
        )
        if not (stepped or named or when.window is not None or when.fiscal):
            return False
    return True


def _other_date(scope: Scope, subject: Subject) -> str | None:
    if not subject.as_ofs or scope.prior:
        return None
    for as_of in subject.as_ofs:
        ends = scope.period and (as_of.through or scope.period.length == 1) and scope.period.end
        if any(day and _holds(as_of.when, Days(day, day)) for day in (scope.as_of, scope.snapshot, ends)):
            return None
    return f"its as_of is {scope.as_of}, not {subject.as_ofs[0].name}"


def _one_of_many(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """One row's figure must not be told as the whole, or as another row's."""
    scope = fact.scope
    if not scope.in_row or subject.cues & _PICKS_A_ROW:
        return None
    has_total = evidence.has_total(fact)
    series = evidence.series[fact.series]
    dated = (
        any(period.when.window is None for period in subject.periods)
        or subject.as_ofs
        and scope.period
        and scope.period.length == 1
    )
    if (
        scope.in_series
        and not dated
        and not subject.cues & _PICKS_A_TIME
        and series[0].scope.period != series[-1].scope.period
    ):
        is_latest = scope.period == evidence.latest(fact)
        if not (
            is_latest
            and (not has_total or scope.snapshot)
            or "end" in subject.cues
            and (is_latest or fact is series[0])
        ):
            return "the text does not name that period"
    named = {name for name, label in scope.labels.items() if words.stems(label) in _named(subject.groups)}
    if len(named) == len(scope.labels):
        return None
    if not named and not scope.in_series and (has_total or len(series) > 1) or any(_twins(fact, named, evidence)):
        return f"the text does not name {', '.join(label for name, label in scope.labels.items() if name not in named)}"
    return None


def _twins(fact: Fact, named: set[str], evidence: Evidence) -> Iterator[bool]:
    """Other rows that the named labels fit as well."""
    labels = fact.scope.labels
    rows = min(
        (evidence.by_label[words.stems(labels[name])] for name in named), key=len, default=evidence.series[fact.series]
    )
    for other in rows:
        if other is not fact and other.series == fact.series and other.scope.period == fact.scope.period:
            yield all(other.scope.labels.get(name) == labels[name] for name in named) and (
                bool(fact.scope.metric) or not named or not _has_own_name(fact, named)
            )


def _has_own_name(fact: Fact, named: set[str]) -> bool:
    """Two lots of one holding differ only by an id, which a reader does not quote."""
    return all(name.lower().endswith("id") for name in fact.scope.labels if name not in named)
