"""How a clause tells its amount: as a level or a change, up or down, asserted or denied."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from grounding_kit.verify import numerals, units, words
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.mentions import Mention
from grounding_kit.verify.statements import Statement
from grounding_kit.verify.words import word_set

_REACHES = word_set("to reach reached reaching hit hitting totalled totaled totalling totaling")
_FILLERS = word_set("a an the just only")
_COPULAS = word_set("was were is are :")
_PAST_MOVES = ("ed", "fell", "rose", "grew", "up", "down")
_PHRASAL_VERBS = ("br", "add", "sum", "look", "round", "drill", "sign", "follow", "set", "roll", "end", "show", "back")
_HEADER_UNITS = re.compile(r"[(,]([^(),]{1,24})|(%)|\bin (\w+s)\b")


@dataclass(frozen=True)
class Figure:
    """An amount as its clause tells it. Where the words allow both, it may be a level or a change."""

    amount: Amount
    as_level: bool = True
    as_change: bool = False
    move: Cue | None = None
    is_loss: bool = False
    noun: str = ""
    """The words after it, which for a count say what is counted."""


def read_figure(amount: Amount, statement: Statement, header: Clause | None, text: str) -> Figure:
    before, after = statement.clause.around(amount)
    figure = _led_by_move(amount, before, text) or _trailed_by_move(amount, (after or _past_bracket(statement))[:3])
    figure = figure or _in_context(amount, statement, header, before)
    nearby = [*before[-5:], *after[:2], *(header.mentions if header else ())]
    is_loss = any(mention.kind == "loss" or "loss" in words.stems(mention.text) for mention in nearby)
    is_loss = is_loss or (amount.unit != units.PERCENT and not figure.as_change and _speaks_of_loss(statement))
    if figure.move:
        figure = replace(figure, move=mirrored(figure.move, statement))
    verb = next((mention for mention in before if mention.word == "lost" or mention.kind == "add"), None)
    if verb and not (figure.as_change and _moving(statement.clause.mentions)):
        figure = replace(figure, as_change=True, move=Cue("move", 1 if verb.kind == "add" else -1))
    noun = " ".join(text[amount.end : amount.end + 40].split()[:2])
    return replace(figure, amount=_in_header_units(amount, header), is_loss=is_loss, noun=noun)


def _past_bracket(statement: Statement) -> list[Mention]:
    """In "$5 (2%) higher", the word of direction comes after the aside."""
    aside = statement.following
    rest = aside.following if aside and aside.clause.opener == "open" else None
    is_direction = rest and rest.clause.opener == "close" and rest.clause.mentions[0].kind == "move"
    return rest.clause.mentions[:1] if rest and is_direction else []


def _speaks_of_loss(statement: Statement) -> bool:
    """Whether the text says "loss" for what the evidence keeps as a negative profit."""
    measures = statement.readings[0].measures
    return any("loss" in words.stems(measure.name) and "loss" not in measure.meanings[-1] for measure in measures)


def mirrored(move: Cue, statement: Statement) -> Cue:
    """A loss that grows is a profit that falls."""
    return replace(move, sense=-move.sense) if _speaks_of_loss(statement) and not move.valued else move


def _moving(mentions: list[Mention]) -> Cue | None:
    """The last word of direction, or else of change. "Flat at 5" tells a level."""
    cues = [mention.what for mention in reversed(mentions) if isinstance(mention.what, Cue)]
    moves = (cue for kind in ("move", "change") for cue in cues if cue.kind == kind)
    return next((cue for cue in moves if cue.sense or cue.kind == "change"), None)


def _led_by_move(amount: Amount, before: list[Mention], text: str) -> Figure | None:
    """As in "rose 5", "a rise of 5" and "rose to 5"."""
    if not (move := _moving(before)):
        return None
    lead = [mention for mention in before if mention.word not in _FILLERS]
    crosses = re.search(r"(?:above|below|past) *$", text[max(0, amount.start - 8) : amount.start])
    if crosses or lead[-1].word in _REACHES or any(mention.word == "to" for mention in before[-4:]):
        return Figure(amount)
    may_be_level = lead[-1].word in ("at", "with") or (
        lead[-1].word == "of" and lead[-2].kind not in ("move", "change")
    )
    return Figure(amount, may_be_level, True, move)


def _trailed_by_move(amount: Amount, after: list[Mention]) -> Figure | None:
    """As in "a 5% rise" and "5 lower". In "sales of 5 fell", the word is a verb and the amount may be a level."""
    if not (move := _moving(after)):
        return None
    is_verb = move.pivot or any(mention.word.endswith(_PAST_MOVES) or mention.word in _COPULAS for mention in after)
    return Figure(amount, is_verb, True, move)


def _in_context(amount: Amount, statement: Statement, header: Clause | None, before: list[Mention]) -> Figure:
    """With no such word in its clause, a column's header or the clause before may make it a change."""
    clause, head = statement.clause, statement.head
    if clause.opener == "pivot" or clause.opening_word == "to":
        return Figure(amount)
    if header and (move := _moving(header.mentions)):
        return Figure(amount, False, True, move if move.kind == "move" and not amount.signed else Cue("change"))
    if head and not head.clause.amounts and not head.clause.cue("move", "change"):
        head = head.head
    if head and clause.opener in ("open", "to", "comma", "and") and (move := _moving(head.clause.mentions)):
        is_margin = "by" in (clause.opening_word, *(mention.word for mention in before[-1:]))
        return Figure(amount, not is_margin, True, move)
    is_rate = amount.unit in (units.PERCENT, units.POINTS)
    compared = statement.readings[0].against is not None and (is_rate or header is not None)
    is_aside = clause.opener == "open" and amount.unit == units.PERCENT
    return Figure(amount, not (compared and amount.text.startswith("+")), amount.signed or compared or is_aside)


def _in_header_units(amount: Amount, header: Clause | None) -> Amount:
    """Under "Revenue ($M)", 1.26 is $1.26 million."""
    notes = " ".join(map("".join, _HEADER_UNITS.findall(header.opening_word))) if header else ""
    for part in re.findall(r"000s?|[^\W\d]+|[$€£¥₹%]", notes):
        scale = Decimal(1000) if "000" in part else numerals.SCALES.get(words.stem(part))
        if scale and amount.scale == 1 and amount.unit != units.PERCENT:
            amount = amount.scaled(scale)
        elif amount.unit is None and (unit := units.unit_named(part)):
            currencies = units.currencies_meant(part) if unit in units.CURRENCY_CODES else frozenset()
            amount = replace(amount, unit=unit, currencies=currencies)
    return amount


def is_range(clause: Clause, text: str) -> bool:
    amounts = clause.amounts
    if len(amounts) != 2:
        return False
    return "range" in clause.cues or text[amounts[0].end : amounts[1].start].strip() in ("-", "–", "to")


def is_denied(amount: Amount, clause: Clause) -> bool:
    """As in "not $2M" and "did not reach $2M"."""
    before = [mention for mention in clause.around(amount)[0] if mention.word not in ("the", "a", "by")][-2:]
    if before and before[-1].kind == "not":
        return before[-1].word != "no"
    is_verb = len(before) == 2 and (before[1].what is None or before[1].kind == "move")
    return is_verb and before[0].word in ("not", "t", "never")


def is_echo(amount: Amount, clause: Clause, sentence_denies: bool) -> bool:
    """As in "there is no store 4500" and "the $5M you mention is not right"."""
    before, _ = clause.around(amount)
    is_asserted = bool(before) and before[-1].word in _COPULAS
    is_theirs = sentence_denies and any(mention.word in ("you", "your") for mention in clause.mentions)
    return not is_asserted and ("not" in clause.cues or is_theirs)


def move_word(clause: Clause) -> Mention | None:
    """The word by which a clause states a direction, if it does."""
    is_bare = not clause.amounts and clause.mentions[-1].word != ":"
    mention = clause.cue("move") or next((m for m in clause.mentions if m.word == "growth" and is_bare), None)
    return None if not mention or "rank" in clause.cues or is_idiom(mention, clause) else mention


def is_idiom(mention: Mention, clause: Clause) -> bool:
    """As in "broken down by", "top line", "most of" and "at least"."""
    before, after = clause.word_before(mention), "".join(other.word for other in clause.around(mention)[1][:1])
    if mention.word in ("up", "down"):
        return before.startswith(_PHRASAL_VERBS)
    if mention.word in ("high", "low"):
        return after not in ("of", "point", "was", "at", "in", ":") and before not in ("a", "its", "the")
    if mention.kind != "rank":
        return False
    return (
        after in ("line", "to", "up")
        or (mention.word, after) == ("most", "of")
        or (before, mention.word) in (("at", "least"), ("at", "most"))
    )


def is_full_sentence(title: list[Mention]) -> bool:
    """The title "Revenue fell in Q3" states something, where "Top regions" only announces."""
    clause = Clause("start", title)
    verbs = [m for m in title[1:] if m.kind in ("move", "rank") and m.word.endswith(_PAST_MOVES)]
    return any(not is_idiom(verb, clause) for verb in verbs)
