"""Checking model-written SQL. What runs is written afresh from the checked tree, never the text as it came."""

import re
from collections.abc import Collection, Iterator, Mapping

from sqlglot import exp

from grounding_kit.errors import Refused
from grounding_kit.settings import did_you_mean

_NOT_DATA = (
    exp.Describe,
    exp.Hint,
    exp.ObjectIdentifier,
    exp.Operator,
    exp.Parameter,
    exp.Placeholder,
    exp.SessionParameter,
    exp.Show,
    exp.Summarize,
)
# sqlglot has a class for each standard function. These classes reach files, models or the server's state.
_REACHES_OUT = re.compile(r"Read|AI|ML|Session|Get(?!bit|Extract)|Current(?!Date|Time$|Timestamp)|\w*File$")
# Analytical functions that it leaves without a class in some dialect.
_ALSO_ALLOWED = re.compile(
    r"""(?:date|time|timestamp)_?(?:add|bin|bucket|diff|format|part|sub|trunc)|date|time|datetime|age|now|today
    |julianday|unixepoch|strftime|strptime|try_strptime|epoch|timezone|convert_tz|(?:add|sub)(?:date|time)
    |(?:iso|year)?(?:year|week|dow)|weekday|(?:day|month)name|dayof\w+|hour|minute|second|period_diff|unix_timestamp
    |make_?(?:date|time|timestamp|interval)|to_(?:days|months|years|char|date|number|timestamp)|justify_\w+
    |(?:approx_|reservoir_)?(?:quantile|percentile)(?:_cont|_disc)?|median|mode|mad|mean|geomean|geometric_mean|product
    |std|stddev\w*|var_\w+|regr_\w+|total|fsum|favg|weighted_avg|every|arbitrary|histogram|entropy|count_star
    |trunc|truncate|div|mod|gcd|lcm|log\d*|round_even|isfinite|num_nulls|num_nonnulls
    |printf|format|btrim|strpos|instr|field|find_in_set|prefix|suffix|strip_accents|typeof|regexp_\w+
    |(?:list|array)_(?:value|sum|avg|min|max|sort|distinct|contains|position|extract|slice|length)|cardinality
    |jsonb?_(?:extract\w*|value|unquote|array_length|agg|build_object)|generate_series|range|unnest""",
    re.VERBOSE,
)
_DEFAULT_SCHEMAS = ("", "main", "public")


def tables_named(query: exp.Query) -> list[str]:
    """In lower case, without a default schema."""
    return [_name(table) for table in query.find_all(exp.Table) if isinstance(table.this, exp.Identifier)]


def confine(query: exp.Query, tables: Mapping[str, str], functions: Collection[str], dialect: str) -> exp.Query:
    """A copy that can read only `tables`, which maps each lower-case name that may be written to the real one."""
    query = query.copy()
    for node in query.walk():
        _check(node, {name.lower() for name in functions}, dialect)
    if dialect == "postgres":
        _check_function_rows(query)
    _pin_tables(query, tables)
    return query


def as_sql(query: exp.Query, dialect: str, max_rows: int) -> str:
    """A driver may hold a whole result in memory, so the database is told the cap too."""
    limit = query.args.get("limit")
    if limit is None or (isinstance(limit, exp.Limit) and _is_above(limit, max_rows)):
        query = query.limit(max_rows + 1)
    return query.transform(_percentiles, dialect).sql(dialect, comments=False)


def _is_above(limit: exp.Limit, max_rows: int) -> bool:
    return limit.expression.is_int and int(limit.expression.to_py()) > max_rows and not limit.args.get("limit_options")


def _check(node: exp.Expr, functions: Collection[str], dialect: str) -> None:
    if isinstance(node, exp.Anonymous | exp.AnonymousAggFunc):
        if not _ALSO_ALLOWED.fullmatch(node.name.lower()) and node.name.lower() not in functions:
            raise Refused(
                f"The function {node.name} is not allowed. If it only computes, list it in run_sql.functions."
            )
    elif (
        isinstance(node, _NOT_DATA)
        or (isinstance(node, exp.Func) and _REACHES_OUT.match(type(node).__name__))
        or (isinstance(node, exp.Dot) and dialect != "duckdb")  # PostgreSQL calls f(x) for (x).f
        or (isinstance(node, exp.In) and node.args.get("field"))  # x IN a_table
    ):
        raise Refused(f"A query may read the listed tables and nothing else, so not: {node.sql(dialect)[:80]}")


def _check_function_rows(query: exp.Query) -> None:
    """On the rows of a function, PostgreSQL also reads `t.f` as the call f(t)."""
    for source in _function_sources(query):
        alias = source.alias.lower()
        own = {alias, *(name.lower() for name in source.alias_column_names)}
        for column in query.find_all(exp.Column):
            on_it = column.table.lower() == alias if alias else True
            if column.table and on_it and not column.is_star and column.name.lower() not in own:
                raise Refused("Name the rows of a function and their columns, as `unnest(...) AS t(x)`.")


def _function_sources(query: exp.Query) -> Iterator[exp.Expr]:
    for source in query.find_all(exp.Table, exp.Lateral, exp.Unnest):
        is_function = isinstance(source, exp.Unnest) or not isinstance(source.this, exp.Identifier | exp.Query)
        if is_function and not isinstance(source.parent, exp.Lateral):
            yield source


def _pin_tables(query: exp.Query, tables: Mapping[str, str]) -> None:
    """Each CTE gets a name that no table has, so that however the engine scopes names, none reaches a real table."""
    names = dict(tables)
    for number, cte in enumerate(query.find_all(exp.CTE)):
        written = cte.alias.lower()
        real = names.setdefault(written, f"_grounding_with_{number}")
        if "." in real:
            raise Refused(f"Give the WITH query {cte.alias} a name that no table has.")
        cte.args["alias"].set("this", exp.to_identifier(real, quoted=True))
    for table in list(query.find_all(exp.Table)):
        if isinstance(table.this, exp.Identifier):
            _pin(table, names.get(_name(table)), tables)
        elif not isinstance(table.this, exp.Func | exp.Query | exp.Table) or table.db:
            raise Refused(f"Only these tables can be read: {', '.join(tables)}.")


def _pin(table: exp.Table, real: str | None, tables: Mapping[str, str]) -> None:
    if real is None:
        raise Refused(f"{_name(table)!r} is not a listed table. {did_you_mean(_name(table), tables)}")
    if not table.alias:
        table.set("alias", exp.TableAlias(this=table.this.copy()))
    parts = [exp.to_identifier(part, quoted=True) for part in reversed(real.split("."))]
    for key, part in zip(("this", "db", "catalog"), [*parts, None, None], strict=False):
        table.set(key, part)


def _name(table: exp.Table) -> str:
    plain = not table.catalog and table.db.lower() in _DEFAULT_SCHEMAS
    return (table.name if plain else ".".join(part.name for part in table.parts)).lower()


def _percentiles(node: exp.Expr, dialect: str) -> exp.Expr:
    """MariaDB has a MEDIAN of its own, and SQLite is given one and a two-argument PERCENTILE_CONT."""
    if isinstance(node, exp.Median) and dialect in ("sqlite", "mysql"):
        return exp.Anonymous(this="median", expressions=[node.this])
    if dialect == "sqlite" and isinstance(node, exp.WithinGroup) and isinstance(node.this, exp.PercentileCont):
        ordered, fraction = node.expression.expressions[0], node.this.this
        fraction = 1 - fraction if ordered.args.get("desc") else fraction
        return exp.Anonymous(this="percentile_cont", expressions=[ordered.this, fraction])
    return node
