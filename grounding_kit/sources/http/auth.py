"""How a request proves who sends it."""

from typing import Literal, Self

from pydantic import model_validator

from grounding_kit.settings import Misplaced, Settings

_NEEDED = {
    "bearer": ("token",),
    "api_key": ("name", "api_key"),
    "basic": ("username",),
    "oauth2": ("token_url", "client_id", "client_secret"),
}


class Auth(Settings):
    """Write each secret as a `${VAR}` reference."""

    type: Literal["bearer", "api_key", "basic", "oauth2"] = "bearer"
    token: str = ""
    name: str = "X-API-Key"
    """The header or parameter that carries `api_key`."""
    api_key: str = ""
    location: Literal["header", "query"] = "header"
    """Where `api_key` goes."""
    username: str = ""
    password: str = ""
    token_url: str = ""
    """Where `oauth2` trades the client's credentials for a token."""
    client_id: str = ""
    client_secret: str = ""
    scope: str = ""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for name in _NEEDED[self.type]:
            if not getattr(self, name):
                raise Misplaced([name], f"{self.type} auth needs this setting.")
        return self
