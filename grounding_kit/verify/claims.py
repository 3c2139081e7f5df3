"""Each claim that a sentence makes, with its verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from grounding_kit.verify import derived, rankings, relations, timing, units, wording
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.cues import Cue
from grounding_kit.verify.dates import Days, When
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Fact
from grounding_kit.verify.figures import Finding, find, find_level, find_range
from grounding_kit.verify.mentions import AsOf, Group, Measure, Mention, Period
from grounding_kit.verify.statements import Statement
from grounding_kit.verify.subjects import Subject
from grounding_kit.verify.verdict import Claim
from grounding_kit.verify.wording import Figure
from grounding_kit.verify.words import word_set

_GAPS = word_set("found missing outside beyond cover covers unknown lacks try ask")
_SIGNS = {"loss": -1, "negative": -1, "unprofitable": -1, "in the red": -1, "profit": 1, "profitable": 1, "positive": 1}
_SIGNED_MEASURES = word_set("profit margin income gain pnl balance return")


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
        self.cues = frozenset().union(*(statement.clause.cues for statement in statements))
        self.is_conditional = "if" in self.cues or (header is not None and "if" in header.cues)
        self.tells_gap = "not" in self.cues or any(mention.word in _GAPS for mention in self.mentions)
        self.matched: dict[Clause, Fact] = {}
        self.quantified: set[Clause] = set()
        """Clauses whose direction was checked with its size."""

    def claims(self) -> Iterator[Claim]:
        checks = (self._amounts, self._multiples, self._moves, self._ranks, self._signs, self._dates, self._coverage)
        for check in checks:
            for statement in self.statements:
                yield from check(statement)

    def _claim(self, said: Amount | Mention, kind: str, finding: Finding) -> Claim:
        text, fact = self.text[said.start : said.end], finding.fact
        if fact is None:
            return Claim(text, said.start, said.end, kind, False, reason=finding.reason)
        by_model = "model_written_code" in self.evidence.payloads[fact.scope.payload]
        told = str(fact) + ", from model-written code" * by_model
        return Claim(text, said.start, said.end, kind, True, told, payload=fact.scope.payload)

    def _relation(self, said: Amount | Mention, kind: str, finding: Finding, clause: Clause) -> Claim:
        is_forecast = "future" in clause.cues
        return self._claim(said, kind, Finding(reason="No payload holds a forecast.") if is_forecast else finding)

    def _amounts(self, statement: Statement) -> Iterator[Claim]:
        clause = statement.clause
        figures = [wording.read_figure(amount, statement, self.header, self.text) for amount in clause.amounts]
        readings = [self._cued(subject, figures) for subject in statement.readings]
        ends = find_range(figures, readings, self.evidence) if wording.is_range(clause, self.text) else []
        for place, figure in enumerate(figures):
            subjects = [_respective(subject, place, len(figures)) for subject in readings]
            search = find_level if "if" in subjects[0].cues else find
            finding = ends[place] if ends else search(figure, subjects, self.evidence)
            if finding.fact or figure.amount.unit != units.TIMES:
                yield self._amount(figure, finding, subjects[0], statement)

    def _cued(self, subject: Subject, figures: list[Figure]) -> Subject:
        """Only a market has levels to watch, so "if" excuses nothing in a text about metrics."""
        cues = subject.cues.union(self.header.cues if self.header else ()) - {"if"}
        if any(figure.amount.unit for figure in figures):
            cues |= {"unit given"}
        if self.is_conditional and not self.evidence.has_metrics:
            return replace(subject, cues=cues | {"if"})
        is_guess = "maybe" in cues and self.mentions[0].word != "you"
        return replace(subject, cues=cues | {"future"} if is_guess else cues)

    def _amount(self, figure: Figure, finding: Finding, subject: Subject, statement: Statement) -> Claim:
        amount, clause, fact = figure.amount, statement.clause, finding.fact
        if not fact and amount.unit == "day" and figure.noun.startswith("of data"):
            for total in derived.figures(Subject(periods=subject.periods), self.evidence)[:1]:
                days = total.scope.covered
                return self._claim(amount, "coverage", Finding.of(total, bool(days and days.length == amount.value)))
        is_denied = wording.is_denied(amount, clause)
        if is_denied and (
            known := [fact] if fact else derived.figures(subject, self.evidence) or [*self.matched.values()]
        ):
            return self._claim(amount, "amount", Finding.of(known[0], fact is None))
        tells_timeout = amount.unit == "s" and any(m.word in ("timed", "timeout") for m in self.mentions)
        is_echo = is_denied or tells_timeout or wording.is_echo(amount, clause, "not" in self.cues)
        if not fact and is_echo and abs(amount.value) in self.evidence.asked_amounts:
            return Claim(amount.text, amount.start, amount.end, "amount", True, "It repeats what was asked.")
        if figure.as_change and (not fact or fact.is_move):
            self.quantified |= {clause, statement.head.clause if statement.head and not clause.cue("move") else clause}
        if fact:
            self.matched.setdefault(clause, fact)
        if fact and timing.is_told_as_complete(fact, subject, self.says_partial):
            finding = Finding(reason=f'The period is incomplete: the data ends on {fact.scope.as_of}. Say "so far".')
        return self._claim(amount, "amount", finding)

    def _is_asserted(self, statement: Statement) -> bool:
        """Whether it says something of the data, and is no condition, question, admitted gap or piece of news."""
        subject, clause, evidence = statement.readings[0], statement.clause, self.evidence
        if self.text[self.mentions[-1].end : self.mentions[-1].end + 3].lstrip().startswith("?"):
            return False
        if self.matched:
            return evidence.has_metrics or not _leads_to_condition(statement)
        is_gap = "not" in self.cues and not derived.figures(subject, evidence)
        if self.is_conditional or "maybe" in self.cues or is_gap:
            return False
        if evidence.hits and not all(measure.known for measure in subject.measures):
            return False
        first = clause.mentions[0]
        has_subject = first.word in ("it", "that", "this") or (isinstance(first.what, Group) and not evidence.hits)
        names_data = subject.keys or subject.measures or subject.periods or clause.stems & evidence.dimension_words
        return bool(has_subject or names_data or self.header)

    def _multiples(self, statement: Statement) -> Iterator[Claim]:
        clause = statement.clause
        for amount in clause.amounts if clause not in self.matched else ():
            if amount.unit == units.TIMES and (not amount.in_words or self._is_asserted(statement)):
                self.quantified.add(clause)
                finding = relations.check_multiple(amount, statement, self.matched, self.evidence)
                yield self._relation(amount, "multiple", finding, clause)

    def _moves(self, statement: Statement) -> Iterator[Claim]:
        clause, other = statement.clause, statement.baseline.clause if statement.baseline else None
        mention = wording.move_word(clause)
        if not mention or not isinstance(cue := mention.what, Cue) or not self._is_asserted(statement):
            return
        has_both_ends = statement.target and other and other.amounts
        if (clause in self.quantified and not has_both_ends) or any(f.role == "input" for f in self.matched.values()):
            return
        if cue.pivot and not (other and (other.names_one or other.all(Measure) or other.amounts)):
            if mention.word.startswith(("trail", "lag")) and clause.all(Group):
                yield from self._rank(mention, Cue("rank", -1), statement)
            return
        finding = relations.check_move(wording.mirrored(cue, statement), statement, self.matched, self.evidence)
        if finding.fact and mention.word == "followed by":
            finding = rankings.check_order(statement, self.evidence) or finding
        yield self._relation(mention, "comparison" if other and other.all(Group) else "direction", finding, clause)

    def _ranks(self, statement: Statement) -> Iterator[Claim]:
        mention = statement.clause.cue("rank")
        if mention and isinstance(mention.what, Cue) and not wording.is_idiom(mention, statement.clause):
            yield from self._rank(mention, mention.what, statement) if self._is_asserted(statement) else ()

    def _rank(self, mention: Mention, cue: Cue, statement: Statement) -> Iterator[Claim]:
        if finding := rankings.check_rank(cue, statement, self.matched, self.evidence):
            yield self._relation(mention, "ranking", finding, statement.clause)

    def _signs(self, statement: Statement) -> Iterator[Claim]:
        """As in "West made a loss", with no figure beside it."""
        clause = statement.clause
        mention = next((mention for mention in clause.mentions if mention.word in _SIGNS), None)
        if mention is None or self.matched or clause.cue("move", "change", "rank") or clause.mentions[-1].word == ":":
            return
        if (mention.word == "profit" and clause.word_before(mention) != "a") or not self._is_asserted(statement):
            return
        for part in derived.each(statement.readings[0]):
            for fact in [fact for fact in derived.figures(part, self.evidence) if fact.names & _SIGNED_MEASURES][:1]:
                holds = (fact.value * _SIGNS[mention.word] > 0) != ("not" in clause.cues)
                yield self._claim(mention, "direction", Finding.of(fact, holds))

    def _dates(self, statement: Statement) -> Iterator[Claim]:
        """A date in a figure's own clause is checked with the figure."""
        is_excused = statement.clause.amounts or (self.tells_gap and not self.matched)
        for mention in statement.clause.mentions:
            if isinstance(what := mention.what, AsOf):
                known = self.evidence.days if what.through else self.evidence.dates_of_figures
                yield self._dated(mention, what.when, known, f"No payload is as of {what.name}.")
            elif isinstance(what, Period) and what.when.is_day and not is_excused:
                yield self._dated(mention, what.when, self.evidence.days, f"No payload has the date {what.name}.")

    def _dated(self, mention: Mention, when: When, known: Mapping[date, int], reason: str) -> Claim:
        text = self.text[mention.start : mention.end]
        for span in when.near(self.evidence.anchors[0] if self.evidence.anchors else date.today()):
            for day in [span.end] if span.length == 1 else known:
                if day in known and span.holds(Days(day, day)):
                    return Claim(
                        text, mention.start, mention.end, "date", True, f"A payload has {day}.", payload=known[day]
                    )
        return Claim(text, mention.start, mention.end, "date", False, reason=reason)

    def _coverage(self, statement: Statement) -> Iterator[Claim]:
        """As in "December is complete", with no figure beside it."""
        clause = statement.clause
        mention = clause.cue("complete")
        if not mention or clause.amounts or clause.cues & {"not", "future", "if", "maybe"}:
            return
        if mention.word in ("complete", "final") and clause.word_before(mention) in ("is", "are", "now"):
            for fact in derived.figures(statement.readings[0], self.evidence)[:1]:
                yield self._claim(mention, "coverage", Finding.of(fact, not fact.scope.partial))


def _leads_to_condition(statement: Statement) -> bool:
    """As "a close below" does in "a close below the average ($5) reverses it"."""
    cues, later = statement.clause.cues, statement.following
    while later and later.clause.opener in ("pivot", "open", "close"):
        cues, later = cues | later.clause.cues, later.following
    return "if" in cues


def _respective(subject: Subject, place: int, count: int) -> Subject:
    """The subject of one figure in "EMEA and APAC made 5 and 6"."""
    if count > 1 and len(subject.measures) == count:
        return replace(subject, measures=(subject.measures[place],))
    parts = derived.each(subject)
    return parts[place] if len(parts) == count else subject
