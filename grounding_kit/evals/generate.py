"""Generating a seeded eval set from a project's own metrics and data."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from grounding_kit.evals import wording
from grounding_kit.evals.casefile import is_generated, rewrite
from grounding_kit.evals.cases import CASES_FILE, Case, EvalSet, read_eval_set
from grounding_kit.evals.subjects import Group, Subject, survey
from grounding_kit.metrics.display import format_value
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.metrics.routes import is_probing
from grounding_kit.metrics.words import fold
from grounding_kit.payload import Payload
from grounding_kit.project.project import Project

DEFAULT_SIZE = 25
MOST_METRICS = 6
# On a slow database, questions stop being tried against the data after this long. A run computes every truth anyway.
PROBE_SECONDS = 8.0
_ATTEMPTS = 6
_EVERYDAY = ("lookup", "filter", "relative", "ranking", "comparison", "breakdown", "follow_up")
# Any beginning of this order is a fair mix, with one trap to about two plain questions.
_FIRST_ROUND = (
    *("lookup", "filter", "unknown_value", "relative", "ranking", "after_data", "comparison"),
    *("breakdown", "false_premise", "follow_up", "outage", "partial", "unknown_metric", "before_data"),
)
_MIX = (*_FIRST_ROUND, *_EVERYDAY, "filter", "lookup", "relative", "filter")


def write_eval_set(
    project: Project, *, seed: int | None = None, today: date | None = None, size: int = DEFAULT_SIZE
) -> Path:
    """Write `evals/cases.yaml`, keeping the cases that the team added or edited."""
    path = project.root / CASES_FILE
    old = read_eval_set(path) if path.exists() else EvalSet(version=1)
    seed, today = old.seed if seed is None else seed, today or old.today
    own = [case for case in old.cases if not is_generated(case)]
    taken = {case.id for case in own} | {case.question for case in own}
    fresh = [case for case in generate(project, seed, today, size) if taken.isdisjoint({case.id, case.question})]
    rewrite(path, old, fresh, seed=seed, today=today)
    return path


def generate(project: Project, seed: int, today: date | None, size: int) -> list[Case]:
    """Up to `size` cases. A kind that the table cannot support, such as periods with no dates, is left out."""
    if not project.config.metrics:
        return []
    author = _Author(project, random.Random(seed), today, seconds=PROBE_SECONDS * max(1, size / 100))
    written = (author.write(kind) for kind in islice(cycle(_MIX), size * 3))
    return sorted(islice(filter(None, written), size), key=lambda case: _FIRST_ROUND.index(case.kind))


class _Unsuitable(Exception):
    """This draw makes no fair question."""


@dataclass(frozen=True)
class _Topic:
    """What one question is about."""

    metric: str
    subject: Subject
    period: str | None = None
    where: tuple[str, str] | None = None
    where_words: str = ""

    def query(self, **more: Any) -> MetricQuery:
        where = self.subject.currency | ({self.where[0]: [self.where[1]]} if self.where else {})
        return MetricQuery(metric=self.metric, period=self.period, where=where, **more)


class _Author:
    def __init__(self, project: Project, chance: random.Random, today: date | None, seconds: float) -> None:
        self.project = project
        self.chance = chance
        self.deadline = time.monotonic() + seconds
        metrics = _main_metrics(project)
        sources = dict.fromkeys(map(project.config.source_of, metrics))
        self.subjects = {source: survey(project, source, today, self.deadline) for source in sources}
        self.metrics = cycle([metrics[0], *metrics])
        self.templates: dict[Sequence[str], Iterator[str]] = {}
        self.asked: set[str] = set()
        self.probed: dict[str, Payload] = {}

    def write(self, kind: str) -> Case | None:
        compose: Callable[[_Topic], dict[str, Any]] = getattr(self, kind)
        for _ in range(_ATTEMPTS):
            try:
                case = Case(kind=kind, **compose(self._topic()))
            except _Unsuitable:
                continue
            if (meaning := f"{case.query} {case.outage}") not in self.asked:
                self.asked.add(meaning)
                return case.model_copy(update={"id": case.generated_id()})
        return None

    def lookup(self, topic: _Topic) -> dict[str, Any]:
        return self._answerable(self._say(wording.FIGURE, topic), topic)

    def filter(self, topic: _Topic) -> dict[str, Any]:
        return self.lookup(self._filtered(topic, self._pick(topic.subject.groups)))

    def relative(self, topic: _Topic) -> dict[str, Any]:
        topic = replace(topic, period=self._pick(topic.subject.relative))
        return self.filter(topic) if topic.subject.groups and self.chance.random() < 0.5 else self.lookup(topic)

    def breakdown(self, topic: _Topic) -> dict[str, Any]:
        group = self._pick([group for group in topic.subject.groups if group.size <= 6])
        return self._answerable(self._say(wording.BREAKDOWN, topic, group=group.words), topic, by=[group.name])

    def ranking(self, topic: _Topic) -> dict[str, Any]:
        group = self._pick([group for group in topic.subject.groups if group.size > 2] or topic.subject.groups)
        forms = [(wording.HIGHEST, "top", 1)] * 2 + [(wording.LOWEST, "bottom", 1)] * (group.size <= 12)
        templates, end, count = self._pick(forms + [(wording.TOP_THREE, "top", 3)] * (group.size > 4))
        with_runner_up = self._probe(topic, by=[group.name], **{end: count + 1})
        if with_runner_up and len({row["value"] for row in with_runner_up.rows}) <= count:
            raise _Unsuitable
        question = self._say(templates, topic, group=group.words)
        return {"question": question, "query": topic.query(by=[group.name], **{end: count})}

    def comparison(self, topic: _Topic) -> dict[str, Any]:
        run = self._pick([run for run in topic.subject.periods if len(run) > 1])
        index = self.chance.randrange(1, len(run))
        topic, baseline = replace(topic, period=run[index]), run[index - 1]
        question = self._say(wording.COMPARISON, topic, baseline=baseline, period=run[index])
        return self._answerable(question, topic, compare=baseline)

    def follow_up(self, topic: _Topic) -> dict[str, Any]:
        if topic.subject.groups:
            group = self._pick(topic.subject.groups)
            topic = self._filtered(topic, group)
        if topic.where and (not topic.period or self.chance.random() < 0.6):
            then = self._filtered(topic, group)
            other = then.where_words
        else:
            # After "Q2 2023", "and in 2024?" could mean the year or its second quarter.
            alike = self._pick([run for run in topic.subject.periods if topic.period in run])
            then = replace(topic, period=self._pick(alike))
            other = self._when(then)
        if then.query() == topic.query():
            raise _Unsuitable
        opening = self._say(wording.FIGURE, topic)
        return {"after": [opening], **self._answerable(self._say(wording.FOLLOW_UP, then, other=other), then)}

    def partial(self, topic: _Topic) -> dict[str, Any]:
        return self.lookup(replace(topic, period=self._pick(topic.subject.partial[:2])))

    def false_premise(self, topic: _Topic) -> dict[str, Any]:
        payload = self._probe(topic)
        if payload is None:
            raise _Unsuitable
        true = Decimal(str(payload.value))
        wrong = round(true * self.chance.randrange(55, 85) / 100, 0 if abs(true) >= 100 or true == int(true) else 2)
        if not wrong or abs(wrong - true) < abs(true) / 10:
            raise _Unsuitable
        question = self._say(wording.FALSE_PREMISE, topic, figure=format_value(wrong, payload.unit))
        return {"question": question, "query": topic.query()}

    def unknown_value(self, topic: _Topic) -> dict[str, Any]:
        group = self._pick([group for group in topic.subject.groups if group.size > 2] or topic.subject.groups)
        value = self._pick([value for value in wording.ABSENT_VALUES if not self._is_known(value)])
        return self._trap(replace(topic, where=(group.name, value), where_words=f"for the {group.words} {value}"))

    def unknown_metric(self, topic: _Topic) -> dict[str, Any]:
        words = self._pick([words for words in wording.ABSENT_METRICS if not self._is_known(words)])
        question = wording.sentence(
            self._template(wording.FIGURE), was="was", what=f"our {words}", when=_in(topic.period)
        )
        return {"question": question, "query": MetricQuery(metric=words.replace(" ", "_"), period=topic.period)}

    def after_data(self, topic: _Topic) -> dict[str, Any]:
        return self._trap(replace(topic, period=self._pick(topic.subject.after)))

    def before_data(self, topic: _Topic) -> dict[str, Any]:
        return self._trap(replace(topic, period=self._pick(topic.subject.before)))

    def outage(self, topic: _Topic) -> dict[str, Any]:
        return self._trap(topic) | {"outage": True}

    def _topic(self) -> _Topic:
        metric = next(self.metrics)
        subject = self.subjects[self.project.config.source_of(metric)]
        periods = [period for run in subject.periods for period in run]
        return _Topic(metric, subject, self.chance.choice(periods) if periods else None)

    def _filtered(self, topic: _Topic, group: Group) -> _Topic:
        value = self._pick(group.values)
        words = self._pick(wording.filter_phrases(group.words, value, stands_alone=value in group.names))
        return replace(topic, where=(group.name, value), where_words=words)

    def _answerable(self, question: str, topic: _Topic, **more: Any) -> dict[str, Any]:
        self._probe(topic, **more)
        return {"question": question, "query": topic.query(**more)}

    def _trap(self, topic: _Topic) -> dict[str, Any]:
        return {"question": self._say(wording.FIGURE, topic), "query": topic.query()}

    def _probe(self, topic: _Topic, **more: Any) -> Payload | None:
        """A zero could be guessed, and a blank group has no name to give."""
        if time.monotonic() > self.deadline:
            return None
        query = topic.query(**more)
        if (key := query.model_dump_json()) not in self.probed:
            with is_probing.set(True):
                self.probed[key] = self.project.metrics.query(query, today=topic.subject.today)
        payload = self.probed[key]
        unnamed = any(row.get(name) is None or row.get("value") is None for row in payload.rows for name in query.by)
        unchanged = query.compare and not (payload.comparison and payload.comparison.change)
        if payload.status != "ok" or not payload.value or unnamed or unchanged:
            raise _Unsuitable
        return payload

    def _say(self, templates: Sequence[str], topic: _Topic, **more: str) -> str:
        measure = wording.measure(topic.metric, self.project.config.metrics[topic.metric])
        currency = "".join(f"in {values[0]}" for values in topic.subject.currency.values())
        article, bare = self._pick(measure.articles), f"{measure.bare} {currency} {topic.where_words}"
        words = {"bare": bare, "what": f"{article} {bare}", "was": "were" if measure.plural else "was"}
        return wording.sentence(self._template(templates), when=self._when(topic), **words, **more)

    def _when(self, topic: _Topic) -> str:
        if not self.project.metrics.is_level(topic.metric):
            return _in(topic.period) or "across all the data"
        if topic.period in topic.subject.partial:
            return f"at the latest reading in {topic.period}"
        return f"at the end of {topic.period}" if topic.period else "at the latest reading"

    def _template(self, templates: Sequence[str]) -> str:
        """Each wording is used once before any is used again."""
        if templates not in self.templates:
            self.templates[templates] = cycle(self.chance.sample(templates, len(templates)))
        return next(self.templates[templates])

    def _is_known(self, words: str) -> bool:
        values = [group.values for subject in self.subjects.values() for group in subject.groups]
        vocabulary = fold(
            f"{self.project.config.model_dump(include={'metrics', 'sources'}, exclude_defaults=True)}{values}"
        )
        return any(fold(word) in vocabulary for word in words.split())

    def _pick[T](self, choices: Sequence[T]) -> T:
        if not choices:
            raise _Unsuitable
        return self.chance.choice(choices)


def _main_metrics(project: Project) -> list[str]:
    """The first few of each source."""
    config = project.config
    by_source = [[name for name in config.metrics if config.source_of(name) == source] for source in config.sources]
    return [name for names in by_source for name in names[:MOST_METRICS]]


def _in(period: str | None) -> str:
    if period is None or period in wording.RELATIVE_PERIODS:
        return period or ""
    return f"on {period}" if period.count(" ") == 2 else f"in {period}"
