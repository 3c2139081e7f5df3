"""Noticing that the data is no longer what a run's truths were computed from."""

import time
from collections.abc import Iterator
from typing import Any

from grounding_kit.evals.saved import Plan
from grounding_kit.payload import dumps, loads
from grounding_kit.project.project import Project

# On a database server a look scans the table, so a slow one is not repeated after every answer.
_QUICK_SECONDS = 0.2
_PAUSE_PER_LOOK = 10


def fingerprint(project: Project) -> str:
    return project.metrics.fingerprint() if project.config.sources else ""


def totals(project: Project) -> dict[str, str]:
    """Each metric over all the data, with the dates that it spans."""
    payloads = {metric: project.query(metric) for metric in project.config.metrics}
    return {metric: dumps([payload.value, payload.period]) for metric, payload in payloads.items()}


class Watch:
    def __init__(self, project: Project, plan: Plan) -> None:
        self._project = project
        self._plan = plan
        self._accepted = plan.fingerprint
        self._next_look = 0.0

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next_look

    def changed(self) -> bool:
        """A file saved again or an API fetched again has a new fingerprint, though it may hold the same data."""
        started = time.monotonic()
        seen = fingerprint(self._project)
        if (took := time.monotonic() - started) > _QUICK_SECONDS:
            self._next_look = started + took * _PAUSE_PER_LOOK
        if seen != self._accepted and self._plan.totals and all(now == then for now, then in self._contents()):
            self._accepted = seen
        return seen != self._accepted

    def _contents(self) -> Iterator[tuple[Any, Any]]:
        yield totals(self._project), self._plan.totals
        for question in self._plan.questions:
            if question.case.query and question.truth.payloads:
                payload = self._project.metrics.query(question.case.query, today=question.today)
                yield loads(dumps(payload)), loads(dumps(question.truth.payloads[0]))
