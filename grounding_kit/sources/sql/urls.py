"""Database locations: which are files, and what a reader is shown of one."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Literal
from urllib.parse import unquote

lazy from sqlglot.dialects import DIALECT_MODULE_NAMES

from grounding_kit.errors import ConfigError
from grounding_kit.sources.files import is_remote
from grounding_kit.sources.spec import SourceContext, SourceSpec

FileKind = Literal["sqlite", "duckdb"]
_SUFFIXES: dict[str, FileKind] = {
    ".sqlite": "sqlite",
    ".sqlite3": "sqlite",
    ".db": "sqlite",
    ".db3": "sqlite",
    ".duckdb": "duckdb",
    ".ddb": "duckdb",
}
_FILE_URL = re.compile(r"(sqlite|duckdb)(?:\+\w+)?:///([^?]+)", re.IGNORECASE)
_SERVER_URL = re.compile(r"(?P<scheme>\w{2,})(?:\+\w+)?://(?:.*@)?[^/?]*/?(?P<database>[^?]*)")
_NOT_DATABASES = {"http", "https", "file", "ftp", "sftp", "s3", "gs", "mcp"}
_SQLGLOT_NAMES = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql", "awsathena": "athena"}


def database_file(location: str) -> tuple[FileKind, str] | None:
    if match := _FILE_URL.match(location):
        return "sqlite" if match[1].lower() == "sqlite" else "duckdb", unquote(match[2])
    kind = None if is_remote(location) else _SUFFIXES.get(PurePath(location).suffix.lower())
    return (kind, location) if kind else None


def is_server_url(location: str) -> bool:
    match = _SERVER_URL.match(location)
    return match is not None and match["scheme"].lower() not in _NOT_DATABASES


def database_label(location: str) -> str:
    """The file's name, or the kind of server and the database. Never the login, host or query string."""
    if file := database_file(location):
        return PurePath(file[1]).name
    match = _SERVER_URL.match(location)
    return f"{match['scheme']} {unquote(match['database'])}".strip() if match else "database"


def dialect_of(location: str) -> str:
    """As sqlglot names it, or empty where it knows none."""
    if file := database_file(location):
        return file[0]

    scheme = match["scheme"].lower() if (match := _SERVER_URL.match(location)) else ""
    name = _SQLGLOT_NAMES.get(scheme, scheme)
    return name if name in DIALECT_MODULE_NAMES else ""


def is_database(spec: SourceSpec) -> bool:
    """Any other source is queried in the cache."""
    return spec.adapter == "sql" and not spec.options.get("as_text")


def source_dialect(spec: SourceSpec, context: SourceContext) -> str:
    """Known without touching the source. Empty for standard SQL."""
    location = spec.location
    with suppress(ConfigError):
        location = context.environment.expand(location)
    return dialect_of(location) if is_database(spec) else "duckdb"
