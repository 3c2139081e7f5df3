"""A sentence cut into clauses, each with at most one figure or one list of figures."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grounding_kit.verify import units
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.mentions import FULL_STOP, AsOf, Group, Measure, Mention, Period
from grounding_kit.verify.names import DETERMINERS, PREPOSITIONS
from grounding_kit.verify.words import stem

_JOINERS = ("and", "&", ",", "or", "/", "-", "–")


@dataclass(eq=False)
class Clause:
    opener: str
    """How it hangs on the sentence: start, comma, and, stop, aside, open (a bracket), close, pivot or to."""
    mentions: list[Mention] = field(default_factory=list)
    opening_word: str = ""
    bracketed: bool = False

    def all[T](self, kind: type[T]) -> list[T]:
        return [mention.what for mention in self.mentions if isinstance(mention.what, kind)]

    @property
    def amounts(self) -> list[Amount]:
        return self.all(Amount)

    @property
    def cues(self) -> frozenset[str]:
        return frozenset(cue.kind for cue in self.all(Cue))

    @property
    def stems(self) -> frozenset[str]:
        return frozenset(stem(mention.text) for mention in self.mentions)

    @property
    def names_one(self) -> bool:
        """Whether it names a group or a period of its own."""
        return any(isinstance(mention.what, Group | Period) for mention in self.mentions)

    def around(self, said: Amount | Mention) -> tuple[list[Mention], list[Mention]]:
        """The mentions before it, and those after."""
        return [m for m in self.mentions if m.end <= said.start], [m for m in self.mentions if m.start >= said.end]

    def word_before(self, said: Mention) -> str:
        return "".join(mention.word for mention in self.around(said)[0][-1:])

    def meaning(self, *kinds: str) -> Cue | None:
        return next((cue for cue in self.all(Cue) if cue.kind in kinds), None)

    def cue(self, *kinds: str) -> Mention | None:
        return next((mention for mention in self.mentions if mention.kind in kinds), None)


def sentences(mentions: list[Mention]) -> Iterator[list[Mention]]:
    sentence: list[Mention] = []
    for mention in [*mentions, Mention(0, 0, "", FULL_STOP)]:
        if mention.what is not FULL_STOP:
            sentence.append(mention)
        elif sentence:
            yield sentence
            sentence = []


def split(sentence: list[Mention]) -> list[Clause]:
    clauses, depth = [Clause("start")], 0
    compares = any(mention.word == "than" for mention in sentence)
    for place, mention in enumerate(sentence):
        clause, ahead = clauses[-1], sentence[place + 1 : place + 9]
        mention = _as_move(mention, clause, ahead, compares)
        depth = max(0, depth + (mention.kind == "open") - (mention.kind == "close"))
        opener = _opener(mention, clause, ahead)
        if opener is None and _follows_multiple(mention, clause):
            clauses.append(Clause("pivot", [mention], "times", depth > 0))
            continue
        if opener is None:
            if isinstance(mention.what, Amount) and clause.amounts and not _continues_list(clause):
                clauses.append(Clause("and", _cut_after_figure(clause), bracketed=depth > 0))
            clauses[-1].mentions.append(mention)
            continue
        if mention.kind == "move":
            clause.mentions.append(mention)
        if mention.kind == "arrow" and clause.amounts:
            clause.opener, clause.opening_word = "pivot", "from"
        if not clause.mentions and opener != "close" and (len(clauses) > 1 or opener == "pivot"):
            clauses.pop()
            opener = clause.opener if opener in ("and", "comma") and clause.opener in ("open", "stop") else opener
        clauses.append(Clause(opener, [mention] if mention.kind == "rank" else [], mention.word, depth > 0))
    return [clause for clause in clauses if clause.mentions]


def _follows_multiple(mention: Mention, clause: Clause) -> bool:
    """In "twice APAC's", the other side follows with no joining word."""
    last = next(
        (other.what for other in reversed(clause.mentions[-3:]) if other.word not in (*DETERMINERS, "that", "of")), None
    )
    is_multiple = isinstance(last, Amount) and last.unit == units.TIMES and not last.is_verb
    return is_multiple and (isinstance(mention.what, Group | Period | Amount) or mention.kind == "prior")


def _as_move(mention: Mention, clause: Clause, ahead: list[Mention], compares: bool) -> Mention:
    """Some words state a direction only in their place: "5% more", "more than", "A led B"."""
    if mention.word in ("led", "leads", "topped") and ahead and isinstance(other := ahead[0].what, Group):
        if any(group.dimensions & other.dimensions for group in clause.all(Group)):
            return replace(mention, what=Cue("move", 1, pivot=True))
    elif mention.word.startswith(("lag", "trail")) and mention.kind and ahead and ahead[0].word in ("at", "with"):
        return replace(mention, what=Cue("rank", -1))
    elif isinstance(mention.what, Cue) and mention.kind == "than" and (compares or clause.amounts):
        return replace(mention, what=replace(mention.what, kind="move"))
    return mention


def _opener(mention: Mention, clause: Clause, ahead: list[Mention]) -> str | None:
    """How the clause that starts at this word hangs on the sentence, if one starts here."""
    ahead = [other for other in ahead if other.word not in DETERMINERS]
    if mention.word in _JOINERS and _joins_list(mention, clause, ahead):
        return None
    if isinstance(mention.what, Cue):
        return _cued_opener(mention, mention.what, clause, ahead)
    following = ahead[0] if ahead else Mention(0, 0, "")
    leads_figure = isinstance(following.what, Amount)
    resumes = clause.opener == "pivot" or clause.amounts or (clause.opener == "close" and not clause.mentions)
    if mention.word in ("to", "by") and resumes:
        is_target = not _is_span(clause) if leads_figure else (clause.opening_word, mention.word) == ("from", "to")
        return "to" if is_target else None
    if mention.word == "with" and clause.opener == "comma" and not clause.mentions and not leads_figure:
        return "aside"
    is_pivot = _pivots_to_figure(mention, clause, following, ahead) or _pivots_to_time(
        mention, clause, following, ahead
    )
    return "pivot" if is_pivot else None


def _cued_opener(mention: Mention, cue: Cue, clause: Clause, ahead: list[Mention]) -> str | None:
    if cue.pivot:
        return "pivot"
    if mention.word in ("led", "topped") and [other.word for other in ahead[:1]] == ["by"]:
        return "aside" if clause.mentions or clause.opener != "start" else None
    if mention.word in ("before", "after") and clause.amounts and not _has_figure(ahead):
        return None
    if cue.kind == "arrow":
        return "to"
    return cue.kind if cue.kind in ("comma", "and", "stop", "aside", "open", "close") else None


def _has_figure(mentions: list[Mention]) -> bool:
    return any(isinstance(mention.what, Amount) for mention in mentions)


def _is_span(clause: Clause) -> bool:
    """As in "$1.2 to $1.3 million"."""
    last = clause.mentions[-1].what if clause.mentions else None
    return isinstance(last, Amount) and last.unit != units.TIMES and clause.opener != "pivot" and not clause.cue("move")


def _pivots_to_figure(mention: Mention, clause: Clause, following: Mention, ahead: list[Mention]) -> bool:
    """As in "from 5", "5 of the 9", "half of" and "twice as much as"."""
    last = clause.mentions[-1].what if clause.mentions else None
    if mention.word == "as" and clause.amounts and clause.amounts[0].unit == units.TIMES:
        return not isinstance(last, Amount) or following.word not in ("much", "many", "large", "big", "high")
    if mention.word == "of" and isinstance(last, Amount):
        is_broken = any(other.kind in ("comma", "open", "and") for other in ahead[:3])
        return last.unit == units.TIMES or (_has_figure(ahead[:3]) and not is_broken)
    if mention.word == "from" and isinstance(figure := following.what, Amount):
        return not clause.amounts or bool(clause.cue("move")) or figure.unit == clause.amounts[0].unit
    return mention.word == "from" and following.kind == "rank"


def _pivots_to_time(mention: Mention, clause: Clause, following: Mention, ahead: list[Mention]) -> bool:
    """As in "up on March", but not "up on 3 March" or "up over six months"."""
    if mention.word not in ("from", "on", "over", "since"):
        return False
    moves = clause.cue("move", "change") or any(
        amount.signed or amount.unit == units.TIMES for amount in clause.amounts
    )
    if not isinstance(period := following.what, Period) or period.ends:
        return bool(moves) and following.kind in ("prior", "same")
    is_day = period.when.weekday is not None or any(span.length == 1 for span in period.when.spans)
    if period.when.window or (mention.word == "on" and is_day):
        return False
    return bool(moves) or (mention.word == "from" and any(other.word == "to" for other in ahead))


def _joins_list(joiner: Mention, clause: Clause, ahead: list[Mention]) -> bool:
    """Whether this "and" or comma stands between two things of one kind."""
    before = next((mention for mention in reversed(clause.mentions) if mention.word not in _JOINERS), None)
    after = next((mention for mention in ahead if mention.word not in (*_JOINERS, "in")), None)
    if not before or not after or type(before.what) is not type(after.what):
        return False
    rest = ahead[ahead.index(after) + 1 :]
    if isinstance(before.what, Amount) and isinstance(after.what, Amount):
        return before.what.unit == after.what.unit and joiner.word != "or" and not _names_its_own(clause, rest)
    if not isinstance(before.what, Group | Period | Measure) or joiner.word in "-–":
        return False
    in_series = any(mention.word in _JOINERS for mention in rest[:1]) or clause.word_before(before) in ("", ",")
    starts_claim = _has_figure(rest[:4]) or any(mention.kind in ("move", "rank") for mention in rest[:4])
    return (joiner.word != "," or in_series) and not (len(clause.amounts) == 1 and starts_claim)


def _names_its_own(clause: Clause, rest: list[Mention]) -> bool:
    """In "5 and 6 in March", the second figure has a subject to itself."""
    is_paired = clause.cue("range") or any(mention.word == "respectively" for mention in rest)
    is_listed = len(clause.all(Period)) + len(clause.all(Group)) > 2
    return len(rest) > 1 and rest[0].word in PREPOSITIONS and not is_paired and not is_listed


def _continues_list(clause: Clause) -> bool:
    return clause.mentions[-1].word in (*_JOINERS, "to")


def _cut_after_figure(clause: Clause) -> list[Mention]:
    """Take from the clause what belongs to the next figure: all but "units", "in March" and the like."""
    mentions = clause.mentions
    cut = max(place for place, mention in enumerate(mentions) if isinstance(mention.what, Amount)) + 1
    governed = False
    for place in range(cut, len(mentions)):
        mention = mentions[place]
        trails = place == cut and (
            isinstance(mention.what, Measure | AsOf) or (mention.kind == "move" and mention.word not in ("up", "down"))
        )
        leads_next = [other.word for other in mentions[place + 1 : place + 2]] == ["of"]
        if (
            trails
            or mention.start == mentions[cut - 1].start
            or (governed and isinstance(mention.what, Group | Period | Measure) and not leads_next)
        ):
            cut, governed = place + 1, False
        elif mention.word in PREPOSITIONS or (governed and (mention.word in DETERMINERS or mention.kind == "total")):
            governed = True
        else:
            break
    clause.mentions = mentions[:cut]
    return mentions[cut:]
