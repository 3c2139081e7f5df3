"""Taking secrets out of a location before it is saved, and putting them back when it is used."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

from grounding_kit.secrets import REFERENCE, Environment, remember_secret

_SECRET_NAME = re.compile(
    r"(?:.*(?:api|access|secret|subscription|app|auth|private|license|user|functions))?key"
    r"|(?!.*(?:page|next|continuation)).*token|.*(?:secret|password|passwd|signature|credentials?)"
    r"|pwd|pass|sig|auth|appid|jwt|cookie|(?:proxy)?authorization|odbcconnect"
)
_RANDOM = re.compile(r"(?=.*\d.*\d)(?=.*[A-Za-z])(?=.*[A-Za-z\d]{16})[\w+/=-]{24,}")
# A password may hold an unescaped @, / or #. It ends at the last @ before the query string.
_PASSWORD = re.compile(r"(://[^/\s:]*:)(?!\d+(?:[/?]|$))([^\s?]*|[^\s@]*)(?=@)")
_LONE_USER = re.compile(r"(https?://)([^/\s:@]+)(?=:?@[^@/]*(?:/|$))")
_PARAMETER = re.compile(r"([?&;]([\w.-]+)=)([^&;#\s\"']+)")
_PATH_PART = re.compile(r"(?<=[^/]/)[^/?#\s]+")
_COMMAND_WORD = re.compile(r"((?:\s--?(?![\w-] )|[\s:](?=\w+=))([\w-]+)[= ])(\"[^\"]+\"|'[^']+'|[^\s-]\S*)")
_SCHEME_WORD = re.compile(r"(?:Bearer|Basic|Token) +", re.IGNORECASE)
_BEFORE_URL_VALUE = re.compile(r"(?:://[^/\s:]*:|://\S*[?&][\w.-]+=)\Z")
Hide = Callable[[str, str], str]


def is_secret(name: str, value: str = "") -> bool:
    return bool(_SECRET_NAME.fullmatch(re.sub(r"[\W_]", "", name.lower())) or _RANDOM.fullmatch(value))


def extract_secrets(location: str, options: Mapping[str, Any], name: str) -> tuple[str, dict[str, Any], dict[str, str]]:
    """The location and options with `${VAR}` in place of each secret, and the values for `.env`."""
    found: dict[str, str] = {}

    def hide(kind: str, value: str) -> str:
        if not value or REFERENCE.search(value):
            return value
        variable = re.sub(r"\W+", "_", f"{name}_{kind}".upper(), flags=re.ASCII).strip("_")
        variable = f"_{variable}" if variable[0].isdigit() else variable
        while found.setdefault(variable, value) != value:
            variable += "_2"
        remember_secret(value)
        return f"${{{variable}}}"

    return _hide_in_location(location, hide), _hide_in_options(dict(options), "", hide), found


def expand_location(location: str, environment: Environment) -> str:
    """As `Environment.expand`, but a value that stands for a URL's password or parameter is escaped."""

    def fill(reference: re.Match[str]) -> str:
        value = environment.expand(reference[0])
        return quote(value, safe="") if _BEFORE_URL_VALUE.search(location, 0, reference.start()) else value

    expanded = REFERENCE.sub(fill, location)
    extract_secrets(expanded, {}, "source")  # Secrets that were written out are masked too.
    return expanded


def expand_options(value: Any, environment: Environment) -> Any:
    if isinstance(value, dict):
        return {key: expand_options(item, environment) for key, item in value.items()}
    if isinstance(value, list):
        return [expand_options(item, environment) for item in value]
    return environment.expand(value) if isinstance(value, str) else value


def _hide_in_location(location: str, hide: Hide) -> str:
    def parameter(match: re.Match[str]) -> str:
        value = unquote(match[3])
        return match[1] + hide(match[2], value) if is_secret(match[2], value) else match[0]

    def word(match: re.Match[str]) -> str:
        return match[1] + hide(match[2], match[3].strip("\"'")) if is_secret(match[2]) else match[0]

    if location.startswith("mcp:"):
        location = _COMMAND_WORD.sub(word, location)
    if "://" not in location:
        return location
    location = _PASSWORD.sub(lambda match: match[1] + hide("password", unquote(match[2])), location)
    location = _LONE_USER.sub(lambda match: match[1] + hide("token", match[2]), location)
    location = _PARAMETER.sub(parameter, location)
    if re.match(r"(?:mcp:)?https?://", location):  # A published sheet's address is its password.
        location = _PATH_PART.sub(lambda part: hide("id", part[0]) if is_secret("", part[0]) else part[0], location)
    return location


def _hide_in_options(value: Any, name: str, hide: Hide) -> Any:
    if isinstance(value, dict):
        return {key: _hide_in_options(item, str(key), hide) for key, item in value.items()}
    if isinstance(value, bool) or not isinstance(value, str | int):
        return value
    if not is_secret(name, str(value)):
        return _hide_in_location(value, hide) if isinstance(value, str) else value
    scheme = match[0] if (match := _SCHEME_WORD.match(str(value))) else ""
    return scheme + hide(name, str(value).removeprefix(scheme))
