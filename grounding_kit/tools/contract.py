"""A tool is a name, a description, a pydantic argument model and a function that returns a payload."""

import inspect
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, get_type_hints, overload

from pydantic import BaseModel, ConfigDict, create_model

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.query import Scope
from grounding_kit.payload import Payload
from grounding_kit.settings import did_you_mean, validate_settings
from grounding_kit.tools.settings import Guards

Result = Payload | Mapping[str, Any]
# What OpenAI, Anthropic, Gemini and MCP all accept.
_PORTABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
_DECLARATION = "__grounding_tool__"


@dataclass
class Caller:
    """Who is calling, and what their conversation has seen so far."""

    name: str = "cli"
    today: date | None = None
    """None means the real date in the project's time zone."""
    scope: Scope = field(default_factory=dict)
    question: str = ""
    approve: Callable[[str], bool] | None = None
    """Asks a person. Without it, a call that needs approval is denied."""
    payloads: list[Payload] = field(default_factory=list)
    state: dict[str, Any] = field(default_factory=dict)


class Arguments(BaseModel):
    """Base of argument models. An argument that the tool does not have is an error, not ignored."""

    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]
    function: Callable[[Any, Caller], Result | Awaitable[Result]]
    read_only: bool = True
    schema: Mapping[str, Any] | None = None
    """What a model is told of the arguments, where that is more than `arguments` says."""
    guards: Sequence[Guards] = ()
    """All of them hold."""
    approve_if: Callable[[Any, Caller], bool | str] | None = None
    view: Callable[[Payload], str | Result] | None = None
    calculator: bool = False

    def __post_init__(self) -> None:
        if not _PORTABLE_NAME.fullmatch(self.name):
            raise ConfigError(f"{self.name!r} cannot name a tool. Use up to 64 ASCII letters, digits, _ and -.")


@dataclass(frozen=True)
class Declaration:
    """What `@tool` records. Types are read only when a project binds it, once its whole module has loaded."""

    function: Callable[..., Any]
    name: str
    description: str
    read_only: bool
    guards: Guards
    approve_if: Callable[..., bool | str] | None
    view: Callable[[Payload], str | Result] | None
    calculator: bool

    def bind(self, provided: Mapping[type, object]) -> Tool:
        """A parameter whose type is `Caller`, or is in `provided`, is filled in by code and hidden from the model."""
        if not self.description:
            raise ConfigError(f"The tool {self.name} needs a docstring that tells a model when to call it.")
        parameters = self._parameters()
        injected = {name: kind for name, (kind, _) in parameters.items() if kind in (Caller, *provided)}
        fields: dict[str, Any] = {name: typed for name, typed in parameters.items() if name not in injected}

        def adapt(function: Callable[..., Any]) -> Callable[[Any, Caller], Any]:
            wanted = list(inspect.signature(function).parameters)
            if unknown := next((name for name in wanted if name not in parameters), None):
                raise ConfigError(f"The tool {self.name} has no parameter {unknown!r}. {did_you_mean(unknown, fields)}")

            def run(arguments: BaseModel, caller: Caller) -> Any:
                values = vars(arguments) | {name: provided.get(kind, caller) for name, kind in injected.items()}
                return function(**{name: values[name] for name in wanted})

            return run

        return Tool(
            self.name,
            self.description,
            create_model(self.name, __base__=Arguments, **fields),
            adapt(self.function),
            read_only=self.read_only,
            guards=[self.guards],
            approve_if=adapt(self.approve_if) if self.approve_if else None,
            view=self.view,
            calculator=self.calculator,
        )

    def _parameters(self) -> dict[str, tuple[Any, Any]]:
        """Each parameter's type and default."""
        types = get_type_hints(self.function, include_extras=True)
        parameters = inspect.signature(self.function).parameters
        for name, parameter in parameters.items():
            if name not in types or parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise ConfigError(f"The tool {self.name}: make {name} a named parameter with a type, as `{name}: str`.")
        return {name: (types[name], ... if p.default is p.empty else p.default) for name, p in parameters.items()}


@overload
def tool[FunctionT: Callable[..., Any]](function: FunctionT, /) -> FunctionT: ...


@overload
def tool[FunctionT: Callable[..., Any]](
    *,
    name: str | None = ...,
    description: str | None = ...,
    read_only: bool = ...,
    allowed: Mapping[str, Iterable[object]] | None = ...,
    approve: bool = ...,
    approve_above: Mapping[str, Decimal | float] | None = ...,
    approve_if: Callable[..., bool | str] | None = ...,
    seconds: float | None = ...,
    rows: int | None = ...,
    bytes: int | None = ...,
    view: Callable[[Payload], str | Result] | None = ...,
    calculator: bool = ...,
) -> Callable[[FunctionT], FunctionT]: ...


def tool(
    function: Any = None,
    /,
    *,
    name: str | None = None,
    description: str | None = None,
    read_only: bool = True,
    allowed: Mapping[str, Iterable[object]] | None = None,
    approve_if: Callable[..., bool | str] | None = None,
    view: Callable[[Payload], str | Result] | None = None,
    calculator: bool = False,
    **guards: Any,
) -> Any:
    """Declare a typed function, synchronous or not, as a tool. It stays an ordinary function.

    It returns a `Payload` or a dict, with `as_of` and `data_source`. Its docstring is what a model reads.

    Args:
        read_only: False for a tool that changes anything.
        allowed: By argument, the only values it may have.
        approve: Ask a person before every call.
        approve_above: Ask a person above a threshold, as `{"quantity * price": 100_000}`.
        approve_if: Takes any of the tool's parameters by name; returns True, or the reason, to ask a person.
        seconds, rows, bytes: In place of the project's limits.
        view: Gives the shorter form of an ok payload that an agent's model is shown.
        calculator: The result is evidence only if each number passed in is in the question or an earlier payload.
    """

    def declare[FunctionT: Callable[..., Any]](function: FunctionT) -> FunctionT:
        named = name or function.__name__
        choices = {argument: [str(value) for value in values] for argument, values in (allowed or {}).items()}
        checked = validate_settings(Guards, guards | {"allowed": choices}, f"@tool on {named}")
        told = description or inspect.getdoc(function) or ""
        setattr(
            function, _DECLARATION, Declaration(function, named, told, read_only, checked, approve_if, view, calculator)
        )
        return function

    return declare(function) if function else declare


def declaration_of(candidate: object) -> Declaration | None:
    declared = getattr(candidate, _DECLARATION, None) if inspect.isroutine(candidate) else None
    return declared if isinstance(declared, Declaration) else None
