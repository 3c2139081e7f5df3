"""Whether a fact is of the period that a text names, and as of the date that it gives."""

from datetime import date

from grounding_kit.verify.dates import DAYS_IN, Days, When
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact, Scope
from grounding_kit.verify.subjects import Subject

PICKS_A_ROW = frozenset({"rank", "range"})
PICKS_A_TIME = PICKS_A_ROW | {"endpoint", "baseline", "prior", "if"}
"""Cues that tell which row of a series is meant without naming its period."""
_WHOLE_UNITS = (28, 29, 30, 31, 90, 91, 92)


def other_period(fact: Fact, subject: Subject, evidence: Evidence) -> str | None:
    cues, whens = subject.cues, [period.when for period in subject.periods]
    if "future" in cues and "if" not in cues and not fact.names & {"forecast", "target", "budget"}:
        return "the text gives it as a forecast"
    if whens and not _covers(fact, whens, cues, evidence):
        return f"the text is about {' and '.join(period.name for period in subject.periods)}"
    if fact.scope.prior:
        return None if _told_as_earlier(fact, whens, cues) else "the text gives it as the current figure"
    if whens or fact.scope.in_series or fact.role != "value" or fact.is_move:
        return None
    if evidence.has_later(fact):
        return None if cues & PICKS_A_TIME else "the text does not name that period"
    is_yardstick = "range" in cues or (subject.measures and fact.key not in ("value", "price"))
    is_earlier = not is_yardstick if "baseline" in cues else "prior" in cues
    return "the text gives it as the earlier figure" if is_earlier else None


def _told_as_earlier(fact: Fact, whens: list[When], cues: frozenset[str]) -> bool:
    if cues & {"baseline", "prior", "same", "if"} or (cues >= {"end", "complete"} and "close" in fact.names):
        return True
    later = fact.scope.compared
    # With no year, "Q3" means this year's and not the one it is compared with.
    return any(not (later and when.yearless and when.near(later.end)[0].start == later.start) for when in whens)


def _covers(fact: Fact, whens: list[When], cues: frozenset[str], evidence: Evidence) -> bool:
    """One period names the fact's own, and any others hold it, as in "the best month of 2026 was March"."""
    period = fact.scope.period
    exact = [_names_period(when, fact, cues, evidence) for when in whens]
    is_picked = (fact.scope.in_series and cues & {*PICKS_A_TIME, "end"}) or ("price" in fact.names and not fact.is_move)
    if any(exact) or (is_picked and not any(when.is_step or when.fiscal for when in whens)):
        return all(named or _may_hold(when, period) for when, named in zip(whens, exact, strict=True))
    return period is not None and _add_up_to(whens, period)


def _may_hold(when: When, period: Days | None) -> bool:
    is_vague = when.window is not None or when.fiscal is not None or when.is_step
    return is_vague or (period is not None and when.holds(period))


def _add_up_to(whens: list[When], period: Days) -> bool:
    parts = [span for when in whens for span in when.near(period.end) if period.holds(span)]
    return len(parts) == len(whens) and sum(span.length for span in parts) == period.length


def _names_period(when: When, fact: Fact, cues: frozenset[str], evidence: Evidence) -> bool:
    scope = fact.scope
    is_other_side = bool(cues & {"baseline", "same"})
    if when.fiscal:
        return _is_fiscal(when.fiscal, scope)
    if when.quarter and (named := _fiscal_name(scope)) and named[1] == when.quarter:
        return when.yearless or when.spans[0].end.year == named[0]
    if when.weekday is not None:
        day = scope.snapshot or (scope.period.start if scope.period and scope.period.length <= 7 else scope.as_of)
        return day is not None and day.weekday() == when.weekday
    if when.since and scope.period and not is_other_side:
        return _runs_since(when, scope.period, scope.as_of)
    if when.window is not None:
        lengths = [scope.covered.length] if scope.covered else evidence.durations.get(scope.payload, [when.window])
        return not when.window or any(abs(length - when.window) <= when.window // 10 for length in lengths)
    if when.lag and scope.prior and (when.is_step or is_other_side):
        return steps_back(when.lag, scope.period, scope.compared)
    if when.is_step:
        return fact.role == "value" and (scope.in_series or evidence.has_later(fact))
    if scope.snapshot and when.holds(Days(scope.snapshot, scope.snapshot)):
        return True
    if scope.period is None:
        return _dates_undated(when, scope, evidence)
    return any(_is_span(span, scope.period, scope, "same" in cues) for span in when.near(scope.period.end))


def _runs_since(when: When, period: Days, as_of: date | None) -> bool:
    starts = any(0 <= (period.start - span.start).days <= span.length for span in when.near(period.start))
    return starts and period.end >= (as_of or date.min)


def _is_span(span: Days, period: Days, scope: Scope, like_for_like: bool) -> bool:
    """The same days, or the same period cut short where the data starts or ends."""
    if span in (period, scope.covered):
        return True
    if not span.holds(period) or (scope.in_series and not scope.partial):
        return False
    same_months = (span.start.month, span.end.month) == (period.start.month, period.end.month)
    if same_months and span.length > 62 and span.length - period.length < 60:
        return True
    if span.start != period.start:
        return scope.partial and span.end == period.end and span.length <= 31
    ends_with_data = period.end >= (scope.as_of or date.max) and not scope.in_series
    return ends_with_data or (scope.prior and like_for_like)


def _dates_undated(when: When, scope: Scope, evidence: Evidence) -> bool:
    """A figure with no period of its own is of its as_of day, or of whatever its query says."""
    if scope.prior:
        return bool(when.lag)
    payload = evidence.payloads[scope.payload]
    call = " ".join(str(payload.get(key, "")) for key in ("sql", "model_written_code", "arguments"))
    spans = when.near(scope.as_of or date.today())
    if any(str(span.start)[: 4 if span.length > 360 else 7] in call for span in spans):
        return True
    holds_as_of = scope.as_of is not None and when.holds(Days(scope.as_of, scope.as_of))
    return holds_as_of and (not scope.metric or spans[0].length == 1)


def _fiscal_name(scope: Scope) -> tuple[int, int | None] | None:
    return scope.fiscal or (scope.fiscal_names.get(scope.period) if scope.period else None)


def _is_fiscal(fiscal: tuple[int | None, int | None], scope: Scope) -> bool:
    """Where no row names its fiscal period, only the length and the year can be held against the text."""
    year, quarter = fiscal
    if named := _fiscal_name(scope):
        return named == (year or named[0], quarter)
    if scope.period is None:
        return False
    as_long = 88 < scope.period.length < 93 if quarter else 363 < scope.period.length < 372 or scope.partial
    return as_long and year in (None, scope.period.end.year, scope.period.end.year + bool(quarter or scope.partial))


def steps_back(lag: str, earlier: Days | None, later: Days | None) -> bool:
    if lag == "period" or not earlier or not later:
        return lag in ("period", "day") or later is not None
    gap = (later.start - earlier.start).days
    return gap <= 4 if lag == "day" else abs(gap - DAYS_IN[lag]) <= DAYS_IN[lag] // 12


def is_change_from(when: When, scope: Scope) -> bool:
    """Whether a change is measured from the period that the text sets it against."""
    earlier = scope.compared
    if when.window is not None or when.fiscal:
        return True
    if earlier is None:
        return when.lag in (None, "day", "period") or not scope.period or scope.period.length > 1
    if when.lag and steps_back(when.lag, earlier, scope.period):
        return True
    is_cut = earlier.length not in _WHOLE_UNITS
    opens = (span for span in when.near(earlier.end) if span.start == earlier.start and span != scope.period)
    return any(span.holds(earlier) and (is_cut or span.length <= max(31, earlier.length)) for span in opens)


def other_date(scope: Scope, subject: Subject) -> str | None:
    if not subject.as_ofs or scope.prior:
        return None
    for as_of in subject.as_ofs:
        end = scope.period.end if scope.period and (as_of.through or scope.period.length == 1) else None
        if any(day and as_of.when.holds(Days(day, day)) for day in (scope.as_of, scope.snapshot, end)):
            return None
    return f"its as_of is {scope.as_of}, not {subject.as_ofs[0].name}"


def is_told_as_complete(fact: Fact, subject: Subject, says_partial: bool) -> bool:
    """A period that the data does not fill is called whole, or named with no word anywhere that it is unfinished."""
    scope, period = fact.scope, fact.scope.period
    if scope.prior or fact.role == "count":
        return False
    if scope.partial and "complete" in subject.cues and not subject.cues & {"not", "partial"}:
        return True
    if period is None or scope.as_of is None or scope.snapshot or says_partial:
        return False
    whens = [named.when for named in subject.periods if not named.when.relative]
    ends = [span.end for when in whens for span in when.near(period.end) if span.holds(period)]
    is_cut = scope.partial or (period.end == scope.as_of and bool(scope.metric))
    return is_cut and bool(ends) and min(ends) > scope.as_of
