"""The lines that code adds below every tooled answer, whatever the model wrote."""

from collections.abc import Iterable, Iterator, Sequence

from grounding_kit.agent.answer import Call
from grounding_kit.agent.render import spoken
from grounding_kit.metrics.words import listed
from grounding_kit.payload import Payload, dumps


def write_footer(calls: Sequence[Call], evidence: Sequence[Payload], remarks: Iterable[str]) -> str:
    lines = [f"Read as: {reading}" for call in calls if (reading := _reading(call))]
    dated = [payload for payload in evidence if payload.as_of]
    lines += [f"as_of {payload.as_of}, data_source {payload.data_source}" for payload in dated]
    lines += [f"Note: {note}" for payload in evidence for note in payload.notes]
    for payload in evidence:
        if payload.status == "ok" and (code := getattr(payload, "model_written_code", None)):
            lines.append(f"This comes from code that the model wrote, not from a defined metric:\n{_indent(code)}")
    return "\n".join(dict.fromkeys([*lines, *remarks]))


def _reading(call: Call) -> str | None:
    payload = call.payload
    if payload.status != "ok" or getattr(payload, "model_written_code", None):
        return None
    if payload.metric:
        return "; ".join(_query_parts(payload))
    return f"{call.tool} {dumps(call.arguments)}" if call.arguments else call.tool


def _query_parts(payload: Payload) -> Iterator[str]:
    yield str(payload.metric)
    yield from (f"{name} = {listed(values, 'or')}" for name, values in payload.where.items())
    yield from (f"{name} is not {listed(values, 'or')}" for name, values in payload.where_not.items())
    if payload.period:
        yield f"{payload.period.start} to {payload.period.end}{' (incomplete)' if payload.period.partial else ''}"
    if groups := getattr(payload, "by", None):
        yield f"by {listed([spoken(name) for name in groups])}"
    if payload.comparison:
        yield f"against {payload.comparison.period.start} to {payload.comparison.period.end}"


def _indent(code: str) -> str:
    return "\n".join(f"    {line}" for line in code.splitlines())
