"""Tools that are declared in `grounding.yaml`, with no Python."""

from typing import Literal, Self

from pydantic import model_validator

from grounding_kit.settings import Misplaced, Settings
from grounding_kit.sources.http.options import McpOptions, RequestOptions


class RunSqlSpec(Settings):
    tables: list[str] | None = None
    """Sources, and other tables of a source's database. By default, each source with the tables it joins."""
    source: str | None = None
    """Whose database holds those other tables. By default, the first source that is a database."""
    functions: list[str] = []
    """Functions to allow beyond the usual analytical ones, such as the database's own."""


class Parameter(Settings):
    type: Literal["text", "integer", "decimal", "boolean", "date"] = "text"
    description: str | None = None
    default: str | bool | None = None
    """Without one, even `null`, the argument is required."""


class LookupSpec(RequestOptions):
    """Either `sql` with `:name` for each parameter, or `url` with `{name}` in its path, `params` or `body`."""

    description: str
    """Tells a model when to call it."""
    parameters: dict[str, Parameter] = {}
    sql: str | None = None
    source: str | None = None
    """Where `sql` runs. By default, the first source."""
    url: str | None = None
    label: str | None = None
    """What payloads give as `data_source`."""
    as_of: str | None = None
    """What dates the result: one of its columns or, for `url`, a JMESPath into the reply."""
    numbers: list[str] = []
    """Columns that hold numbers as text. Text supports no figure."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.sql is None) == (self.url is None):
            raise ValueError("give either `sql` or `url`.")
        foreign = self.model_fields_set & (set(RequestOptions.model_fields) if self.sql else {"source"})
        if foreign:
            raise Misplaced([min(foreign)], f"this setting does not go with `{'sql' if self.sql else 'url'}`.")
        return self


class RemoteSpec(McpOptions):
    """Another MCP server."""

    location: str
    """`mcp:COMMAND ARGUMENTS` or `mcp:https://…`."""
    tools: list[str]
    """The only tools of that server that this project can use."""
    read_only: list[str] = []
    """Those that change nothing, where the server does not say so itself."""
    label: str | None = None
    """What payloads give as `data_source`."""
    as_of: str = "as_of"
    """A JMESPath to the date in each result. A result without one is dated by the call, and says so."""
