"""Reading SQL text: where its parameters are, and whether it is one query and nothing else."""

import re
from functools import lru_cache

import sqlglot
from sqlglot import exp

from grounding_kit.errors import LimitExceeded, QueryError, Refused

MAX_STATEMENT_CHARACTERS = 100_000
_NAMED = re.compile(r":([A-Za-z_]\w*)")
_UNCLOSED = "The SQL has a quote or comment that is never closed."
_NOT_READS = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.Drop, exp.Alter, exp.Set, exp.NextValueFor)


def parse_query(sql: str, dialect: str) -> exp.Query:
    """The one SELECT that `sql` holds. Anything else is refused, wherever it is nested."""
    statements = _parse(sql, dialect)
    if dialect == "mysql" and _has_executable_comment(sql):
        raise Refused("MySQL runs what is inside a /*! comment, so none is allowed.")
    if len(statements) != 1:
        raise Refused(f"Give exactly one SELECT statement, not {len(statements)}.")
    query = statements[0]
    if not isinstance(query, exp.Query) or query.find(*_NOT_READS):
        raise Refused("Only a SELECT may run: nothing that writes, locks or changes a setting.")
    return query


def _has_executable_comment(sql: str) -> bool:
    comments = (comment for token in sqlglot.tokenize(sql, "mysql") for comment in token.comments)
    return any(comment.upper().startswith(("!", "M!")) for comment in comments)


def _parse(sql: str, dialect: str) -> list[exp.Expr]:
    if len(sql) > MAX_STATEMENT_CHARACTERS:
        raise LimitExceeded(f"The statement is longer than {MAX_STATEMENT_CHARACTERS:,} characters.")
    try:
        return [part for part in sqlglot.parse(sql, dialect) if part and not isinstance(part, exp.Semicolon)]
    except sqlglot.ParseError as error:
        place = next(iter(error.errors), {})
        near = f" near {place['highlight']!r} on line {place['line']}" if place.get("highlight") else ""
        raise Refused(f"This cannot be read as one SELECT statement{near}.", reason="sql_error") from error
    except sqlglot.TokenError as error:
        raise QueryError(_UNCLOSED, reason="sql_error") from error
    except RecursionError as error:
        raise LimitExceeded("The statement is nested too deeply.") from error


def with_marks(sql: str, dialect: str) -> tuple[str, list[str]]:
    """The SQL with `?` for each `:name` outside quotes and comments, and those names in order."""
    try:
        colons = {token.start for token in sqlglot.tokenize(sql, dialect) if token.text == ":"}
    except sqlglot.TokenError as error:
        raise QueryError(_UNCLOSED, reason="sql_error") from error
    names = [match[1] for match in _NAMED.finditer(sql) if match.start() in colons]
    return _NAMED.sub(lambda match: "?" if match.start() in colons else match[0], sql), names


@lru_cache(maxsize=512)
def in_driver_style(sql: str, dialect: str, paramstyle: str) -> str:
    """Rewrite each `?` outside quotes and comments as the driver's own marker."""
    if paramstyle == "qmark":
        return sql
    marks = [token.start for token in sqlglot.tokenize(sql, dialect) if sql[token.start] == "?"]
    pieces = [sql[start + 1 : end] for start, end in zip([-1, *marks], [*marks, len(sql)], strict=True)]
    if paramstyle in ("format", "pyformat"):
        return "%s".join(piece.replace("%", "%%") for piece in pieces)
    return pieces[0] + "".join(f":{number}{piece}" for number, piece in enumerate(pieces[1:], 1))
