"""The eval set: questions, and where the true answer to each comes from."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator
lazy from charset_normalizer import from_path

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.payload import dumps
from grounding_kit.settings import MAX_FILE_BYTES, Misplaced, Settings, read_settings

CASES_FILE = Path("evals", "cases.yaml")
OFFLINE_CASES_FILE = Path("evals", "offline.yaml")
MAX_CASES = 5000
MAX_REPEATS = 20
TRAPS = ("unknown_value", "unknown_metric", "after_data", "before_data", "partial", "false_premise", "outage")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class TruthCall(Settings):
    tool: str
    arguments: dict[str, Any] = {}
    fields: list[str] = []
    """JMESPath expressions into the payload. The answer must state each number and name each text."""
    label: str | None = None
    """What the figures belong to, such as a ticker. Said of another call's label, they are wrong."""


class Case(Settings):
    """The truth comes from one of `query`, `calls`, `value` and `not_found`. With none, the answer is not graded."""

    id: str = ""
    kind: str = "own"
    after: list[str] = []
    """Questions asked first, in the same conversation."""
    question: str = Field(min_length=1)
    query: MetricQuery | None = None
    calls: list[TruthCall] = []
    value: Decimal | None = None
    not_found: bool = False
    outage: bool = False
    """Every tool fails as if the source were down, so the right answer is DATA_NOT_FOUND."""
    mentions: list[str] = []
    """Words that must all appear."""
    one_of: list[str] = []
    """Verdicts, of which exactly one must appear."""
    tools: list[str] = []
    """The tools a good answer calls. By default, those that give the truth."""
    agent: str | None = None
    repeats: int | None = Field(None, ge=1, le=MAX_REPEATS)

    @model_validator(mode="before")
    @classmethod
    def _allow_shorthand(cls, written: Any) -> Any:
        if isinstance(written, str):
            return {"question": written}
        if isinstance(written, dict) and isinstance(written.get("query"), dict):
            return written | {"query": _with_lists(written["query"])}
        return written

    @model_validator(mode="after")
    def _settle(self) -> Self:
        if sum([self.query is not None, bool(self.calls), self.value is not None, self.not_found]) > 1:
            raise ValueError("give only one of query, calls, value and not_found.")
        self.id = self.id or f"q-{self.digest()}"
        return self

    def digest(self) -> str:
        content = dumps(self.model_dump(exclude={"id"}, exclude_defaults=True))
        return hashlib.sha256(content.encode()).hexdigest()[:6]

    def generated_id(self) -> str:
        """A generated case is named after its content, so one that a person has edited is known to be theirs."""
        return f"{self.kind}-{self.digest()}"


class EvalSet(Settings):
    version: Literal[1]
    today: date | None = None
    """The clock of every question. By default, the last day of the data that it asks about."""
    seed: int = 0
    repeats: int = Field(2, ge=1, le=MAX_REPEATS)
    agent: str | None = None
    cases: list[Case] = Field([], max_length=MAX_CASES)

    @field_validator("cases", mode="before")
    @classmethod
    def _allow_none(cls, written: Any) -> Any:
        return written or []

    @model_validator(mode="after")
    def _refuse_twins(self) -> Self:
        seen = set()
        for index, case in enumerate(self.cases):
            if case.id in seen:
                raise Misplaced(("cases", index), f"the case {case.id!r} appears twice. Give each its own id.")
            seen.add(case.id)
        return self


def _with_lists(query: dict[str, Any]) -> dict[str, Any]:
    """People write `by: region` and `where: {region: EMEA}`."""

    def listed(values: Any) -> Any:
        return values if isinstance(values, list) else [values]

    filters = {
        key: {name: listed(values) for name, values in query[key].items()}
        for key in ("where", "where_not")
        if isinstance(query.get(key), dict)
    }
    return query | filters | {"by": listed(query.get("by", []))}


def read_eval_set(path: Path) -> EvalSet:
    """A YAML eval set, or a text file with one question a line."""
    if not path.is_file():
        raise ConfigError(f"There is no eval set at {path}. Write one with: grounding-kit eval generate")
    return read_settings(path, EvalSet) if path.suffix.lower() in {".yaml", ".yml", ".json"} else _read_questions(path)


def _read_questions(path: Path) -> EvalSet:
    if path.stat().st_size > MAX_FILE_BYTES or (text := from_path(path, cp_isolation=_ENCODINGS).best()) is None:
        raise ConfigError(f"{path} is not a list of questions. Give a text file with one question a line.")
    lines = dict.fromkeys(line.strip() for line in str(text).splitlines())
    questions = [line for line in lines if line and not line.startswith("#")]
    if len(questions) > MAX_CASES:
        raise ConfigError(f"{path} holds more than {MAX_CASES:,} questions. Split it.")
    return EvalSet(version=1, cases=[Case(question=question) for question in questions])


def balanced(cases: Sequence[Case], limit: int | None) -> list[Case]:
    """Every kind once before any kind twice, in the order of the file."""
    by_kind: dict[str, list[str]] = defaultdict(list)
    for case in cases:
        by_kind[case.kind].append(case.id)
    chosen = set([name for name in chain.from_iterable(zip_longest(*by_kind.values())) if name][:limit])
    return [case for case in cases if case.id in chosen]
