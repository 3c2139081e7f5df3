"""What the small model is asked for a metric query: to choose among real options, and what an unknown word means."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from grounding_kit.agent.answer import Draft
from grounding_kit.agent.embedded.runtime import Completion, Message, Runtime
from grounding_kit.agent.question.reading import Reading
from grounding_kit.agent.question.vocabulary import Vocabulary
from grounding_kit.agent.render import spoken
from grounding_kit.agent.turn import Turn
from grounding_kit.metrics.words import listed

MAX_OPTIONS = 12
_USUAL_OPTIONS = 4
_SYNONYM_TOKENS = 12
_REPLY = "Option: "


def _opening(task: str, examples: Mapping[str, str]) -> list[Message]:
    """The same for every project and question, so that the runtime reads it once."""
    turns = [turn for pair in examples.items() for turn in zip(("user", "assistant"), pair, strict=True)]
    return [{"role": role, "content": text} for role, text in [("system", task), *turns]]


_PICKING = _opening(
    "Pick the option that answers the question.",
    {
        "How much did we pay out?\nOptions: invoices, cost": f"{_REPLY}cost",
        "visits in May by store\nOptions: visitors, price": f"{_REPLY}visitors",
    },
)
_NAMING = _opening(
    "Give three plain words for the same business measure.",
    {"outlay": "cost, spend, expense", "footfall": "visitors, visits, traffic"},
)


@dataclass
class Chooser:
    runtime: Runtime
    turn: Turn
    temperature: float

    def synonyms(self, word: str) -> list[str]:
        """It is not shown the metrics: offered a list, a small model takes one even for "the weather"."""
        chat = [*_NAMING, {"role": "user", "content": word}]
        return self._counted(self.runtime.write(chat, self.temperature, _SYNONYM_TOKENS)).split(",")[:3]

    def settle(self, reading: Reading, vocabulary: Vocabulary) -> Reading:
        figures = [[self._metric(fitting, reading, vocabulary)] for fitting in reading.figures]
        groups = [[self._among({spoken(name): name for name in names})] for names in reading.shape.groups]
        return replace(reading, figures=figures, shape=replace(reading.shape, groups=groups))

    def _metric(self, fitting: list[str], reading: Reading, vocabulary: Vocabulary) -> str:
        """The model picks among the source's metrics. A pick that the question's words rule out is stopped."""
        metrics = vocabulary.metrics
        rivals = [name for name in metrics if not any(name in figure for figure in reading.figures)]
        offered = [*fitting[:MAX_OPTIONS], *rivals[: max(0, _USUAL_OPTIONS - len(fitting))]]
        options = {spoken(name): name for name in metrics if name in offered}
        if (choice := self._pick(options)) in fitting:
            return choice
        self.turn.stopped.append(Draft(f"metric: {choice}", f"The question's words fit {listed(fitting, 'or')}."))
        return self._among({label: name for label, name in options.items() if name in fitting})

    def _among(self, options: Mapping[str, str]) -> str:
        return self._pick(options) if len(options) > 1 else next(iter(options.values()))

    def _pick(self, options: Mapping[str, str]) -> str:
        asked = {"role": "user", "content": f"{' '.join(self.turn.question.split())}\nOptions: {', '.join(options)}"}
        replies = {_REPLY + label: name for label, name in options.items()}
        return replies[self._counted(self.runtime.choose([*_PICKING, asked], self.temperature, list(replies)))]

    def _counted(self, reply: Completion) -> str:
        self.turn.input_tokens += reply.input_tokens
        self.turn.output_tokens += reply.output_tokens
        return reply.text
