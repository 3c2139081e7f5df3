"""Metric questions on a small model: code narrows the query to the question, and the model makes the choices left."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from grounding_kit.agent.embedded.runtime import Message, Runtime
from grounding_kit.agent.question.measure import no_such_metric
from grounding_kit.agent.question.mentions import Gap, Kind, Sentence
from grounding_kit.agent.question.reading import Reading, best_sentence, read_question
from grounding_kit.agent.render import spoken
from grounding_kit.agent.turn import METRIC_TOOL, Turn
from grounding_kit.errors import DataError, SourceUnreachable
from grounding_kit.payload import Payload
from grounding_kit.project.project import Project

MAX_OPTIONS = 12
MAX_QUERIES = 8
_NONE = "none"
_HELPERS = {METRIC_TOOL, "describe_metrics", "search_values", "verify_answer"}
# The same for every project and question, so that the runtime reads it once.
_OPENING = [
    {"role": "system", "content": "Pick the option that answers the question, or none if no option measures it."},
    {"role": "user", "content": "How much did we pay out?\nOptions: invoices, cost"},
    {"role": "assistant", "content": "Option: cost"},
    {"role": "user", "content": "What is our staff turnover?\nOptions: revenue, orders"},
    {"role": "assistant", "content": "Option: none"},
    {"role": "user", "content": "How many people came by in May?\nOptions: visitors"},
    {"role": "assistant", "content": "Option: visitors"},
]


@dataclass
class Plan:
    payloads: list[Payload]
    remarks: list[str] = field(default_factory=list)
    focus: list[str] = field(default_factory=list)


class Planner:
    def __init__(self, project: Project, temperature: float) -> None:
        self._project = project
        self._temperature = temperature
        self._previous: Reading | None = None

    async def answer(self, turn: Turn, runtime: Runtime) -> Plan | None:
        """None where the metrics cannot answer and the agent has other tools that might."""
        store = self._project.metrics
        try:
            sentence = best_sentence(turn.question, store, turn.today, self._previous and self._previous.source)
            if set(turn.toolbox.tools) - _HELPERS and not (sentence.all(Kind.METRIC) or self._previous):
                return None
            reading = read_question(sentence, turn.today, self._previous)
            self._previous = reading = self._choose(reading, sentence, _Chooser(runtime, turn, self._temperature))
        except Gap as gap:
            return None if set(turn.toolbox.tools) - _HELPERS else Plan([self._not_found(gap)])
        except (DataError, SourceUnreachable) as error:
            return Plan([Payload.from_error(error)])
        return await _run(reading, turn)

    def _choose(self, reading: Reading, sentence: Sentence, chooser: "_Chooser") -> Reading:
        labels = {name: metric.label or spoken(name) for name, metric in sentence.vocabulary.metrics.items()}
        figures = []
        for names in reading.figures:
            options = {labels[name].lower(): name for name in names[:MAX_OPTIONS]}
            vetoable = reading.may_be_none and len(reading.figures) == 1
            if (choice := chooser.pick([*options, _NONE] if vetoable else list(options))) not in options:
                unknown = " ".join(mention.text for mention in sentence.all(Kind.UNKNOWN))
                raise no_such_metric(repr(unknown) if unknown else "what is asked", sentence.vocabulary)
            figures.append([options[choice]])
        groups = [
            [names[[spoken(name) for name in names].index(chooser.pick([spoken(name) for name in names]))]]
            if len(names) > 1
            else names
            for names in reading.shape.groups
        ]
        return replace(reading, figures=figures, shape=replace(reading.shape, groups=groups))

    def _not_found(self, gap: Gap) -> Payload:
        store = self._project.metrics
        coverage = store.coverage(store.definitions.source_of(next(iter(store.definitions.metrics))))
        dated = {"as_of": coverage.as_of, "data_source": coverage.data_source}
        return Payload.not_found(gap.reason, str(gap), suggestions=gap.suggestions, **dated)


async def _run(reading: Reading, turn: Turn) -> Plan:
    filters = reading.filters
    focus = filters.where.get(filters.share_of or "", [])
    for query in reading.queries()[:MAX_QUERIES]:
        payload = await turn.call(METRIC_TOOL, query.model_dump(exclude_defaults=True))
        if focus and not any(row.get(filters.share_of or "") in focus for row in payload.rows):
            # The group is too small to be among the rows, so it is asked for alone.
            alone = query.model_copy(update={"where": filters.where, "by": []})
            await turn.call(METRIC_TOOL, alone.model_dump(exclude_defaults=True))
    return Plan(turn.payloads, filters.remarks, focus)


@dataclass
class _Chooser:
    runtime: Runtime
    turn: Turn
    temperature: float

    def pick(self, options: Sequence[str]) -> str:
        shown = ", ".join(option for option in options if option != _NONE)
        question = re.sub(r"\s+", " ", self.turn.question)
        chat: list[Message] = [*_OPENING, {"role": "user", "content": f"{question}\nOptions: {shown}"}]
        reply = self.runtime.choose(chat, self.temperature, [f"Option: {option}" for option in options])
        self.turn.input_tokens += reply.input_tokens
        self.turn.output_tokens += reply.output_tokens
        return reply.text.removeprefix("Option: ")
