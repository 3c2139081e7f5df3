"""The check between a model's draft and the reader."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import BaseModel

from grounding_kit.agent.judgement import judgement_fields
from grounding_kit.agent.turn import Turn
from grounding_kit.errors import LimitExceeded
from grounding_kit.payload import NOT_FOUND, Payload
from grounding_kit.verify import Verdict, verify, verify_fields

_FAILURES_TOLD = 4


@dataclass(frozen=True)
class Objection:
    for_model: str
    for_reader: str
    """Never repeats what the draft claimed."""


@dataclass
class Gate:
    turn: Turn
    audit: Callable[[], str | None]
    """Says how the calls made so far miss the question, if they do."""

    @property
    def evidence(self) -> list[Payload]:
        return [*self.turn.payloads, *self.turn.earlier]

    def verdict(self, draft: str | BaseModel) -> Verdict:
        question, today = self.turn.question, self.turn.today
        if isinstance(draft, str):
            return verify(draft, self.evidence, question=question, today=today)
        skip = judgement_fields(type(draft))
        return verify_fields(draft.model_dump(), self.evidence, skip=skip, question=question, today=today)

    def review(self, draft: str | BaseModel, *, cut_off: bool = False) -> Objection | None:
        text = draft if isinstance(draft, str) else draft.model_dump_json()
        if cut_off:
            return Objection("Your reply was cut off. Answer more briefly.", "its reply was cut off")
        if isinstance(draft, str) and self._narrates_a_call(text):
            told = "You wrote a tool call as text, so it was not run. Call the tool, then answer in plain words."
            return Objection(told, "it wrote out a tool call instead of making it")
        if NOT_FOUND not in text and not any(each.status == "ok" for each in self.turn.payloads or self.turn.earlier):
            told = f"No tool has returned data for this. Call a tool, or answer {NOT_FOUND} with the reason."
            return Objection(told, "it answered without data from a tool")
        try:
            verdict = self.verdict(draft)
        except LimitExceeded:
            return Objection("Your reply is too long to check. Answer more briefly.", "it was too long to check")
        if failures := [f"{claim.text!r} is not supported. {claim.reason}" for claim in verdict.failures]:
            told = f"{' '.join(failures[:_FAILURES_TOLD])} State only what the tool results hold."
            return Objection(told, "it stated something that the data does not support")
        declines = NOT_FOUND in text and not any(claim.kind == "amount" for claim in verdict.claims)
        if not declines and (miss := self.audit()):
            return Objection(f"{miss} Call the tool again as asked, or answer {NOT_FOUND}.", miss)
        return None

    def _narrates_a_call(self, text: str) -> bool:
        tools = "|".join(map(re.escape, self.turn.toolbox.tools))
        return bool(re.search(rf"""["'](?:{tools})["']\s*[,:}}]|\b(?:{tools})\s*[({{]|</?tool_(?:call|resp)""", text))
