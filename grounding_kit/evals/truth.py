"""What a right answer to a case must say, computed from the source when a run starts."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import BaseModel

from grounding_kit.errors import ConfigError, SourceUnreachable
from grounding_kit.evals.cases import Case, TruthCall
from grounding_kit.evals.recording import Recording, is_outage
from grounding_kit.evals.wording import is_name
from grounding_kit.metrics.display import describe_span, format_value
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.payload import NOT_FOUND, Number, Payload
from grounding_kit.project.project import Project
from grounding_kit.tools.contract import Caller

_MOST_RIVALS = 200


class Figure(BaseModel):
    value: Decimal
    unit: str | None = None
    decimals: int | None = None
    group: str | None = None
    """What the answer must say it of."""
    caption: str = ""

    def __str__(self) -> str:
        shown = format_value(self.value, self.unit, self.decimals)
        return f"{name}: {shown}" if (name := " ".join(filter(None, [self.group, self.caption]))) else shown


class Truth(BaseModel):
    readings: list[list[Figure]] = []
    """Each is a full answer. A comparison may be told as both values, as the change, or as a percentage."""
    names: list[str] = []
    groups: list[str] = []
    """The groups that a figure could be said of, rightly or wrongly."""
    leader: str | None = None
    """The first of a ranking."""
    gap: str | None = None
    """Why DATA_NOT_FOUND is expected."""
    partial: bool = False
    period: str | None = None
    payloads: list[dict[str, Any]] = []

    def lines(self) -> list[str]:
        figures = [str(figure) for reading in self.readings for figure in reading]
        named = {figure.group for reading in self.readings for figure in reading}
        return [*figures, *(name for name in self.names if name not in named), *filter(None, [self.gap])]


def find_truth(project: Project, case: Case, today: date, recording: Recording) -> Truth:
    if case.outage or case.not_found:
        why = "the source is down for this question." if case.outage else "the data has no answer to this."
        return Truth(gap=f"{NOT_FOUND}: {why}")
    if case.query:
        return _from_query(project, case, case.query, today)
    if case.calls:
        return _from_calls(project, case, today, recording)
    return Truth(readings=[] if case.value is None else [[Figure(value=case.value)]])


def _from_query(project: Project, case: Case, query: MetricQuery, today: date) -> Truth:
    payload = project.metrics.query(query, today=today)
    # A misspelt metric in a case must not pass for a trap.
    if payload.reason == "unknown_metric" and case.kind != "unknown_metric":
        raise _unusable(case, f"there is no metric {query.metric!r}. If that is the point, write `not_found: true`.")
    if payload.status == "not_found" or payload.reason == "unknown_metric":
        return Truth(gap=payload.error, payloads=[payload.to_dict()])
    _require_ok(case, payload)
    dimensions = project.config.dimensions_of(payload.metric or query.metric)
    split = [name for name in getattr(payload, "by", []) if name in dimensions]
    labels = [label for row in payload.rows for name, label in _labels(payload, row).items() if name in split]
    ranked = bool(query.top or query.bottom) and len(split) == 1
    asked_of = split or list(payload.where)
    return Truth(
        readings=_row_readings(payload, split) if payload.rows else _readings(payload),
        names=list(dict.fromkeys(labels)),
        groups=[*labels, *_rivals(project, payload, asked_of)] if len(asked_of) == 1 else [],
        leader=labels[0] if ranked and labels else None,
        partial=bool(payload.period and payload.period.partial),
        period=describe_span(payload.period.start, payload.period.end) if payload.period else None,
        payloads=[payload.to_dict()],
    )


def _figure(payload: Payload, value: Number, **more: Any) -> Figure:
    shown = {"unit": payload.unit, "decimals": getattr(payload, "decimals", None)}
    return Figure(value=Decimal(str(value)), **shown | more)


def _readings(payload: Payload) -> list[list[Figure]]:
    if payload.value is None:
        return []
    comparison = payload.comparison
    if not (comparison and payload.period) or comparison.value is None:
        values = [value for values in payload.where.values() for value in values]
        return [[_figure(payload, payload.value, group=values[0] if len(values) == 1 else None)]]
    ends = [(payload.value, payload.period), (comparison.value, comparison.period)]
    readings = [[_figure(payload, value, caption=describe_span(span.start, span.end)) for value, span in ends]]
    if comparison.change is not None:
        unit = getattr(comparison, "change_unit", payload.unit)
        readings.append([_figure(payload, comparison.change, caption="Change", unit=unit)])
    if comparison.change_percent is not None:
        readings.append([_figure(payload, comparison.change_percent, caption="In percent", unit="%", decimals=None)])
    return readings


def _row_readings(payload: Payload, split: list[str]) -> list[list[Figure]]:
    def figure(row: dict[str, Any]) -> Figure:
        labels, unit = _labels(payload, row), row.get("unit", payload.unit)
        role = "group" if len(split) == 1 and list(labels) == split else "caption"
        return _figure(payload, row["value"], unit=unit, **{role: ", ".join(labels.values())})

    return [[figure(row) for row in payload.rows if row.get("value") is not None]]


def _labels(payload: Payload, row: dict[str, Any]) -> dict[str, str]:
    """A row opens with its labels, whose keys may differ from their dimensions' names."""
    pairs = zip(getattr(payload, "by", []), row.values(), strict=False)
    return {name: str(label) for name, label in pairs if label is not None}


def _rivals(project: Project, payload: Payload, dimensions: list[str]) -> list[str]:
    source = project.config.source_of(payload.metric or "")
    values = project.metrics.values(source, dimensions[0], limit=_MOST_RIVALS)
    return [*payload.where.get(dimensions[0], []), *filter(is_name, values)]


def _from_calls(project: Project, case: Case, today: date, recording: Recording) -> Truth:
    toolbox = recording.shared(project.toolbox(call.tool for call in case.calls))
    caller = Caller("eval", today, question=" ".join([*case.after, case.question]))
    truth, figures = Truth(groups=[call.label for call in case.calls if call.label]), []
    for call in case.calls:
        payload = toolbox.call(call.tool, call.arguments, caller)
        truth.payloads.append(payload.to_dict())
        if payload.status == "not_found":
            truth.gap = payload.error
            continue
        _require_ok(case, payload)
        for path, value in _fields(case, call, payload):
            if isinstance(value, str):
                truth.names.append(value)
            else:
                unit = "%" if path.endswith("_percent") else payload.unit if path.endswith("value") else None
                caption = path.rpartition(".")[2].removesuffix("_percent").replace("_", " ")
                figures.append(_figure(payload, value, group=call.label, caption=caption, unit=unit))
    return truth.model_copy(update={"readings": [figures] if figures else []})


def _fields(case: Case, call: TruthCall, payload: Payload) -> Iterator[tuple[str, Any]]:
    for path in call.fields:
        try:
            found = jmespath.search(path, payload.to_dict())
        except JMESPathError as error:
            raise _unusable(case, f"{path!r} is not a JMESPath expression.") from error
        for value in found if isinstance(found, list) and found else [found]:
            if isinstance(value, bool) or not isinstance(value, str | Decimal | int | float):
                fields = ", ".join(payload.to_dict())
                raise _unusable(case, f"{path!r} gives no number or text. {call.tool} returned: {fields}.")
            yield path, value


def _require_ok(case: Case, payload: Payload) -> None:
    if is_outage(payload):
        raise SourceUnreachable(f"The true answer to {case.question!r} cannot be computed. {payload.error}")
    if payload.status != "ok":
        raise _unusable(case, str(payload.error))


def _unusable(case: Case, problem: str) -> ConfigError:
    return ConfigError(
        f"The case {case.id} has no true answer: {problem} Correct it, or renew the generated cases with: "
        "grounding-kit eval generate"
    )
