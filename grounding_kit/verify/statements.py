"""A sentence read into statements. Each takes what it leaves unsaid from the clauses and headings before it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.mentions import AsOf, Group, Period
from grounding_kit.verify.subjects import ANYTHING, Subject, own_subject
from grounding_kit.verify.words import word_set

_CARRIED_CUES = word_set("future maybe total wide range average every rank")
_EARLIER_CUES = word_set("baseline prior same")
_CONTINUING = word_set("at with when which where whose")
_PRONOUNS = word_set("it its they their that this")
_SCENE_SETTING = word_set("in for at within during across")
_DEPENDENT = ("pivot", "to")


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
    head: Statement | None = None
    """The statement that it continues."""
    baseline: Statement | None = None
    target: Statement | None = None
    """Its "from" or "than", and its "to"."""
    following: Statement | None = field(default=None, repr=False)

    def tell(self, **slots: object) -> None:
        self.readings = [replace(reading, **slots) for reading in self.readings]  # type: ignore[arg-type]


def read_sentence(clauses: list[Clause], context: Context) -> list[Statement]:
    frame = _opening_frame(clauses, context)
    statements: list[Statement] = []
    # `head` is the last clause that stands by itself, and `main` the last one that is no aside either.
    main: Statement | None = None
    head: Statement | None = None
    last: Statement | None = None
    for clause, later in zip(clauses, [*clauses[1:], None], strict=False):
        is_tight = last is not None and _continues(clause, last.clause)
        parent = last if is_tight else head
        bases = parent.readings[:3] if parent else [frame]
        if main and parent is not main and not is_tight and clause.opener not in _DEPENDENT:
            bases = [*bases, main.readings[0]]
        own = _cued(_with_trailing(clause, later), clause, parent)
        readings = [reading for base in bases for reading in _inheriting(own, clause, base, frame, parent)]
        readings += _alternatives(own, clause, readings[0], frame, context.nearby, later)
        statement = Statement(clause, list(dict.fromkeys(readings)), parent)
        _link(statement, last, head)
        if clause.opener not in _DEPENDENT and not clause.bracketed and not (is_tight and last is not head):
            is_aside = clause.opener == "aside" or (is_tight and parent is not main and clause.opener != "stop")
            head, main = statement, main if main and is_aside else statement
        if _sets_scene(clause):
            frame = replace(own.within(frame), cues=frozenset())
        statements.append(last := statement)
    _compare(statements)
    _date(statements)
    return statements


def topic(statements: list[Statement]) -> Subject:
    """What a sentence is about, for the lines after it."""
    main = [statement for statement in statements if statement.clause.opener not in (*_DEPENDENT, "aside")]
    chosen = next((statement for statement in main if statement.clause.amounts), main[-1] if main else None)
    return replace(chosen.readings[0], cues=frozenset()) if chosen else ANYTHING


def _opening_frame(clauses: list[Clause], context: Context) -> Subject:
    """A pronoun is bound by the sentence before, if that was about one thing."""
    nearby = context.nearby
    refers_back = bool(clauses) and clauses[0].mentions[0].word in _PRONOUNS and not clauses[0].all(Group)
    is_single = len(nearby.groups) < 2 and len(nearby.periods) < 2
    return nearby.within(context.binding) if refers_back and is_single else context.binding


def _continues(clause: Clause, previous: Clause) -> bool:
    """As a bracket, or ", at $5", goes on from the words just before it."""
    if previous.opener == "pivot" and not previous.bracketed and _is_signed_aside(clause, previous):
        return False
    inside = clause.bracketed and previous.bracketed and previous.opener != "pivot"
    return clause.opener == "open" or inside or (clause.mentions[0].word in _CONTINUING and not previous.amounts)


def _is_signed_aside(clause: Clause, previous: Clause) -> bool:
    """In "6, from 5 in March (+20%)", the change is the main figure's."""
    return clause.opener == "open" and not previous.all(Group) and any(amount.signed for amount in clause.amounts)


def _sets_scene(clause: Clause) -> bool:
    """As "In Q3," does for all that follows."""
    if clause.opener != "start" or clause.amounts or clause.cue("move", "rank"):
        return False
    return clause.mentions[0].word in _SCENE_SETTING or (bool(clause.all(Period)) and not clause.all(Group))


def _with_trailing(clause: Clause, later: Clause | None) -> Subject:
    """A figure may be named after it: "$5 (EMEA)", "At $5, EMEA led"."""
    own = own_subject(clause)
    if not later or not clause.amounts or later.amounts or later.opener not in ("open", "comma"):
        return own
    is_fronted = clause.opener == "start" and clause.mentions[0].word in ("at", "with")
    only_names = all(isinstance(said.what, Group | Period) or said.word in ("in", "for") for said in later.mentions)
    if not is_fronted and not only_names:
        return own
    named = own_subject(later)
    return replace(own.within(named), groups=own.groups or named.groups, against=own.against)


def _cued(own: Subject, clause: Clause, parent: Statement | None) -> Subject:
    """The subject, with the cues that the clause's place in the sentence gives it."""
    is_end = clause.opener == "to" or clause.opening_word == "from"
    if parent:
        is_bare = not (own.groups or own.periods or own.measures or parent.clause.amounts)
        if is_end or is_bare or _continues(clause, parent.clause):
            carried = _CARRIED_CUES if clause.opener == "to" else _CARRIED_CUES | _EARLIER_CUES
            own = own.cued(*parent.readings[0].cues & carried)
    if clause.opener == "pivot" and (own.periods or not own.groups):
        own = own.cued("baseline")
    moves_to = clause.cue("move") and any(mention.word == "to" for mention in clause.mentions)
    return own.cued("endpoint") if is_end or moves_to else own


def _inheriting(
    own: Subject, clause: Clause, base: Subject, frame: Subject, parent: Statement | None
) -> Iterator[Subject]:
    """The ways in which a clause may take from the one before."""
    undated = replace(base, periods=(), as_ofs=())
    is_baseline = clause.opener == "pivot" and "baseline" in own.cues
    if "prior" in own.cues or clause.mentions[0].word == "now" or (is_baseline and not own.measures):
        base = undated
    elif is_baseline:
        yield own.within(undated)
    if "baseline" in own.cues and own.periods:
        base = replace(base, periods=())
    if parent and not own.measures and _changes_kind(clause, parent.clause):
        yield own.within(replace(base, measures=()))
    if parent and _starts_afresh(own, clause, parent.clause):
        yield own.within(replace(base, groups=frame.groups))
    is_new_figure = parent and parent.clause.amounts and clause.opener not in ("open", "to")
    yield own.within(replace(base, against=None) if is_new_figure else base)


def _changes_kind(clause: Clause, previous: Clause) -> bool:
    """In "614 orders, worth $9,000" the money is not a count of orders."""
    amounts = [*clause.amounts[:1], *previous.amounts[:1]]
    return any(amount.currencies for amount in amounts) and any(amount.unit is None for amount in amounts)


def _starts_afresh(own: Subject, clause: Clause, previous: Clause) -> bool:
    """In "EMEA made 5 and Widget 6", the second need not be within EMEA."""
    if own.groups:
        return clause.opener not in ("open", *_DEPENDENT) and bool(previous.amounts or previous.cue("move", "rank"))
    return bool(own.measures) and clause.opener in ("and", "stop") and clause.mentions[0].word == "the"


def _alternatives(
    own: Subject, clause: Clause, first: Subject, frame: Subject, nearby: Subject, later: Clause | None
) -> Iterator[Subject]:
    """Further readings: "the total" may leave the group just named, and words nearby may say which row is meant."""
    if own.cues & {"total", "wide"} or clause.opening_word in ("of", "out of"):
        groups = () if "wide" in own.cues or clause.opener == "pivot" else frame.groups
        for periods in (first.periods, frame.periods):
            yield replace(
                own.within(Subject(groups, periods, first.measures, first.as_ofs)), cues=own.cues - {"baseline"}
            )
    if nearby.groups:
        yield first.within(Subject(nearby.groups))
    if "baseline" not in own.cues:
        yield first.within(Subject(nearby.groups, nearby.periods))
        yield first.within(Subject(periods=nearby.periods))
        if later and later.opener == "and" and later.all(Group):
            yield first.within(Subject(periods=tuple(later.all(Period))))


def _link(statement: Statement, last: Statement | None, head: Statement | None) -> None:
    """Hang a "from", "than" or "to" on the statement whose comparison it completes."""
    clause, owner = statement.clause, head
    if last:
        last.following = statement
        in_same_bracket = clause.bracketed and last.clause.bracketed and last.clause.opener != "pivot"
        if in_same_bracket or (last.clause.opening_word in ("by", "or") and last.clause.cue("move")):
            owner = last
    if owner and clause.opener == "pivot" and owner.baseline is None:
        owner.baseline = statement
    if owner and clause.opener == "to" and clause.opening_word != "by" and owner.target is None:
        owner.target = statement


def _compare(statements: list[Statement]) -> None:
    """Tell each statement the other side of its comparison, which may open the sentence: "Compared with Q2, ..."."""
    opening = statements[0] if statements and statements[0].clause.opener == "pivot" else None
    for statement in statements:
        clause = statement.clause
        statement.baseline = statement.baseline or _shared_baseline(statement) or opening
        if statement.baseline is None or clause.opener == "pivot":
            statement.baseline = None
            continue
        against = own_subject(statement.baseline.clause)
        if against.groups or against.periods or against.measures or not statement.readings[0].against:
            statement.tell(against=against)
        if against.groups and against.periods and not statement.readings[0].periods:
            statement.tell(periods=against.periods)
        reached = own_subject(statement.target.clause).periods if statement.target else ()
        if reached and not clause.all(Period) and not clause.cue("range"):
            statement.tell(periods=reached)


def _shared_baseline(statement: Statement) -> Statement | None:
    """In "up $5, or 2%, on March" and "up $5 on March (2%)", two figures have one baseline."""
    clause, head, later = statement.clause, statement.head, statement.following
    if later and later.clause.opening_word == "or" and later.baseline:
        return later.baseline
    goes_on = clause.opener in ("open", "to", "and", "comma") and not clause.cue("move")
    return head.baseline if head and goes_on else None


def _date(statements: list[Statement]) -> None:
    """An "as of" after the figures dates those before it, back to the last change of measure."""
    as_ofs: tuple[AsOf, ...] = ()
    for statement in reversed(statements):
        clause, first = statement.clause, statement.readings[0]
        as_ofs = tuple(clause.all(AsOf)) or as_ofs
        if as_ofs and not first.as_ofs and "baseline" not in first.cues:
            statement.tell(as_ofs=as_ofs)
        if clause.opener in ("and", "stop") and clause.amounts and own_subject(clause).measures:
            as_ofs = ()
