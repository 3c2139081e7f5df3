"""The bounded tool loop, on any pydantic-ai model."""

import os
from dataclasses import dataclass
from typing import Any

import pydantic_ai
from pydantic import BaseModel
from pydantic_ai import ModelMessage, ModelRequest, ModelResponse, ModelRetry, RunContext, TextPart, UsageLimits
from pydantic_ai.exceptions import ModelAPIError, UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

from grounding_kit.agent.answer import Draft
from grounding_kit.agent.gate import Gate
from grounding_kit.agent.turn import MAX_CALLS, Turn, Withheld
from grounding_kit.errors import ModelUnreachable

os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")

REQUEST_SECONDS = 300
_INVALID_REPLY_RETRIES = 2
# Servers that do not count tokens report a handful; no real context window is this small.
_SMALLEST_CONTEXT = 256


@dataclass
class Loop:
    model: Model
    instructions: str
    history: list[ModelMessage]
    output: type[BaseModel] | None
    temperature: float | None
    max_steps: int

    async def run(self, turn: Turn, gate: Gate | None) -> str | BaseModel:
        """Without a gate, the first reply is the answer."""
        agent: pydantic_ai.Agent[None, Any] = pydantic_ai.Agent(
            _Metered(self.model, turn),
            instructions=self.instructions,
            output_type=self.output or str,
            tools=[_bind(turn, name) for name in turn.toolbox.tools],
            retries=_INVALID_REPLY_RETRIES,
            model_settings=lambda context: self._settings(turn, context),
        )
        if gate:
            agent.output_validator(_validator(turn, gate))
        limits = UsageLimits(request_limit=self.max_steps, tool_calls_limit=MAX_CALLS)
        try:
            async with agent:
                result = await agent.run(turn.question, message_history=self.history, usage_limits=limits)
        except ModelAPIError:
            raise
        except UsageLimitExceeded as error:
            raise Withheld("it reached its limit of steps without an answer") from error
        except UnexpectedModelBehavior as error:
            raise Withheld("its replies were not valid") from error
        self.history[:] = result.all_messages()
        answer: str | BaseModel = result.output
        return answer

    def record(self, question: str, answer: str) -> None:
        """For an answer that code wrote, so that a follow-up has its context."""
        self.history += [ModelRequest.user_text_prompt(question), ModelResponse([TextPart(answer)])]

    def _settings(self, turn: Turn, context: RunContext[None]) -> ModelSettings:
        settings = ModelSettings(timeout=REQUEST_SECONDS)
        if self.temperature is not None:
            settings["temperature"] = self.temperature
        tools = turn.toolbox.tools
        # A follow-up may rest on earlier payloads, and a tool that acts is never forced.
        must_call = context.run_step == 1 and not turn.earlier and any(tool.read_only for tool in tools.values())
        if must_call and self.model.profile.get("supports_forced_tool_choice", True):
            settings["tool_choice"] = list(tools)
        return settings


def _bind(turn: Turn, name: str) -> pydantic_ai.Tool[None]:
    async def call(**arguments: Any) -> str:
        return turn.toolbox.view(name, await turn.call(name, arguments))

    tool = turn.toolbox.tools[name]
    # One at a time where a person may be asked to approve.
    return pydantic_ai.Tool.from_schema(
        call, name, tool.description, turn.toolbox.schema(name), sequential=not tool.read_only
    )


def _validator(turn: Turn, gate: Gate) -> Any:
    def validate(context: RunContext[None], draft: str | BaseModel) -> str | BaseModel:
        reply = next(message for message in reversed(context.messages) if isinstance(message, ModelResponse))
        objection = gate.review(draft, cut_off=reply.finish_reason == "length")
        if objection is None:
            return draft
        turn.stopped.append(Draft(draft if isinstance(draft, str) else draft.model_dump_json(), objection.for_model))
        if len(turn.stopped) > 1:
            raise Withheld(objection.for_reader)
        raise ModelRetry(objection.for_model)

    return validate


class _Metered(WrapperModel):
    """Counts tokens, and notices a server that silently cut the prompt."""

    def __init__(self, wrapped: Model, turn: Turn) -> None:
        super().__init__(wrapped)
        self._turn = turn

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        reply = await super().request(messages, model_settings, model_request_parameters)
        read = reply.usage.input_tokens
        self._turn.input_tokens += read
        self._turn.output_tokens += reply.usage.output_tokens
        # Every word is at least one token.
        if _SMALLEST_CONTEXT <= read < 0.7 * (sent := _count_words(messages)):
            raise ModelUnreachable(
                f"The server read only {read:,} tokens of a prompt of {sent:,} words, so {self.model_name} did not "
                "see all of it. Raise the server's context length.",
                reason="context_exceeded",
            )
        return reply


def _count_words(messages: list[ModelMessage]) -> int:
    requests = [message for message in messages if isinstance(message, ModelRequest)]
    texts = [requests[-1].instructions, *(getattr(part, "content", "") for each in requests for part in each.parts)]
    return sum(len(text.split()) for text in texts if isinstance(text, str))
