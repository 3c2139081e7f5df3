"""Check a structured output, where a field's name and its siblings say what a sentence would."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from grounding_kit.errors import LimitExceeded
from grounding_kit.verify import words
from grounding_kit.verify.check import Reader, indexed
from grounding_kit.verify.dates import read_day
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.mentions import Group, Period, group_of
from grounding_kit.verify.payloads import MAX_DEPTH, number, period_named
from grounding_kit.verify.subjects import Subject
from grounding_kit.verify.units import CURRENCY_CODES
from grounding_kit.verify.verdict import Claim, Verdict
lazy from grounding_kit.payload import Payload

_LEVELS = words.name_words("level stop limit entry trigger support resistance reversal")


def verify_fields(
    data: Mapping[str, Any],
    evidence: Iterable[Payload | Mapping[str, Any]],
    *,
    skip: Collection[str] = (),
    question: str = "",
    today: date | None = None,
) -> Verdict:
    """Check each number, date and text of `data`, but for the fields in `skip`.

    `skip` holds names ("confidence") or paths without list places ("risks.score"). Each claim has its `field`.
    """
    claims = list(_Fields(indexed(evidence, question, today), skip).of_object(data, (), Subject(), ""))
    return Verdict(all(claim.supported for claim in claims), claims)


class _Fields:
    def __init__(self, evidence: Evidence, skip: Collection[str]) -> None:
        self.evidence = evidence
        self.skip = skip

    def of_object(
        self, data: Mapping[str, Any], path: tuple[str | int, ...], outer: Subject, currency: str
    ) -> Iterator[Claim]:
        subject = self._subject(data).within(outer)
        currency = str(data["currency"]) if str(data.get("currency")) in CURRENCY_CODES else currency
        for name, item in data.items():
            if (
                name not in self.skip
                and ".".join(part for part in (*path, name) if isinstance(part, str)) not in self.skip
            ):
                told = f"{data['metric']} {name}" if isinstance(data.get("metric"), str) else name
                keyed = self._subject({"": name}).within(subject)
                yield from self._of_field(told, item, (*path, name), keyed, currency)

    def _of_field(
        self, name: str, item: Any, path: tuple[str | int, ...], subject: Subject, currency: str
    ) -> Iterator[Claim]:
        if len(path) > MAX_DEPTH:
            raise LimitExceeded(f"The output is nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if isinstance(item, Mapping):
            yield from self.of_object(item, path, subject, currency)
        elif isinstance(item, list | tuple):
            for place, element in enumerate(item):
                yield from self._of_field(name, element, (*path, place), subject, currency)
        elif isinstance(item, str | date) or number(item) is not None:
            field = ".".join(map(str, path))
            yield from (replace(claim, field=field) for claim in self._of_value(name, item, subject, currency))

    def _of_value(self, name: str, item: Any, subject: Subject, currency: str) -> Iterator[Claim]:
        written = f"{value:f}" if (value := number(item)) is not None else str(item)
        if words.stems(written) in self.evidence.dimensions and isinstance(item, str):
            return
        if read_day(written) and len(written) <= 35:
            sentence = f"as of {written}" if "as_of" in name else written
        elif value is not None or _is_numeral(written):
            sentence = self._sentence(name, written, currency)
        else:
            yield from Reader(written, self.evidence, nearby=subject).claims()
            return
        for claim in Reader(sentence, self.evidence, binding=subject).claims():
            if claim.kind in ("amount", "date"):
                yield replace(claim, text=written, start=0, end=len(written))

    def _sentence(self, name: str, written: str, currency: str) -> str:
        """A number as prose would give it: `change_percent: -10` is "change: -10%"."""
        parts = words.name_words(name)
        is_rate = "percent" in parts or (parts & words.RATES and abs(float(written)) > 1)
        unit = "%" if is_rate else f" {currency}" if currency and not parts & words.COUNTS else ""
        sign = "+" if "change" in parts and written[0] != "-" else ""
        told = " ".join(
            part
            for part in words.WORD.findall(name.lower())
            if part not in ("percent", "pct") and not part[0].isdigit()
        )
        return f"{'level ' if parts & _LEVELS else ''}{told}: {sign}{written}{unit} to date"

    def _subject(self, data: Mapping[str, Any]) -> Subject:
        groups, periods = [], []
        for name, item in data.items():
            if not isinstance(item, str) or name in ("currency", "unit"):
                continue
            if (key := words.stems(item)) in self.evidence.dimensions:
                groups.append(group_of(item, {key}, self.evidence))
            elif name in ("period", "month", "quarter", "year") and (when := period_named(item)):
                periods.append(Period(item, when))
            elif name in self.evidence.dimension_names and len(key) <= 4 and not _is_phrase(item):
                groups.append(Group(item))
        return Subject(tuple(groups), tuple(periods))


def _is_phrase(text: str) -> bool:
    """As "closes below its average" is: the model's own wording, which names no group."""
    return " " in text and text[0].islower()


def _is_numeral(text: str) -> bool:
    """As a decimal field is written in JSON."""
    return text.removeprefix("-").replace(".", "", 1).isdecimal()
