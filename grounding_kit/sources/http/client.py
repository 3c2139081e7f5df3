"""The HTTP client that adapters and tools share: bounded retries, size limits, and credentials that stay home."""

import base64
import math
import threading
import time
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx
import tenacity

from grounding_kit.errors import ConfigError, LimitExceeded, SourceUnreachable
from grounding_kit.payload import dumps
from grounding_kit.secrets import redact, remember_secret
from grounding_kit.sources.credentials import is_secret
from grounding_kit.sources.http.auth import Auth
from grounding_kit.sources.http.reply import HttpError, Outage, RateLimited, Recordings, Reply, shown

__all__ = ["Auth", "HttpClient", "HttpError", "Outage", "RateLimited", "Reply"]

MAX_REPLY_BYTES = 500_000_000
MAX_REDIRECTS = 10
LONGEST_WAIT_SECONDS = 60
_TIMEOUTS_PER_REPLY = 10
"""`timeout` bounds each silence. This many of them bound a reply that trickles in."""
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_REDIRECT_STATUSES = {301, 302, 303, 307, 308}


class HttpClient:
    """For requests that only read, since any of them may be repeated. Safe to use from several threads.

    `headers` and `auth` are sent to the host of `base_url` alone or, without one, to the host that each call names.
    `record` saves each reply in a folder, and `replay` answers from such a folder with no network.
    """

    def __init__(
        self,
        base_url: str = "",
        *,
        headers: Mapping[str, str] | None = None,
        auth: Auth | None = None,
        timeout: float = 30,
        retries: int = 3,
        backoff: float = 0.25,
        max_bytes: int = MAX_REPLY_BYTES,
        record: Path | None = None,
        replay: Path | None = None,
    ) -> None:
        self._base = _parse(base_url) if base_url else None
        self._headers = dict(headers or {})
        self._auth = auth
        self._timeout = timeout
        self._retries = retries
        self._backoff = backoff
        self._max_bytes = max_bytes
        self._record = record and Recordings(record)
        self._replay = replay and Recordings(replay)
        self._token, self._token_expires = "", 0.0
        self._token_lock = threading.Lock()
        for secret in (auth.token, auth.api_key, auth.password, auth.client_secret) if auth else ():
            remember_secret(secret)
        for name, value in self._headers.items():
            if is_secret(name):
                remember_secret(value.rpartition(" ")[2])

    def get(self, url: str = "", params: Mapping[str, Any] | None = None, *, allow: Collection[int] = ()) -> Reply:
        """An error status raises HttpError (or its RateLimited or Outage), unless `allow` lists it."""
        return self.request("GET", url, params, allow=allow)

    def request(
        self,
        method: str,
        url: str = "",
        params: Mapping[str, Any] | None = None,
        *,
        json: Any = None,
        allow: Collection[int] = (),
    ) -> Reply:
        target = _parse(url, self._base)
        target = target.copy_merge_params(params) if params else target
        body = None if json is None else dumps(json)
        identity = f"{method} {target} {body or ''}"
        reply = self._replay.load(identity, str(target)) if self._replay else self._retrying(method, target, body)
        if reply.status >= 300 and reply.status not in allow:
            raise _status_error(reply)
        if self._record:
            self._record.save(identity, reply)
        return reply

    def close(self) -> None:
        if pool := self.__dict__.pop("_pool", None):
            pool.close()

    @cached_property
    def _pool(self) -> httpx.Client:
        return httpx.Client(timeout=self._timeout, headers={"User-Agent": "grounding-kit"})

    def _retrying(self, method: str, url: httpx.URL, body: str | None) -> Reply:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(httpx.TransportError) | tenacity.retry_if_result(self._may_pass),
            stop=tenacity.stop_after_attempt(self._retries + 1),
            wait=self._wait,
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        try:
            return retrying(self._following_redirects, method, url, body)
        except httpx.TimeoutException:
            raise SourceUnreachable(f"{shown(str(url))} did not answer within {self._timeout:g} s.") from None
        except httpx.HTTPError as error:
            raise SourceUnreachable(f"Cannot reach {shown(str(url))}: {redact(str(error))}") from None

    def _may_pass(self, reply: Reply) -> bool:
        if reply.status == 401 and self._token:  # The OAuth2 token may have been revoked early.
            self._token = ""
            return True
        passing = reply.status in _PASSING_STATUSES or _is_rate_limit(reply)
        return passing and _retry_after(reply) <= LONGEST_WAIT_SECONDS

    def _wait(self, state: tenacity.RetryCallState) -> float:
        asked = _retry_after(state.outcome.result()) if state.outcome and not state.outcome.failed else 0
        return max(asked, self._backoff * 2.0 ** (state.attempt_number - 1))

    def _following_redirects(self, method: str, url: httpx.URL, body: str | None) -> Reply:
        home = self._base or url
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._send(self._build(method, url, body, home))
            if reply.status not in _REDIRECT_STATUSES or "location" not in reply.headers:
                return reply
            url = _parse(reply.headers["location"], url)
            if reply.status < 307 or not _is_home(url, home):
                method, body = "GET", None
        raise SourceUnreachable(f"{shown(str(home))} redirects more than {MAX_REDIRECTS} times.")

    def _build(self, method: str, url: httpx.URL, body: str | None, home: httpx.URL) -> httpx.Request:
        headers = {"Content-Type": "application/json"} if body else {}
        secrets = {name: value for name, value in home.params.items() if is_secret(name, value)}
        if self._auth and self._auth.type == "api_key" and self._auth.location == "query":
            secrets[self._auth.name] = self._auth.api_key
        if _is_home(url, home):
            headers |= self._authorization(home) | self._headers
            missing = {name: value for name, value in secrets.items() if name not in url.params}
            url = url.copy_merge_params(missing) if missing else url
        else:
            headers |= {
                name: value for name, value in self._headers.items() if name.lower() in ("user-agent", "accept")
            }
            for name, value in url.params.multi_items():
                if value in secrets.values() or redact(value) != value:
                    url = url.copy_remove_param(name)
        if any(not value.isascii() or not value.isprintable() for pair in headers.items() for value in pair):
            raise ConfigError(f"A header or token for {shown(str(home))} holds a line break or is not ASCII.")
        request = self._pool.build_request(method, url.copy_with(userinfo=b""), headers=headers, content=body)
        if not _is_home(url, home):
            request.headers.pop("cookie", None)
        return request

    def _authorization(self, home: httpx.URL) -> dict[str, str]:
        match self._auth:
            case None:
                return _basic(home.username, home.password) if home.userinfo else {}
            case Auth(type="basic"):
                return _basic(self._auth.username, self._auth.password)
            case Auth(type="api_key"):
                return {self._auth.name: self._auth.api_key} if self._auth.location == "header" else {}
        token = self._oauth2_token(self._auth) if self._auth.type == "oauth2" else self._auth.token
        return {"Authorization": f"Bearer {token}"}

    def _oauth2_token(self, auth: Auth) -> str:
        with self._token_lock:
            if not self._token or time.monotonic() > self._token_expires:
                granted = self._grant(auth)
                self._token = str(granted["access_token"])
                self._token_expires = time.monotonic() + 0.9 * float(granted.get("expires_in") or math.inf)
                remember_secret(self._token)
            return self._token

    def _grant(self, auth: Auth) -> dict[str, Any]:
        """RFC 6749 lets a server want the client's secret as basic auth or in the form."""
        url, form = _parse(auth.token_url), {"grant_type": "client_credentials"}
        form |= {"scope": auth.scope} if auth.scope else {}
        basic = _basic(auth.client_id, auth.client_secret)
        reply = self._send(self._pool.build_request("POST", url, data=form, headers=basic))
        if reply.status in (400, 401):
            form |= {"client_id": auth.client_id, "client_secret": auth.client_secret}
            reply = self._send(self._pool.build_request("POST", url, data=form))
        if reply.status >= 300:
            raise _status_error(reply)
        granted = reply.json()
        if not isinstance(granted, dict) or not granted.get("access_token"):
            raise ConfigError(f"{shown(reply.url)} gave no access_token. Check `token_url`.")
        return granted

    def _send(self, request: httpx.Request) -> Reply:
        response = self._pool.send(request, stream=True)
        try:
            return Reply(str(request.url), response.status_code, dict(response.headers), self._read(response))
        finally:
            response.close()

    def _read(self, response: httpx.Response) -> bytes:
        name, seconds = shown(str(response.url)), _TIMEOUTS_PER_REPLY * self._timeout
        declared, deadline = response.headers.get("content-length", ""), time.monotonic() + seconds
        too_large = LimitExceeded(f"The reply from {name} is over {self._max_bytes / 1e6:g} MB. Ask it for less.")
        if declared.isdecimal() and int(declared) > self._max_bytes:
            raise too_large
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > self._max_bytes:
                raise too_large
            if time.monotonic() > deadline:
                raise SourceUnreachable(f"{name} did not finish its reply within {seconds:g} s.")
        return bytes(content)


def _parse(text: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(text) if base else httpx.URL(text)
    except httpx.InvalidURL, ValueError:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ConfigError(f"{redact(text.partition('?')[0])!r} is not an http or https URL.")
    return url


def _is_home(url: httpx.URL, home: httpx.URL) -> bool:
    """The same host and port, or its upgrade to https."""
    same_scheme_or_safer = url.scheme == home.scheme or url.scheme == "https"
    return url.host == home.host and url.port == home.port and same_scheme_or_safer


def _basic(username: str, password: str) -> dict[str, str]:
    encoded = base64.b64encode(f"{username}:{password}".encode()).decode()
    remember_secret(encoded)
    return {"Authorization": f"Basic {encoded}"}


def _retry_after(reply: Reply) -> float:
    """In seconds. The header holds either seconds or a date."""
    asked = reply.headers.get("retry-after", "0")
    try:
        return (
            float(asked) if asked[:1].isdigit() else (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
        )
    except ValueError, TypeError:
        return 0


def _is_rate_limit(reply: Reply) -> bool:
    spent = "retry-after" in reply.headers or reply.headers.get("x-ratelimit-remaining") == "0"
    return reply.status == 429 or (reply.status == 403 and spent)


def _status_error(reply: Reply) -> HttpError:
    """The body is left out: servers echo credentials in it."""
    name, status = shown(reply.url), f"HTTP {reply.status} {httpx.codes.get_reason_phrase(reply.status)}".strip()
    if _is_rate_limit(reply):
        when = f"in {math.ceil(wait)} s" if 0 < (wait := _retry_after(reply)) < math.inf else "later"
        return RateLimited(f"{name} has reached its rate limit ({status}). Try again {when}.", reply)
    if reply.status >= 500:
        return Outage(f"{name} is out of service ({status}). Try again later.", reply)
    fix = "Check the credentials." if reply.status in (401, 403) else "Check the URL and its parameters."
    return HttpError(f"{name} refused the request ({status}). {fix}", reply)
