"""Metric questions on a small model: code narrows the query to the question, and the model makes the choices left."""

from dataclasses import dataclass, field, replace

from grounding_kit.agent.embedded.choices import Chooser
from grounding_kit.agent.question.follow_ups import is_follow_up
from grounding_kit.agent.question.leftovers import known_word, own_word
from grounding_kit.agent.question.mentions import Gap, Kind, Sentence
from grounding_kit.agent.question.reader import best_sentence, read_question
from grounding_kit.agent.question.reading import Reading
from grounding_kit.agent.turn import LOOKING_AROUND, METRIC_TOOL, Turn
from grounding_kit.errors import DataError, SourceUnreachable
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.payload import Payload
from grounding_kit.project.project import Project

MAX_QUERIES = 8


@dataclass
class Plan:
    payloads: list[Payload]
    remarks: list[str] = field(default_factory=list)
    focus: list[str] = field(default_factory=list)


class Planner:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._previous: Reading | None = None
        self._declined = False

    async def answer(self, turn: Turn, chooser: Chooser) -> Plan | None:
        """None where the question is not about a metric and the agent has other tools that might answer it."""
        try:
            sentence, remarks = self._understand(turn, chooser)
            plan = await self._answer(sentence, turn, chooser)
            return replace(plan, remarks=[*remarks, *plan.remarks]) if plan else None
        except (DataError, SourceUnreachable) as error:
            return Plan([Payload.from_error(error)])

    def _understand(self, turn: Turn, chooser: Chooser) -> tuple[Sentence, list[str]]:
        """With the asker's own word for a metric replaced by the project's, where the model knows them as the same."""
        question, source = turn.question, self._previous.source if self._previous else None
        sentence = best_sentence(question, self._project.metrics, turn.today, source)
        unknown = own_word(sentence)
        if not unknown or not (known := known_word(unknown, chooser.synonyms(unknown.text), sentence)):
            return sentence, []
        reworded = question[: unknown.words[0].start] + known + question[unknown.words[-1].end :]
        remark = f"Note: the model read {unknown.text!r} as {known!r}."
        return best_sentence(reworded, self._project.metrics, turn.today, source), [remark]

    async def _answer(self, sentence: Sentence, turn: Turn, chooser: Chooser) -> Plan | None:
        try:
            if self._declined and is_follow_up(sentence) and not sentence.all(Kind.METRIC):
                raise Gap("unclear_question", "the question before had no answer to build on. Ask this one in full.")
            self._previous = chooser.settle(read_question(sentence, turn.today, self._previous), sentence.vocabulary)
            self._declined = False
        except Gap as gap:
            # After a miss on one value, "and in May?" must not slip back to the question before that.
            self._previous, self._declined = None, True
            has_other_tools = set(turn.toolbox.tools) - {METRIC_TOOL, *LOOKING_AROUND}
            if has_other_tools and not (sentence.all(Kind.METRIC) and gap.reason == "unknown_value"):
                return None
            coverage = self._project.metrics.coverage(sentence.vocabulary.source, today=turn.today)
            dated = {"as_of": coverage.as_of, "data_source": coverage.data_source}
            return Plan([Payload.not_found(gap.reason, str(gap), suggestions=gap.suggestions, **dated)])
        return await _run(self._previous, turn)


async def _run(reading: Reading, turn: Turn) -> Plan:
    async def ask(query: MetricQuery) -> Payload:
        return await turn.call(METRIC_TOOL, query.model_dump(exclude_defaults=True))

    filters, share_of = reading.filters, reading.filters.share_of or ""
    focus = filters.where.get(share_of, [])
    for query in reading.queries()[:MAX_QUERIES]:
        payload = await ask(query)
        plain = MetricQuery(metric=query.metric, period=query.period, where=filters.where, where_not=query.where_not)
        if focus and payload.rows and not any(row.get(share_of) in focus for row in payload.rows):
            await ask(plain)  # The group is too small to be among the rows.
        if payload.period and payload.period.partial and query.compare not in (None, "previous", "year ago"):
            # The comparison covers only the days that have passed, so the named period is also given whole.
            await ask(plain.model_copy(update={"period": query.compare}))
    return Plan(turn.payloads, filters.remarks, focus)
