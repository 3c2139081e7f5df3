"""What each clause is about. A clause names some of it, and takes the rest from the clauses and headings before."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.facts import Key
from grounding_kit.verify.mentions import AsOf, Group, Measure, Mention, Period
from grounding_kit.verify.words import word_set

_MOST_NAMES = 24
_CARRIED_CUES = frozenset({"future", "maybe", "total", "wide", "range", "average", "every", "rank"})
_QUALIFYING = word_set("from on for in per across among excluding including before after")
_CONTINUING = word_set("at with when which where whose")
_PRONOUNS = word_set("it its they their that this")


@dataclass(frozen=True)
class Subject:
    groups: tuple[Group, ...] = ()
    periods: tuple[Period, ...] = ()
    measures: tuple[Measure, ...] = ()
    as_ofs: tuple[AsOf, ...] = ()
    cues: frozenset[str] = frozenset()
    against: "Subject | None" = None
    """The other side of a comparison."""

    def within(self, outer: "Subject") -> "Subject":
        """This subject, with what it leaves unsaid taken from the outer one."""
        taken = frozenset().union(*(group.dimensions for group in self.groups))
        kept = [
            group for group in outer.groups[:_MOST_NAMES] if not group.dimensions & taken and group not in self.groups
        ]
        return Subject(
            (*self.groups, *kept),
            tuple(_placed(period, outer.periods) for period in self.periods) or outer.periods,
            self.measures or outer.measures,
            self.as_ofs or outer.as_ofs,
            self.cues,
            self.against or outer.against,
        )

    @property
    def keys(self) -> frozenset[Key]:
        return frozenset().union(*(group.keys for group in self.groups))

    def cued(self, *cues: str) -> "Subject":
        return replace(self, cues=self.cues.union(cues))


ANYTHING = Subject()


def _placed(period: Period, outer: tuple[Period, ...]) -> Period:
    """March, under a heading that says 2026, is March 2026."""
    for span in (
        span for other in outer[:1] if len(outer) == 1 and not other.when.yearless for span in other.when.spans[:1]
    ):
        if period.when.yearless and len(inside := [day for day in period.when.near(span.end) if span.holds(day)]) == 1:
            return replace(period, when=replace(period.when, spans=(inside[0],)))
    return period


@dataclass(frozen=True)
class Context:
    """What a line takes from around it."""

    binding: Subject = ANYTHING
    """From a heading, a lead-in or a table's headers."""
    nearby: Subject = ANYTHING
    """From the sentence before: it may tell which figure is meant, but need not."""
    header: Clause | None = None
    """A table's headers, which say for a cell what a verb would."""


@dataclass(eq=False)
class Statement:
    clause: Clause
    readings: list[Subject]
    """The subjects that it may have, likeliest first."""
    head: "Statement | None" = None
    """The statement that it continues."""
    baseline: "Statement | None" = None
    target: "Statement | None" = None
    """Its "from" or "than", and its "to"."""
    following: "Statement | None" = field(default=None, repr=False)


def own_subject(clause: Clause) -> Subject:
    periods = tuple(period for period in clause.all(Period) if not _is_comparison(period, clause))
    lags = tuple(period for period in clause.all(Period) if _is_comparison(period, clause))
    periods = tuple(
        _placed(period, tuple(other for other in periods if other != period)) for period in periods[:_MOST_NAMES]
    )
    against = Subject(periods=lags) if lags else None
    return Subject(
        tuple(clause.all(Group)), periods, _measures(clause.mentions), tuple(clause.all(AsOf)), clause.cues, against
    )


def _is_comparison(period: Period, clause: Clause) -> bool:
    """ "Year on year" says what a change is from, not when a figure is."""
    stepped = period.when.lag is not None and not period.when.spans
    return (
        stepped
        and clause.opener != "pivot"
        and not any(word in period.name.lower() for word in ("pre", "prior", "ago", "earlier", "before", "same"))
    )


def _measures(mentions: list[Mention]) -> tuple[Measure, ...]:
    """The noun after the figure, or else the nearest one before it that is no part of a qualifying phrase."""
    found = [(place, mention.what) for place, mention in enumerate(mentions) if isinstance(mention.what, Measure)]
    figures = [place for place, mention in enumerate(mentions) if isinstance(mention.what, Amount)]
    figure = figures[0] if figures else len(mentions)

    def qualifies(place: int) -> bool:
        before = [
            mention.word
            for mention in mentions[max(0, place - 3) : place]
            if mention.what is None or mention.kind in ("average", "except")
        ]
        return bool(_QUALIFYING.intersection(before[-2:])) and "s" not in before[-1:]

    def distance(entry: tuple[int, Measure]) -> tuple[int, int]:
        place, gap = entry[0], entry[0] - figure
        counted = gap == 1 or (gap == 2 and mentions[place - 1].word in ("in", "of", "more", "fewer", "net", "new"))
        return (0 if counted and figures else 3 if qualifies(place) else 1 if gap < 0 else 2), abs(gap)

    if len(figures) > 1 and len(found) == len(figures):
        return tuple(measure for _, measure in found)
    nearest = [measure for _, measure in sorted(found, key=distance)[:1]]
    foreign = [measure for place, measure in found if place < figure and not measure.known and not qualifies(place)]
    return tuple(dict.fromkeys(nearest + foreign[-1:]))


def read_sentence(clauses: list[Clause], context: Context) -> list[Statement]:
    refers_back = bool(clauses) and clauses[0].mentions[0].word in _PRONOUNS and not clauses[0].all(Group)
    frame = (
        context.nearby.within(context.binding) if refers_back and len(context.nearby.groups) < 2 else context.binding
    )
    statements: list[Statement] = []
    main = head = None
    for place, clause in enumerate(clauses):
        own = _with_trailing(own_subject(clause), clause, clauses[place + 1 : place + 7])
        last = statements[-1] if statements else None
        tight = last is not None and _continues(clause, last.clause)
        parent = last if tight else head
        bases = [*(parent.readings[:3] if parent else [frame])]
        if main and parent is not main and not tight and clause.opener not in ("pivot", "to"):
            bases.append(main.readings[0])
        statement = Statement(
            clause, list(dict.fromkeys(_readings(own, clause, bases, frame, parent, context))), parent
        )
        _link(statement, last, head)
        statements.append(statement)
        if clause.opener not in ("pivot", "to") and not clause.bracketed and not (tight and last is not head):
            head = statement
            main = (
                main
                if main and (clause.opener == "aside" or (parent is not main and clause.opener != "stop" and tight))
                else statement
            )
        elif clause.bracketed and clause.opener == "open" and clause.cue("move") and head is None:
            head = statement
        if _is_frame(clause):
            frame = replace(own.within(frame), cues=frozenset())
    _compare(statements)
    _date(statements)
    return statements


def _continues(clause: Clause, previous: Clause) -> bool:
    """As a bracket, or ", at $5", goes on from the words just before it."""
    inside = clause.bracketed and previous.bracketed and previous.opener != "pivot"
    return clause.opener == "open" or inside or (clause.mentions[0].word in _CONTINUING and not previous.amounts)


def _is_frame(clause: Clause) -> bool:
    """As "In Q3," sets the scene for all that follows."""
    return (
        clause.opener == "start"
        and not clause.amounts
        and clause.mentions[0].word in ("in", "for", "at", "within", "during", "across")
    )


def _with_trailing(own: Subject, clause: Clause, later: list[Clause]) -> Subject:
    """A figure may be named after it: "$5 (EMEA)", "At $5, EMEA led", "A sold 5 and B sold 6 in March"."""
    if not later or not clause.amounts:
        return own
    following = later[0]
    fronted = clause.opener == "start" and clause.mentions[0].word in ("at", "with")
    names_only = all(
        isinstance(mention.what, Group | Period) or mention.word in ("in", "for") for mention in following.mentions
    )
    if following.opener in ("open", "comma") and not following.amounts and (fronted or names_only):
        named = own_subject(following)
        return replace(
            own,
            groups=own.groups or named.groups,
            periods=own.periods or named.periods,
            measures=own.measures or named.measures,
        )
    return own


def _readings(
    own: Subject, clause: Clause, bases: list[Subject], frame: Subject, parent: Statement | None, context: Context
) -> Iterator[Subject]:
    if parent and (
        clause.opener in ("to", "open")
        or clause.opening_word == "from"
        or _continues(clause, parent.clause)
        or (not own.groups + own.periods + own.measures and not parent.clause.amounts)
    ):
        own = own.cued(
            *parent.readings[0].cues
            & (_CARRIED_CUES | ({"baseline", "prior", "same"} if clause.opener != "to" else set()))
        )
    if clause.opener == "pivot":
        own = own.cued("baseline") if not own.groups or own.periods else own
    if (
        clause.opener == "to"
        or clause.opening_word == "from"
        or (clause.cue("move") and any(m.word == "to" for m in clause.mentions))
    ):
        own = own.cued("endpoint")
    readings = [reading for base in bases for reading in _over(own, clause, base, frame, parent)]
    yield from readings
    if own.cues & {"total", "wide"} or clause.opening_word in ("of", "out of"):
        yield replace(own.within(replace(bases[0], groups=())), cues=own.cues - {"baseline"})
        yield replace(own.within(Subject(measures=bases[0].measures)), cues=own.cues - {"baseline"})
    if context.nearby != Subject():
        nearby = context.nearby
        yield readings[0].within(replace(nearby, periods=(), measures=(), as_ofs=(), against=None))
        if "baseline" not in own.cues:
            yield readings[0].within(replace(nearby, measures=(), as_ofs=(), against=None))


def _over(own: Subject, clause: Clause, base: Subject, frame: Subject, parent: Statement | None) -> Iterator[Subject]:
    if ("baseline" in own.cues and clause.opener == "pivot" and not own.measures) or "prior" in own.cues:
        base = replace(base, periods=(), as_ofs=())
    elif "baseline" in own.cues and clause.opener == "pivot":
        yield own.within(replace(base, periods=(), as_ofs=()))
    if "baseline" in own.cues and own.periods:
        base = replace(base, periods=())
    if (
        parent
        and clause.amounts
        and parent.clause.amounts
        and not own.measures
        and _changes_kind(clause, parent.clause)
    ):
        yield own.within(replace(base, measures=()))
    if (
        own.groups
        and parent
        and clause.opener not in ("open", "pivot", "to")
        and (parent.clause.amounts or parent.clause.cue("move", "rank"))
    ):
        yield own.within(replace(base, groups=frame.groups))
    if own.measures and clause.opener in ("and", "stop") and clause.mentions[0].word == "the":
        yield own.within(replace(base, groups=frame.groups))
    yield own.within(
        replace(base, against=None)
        if parent and parent.clause.amounts and clause.opener not in ("open", "to")
        else base
    )


def _changes_kind(clause: Clause, previous: Clause) -> bool:
    """In "614 orders, worth $9,000" the money is not a count of orders."""
    now, before = clause.amounts[0], previous.amounts[0]
    return (
        bool(now.currencies) != bool(before.currencies)
        and None in (now.unit, before.unit)
        and "%" not in (now.unit, before.unit)
    )


def _link(statement: Statement, last: Statement | None, head: Statement | None) -> None:
    clause = statement.clause
    if last:
        last.following = statement
    owner = last if last and clause.bracketed and last.clause.bracketed and last.clause.opener != "pivot" else head
    if last and clause.opener == "pivot" and last.clause.opening_word in ("by", "or") and last.clause.cue("move"):
        owner = last
    if owner and clause.opener == "pivot" and owner.baseline is None:
        owner.baseline = statement
    if owner and clause.opener == "to" and clause.opening_word != "by" and owner.target is None:
        owner.target = statement


def _compare(statements: list[Statement]) -> None:
    """Tell each statement the other side of its comparison, which may open the sentence: "Compared with Q2, ..."."""
    opening = statements[0] if statements and statements[0].clause.opener == "pivot" else None
    for statement in statements:
        head = statement.head
        shares = head and statement.clause.opener in ("open", "to", "and", "comma") and not statement.clause.cue("move")
        other = (
            statement.baseline
            or (head.baseline if head and shares else None)
            or (opening if opening is not statement else None)
        )
        if statement.baseline is None and statement.following and statement.following.clause.opening_word == "or":
            other = statement.following.baseline or other
        if other is None or statement.clause.opener == "pivot":
            continue
        statement.baseline = other
        against = own_subject(other.clause)
        if against.groups and against.periods and not statement.readings[0].periods:
            statement.readings = [replace(reading, periods=against.periods) for reading in statement.readings]
        later = own_subject(statement.target.clause) if statement.target else Subject()
        statement.readings = [
            replace(
                reading,
                against=against
                if against.groups + against.periods + against.measures or not reading.against
                else reading.against,
            )
            for reading in statement.readings
        ]
        if later.periods and not statement.clause.all(Period) and not statement.clause.cue("range"):
            statement.readings = [replace(reading, periods=later.periods) for reading in statement.readings]


def _date(statements: list[Statement]) -> None:
    """An "as of" after the figures dates those that have none of their own."""
    as_ofs: tuple[AsOf, ...] = ()
    for statement in reversed(statements):
        as_ofs = tuple(statement.clause.all(AsOf)) or as_ofs
        if as_ofs and "baseline" not in statement.readings[0].cues:
            statement.readings = [replace(reading, as_ofs=reading.as_ofs or as_ofs) for reading in statement.readings]
        if statement.clause.opener in ("and", "stop") and statement.clause.amounts and statement.clause.all(Measure):
            as_ofs = ()


def topic(statements: Iterable[Statement]) -> Subject:
    """What a sentence is about, for the lines after it."""
    main = [statement for statement in statements if statement.clause.opener not in ("pivot", "to", "aside")]
    with_figure = next((statement for statement in main if statement.clause.amounts), None)
    chosen = with_figure or (main[-1] if main else None)
    return replace(chosen.readings[0], cues=frozenset()) if chosen else Subject()
