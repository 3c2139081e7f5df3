"""How an agent is declared in `grounding.yaml`."""

from typing import Annotated, Any

from pydantic import Field

from grounding_kit.settings import Settings


class AgentSpec(Settings):
    prompt: str | None = None
    """A Markdown file in the project. `{{current_date}}` in it is filled in at each question."""
    model: str = "local"
    """`local`, `local:HUB_ID_OR_FOLDER`, `anthropic:NAME`, `openai:NAME`, `google:NAME` or `compatible:NAME`."""
    base_url: str | None = None
    """Where a `compatible:` server, or a gateway for a hosted model, listens."""
    api_key: str | None = None
    """A `${VAR}` reference. A `compatible:` server is sent no other key."""
    tools: list[str] = []
    """The only tools this agent may call."""
    closing_line: str | None = None
    """Added to every answer by code, such as a disclaimer."""
    output: str | None = None
    """A pydantic model in `tools.py` that the answer must fill."""
    expand: dict[str, str] = {}
    """Shorthand: a question that fully matches a pattern becomes its text, with `{question}` filled in."""
    examples: dict[str, list[dict[str, dict[str, Any]]]] = {}
    """Questions with the calls that answer them, each `{tool: arguments}`. They guide the embedded model."""
    max_steps: Annotated[int, Field(ge=1, le=100)] = 8
    """The most model requests that one question may take."""
