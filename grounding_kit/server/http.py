"""Serving many clients over streamable HTTP, each with a bearer token."""

import hashlib
import socket
from collections.abc import Mapping, Sequence
from datetime import date

import uvicorn
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.context import ServerRequestContext
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from grounding_kit.errors import ConfigError
from grounding_kit.project.access import Grant, grants_by_secret
from grounding_kit.project.project import Project
from grounding_kit.server.front import build_server
from grounding_kit.tools.guards import may_need_approval

MAX_REQUEST_BYTES = 1_000_000
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


class _Tokens:
    def __init__(self, grants: Mapping[str, Grant]) -> None:
        # Looking up a digest takes a time that says nothing of the secret.
        self._names = {_digest(secret): grant.name for secret, grant in grants.items()}
        self._grants = {grant.name: grant for grant in grants.values()}

    async def verify_token(self, token: str) -> AccessToken | None:
        name = self._names.get(_digest(token))
        return None if name is None else AccessToken(token=token, client_id=name, scopes=[])

    def identify(self, context: ServerRequestContext) -> tuple[Grant, str | None]:
        assert isinstance(context.request, Request)
        return self._grants[context.request.user.username], context.request.headers.get("mcp-session-id")


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def http_app(project: Project, hosts: Sequence[str] = (), today: date | None = None) -> Starlette:
    """`/mcp` and `/health`. `hosts` are names that clients use, besides loopback and those in the config."""
    grants, spec = grants_by_secret(project), project.config.server
    tokens = _Tokens(grants)
    names = [*_LOOPBACK, *spec.hosts, *hosts]
    return build_server(project, tokens.identify, today).streamable_http_app(
        # A plain reply is quicker, but only a stream can carry a question for a person.
        json_response=not any(may_need_approval(tool) for tool in project.toolbox().tools.values()),
        max_request_body_size=MAX_REQUEST_BYTES,
        transport_security=TransportSecuritySettings(
            allowed_hosts=[*names, *(f"{name}:*" for name in names)],
            allowed_origins=[*spec.origins, *(f"http://{name}:*" for name in _LOOPBACK)],
        ),
        token_verifier=tokens,
        # The SDK checks tokens only when given an issuer, though it never contacts one.
        auth=AuthSettings.model_validate({"issuer_url": "http://127.0.0.1", "resource_server_url": None}),
        custom_starlette_routes=[Route("/health", _health)],
    )


async def _health(_: Request) -> JSONResponse:
    return JSONResponse({"status": "ok"})


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ConfigError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from error
    # Accepted connections inherit this. Without it, a reply's body waits some 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_http(app: Starlette, listener: socket.socket) -> None:
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=3, ws="none")
    uvicorn.Server(config).run([listener])
