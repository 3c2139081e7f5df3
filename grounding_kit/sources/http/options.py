"""How a request, and the records in its pages, are described in `grounding.yaml`."""

from datetime import date
from typing import Any, Literal, Self

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from grounding_kit.settings import Misplaced, Settings
from grounding_kit.sources.http.auth import Auth

_NEEDED = {"page": ("param",), "offset": ("param",), "cursor": ("param", "next"), "next_link": ("next",)}


class Paginator(Settings):
    """`next`, `total`, `pages` and `more` are each a JMESPath into the reply, or `header:NAME`."""

    type: Literal["none", "page", "offset", "cursor", "next_link", "link_header"]
    param: str | None = None
    """The parameter that takes the page number, offset or cursor."""
    first: int | None = None
    """The first page number (1) or offset (0)."""
    next: str | None = None
    """The next page's link or cursor."""
    total: str | None = None
    """The number of records in all. Any other number fetched is an error."""
    pages: str | None = None
    """The number of pages."""
    more: str | None = None
    """True while further pages follow."""

    @model_validator(mode="before")
    @classmethod
    def _from_one_word(cls, value: Any) -> Any:
        return {"type": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for name in _NEEDED.get(self.type, ()):
            if not getattr(self, name):
                raise Misplaced([name], f"{self.type} paging needs this setting.")
        return self


class RecordOptions(Settings):
    data_selector: str | None = None
    """A JMESPath to the records, such as `data.items`. `@` is the whole reply."""
    fields: dict[str, str] = {}
    """Columns by JMESPath into each record. By default every field is one, and a nested one is named `user.login`."""
    paginator: Paginator | None = None
    """Without one, Link headers are followed, and any other sign of a further page is an error."""
    max_pages: PositiveInt = 2_000


class RequestOptions(RecordOptions):
    method: Literal["GET", "POST"] = "GET"
    params: dict[str, str | bool] = {}
    body: dict[str, Any] | None = None
    """Sent as JSON with POST. Paging parameters then go here too."""
    headers: dict[str, str] = {}
    auth: Auth | None = None
    timeout: PositiveFloat = 30
    retries: NonNegativeInt = 3


class Window(Settings):
    """The period to fetch, for an API that takes one as parameters. It ends today."""

    start_param: str
    end_param: str | None = None
    since: date | None = None
    months: PositiveInt = 24
    """Without `since`: how many whole months before this one."""
    format: str = "%Y-%m-%d"
    """As for strftime, or `epoch` for seconds."""


class McpOptions(Settings):
    env: dict[str, str] = {}
    """For a server that is started as a command. It inherits only PATH, HOME and the like."""
    headers: dict[str, str] = {}
    """For a server at a URL."""
    timeout: PositiveFloat = 60
