"""Setting the figures that a team trusts against what its definitions give."""

from dataclasses import dataclass
from decimal import Decimal

from grounding_kit.metrics.definitions import KnownValue
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.metrics.words import listed
from grounding_kit.payload import Payload


@dataclass(frozen=True)
class Reconciliation:
    known: KnownValue
    payload: Payload

    @property
    def ok(self) -> bool:
        if self.payload.value is None:
            return False
        # Half a unit of the last decimal that the team wrote.
        rounding = Decimal(5).scaleb(min(int(self.known.value.as_tuple().exponent), 0) - 1)
        allowed = rounding if self.known.tolerance is None else self.known.tolerance
        return abs(Decimal(self.payload.value) - self.known.value) <= allowed

    @property
    def message(self) -> str:
        known = self.known
        where = [f"{name} = {listed(values, 'or')}" for name, values in query_for(known).where.items()]
        subject = ", ".join([known.metric, known.period or "all the data", *where])
        if self.payload.value is None:
            return f"{subject}: expected {known.value:,f}, but there is no figure. {self.payload.error or ''}".strip()
        value = Decimal(self.payload.value)
        if self.ok:
            return f"{subject}: {value:,f} agrees with {known.value:,f}."
        return f"{subject}: expected {known.value:,f}, but the definition gives {value:,f} ({value - known.value:+,f})."


def query_for(known: KnownValue) -> MetricQuery:
    where = {name: [values] if isinstance(values, str) else values for name, values in known.where.items()}
    return MetricQuery(metric=known.metric, period=known.period, where=where)
