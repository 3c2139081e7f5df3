"""A question's reading: what its words settle, and the choices that are left for the model."""

from dataclasses import dataclass

from grounding_kit.agent.question.filters import Filters
from grounding_kit.agent.question.shape import Shape
from grounding_kit.agent.question.when import When
from grounding_kit.metrics.query import MetricQuery


@dataclass
class Reading:
    source: str
    figures: list[list[str]]
    """For each figure asked for, the metrics that could be it."""
    filters: Filters
    when: When
    shape: Shape

    @property
    def asks_for_several(self) -> bool:
        return len(self.figures) > 1 or any(len(each) > 1 for each in [self.when.periods, *self.filters.where.values()])

    def queries(self) -> list[MetricQuery]:
        """Once every choice has been narrowed to one."""
        periods: list[str | None] = [*self.when.periods] or [None]
        return [
            MetricQuery(
                metric=metrics[0],
                period=period,
                where={name: values for name, values in self.filters.where.items() if name != self.filters.share_of},
                where_not=self.filters.where_not,
                by=self._groups(),
                compare=self.when.compare,
                top=self.shape.top,
                bottom=self.shape.bottom,
            )
            for metrics in self.figures
            for period in periods
        ]

    def _groups(self) -> list[str]:
        asked = [options[0] for options in self.shape.groups]
        if self.shape.top or self.shape.bottom:
            return asked
        # "Texas and Ohio" may mean each or both, so the answer gives both.
        where, share_of = self.filters.where, self.filters.share_of
        listed = [name for name, values in where.items() if len(values) > 1 or name == share_of]
        return list(dict.fromkeys([*asked, *listed]))[: max(2, len(asked))]
