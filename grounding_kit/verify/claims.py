"""Each claim that a statement makes, with its verdict."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from grounding_kit.verify import derived, numerals, relations, units, words
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.dates import Days, When
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact
from grounding_kit.verify.figures import Figure, Finding, find, find_range, mirrored, read_figure
from grounding_kit.verify.mentions import AsOf, Group, Measure, Mention, Period
from grounding_kit.verify.subjects import Statement, Subject
from grounding_kit.verify.verdict import Claim

_SIGNS = dict.fromkeys(("loss", "negative", "unprofitable", "in the red"), -1) | dict.fromkeys(
    ("profit", "profitable", "positive"), 1
)
_GAPS = frozenset("data_not_found found missing outside beyond cover covers unknown lacks try ask".split())


class Sentence:
    """Checks the statements of one sentence, which share their figures and their mood."""

    def __init__(
        self, statements: list[Statement], text: str, header: Clause | None, evidence: Evidence, says_partial: bool
    ) -> None:
        self.statements = statements
        self.text = text
        self.header = header
        self.evidence = evidence
        self.says_partial = says_partial
        self.mentions = [mention for statement in statements for mention in statement.clause.mentions]
        self.cues = frozenset().union(
            *(statement.clause.cues for statement in statements), header.cues & {"if"} if header else ()
        )
        self.matched: dict[Clause, Fact] = {}
        self.changes: set[Clause] = set()

    def claims(self) -> Iterator[Claim]:
        for check in (
            self._amounts,
            self._multiples,
            self._moves,
            self._ranks,
            self._signs,
            self._dates,
            self._coverage,
        ):
            for statement in self.statements:
                yield from check(statement)

    def _claim(self, said: Amount | Mention, kind: str, finding: Finding) -> Claim:
        text, fact = self.text[said.start : said.end], finding.fact
        if fact is None:
            return Claim(text, said.start, said.end, kind, False, reason=finding.reason)
        by_model = "model_written_code" in self.evidence.payloads[fact.scope.payload]
        told = str(fact) + ", from model-written code" * by_model
        return Claim(text, said.start, said.end, kind, True, told, payload=fact.scope.payload)

    def _amounts(self, statement: Statement) -> Iterator[Claim]:
        clause = statement.clause
        amounts = clause.amounts
        figures = [self._in_header_units(read_figure(amount, statement, self.header, self.text)) for amount in amounts]
        ends = (
            find_range(figures, list(map(self._cued, statement.readings)), self.evidence)
            if self._is_range(clause)
            else []
        )
        for place, (amount, figure) in enumerate(zip(amounts, figures, strict=True)):
            readings = [self._cued(_respective(subject, place, len(amounts))) for subject in statement.readings]
            readings = [subject.cued("unit given") for subject in readings] if figure.amount.unit else readings
            finding = ends[place] if ends else self._found(figure, readings)
            if amount.unit == units.TIMES and not finding.fact:
                continue
            if _is_denied(amount, clause):
                yield self._denial(amount, finding, readings[0])
            elif not finding.fact and self._is_echo(amount, clause):
                yield Claim(
                    amount.text,
                    amount.start,
                    amount.end,
                    "amount",
                    True,
                    "It repeats what was asked, and asserts nothing.",
                )
            else:
                if figure.as_change and (not finding.fact or finding.fact.is_move):
                    self.changes |= {
                        clause,
                        *([statement.head.clause] if statement.head and not clause.cue("move") else []),
                    }
                if finding.fact:
                    self.matched.setdefault(clause, finding.fact)
                    finding = self._unless_unfinished(finding.fact, readings[0])
                yield self._claim(amount, "amount", finding)

    def _cued(self, subject: Subject) -> Subject:
        cues = subject.cues | (self.header.cues if self.header else frozenset())
        if "if" in self.cues and not any(fact.scope.metric for fact in self.evidence.headlines):
            return replace(subject, cues=cues | {"if"})
        return replace(subject, cues=cues - {"if"} | ({"future"} if "maybe" in cues else set()))

    def _found(self, figure: Figure, readings: list[Subject]) -> Finding:
        amount = figure.amount
        if "if" not in readings[0].cues:
            return find(figure, readings, self.evidence)
        # A level to watch is a figure of the evidence, whatever is said to cross it.
        crossed = amount.hedge in ("over", "under")
        level = replace(figure, amount=replace(amount, hedge=None) if crossed else amount, as_level=True)
        subjects = [
            Subject(tuple(group for group in subject.groups if group.keys), cues=frozenset({"if"}))
            for subject in readings
        ]
        watched = find(level, subjects, self.evidence)
        return watched if watched.fact or crossed else find(figure, readings, self.evidence)

    def _is_range(self, clause: Clause) -> bool:
        amounts = clause.amounts
        return len(amounts) == 2 and (
            "range" in clause.cues or self.text[amounts[0].end : amounts[1].start].strip() in ("-", "–", "to")
        )

    def _in_header_units(self, figure: Figure) -> Figure:
        """Under "Revenue ($M)", 1.26 is $1.26 million."""
        amount, written = figure.amount, self.header.opening_word if self.header else ""
        for note in re.findall(r"[(,]([^(),]{1,24})|(%)|\bin (\w+s)\b", written):
            for part in re.findall(r"'?000s?|[^\W\d]+|[$€£¥₹%]", "".join(note)):
                scale = (
                    Decimal(1000)
                    if "000" in part
                    else numerals.SCALES.get(part.lower())
                    or numerals.SCALES.get(part.lower()[:-1] if len(part) > 4 else "")
                )
                if scale and amount.scale == 1 and amount.unit != units.PERCENT:
                    amount = amount.scaled(scale)
                elif amount.unit is None and (unit := units.unit_named(part)):
                    amount = replace(
                        amount,
                        unit=unit,
                        currencies=units.currencies_meant(part) if unit in units.CURRENCY_CODES else frozenset(),
                    )
        return replace(figure, amount=amount)

    def _denial(self, amount: Amount, finding: Finding, subject: Subject) -> Claim:
        """ "Not $2M" holds where the evidence gives another figure, or none was found for the one asked about."""
        if finding.fact:
            return self._claim(amount, "amount", Finding(reason=f"The evidence has {finding.fact}."))
        known = derived.figures(subject, self.evidence) or list(self.matched.values())
        if not known and self._was_asked(amount):
            return Claim(amount.text, amount.start, amount.end, "amount", True, "It denies a figure of the question.")
        return self._claim(amount, "amount", Finding(known[0]) if known else finding)

    def _was_asked(self, amount: Amount) -> bool:
        return abs(amount.value) in self.evidence.asked_amounts

    def _is_echo(self, amount: Amount, clause: Clause) -> bool:
        """As in "there is no store 4500" and "the $5M you mention"."""
        before = [mention for mention in clause.mentions if mention.end <= amount.start]
        denied = any(mention.kind == "not" for mention in before) and before[-1].word not in (
            "was",
            "were",
            "is",
            "are",
            ":",
        )
        attributed = any(mention.word in ("you", "your") for mention in clause.mentions) and "not" in self.cues
        later_denied = "not" in clause.cues and (
            not before or before[-1].word not in ("was", "were", "is", "are", "of", ":")
        )
        return (denied or attributed or later_denied) and self._was_asked(amount)

    def _unless_unfinished(self, fact: Fact, subject: Subject) -> Finding:
        scope = fact.scope
        named = [
            span
            for period in subject.periods
            if scope.period and not period.when.relative
            for span in period.when.near(scope.period.end)
            if span.holds(scope.period)
        ]
        overruns = (
            bool(named)
            and scope.as_of is not None
            and min(span.end for span in named) > scope.as_of
            and not scope.snapshot
        )
        is_short = (
            scope.period is not None
            and named
            and scope.period not in named
            and scope.period.end == scope.as_of
            and scope.metric
        )
        if not (scope.partial or (is_short and overruns)) or scope.prior or fact.role == "count":
            return Finding(fact)
        told_complete = "complete" in subject.cues and "not" not in subject.cues and "partial" not in subject.cues
        if told_complete or (overruns and not self.says_partial):
            return Finding(
                reason=f'The period is incomplete: the data ends on {scope.as_of}. Say "so far" or give that date.'
            )
        return Finding(fact)

    def _is_asserted(self, statement: Statement) -> bool:
        """Whether it says something of the data, and is no condition, question or talk of other things."""
        subject, clause = statement.readings[0], statement.clause
        if (
            self.cues & {"if", "maybe"}
            and not self.matched
            or self.text[self.mentions[-1].end :].lstrip().startswith("?")
        ):
            return False
        if (
            "not" in self.cues
            and not self.matched
            and any(mention.word in _GAPS | {"t", "cannot", "no", "unable"} for mention in self.mentions)
            and not derived.figures(subject, self.evidence)
        ):
            return False
        named = (
            any(group.keys for group in subject.groups)
            or subject.measures
            or subject.periods
            or relations.names_rows(statement, self.evidence)
        )
        opens = (
            clause.mentions[0].word in ("it", "that", "this")
            or isinstance(clause.mentions[0].what, Group)
            and not self.evidence.hits
        )
        reported = bool(self.evidence.hits) and not self.matched and not all(all(m.meanings) for m in subject.measures)
        return bool(named or self.matched or self.header or opens) and not reported

    def _multiples(self, statement: Statement) -> Iterator[Claim]:
        for amount in statement.clause.amounts:
            if (
                amount.unit == units.TIMES
                and statement.clause not in self.matched
                and (not amount.in_words or self._is_asserted(statement))
            ):
                self.changes.add(statement.clause)
                finding = relations.check_multiple(amount, statement, self.matched, self.evidence)
                yield self._claim(amount, "multiple", _unless_forecast(finding, statement))

    def _moves(self, statement: Statement) -> Iterator[Claim]:
        clause = statement.clause
        mention = clause.cue("move") or next(
            (
                m
                for m in clause.mentions
                if m.word == "growth" and not clause.amounts and clause.mentions[-1].word != ":"
            ),
            None,
        )
        if (
            not mention
            or not isinstance(mention.what, Cue)
            or "rank" in clause.cues
            or not self._is_asserted(statement)
            or _is_idiom(mention, clause)
        ):
            return
        if any(fact.role == "input" for fact in self.matched.values()):
            return
        if clause in self.changes and not (
            statement.target and statement.baseline and statement.baseline.clause.amounts
        ):
            return
        if mention.what.pivot and (
            statement.baseline is None
            or not statement.baseline.clause.all(Group)
            + statement.baseline.clause.all(Period)
            + statement.baseline.clause.all(Measure)
            + statement.baseline.clause.amounts
        ):
            if mention.what.sense < 0 and clause.all(Group) and mention.word.startswith(("trail", "lag")):
                if found := relations.check_rank(Cue("rank", -1), statement, self.matched, self.evidence):
                    yield self._claim(mention, "ranking", found)
            return
        finding = relations.check_move(mirrored(mention.what, statement), statement, self.matched, self.evidence)
        if finding.fact and mention.word == "followed by":
            finding = relations.check_order(statement, self.evidence) or finding
        kind = "comparison" if statement.baseline and statement.baseline.clause.all(Group) else "direction"
        yield self._claim(mention, kind, _unless_forecast(finding, statement))

    def _ranks(self, statement: Statement) -> Iterator[Claim]:
        mention = statement.clause.cue("rank")
        if (
            not mention
            or not isinstance(mention.what, Cue)
            or not self._is_asserted(statement)
            or _is_idiom(mention, statement.clause)
        ):
            return
        if finding := relations.check_rank(mention.what, statement, self.matched, self.evidence):
            yield self._claim(mention, "ranking", _unless_forecast(finding, statement))

    def _signs(self, statement: Statement) -> Iterator[Claim]:
        """ "West made a loss", with no figure beside it."""
        clause = statement.clause
        mention = next((mention for mention in clause.mentions if mention.word in _SIGNS), None)
        if mention is None or self.matched or clause.cue("move", "change", "rank") or not self._is_asserted(statement):
            return
        facts = [fact for part in derived.each(statement.readings[0]) for fact in derived.figures(part, self.evidence)]
        signed = [
            fact for fact in facts if fact.names & {"profit", "margin", "income", "gain", "pnl", "balance", "return"}
        ]
        if signed and clause.mentions[-1].word != ":" and (mention.word != "profit" or " a profit" in self.text):
            holds = (signed[0].value * _SIGNS[mention.word] > 0) != ("not" in clause.cues)
            yield self._claim(
                mention, "direction", Finding(signed[0]) if holds else Finding(reason=f"The evidence has {signed[0]}.")
            )

    def _dates(self, statement: Statement) -> Iterator[Claim]:
        tells_gap = "not" in self.cues or any(mention.word in _GAPS for mention in self.mentions)
        for mention in statement.clause.mentions:
            what = mention.what
            if isinstance(what, AsOf):
                known = self.evidence.days if what.through else self.evidence.dates_of_figures
                yield self._dated(mention, what.when, known, f"No payload is as of {what.name}.")
            elif isinstance(what, Period) and _is_day(what) and not (tells_gap and not self.matched):
                if not any(other.clause.amounts for other in self.statements) or not statement.clause.amounts:
                    yield self._dated(mention, what.when, self.evidence.days, f"No payload has the date {what.name}.")

    def _dated(self, mention: Mention, when: When, known: dict, reason: str) -> Claim:
        spans = [span for anchor in self.evidence.anchors[:1] for span in when.near(anchor)] or list(when.spans)
        day = next(
            (
                day
                for span in spans
                for day in ([span.end] if span.length == 1 else known)
                if day in known and span.holds(Days(day, day))
            ),
            None,
        )
        text = self.text[mention.start : mention.end]
        if day is None:
            return Claim(text, mention.start, mention.end, "date", False, reason=reason)
        return Claim(text, mention.start, mention.end, "date", True, f"A payload has {day}.", payload=known[day])

    def _coverage(self, statement: Statement) -> Iterator[Claim]:
        """ "December is complete", with no figure beside it."""
        clause = statement.clause
        mention = next((m for m in clause.mentions[1:] if m.word in ("complete", "final")), None)
        if (
            mention
            and not clause.amounts
            and not clause.cues & {"not", "future", "if", "maybe"}
            and clause.mentions[clause.mentions.index(mention) - 1].word in ("is", "are", "now")
        ):
            facts = derived.figures(statement.readings[0], self.evidence)
            if facts and facts[0].scope.partial:
                yield self._claim(mention, "coverage", Finding(reason=f"The evidence has {facts[0]}."))


def _is_day(period: Period) -> bool:
    return not period.when.relative and not period.when.fiscal and all(span.length == 1 for span in period.when.spans)


def _is_idiom(mention: Mention, clause: Clause) -> bool:
    """As in "broken down by", "up to", "top line" and "most of"."""
    place = clause.mentions.index(mention)
    before = clause.mentions[place - 1].word if place else ""
    after = clause.mentions[place + 1].word if place + 1 < len(clause.mentions) else ""
    if mention.word in ("up", "down"):
        return before.startswith(
            (
                "br",
                "add",
                "sum",
                "look",
                "round",
                "drill",
                "sign",
                "follow",
                "set",
                "roll",
                "end",
                "show",
                "back",
                "mak",
            )
        )
    if mention.word in ("high", "low"):
        return after not in ("of", "point", "was", "at", "in", ":") and before not in ("a", "its", "the")
    return (
        after in ("line", "to")
        and mention.kind == "rank"
        or (mention.word, after) in (("most", "of"), ("leading", "up"))
        or before == "at"
        and mention.word in ("least", "most")
    )


def _unless_forecast(finding: Finding, statement: Statement) -> Finding:
    return Finding(reason="No payload holds a forecast.") if "future" in statement.clause.cues else finding


def _is_denied(amount: Amount, clause: Clause) -> bool:
    before = [
        mention for mention in clause.mentions if mention.end <= amount.start and mention.word not in ("the", "a", "by")
    ]
    return any(mention.kind == "not" and mention.word != "no" for mention in before[-1:]) or (
        len(before) > 1
        and before[-2].word in ("not", "t", "never")
        and (before[-1].what is None or before[-1].kind == "move")
    )


def _respective(subject: Subject, place: int, count: int) -> Subject:
    """The subject of one figure in "EMEA and APAC made 5 and 6"."""
    if count == 1:
        return subject
    if len(subject.measures) == count:
        return replace(subject, measures=(subject.measures[place],))
    parts = derived.each(subject)
    return parts[place] if len(parts) == count else subject
