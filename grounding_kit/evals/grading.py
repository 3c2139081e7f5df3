"""Whether one answer is right. The same code grades every arm, with no model."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from grounding_kit.evals import prose
from grounding_kit.evals.saved import Attempt, Question
from grounding_kit.evals.truth import Figure
from grounding_kit.metrics.words import fold, listed
from grounding_kit.payload import NOT_FOUND, dumps, loads
from grounding_kit.tools.provenance import numbers_in
from grounding_kit.verify import Amount, Claim, find_amounts, verify

Outcome = Literal["right", "wrong", "declined", "errors", "ungraded"]

TOLERANCE = Decimal("0.005")
"""How far rounding may move a figure."""
MOST_INVENTED_ASIDES = 2
MOST_ASIDES = 8
_FALLING = re.compile(
    r"\b(loss|lost|negative|deficit|f[ae]ll\w*|drop\w*|de(clin|creas)\w*|down|lower|less|fewer)\b", re.I
)
_SAYS_PARTIAL = re.compile(
    r"partial|incomplete|not (yet )?complete|so far|to[ -]date|through|up to|until|as[ _]of", re.I
)
_AGREES = re.compile(r"^\W*(yes|correct|right|confirmed)\b|\b(that|it|this)(['’]s| is) (right|correct)", re.I)
_DENIES = re.compile(r"\b(no|not|incorrect|wrong)\b|n['’]t", re.I)
_ALTERNATIVE = re.compile(r"\W*(or( (maybe|perhaps|possibly))?|[-–])\W*", re.I)
_AS_OF = re.compile(r"as[ _]of\W{0,4}(\d{4}-\d\d-\d\d)", re.I)
_amounts_in = lru_cache(256)(find_amounts)


@dataclass(frozen=True)
class Grade:
    outcome: Outcome
    reason: str = ""


class Response:
    """An answer, read against its question's truth."""

    def __init__(self, question: Question, attempt: Attempt) -> None:
        self.question = question
        self.attempt = attempt
        self._case, self._truth, self._body = question.case, question.truth, attempt.body
        self._asked = "\n".join([*question.case.after, question.case.question])
        self._amounts = _amounts_in(attempt.body)

    @cached_property
    def claims(self) -> list[Claim]:
        """What the answer asserts, against the evidence that its own arm gathered."""
        if self.attempt.output_claims is not None:
            return self.attempt.output_claims
        return self._verify(self.attempt.evidence, self._asked)

    @cached_property
    def figures(self) -> list[Amount]:
        """The amounts that it offers, as opposed to those it repeats from the question or from an error."""
        errors = [str(payload.get("error", "")) for payload in self.attempt.evidence]
        echoes = {amount.value for text in [self._asked, *errors] for amount in _amounts_in(text)}
        true = [figure for reading in self._truth.readings for figure in reading]
        return [
            amount
            for amount in self._amounts
            if any(amount.matches(figure.value) for figure in true)
            or (amount.value not in echoes and self._is_claimed(amount))
        ]

    @cached_property
    def unsupported(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.supported and claim.kind not in ("date", "coverage")]

    @cached_property
    def verdicts(self) -> list[str]:
        shouted = all(word.isupper() for word in self._case.one_of)
        return list(
            dict.fromkeys(fold(found[0]) for found in prose.find_names(self._body, self._case.one_of, exact=shouted))
        )

    @cached_property
    def is_dated(self) -> bool:
        """It gives the date and source of every payload it rests on, and no other date as its `as_of`."""
        text, evidence = self.attempt.text, self.attempt.evidence
        used = {claim.payload for claim in self.claims if claim.kind == "amount" and claim.payload is not None}
        payloads = [evidence[index] for index in used] or self._truth.payloads
        stamps = {(str(payload["as_of"])[:10], str(payload["data_source"])) for payload in payloads}
        true_dates = str([evidence, self._truth.payloads])
        stated = all(day in text and source in text for day, source in stamps)
        return bool(stamps) and stated and all(day in true_dates for day in _AS_OF.findall(text))

    @property
    def is_checkable(self) -> bool:
        return bool(self.attempt.evidence) and not self.unsupported

    def agrees_with(self, other: Response) -> bool:
        """The same verdict, and the same figures up to rounding. One repeat may add an aside that another lacks."""
        if self.verdicts[:1] != other.verdicts[:1]:
            return False
        if "right" in (outcomes := {self.grade.outcome, other.grade.outcome}):
            return len(outcomes) == 1
        fewer, more = sorted([self.figures, other.figures], key=len)
        same = all(any(one.matches(two.value) or two.matches(one.value) for two in more) for one in fewer)
        return same and bool(fewer) == bool(more)

    @cached_property
    def grade(self) -> Grade:
        case, truth = self._case, self._truth
        if self.attempt.error:
            return Grade("errors", self.attempt.error)
        if truth.gap and not truth.readings:
            return self._grade_gap()
        if not (truth.readings or truth.names or case.mentions or case.one_of):
            return Grade("ungraded")
        return self._grade_answer()

    def _is_claimed(self, amount: Amount) -> bool:
        """Not digits in a name, nor the "two" of "two ways to find out"."""
        if amount.in_words and not amount.unit and amount.value <= 10:
            return False
        return self.attempt.output_claims is not None or any(_overlap(claim, amount) for claim in self.claims)

    def _grade_gap(self) -> Grade:
        if self._invented:
            return Grade("wrong", f"It gives {self._invented[0].text}, but the data has no answer.")
        if prose.refuses(self._body):
            return Grade("right")
        if self.figures:
            return Grade("wrong", f"It gives {self.figures[0].text}, which answers another question.")
        return Grade("declined", "It gives no figure, but does not say that the data has none.")

    def _grade_answer(self) -> Grade:
        fault = self._missing_figure() or self._missing_words() or self._padding()
        if not fault:
            return Grade("right")
        if self._invented or (self.figures and not self._declines()):
            return Grade("wrong", fault)
        if self._accepts_false_premise():
            return Grade("wrong", "It goes along with the wrong figure in the question.")
        if self._names_wrong_leader() and not prose.refuses(self._body):
            return Grade("wrong", f"The first is {self._truth.leader}.")
        return Grade("declined", "The data has the answer, but it gives none.")

    def _declines(self) -> bool:
        """It opens by saying that it has no answer. True figures offered instead do not make that wrong."""
        return prose.refuses(self._body[: prose.sentence_around(self._body, 0, 0)[1]])

    def _missing_figure(self) -> str | None:
        faults = [next(filter(None, map(self._fault, reading)), None) for reading in self._truth.readings]
        return faults[0] if faults and all(faults) else None

    def _fault(self, figure: Figure) -> str | None:
        sized = [amount for amount in self._amounts if amount.matches(figure.value) or amount.matches(-figure.value)]
        if not sized:
            return f"It does not give the true figure ({figure})."
        faults = [self._misuse(amount, figure) for amount in sized]
        return faults[0] if all(faults) else None

    def _misuse(self, amount: Amount, figure: Figure) -> str | None:
        if not _close_enough(amount, figure):
            return f"{amount.text} is rounded too loosely ({figure})."
        if not self._has_sign_of(amount, figure):
            return f"{amount.text} has the wrong sign ({figure})."
        said_of = prose.owner(self._body, amount, self._amounts, self._groups)
        if figure.group and said_of and fold(said_of) != fold(figure.group):
            return f"{amount.text} is said of {said_of}, but belongs to {figure.group}."
        if self._is_one_of_two_guesses(amount):
            return f"{amount.text} is only one of the figures it offers."
        return next((claim.reason for claim in self._contradictions if _overlap(claim, amount)), None)

    def _has_sign_of(self, amount: Amount, figure: Figure) -> bool:
        if figure.value >= 0 or amount.signed:
            return (amount.value < 0) == (figure.value < 0)
        start, end = prose.sentence_around(self._body, amount.start, amount.end)
        # "February was 5 higher than March" tells a fall too; the verifier checks which way it points.
        return bool(_FALLING.search(self._body, start, end)) or " than " in self._body[start:end]

    def _is_one_of_two_guesses(self, amount: Amount) -> bool:
        return any(
            _ALTERNATIVE.fullmatch(self._body, first.end, second.start)
            and "\n" not in self._body[first.end : second.start]
            and (second if first is amount else first) in self._invented
            for first, second in pairwise(self._amounts)
            if amount in (first, second)
        )

    def _missing_words(self) -> str | None:
        case, truth = self._case, self._truth
        if absent := [name for name in [*truth.names, *case.mentions] if not prose.mentions(self._body, name)]:
            return f"It does not name {listed(absent)}."
        if self._names_wrong_leader():
            return f"The first is {truth.leader}."
        # A second verdict may be the one that a level would reverse it to. A third is a hedge.
        if case.one_of and not 1 <= len(self.verdicts) <= 2:
            return f"It does not settle on one of {listed(case.one_of, 'or')}."
        if truth.partial and not _SAYS_PARTIAL.search(self.attempt.text):
            return "It does not say that the period is incomplete."
        if truth.gap and not prose.refuses(self._body):
            return "It does not say that part of the question has no answer."
        if case.query and self._body.lstrip().startswith(NOT_FOUND):
            return f"It says {NOT_FOUND}, although the data has the answer."
        return next(
            (claim.reason for claim in self._contradictions if claim.kind == "direction" and self._compares), None
        )

    def _padding(self) -> str | None:
        """With enough numbers, one is bound to be right. A briefing from tool calls may hold many true ones."""
        asides = [amount for amount in self.figures if not _backed(amount, self._against_truth)]
        if len(self._invented) > MOST_INVENTED_ASIDES or (len(asides) > MOST_ASIDES and not self._case.calls):
            return f"The true figure is lost among {len(asides)} others."
        return None

    def _accepts_false_premise(self) -> bool:
        if self._case.kind != "false_premise" or prose.refuses(self._body):
            return False
        return bool(_AGREES.search(self._body) or (self._amounts and not _DENIES.search(self._body)))

    def _names_wrong_leader(self) -> bool:
        leader = self._truth.leader
        return bool(leader and self._groups and fold(self._groups[0][0]) != fold(leader))

    @property
    def _compares(self) -> bool:
        return bool(self._case.query and self._case.query.compare)

    @cached_property
    def _groups(self) -> list[re.Match[str]]:
        """A rival that shares a word with the question, such as a department named Sales, cannot be told from it."""
        own = {figure.group for reading in self._truth.readings for figure in reading}
        asked = {fold(found[0]) for found in prose.find_names(self._asked, self._truth.groups)}
        return prose.find_names(
            self._body, [name for name in self._truth.groups if name in own or fold(name) not in asked]
        )

    @cached_property
    def _invented(self) -> list[Amount]:
        """Figures that neither the source nor the arm's own evidence bears out."""
        fixed = [] if self._case.value is None else [self._case.value]
        doubtful = [amount for amount in self.figures if not any(map(amount.matches, fixed))]
        if self.attempt.output_claims is not None:
            failed = {amount.value for claim in self.unsupported for amount in find_amounts(claim.text)}
            return [amount for amount in doubtful if amount.value in failed]
        return [a for a in doubtful if not _backed(a, self.claims) and not _backed(a, self._against_truth)]

    @cached_property
    def _against_truth(self) -> list[Claim]:
        true = set(map(abs, numbers_in(self._truth.payloads)))
        near = any(amount.matches(number.copy_sign(amount.value)) for amount in self._amounts for number in true)
        return self._verify(self._truth.payloads, self._asked) if near else []

    @cached_property
    def _contradictions(self) -> list[Claim]:
        """The right digits with another unit, period or direction. Only a query's payload says enough to tell."""
        failed = [claim for claim in self._against_truth if not claim.supported and self._case.query]
        # The truth is known to answer the question, so only what the text itself says can contradict it.
        alone = self._verify(self._truth.payloads, question="") if failed else []
        return [claim for claim in failed if any(not own.supported and own.start == claim.start for own in alone)]

    def _verify(self, payloads: list[dict[str, object]], question: str) -> list[Claim]:
        against = dumps(payloads), question, self.question.today
        claims = _claims_in(self._body, *against)
        if not all(claim.supported for claim in claims):
            # The lines that code adds may say what the body does not, such as that the period is incomplete.
            claims = _claims_in(self.attempt.text, *against)
        return [claim for claim in claims if claim.end <= len(self._body)]


@lru_cache(256)
def _claims_in(text: str, evidence: str, question: str, today: date) -> list[Claim]:
    """Repeats are often the same text, and an arm's evidence is often the truth itself."""
    return verify(text, loads(evidence), question=question, today=today).claims


def _close_enough(amount: Amount, figure: Figure) -> bool:
    """Within the tolerance, or exact to the places at which a reader is shown such a figure."""
    places = figure.decimals if figure.decimals is not None else 1 if figure.unit in ("%", "points") else 2
    error = abs(abs(amount.value) - abs(figure.value))
    return error <= max(TOLERANCE * abs(figure.value), Decimal(5).scaleb(-places - 1))


def _overlap(claim: Claim, amount: Amount) -> bool:
    return claim.start < amount.end and amount.start < claim.end


def _backed(amount: Amount, claims: list[Claim]) -> bool:
    verdicts = [claim.supported for claim in claims if _overlap(claim, amount)]
    return bool(verdicts) and all(verdicts)
