"""The embedded model in the tool loop. Its chat template knows no tools, so calls are schema-constrained JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_ai import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    RequestUsage,
    RetryPromptPart,
    TextPart,
    ToolCallPart,
    ToolDefinition,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_core import from_json

from grounding_kit.agent.embedded.runtime import Completion, Message, Runtime
from grounding_kit.agent.embedded.schemas import WRITTEN_BY_MODEL, calls_schema, output_schema
from grounding_kit.agent.embedded.shortlist import shortlist
from grounding_kit.agent.render import reads_well, render
from grounding_kit.agent.turn import LeftToCode, Turn, Withheld
from grounding_kit.errors import GroundingError
from grounding_kit.payload import Payload
from grounding_kit.project.agents import AgentSpec

PROSE_TOKENS, CALL_TOKENS, OUTPUT_TOKENS = 120, 200, 500
# The processor reads a few dozen tokens a second, so each character shown is time that the reader waits.
RESULT_CHARACTERS = 1200
_SETTLED = ("approval_denied", "approval_needed", "not_allowed", "timeout")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")


class EmbeddedModel(Model):
    """Plans its calls in one step, and once more if they all failed. Then it answers, unless code would do better."""

    def __init__(self, runtime: Runtime, turn: Turn, spec: AgentSpec) -> None:
        super().__init__()
        self._spec = spec
        self._runtime = runtime
        self._turn = turn
        self._plans = 0
        self._planned = [call.payload for call in turn.calls]
        """Of metric queries that were run before the loop."""

    @property
    def model_name(self) -> str:
        return self._runtime.name

    @property
    def system(self) -> str:
        return "mistralrs"

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        tools, outputs = model_request_parameters.function_tools, model_request_parameters.output_tools
        temperature = (model_settings or {}).get("temperature", 0.0)
        chat = _as_chat(messages, tools)
        if tools and self._plans < 2 and all(map(_can_be_mended, self._turn.payloads)):
            self._plans += 1
            if argument := _code_argument(tools):
                reply = self._runtime.write(chat, temperature, CALL_TOKENS)
                return self._respond(reply, [ToolCallPart(tools[0].name, {argument: _unfenced(reply.text)})])
            chat[1:1] = self._examples()
            # The prompt still lists every tool, so that the runtime can keep it from one question to the next.
            fitting = shortlist(self._turn.toolbox.tools.values(), self._turn.question, self._spec)
            offered = [tool for tool in tools if tool.name in fitting]
            reply = self._runtime.fill(chat, temperature, CALL_TOKENS, calls_schema(offered, _questions(messages)))
            return self._respond(reply, list(_calls_in(reply)))
        if tools and not self._turn.calls:
            raise Withheld("it made no tool call")
        if outputs:
            chat[-1]["content"] += "".join(f"\n{render(payload)[:RESULT_CHARACTERS]}" for payload in self._planned)
            chat[-1]["content"] += "\nAnswer as JSON."
            schema = output_schema(outputs[0].parameters_json_schema, self._turn.payloads)
            reply = self._runtime.fill(chat, temperature, OUTPUT_TOKENS, schema)
            return self._respond(reply, [ToolCallPart(outputs[0].name, reply.text)])
        if self._turn.calls and all(map(reads_well, self._turn.payloads)):
            raise LeftToCode
        if tools:
            chat[-1]["content"] += f"\nNow answer in one or two plain sentences, not JSON: {self._turn.question}"
        reply = self._runtime.write(chat, temperature, PROSE_TOKENS)
        return self._respond(reply, [TextPart(_whole_sentences(reply))])

    def _examples(self) -> Iterator[Message]:
        for question, calls in self._spec.examples.items():
            if all(name in self._turn.toolbox.tools for call in calls for name in call):
                yield {"role": "user", "content": question}
                yield {"role": "assistant", "content": json.dumps(calls)}

    def _respond(self, reply: Completion, parts: Sequence[TextPart | ToolCallPart]) -> ModelResponse:
        usage = RequestUsage(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        return ModelResponse(parts or [TextPart(reply.text)], usage=usage, model_name=self.model_name)


def _can_be_mended(payload: Payload) -> bool:
    return payload.exit_code == GroundingError.exit_code and payload.reason not in _SETTLED


def _code_argument(tools: list[ToolDefinition]) -> str | None:
    """Where the only tool runs code, the model writes it bare: inside JSON it would have to escape each quote."""
    arguments = [name for tool in tools for name in tool.parameters_json_schema.get("properties", {})]
    return arguments[0] if len(tools) == len(arguments) == 1 and arguments[0] in WRITTEN_BY_MODEL else None


def _unfenced(text: str) -> str:
    fenced = re.search(r"```\w*\n(.*?)(?:```|$)", text, re.DOTALL)
    return (fenced[1] if fenced else text).strip()


def _questions(messages: list[ModelMessage]) -> str:
    return " ".join(str(part.content) for each in messages for part in each.parts if isinstance(part, UserPromptPart))


def _calls_in(reply: Completion) -> Iterator[ToolCallPart]:
    """Of a list that was cut off, the calls before the last are whole."""
    calls = from_json(reply.text, allow_partial=True)[: -1 if reply.cut_off else None]
    for call in {json.dumps(call): call for call in calls}.values():
        [(name, arguments)] = call.items()
        yield ToolCallPart(name, arguments)


def _whole_sentences(reply: Completion) -> str:
    ends = [match.start() for match in _SENTENCE_END.finditer(reply.text)]
    return (reply.text[: ends[-1]] if reply.cut_off and ends else reply.text).strip()


def _as_chat(messages: list[ModelMessage], tools: list[ToolDefinition]) -> list[Message]:
    instructions = next(each.instructions for each in reversed(messages) if isinstance(each, ModelRequest)) or ""
    code = _code_argument(tools)
    if code:
        instructions += f"\nFirst reply with only the {code}, for a tool that will run it. {tools[0].description}"
    elif tools:
        instructions += "\nFirst call tools, as a JSON list. The tools:\n" + "\n".join(map(_signature, tools))
    chat = [{"role": "system", "content": instructions}]
    for message in messages:
        role = "user" if isinstance(message, ModelRequest) else "assistant"
        calls = [{part.tool_name: part.args_as_dict()} for part in message.parts if isinstance(part, ToolCallPart)]
        text = json.dumps(calls) if calls else "\n".join(filter(None, map(_text_of, message.parts)))
        if code and calls:
            text = f"```{code}\n{calls[0][tools[0].name][code]}\n```"
        chat.append({"role": role, "content": text})
    if code and isinstance(messages[-1].parts[-1], UserPromptPart):
        chat[-1]["content"] += f"\nWrite the {code} query."
    return chat


def _text_of(part: Any) -> str:
    if isinstance(part, ToolReturnPart):
        return f"{part.tool_name} returned: {part.model_response_str()[:RESULT_CHARACTERS]}"
    if isinstance(part, RetryPromptPart):
        return (part.content if isinstance(part.content, str) else part.model_response())[:RESULT_CHARACTERS]
    return str(part.content) if isinstance(part, UserPromptPart | TextPart) else ""


def _signature(tool: ToolDefinition) -> str:
    arguments = tool.parameters_json_schema.get("properties", {})
    description = tool.description or ""
    # A tool that runs model-written code is useless without the schema that its description holds.
    told = description if WRITTEN_BY_MODEL & set(arguments) else _SENTENCE_END.split(description)[0]
    return f"{tool.name}({', '.join(arguments)}): {told}"
