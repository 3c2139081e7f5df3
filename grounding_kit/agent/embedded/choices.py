"""The choices that the small model makes for a metric query, each under a grammar that admits only real options."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from grounding_kit.agent.answer import Draft
from grounding_kit.agent.embedded.runtime import Runtime
from grounding_kit.agent.question.measure import no_such_metric
from grounding_kit.agent.question.mentions import Kind, Sentence
from grounding_kit.agent.question.reading import Reading
from grounding_kit.agent.render import spoken
from grounding_kit.agent.turn import Turn
from grounding_kit.metrics.words import listed

MAX_OPTIONS = 12
_USUAL_OPTIONS = 4
_NONE = "none"
_REPLY = "Option: "
# The same for every project and question, so that the runtime reads it once.
_OPENING = [
    {"role": "system", "content": "Pick the option that answers the question, or none if no option measures it."},
    {"role": "user", "content": "How much did we pay out?\nOptions: invoices, cost"},
    {"role": "assistant", "content": f"{_REPLY}cost"},
    {"role": "user", "content": "What is our staff turnover?\nOptions: revenue, orders"},
    {"role": "assistant", "content": f"{_REPLY}{_NONE}"},
    {"role": "user", "content": "How many people came by in May?\nOptions: visitors, price"},
    {"role": "assistant", "content": f"{_REPLY}visitors"},
]


@dataclass
class Chooser:
    runtime: Runtime
    turn: Turn
    temperature: float

    def settle(self, reading: Reading, sentence: Sentence) -> Reading:
        figures = [[self._metric(fitting, reading, sentence)] for fitting in reading.figures]
        groups = [[self._among({spoken(name): name for name in names})] for names in reading.shape.groups]
        remarks = [
            f"Note: the model read {mention.text!r} as the metric {figures[0][0]}."
            for mention in sentence.all(Kind.UNKNOWN)
        ]
        filters = replace(reading.filters, remarks=[*reading.filters.remarks, *remarks])
        return replace(reading, figures=figures, filters=filters, shape=replace(reading.shape, groups=groups))

    def _metric(self, fitting: list[str], reading: Reading, sentence: Sentence) -> str:
        """The model picks among the source's metrics. A pick that the question's words rule out is stopped."""
        metrics = sentence.vocabulary.metrics
        rivals = [name for name in metrics if not any(name in figure for figure in reading.figures)]
        offered = [*fitting[:MAX_OPTIONS], *rivals[: max(0, _USUAL_OPTIONS - len(fitting))]]
        options = {(metrics[name].label or spoken(name)).lower(): name for name in metrics if name in offered}
        choice = self._pick(options, or_none=reading.may_be_none)
        if choice is None:
            unknown = " ".join(mention.text for mention in sentence.all(Kind.UNKNOWN))
            raise no_such_metric(repr(unknown), sentence.vocabulary)
        if choice in fitting:
            return choice
        self.turn.stopped.append(Draft(f"metric: {choice}", f"The question's words fit {listed(fitting, 'or')}."))
        return self._among({label: name for label, name in options.items() if name in fitting} or {"": fitting[0]})

    def _among(self, options: Mapping[str, str]) -> str:
        return (self._pick(options, or_none=False) if len(options) > 1 else None) or next(iter(options.values()))

    def _pick(self, options: Mapping[str, str], *, or_none: bool) -> str | None:
        asked = {"role": "user", "content": f"{' '.join(self.turn.question.split())}\nOptions: {', '.join(options)}"}
        replies = [_REPLY + option for option in [*options, *[_NONE] * or_none]]
        reply = self.runtime.choose([*_OPENING, asked], self.temperature, replies)
        self.turn.input_tokens += reply.input_tokens
        self.turn.output_tokens += reply.output_tokens
        return options.get(reply.text.removeprefix(_REPLY))
