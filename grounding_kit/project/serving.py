"""How the MCP server is declared in `grounding.yaml`."""

from pydantic import field_validator

from grounding_kit.secrets import REFERENCE
from grounding_kit.settings import Settings


class TokenSpec(Settings):
    secret: str
    """A `${VAR}` reference to the bearer token."""
    tools: list[str] | None = None
    """The only tools it may call, among the server's. By default all of them; with `where`, the built-in ones."""
    where: dict[str, list[str] | str] = {}
    """The only values of these dimensions that it may see."""

    @field_validator("secret")
    @classmethod
    def _is_reference(cls, secret: str) -> str:
        reference = REFERENCE.fullmatch(secret)
        if not reference or reference[2] is not None:
            raise ValueError("write a reference such as ${TEAM_TOKEN}, and keep the token in the environment or .env.")
        return secret

    @field_validator("where")
    @classmethod
    def _names_values(cls, where: dict[str, list[str] | str]) -> dict[str, list[str] | str]:
        if not all(where.values()):
            raise ValueError("list at least one value for each dimension.")
        return where

    @property
    def scope(self) -> dict[str, list[str]]:
        return {name: [values] if isinstance(values, str) else values for name, values in self.where.items()}


class ServerSpec(Settings):
    tools: list[str] | None = None
    """The only tools served. By default `query_metric`, `describe_metrics`, `search_values` and `verify_answer`."""
    instructions: str | None = None
    """Added to what the server tells a client's model."""
    tokens: dict[str, TokenSpec] = {}
    """Who may call over HTTP, by the name the audit log gives them. By default one token, `${GROUNDING_TOKEN}`."""
    hosts: list[str] = []
    """Host names that clients use, besides loopback, such as `metrics.example.com`."""
    origins: list[str] = []
    """Web pages that may call, such as `https://chat.example.com`."""
