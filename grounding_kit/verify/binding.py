"""Whether a fact is about a subject: the same measure, group and period."""

from collections.abc import Iterable
from itertools import chain

from grounding_kit.verify import timing, units, words
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact, Key
from grounding_kit.verify.mentions import Measure
from grounding_kit.verify.subjects import Subject
from grounding_kit.verify.timing import PICKS_A_ROW, PICKS_A_TIME


def mismatch(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """How the fact differs from what the text is about, or None."""
    return (
        _other_measure(fact, subject, evidence)
        or _other_group(fact, subject)
        or _dropped_filter(fact, subject, evidence)
        or timing.other_period(fact, subject, evidence)
        or timing.other_date(fact.scope, subject)
        or _other_baseline(fact, subject)
        or _unnamed_time(fact, subject, evidence)
        or _unnamed_row(fact, subject, evidence)
    )


def candidates(subject: Subject, evidence: Evidence) -> list[list[Fact]]:
    """Lists that hold every fact that could fit the subject: the fewest facts that the indexes allow."""
    options = [[evidence.by_label[key] for key in group.keys] for group in subject.groups]
    when = subject.periods[0].when if len(subject.periods) == 1 else None
    if when and not when.lag and not when.since and when.spans and when.spans[0].length <= 31:
        years = evidence.years if when.yearless else {span.start.year for span in when.spans}
        months = {(year, span.start.month) for span in when.spans for year in years}
        options.append([evidence.untimed, *(evidence.by_month.get(month, []) for month in months)])
    if not subject.groups and not subject.periods and not subject.cues & {*PICKS_A_TIME, "end"} and not subject.as_ofs:
        options.append([evidence.headlines])
    return min(options, key=lambda lists: sum(map(len, lists)), default=[evidence.facts])


def about(subject: Subject, evidence: Evidence) -> list[Fact]:
    """The facts that the subject picks out."""
    if subject not in evidence.resolved:
        facts = evidence.counted(chain.from_iterable(candidates(subject, evidence)))
        evidence.resolved[subject] = [fact for fact in facts if not mismatch(fact, subject, evidence)]
    return evidence.resolved[subject]


def _other_measure(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    if fact.role == "count":
        return None
    for measure in subject.measures:
        if _only_counts(measure, fact, subject):
            continue
        if not measure.known and not _could_be(fact, measure, evidence):
            return f"no payload has {measure.name}"
        if measure.known and not _is_best_fit(fact, measure, evidence):
            return f"the text is about {measure.name}"
    return _other_variant(fact, subject, evidence)


def _only_counts(measure: Measure, fact: Fact, subject: Subject) -> bool:
    """In "tickets took 8 hours", the hours say what is measured."""
    is_physical = "unit given" in subject.cues and fact.unit in units.UNIT_NAMES.values()
    return is_physical and set(words.stems(measure.name)) <= words.COUNTS - fact.names


def _fit(names: frozenset[str], measure: Measure) -> frozenset[int]:
    return frozenset(place for place, meanings in enumerate(measure.meanings) if meanings & names)


def _is_best_fit(fact: Fact, measure: Measure, evidence: Evidence) -> bool:
    """Of the measures in its unit, it has the most of the words, and the earliest: "annual" outweighs "return"."""
    fit = _fit(fact.names, measure)
    if fact.role == "input":
        return bool(fit) or not any(_fit(other.names, measure) for other in evidence.headlines if other.role != "input")
    if not fit:
        return not fact.names and fact.scope.in_row
    rivals = (_fit(names, measure) for names, unit in evidence.measures if unit == fact.unit)
    return len(fit) == len(measure.meanings) or not any(
        rival > fit or (len(rival) == len(fit) and min(rival) < min(fit)) for rival in rivals
    )


def _could_be(fact: Fact, measure: Measure, evidence: Evidence) -> bool:
    """A word that no payload has may still say what an `amount` is an amount of, or a rate a rate of."""
    said = {word for word, meant in zip(words.stems(measure.name), measure.meanings, strict=False) if not meant}
    if fact.names <= words.GENERIC:
        return not (fact.unit in units.CURRENCY_CODES and said & words.COUNTS)
    if said == {"volume"} and not fact.unit and not fact.names & (words.MEASURES | words.RATES):
        return True
    if fact.unit == units.PERCENT and fact.names & words.RATES and said <= words.COUNTS:
        return True
    if _fit(fact.names, measure):
        return said - {"customer" if fact.unit == units.PERCENT else "volume"} <= evidence.topic_words
    return "price" in fact.names and said <= evidence.topic_words


def _other_variant(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """The average is not the total, nor the day's high the price."""
    cues, period = subject.cues, fact.scope.period
    told = cues.union(*(meanings for measure in subject.measures for meanings in measure.meanings))
    untold = fact.names & words.QUALIFIERS - told - ({"high", "low"} if cues & PICKS_A_ROW else set())
    if untold and fact.key != "value" and len(evidence.measures) > 1 and "if" not in cues:
        return f"the text does not call it the {min(untold)}"
    by_grain = "grain" in cues and "total" not in cues and period and period.length > 31
    is_sum = fact.role == "value" and fact.names <= words.SUMMED and fact.names & words.MEASURES
    if is_sum and ("average" in cues or by_grain):
        return "the text calls it an average"
    return "the text gives a level as a flow" if "flow" in cues and fact.names & {"stock", "inventory"} else None


def _keys(labels: Iterable[str]) -> set[Key]:
    return set(map(words.stems, labels))


def _held_by(fact: Fact) -> set[Key]:
    return _keys(chain(fact.scope.labels.values(), *fact.scope.filters.values()))


def _other_group(fact: Fact, subject: Subject) -> str | None:
    for group in subject.groups:
        if not group.keys:
            return f"no payload is about {group.name}"
        if not group.keys & (_keys(chain(*fact.scope.excluded.values())) if group.excluded else _held_by(fact)):
            return f"the text is about {'all but ' * group.excluded}{group.name}"
    return None


def _dropped_filter(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """A filter may go unsaid, unless the text claims the whole or could mean another payload."""
    scope, named = fact.scope, subject.keys
    if not scope.metric or not (scope.filters or scope.excluded):
        return None
    filters = [_keys(values) for values in scope.filters.values()]
    if any(keys & named and keys - named for keys in filters) and not _keys(scope.labels.values()) & named:
        return "the text names only some of them"
    unnamed = [keys for keys in [*filters, *map(_keys, scope.excluded.values())] if not keys & named]
    if not unnamed or fact.role != "value":
        return None
    said_elsewhere = all(keys & evidence.named_somewhere for keys in unnamed)
    is_wide = "total" in subject.cues and not said_elsewhere
    if "wide" in subject.cues:
        is_wide = not (said_elsewhere and subject.groups)
    rivals = [] if "rank" in subject.cues else [_held_by(rival) for rival in evidence.rivals(fact)]
    is_ambiguous = any(named <= rival and not keys <= rival for rival in rivals for keys in unnamed)
    return "the text leaves out the filter" if is_wide or is_ambiguous else None


def _other_baseline(fact: Fact, subject: Subject) -> str | None:
    against = subject.against
    if fact.role != "change" or against is None:
        return None
    same_group = not against.groups or against.keys & _held_by(fact)
    same_measure = all(measure.known and _fit(fact.names | {"close"}, measure) for measure in against.measures)
    same_period = all(timing.is_change_from(period.when, fact.scope) for period in against.periods)
    return None if same_group and same_measure and same_period else "the text compares it with something else"


def _unnamed_time(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """One month's figure must not be told as the whole. The last of a series of levels is the level now."""
    scope, series = fact.scope, evidence.series[fact.series]
    if not scope.in_series or subject.cues & PICKS_A_TIME or series[0].scope.period == series[-1].scope.period:
        return None
    is_dated_day = subject.as_ofs and scope.period and scope.period.length == 1
    is_incidental = scope.labels and not scope.metric and len(evidence.timeline(fact)) < 2
    if is_dated_day or is_incidental or any(period.when.window is None for period in subject.periods):
        return None
    is_latest = scope.period == evidence.latest(fact)
    is_current = is_latest and (scope.snapshot or not evidence.has_total(fact))
    is_end = "end" in subject.cues and (is_latest or fact is series[0])
    return None if is_current or is_end else "the text does not name that period"


def _unnamed_row(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    """The labels that the text names must tell the row from the total and from every other row."""
    scope = fact.scope
    named = {name for name, label in scope.labels.items() if words.stems(label) in subject.keys}
    unnamed = {name: label for name, label in scope.labels.items() if name not in named}
    if not unnamed or subject.cues & PICKS_A_ROW:
        return None
    if not named and not (scope.in_series and scope.metric):
        is_lost = evidence.has_total(fact) or len(evidence.series[fact.series]) > 1
    else:
        # Two lots of one holding differ only by an id, which a reader does not quote.
        only_ids = named and not scope.metric and all(name.lower().endswith("id") for name in unnamed)
        is_lost = not only_ids and _has_twin(fact, named, evidence)
    return f"the text does not name {', '.join(unnamed.values())}" if is_lost else None


def _has_twin(fact: Fact, named: set[str], evidence: Evidence) -> bool:
    labels = fact.scope.labels
    lists = [evidence.by_label[words.stems(labels[name])] for name in named] or [evidence.series[fact.series]]
    rows = min(lists, key=len)
    return any(
        (other.series, other.scope.period) == (fact.series, fact.scope.period)
        and other is not fact
        and all(other.scope.labels.get(name) == labels[name] for name in named)
        for other in evidence.counted(rows)
    )
