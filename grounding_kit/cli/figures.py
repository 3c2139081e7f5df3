"""A metric's payload as a person reads it in a terminal."""

from decimal import Decimal
from typing import Any

import typer

from grounding_kit.cli.columns import aligned, one_line
from grounding_kit.cli.options import tell
from grounding_kit.metrics.display import BLANK, describe_span, format_value
from grounding_kit.metrics.words import listed
from grounding_kit.payload import Payload, Span

CHART_WIDTH = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
Fields = dict[str, Any]


def show_payload(payload: Payload) -> None:
    if payload.status != "ok":
        show_failure(payload)
        return
    fields = {"decimals": _shared_decimals(payload)} | dict(payload)
    typer.echo(one_line(_heading(payload)))
    if payload.value is not None:
        typer.secho(_amount(payload.value, fields), bold=True)
    if payload.comparison and payload.comparison.change is not None:
        typer.echo(_against(dict(payload.comparison), fields))
    sections = [_table(payload.rows, fields), footer(payload), str(fields.get("sql", "")).splitlines()]
    for lines in filter(None, sections):
        typer.echo("\n" + "\n".join(lines))


def _shared_decimals(payload: Payload) -> int | None:
    """So that a column's decimal points line up."""
    values = [abs(row["value"]) for row in payload.rows if row["value"]]
    return 2 if any(value % 1 for value in values) and min(values) >= 1 else None


def show_failure(payload: Payload) -> None:
    say = tell if payload.status == "error" else typer.echo
    say(f"Error: {payload.error}" if payload.status == "error" else one_line(payload.error or ""))
    if payload.status == "not_found":
        if payload.suggestions:
            say(one_line(f"Did you mean {listed([repr(word) for word in payload.suggestions], 'or')}?"))
        say("\n".join(footer(payload)))


def footer(payload: Payload) -> list[str]:
    lines = [f"as_of {payload.as_of}, data_source {payload.data_source}", *(f"Note: {note}" for note in payload.notes)]
    return list(map(one_line, lines))


def _heading(payload: Payload) -> str:
    fields = dict(payload)
    pieces = [fields.get("label") or payload.metric or ""]
    if payload.period:
        pieces.append(_span(payload.period))
    if (taken := fields.get("snapshot_date")) and payload.period and payload.period.start != payload.period.end:
        pieces.append(f"snapshot of {taken}")
    pieces += [f"{name} = {listed(values, 'or')}" for name, values in payload.where.items()]
    pieces += [f"{name} not {listed(values, 'or')}" for name, values in payload.where_not.items()]
    return ", ".join(pieces)


def _span(span: Span) -> str:
    name = f"{span.label} ({span.start} to {span.end})" if span.label else describe_span(span.start, span.end)
    return name + " (partial)" * bool(span.partial)


def _amount(value: Any, fields: Fields, unit: str | None = None) -> str:
    return "no data" if value is None else format_value(value, unit or fields["unit"], fields.get("decimals"))


def _change(comparison: Fields, fields: Fields, unit: str | None = None) -> str:
    if (change := comparison.get("change")) is None:
        return ""
    text = "+" * (change > 0) + _amount(change, fields, comparison.get("change_unit") or unit)
    percent = comparison.get("change_percent")
    return text if percent is None else f"{text} ({'+' * (percent > 0)}{format_value(percent, '%')})"


def _against(comparison: Fields, fields: Fields) -> str:
    line = (
        f"{_change(comparison, fields)} against {_amount(comparison['value'], fields)}, {_span(comparison['period'])}"
    )
    drivers = [f"{' / '.join(_labels(each, fields))} {_change(each, fields)}" for each in comparison.get("drivers", [])]
    return f"{line}\n{one_line('Moved most: ' + ', '.join(drivers))}" if drivers else line


def _labels(row: Fields, fields: Fields) -> list[str]:
    return [BLANK if label is None else label for label in list(row.values())[: len(fields["by"])]]


def _table(rows: list[Fields], fields: Fields) -> list[str]:
    if not rows:
        return []
    compared = [row.get("comparison", {}) for row in rows]
    columns = {
        "value": [_amount(row["value"], fields, row.get("unit")) for row in rows],
        "share": [format_value(row["share_percent"], "%", 1) if "share_percent" in row else "" for row in rows],
        "before": [
            _amount(c["value"], fields, r.get("unit")) if c else "" for r, c in zip(rows, compared, strict=True)
        ],
        "change": [_change(c, fields, r.get("unit")) for r, c in zip(rows, compared, strict=True)],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    body = [
        [*_labels(row, fields), *cells, bar]
        for row, bar, *cells in zip(rows, _chart(rows), *columns.values(), strict=True)
    ]
    first = len(fields["by"])
    lines = aligned([[*fields["by"], *columns, ""], *body], right=range(first, first + len(columns)))
    if fields["truncated"]:
        lines.append(f"({len(rows):,} of {fields['group_count']:,} shown)")
    return lines


def _chart(rows: list[Fields]) -> list[str]:
    """A bar for each row of a series. A negative one is shaded."""
    largest = max(abs(row["value"] or Decimal(0)) for row in rows)

    def bar(row: Fields) -> str:
        if not isinstance(span := row.get("period"), Span):
            return ""
        whole, eighths = divmod(round(abs(row["value"] or 0) / (largest or 1) * CHART_WIDTH * 8), 8)
        drawn = "░" * whole if (row["value"] or 0) < 0 else "█" * whole + _EIGHTHS[eighths].strip()
        return f"{drawn} (partial)".lstrip() if span.partial else drawn

    return list(map(bar, rows))
