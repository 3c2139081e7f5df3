"""Intervals and tests. The unit is always the question: its repeats are not independent evidence."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

_Z_95 = 1.959964
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Rate:
    passed: int
    total: int
    percent: float | None
    low: float | None
    high: float | None
    """With `low`, the 95% Wilson interval."""

    @classmethod
    def of(cls, results: Iterable[bool | None]) -> Self:
        """None is a question to which the criterion does not apply."""
        counted = [result for result in results if result is not None]
        passed, total = sum(counted), len(counted)
        if not total:
            return cls(0, 0, None, None, None)
        square = _Z_95**2
        centre = (passed + square / 2) / (total + square)
        half = _Z_95 * math.sqrt(passed * (total - passed) / total + square / 4) / (total + square)
        return cls(passed, total, *(abs(round(100 * x, 1)) for x in (passed / total, centre - half, centre + half)))

    @property
    def percent_text(self) -> str:
        """Only all is 100%, and only none is 0%."""
        rounded = round(100 * self.passed / self.total)
        return f"{min(max(rounded, 1), 99) if 0 < self.passed < self.total else rounded}%"

    @property
    def interval_text(self) -> str:
        return f"{math.floor(self.low or 0)}–{math.ceil(self.high or 0)}%"


@dataclass(frozen=True)
class Paired:
    """Two arms on the questions that count for both."""

    shared: int
    better: int
    worse: int
    p_value: float
    """Exact and two-sided: McNemar's test."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[bool | None, bool | None]]) -> Self:
        shared = [(ours, theirs) for ours, theirs in pairs if ours is not None and theirs is not None]
        better, worse = shared.count((True, False)), shared.count((False, True))
        tail = sum(math.comb(better + worse, count) for count in range(min(better, worse) + 1))
        return cls(len(shared), better, worse, min(1.0, 2 * tail / 2 ** (better + worse)))

    @property
    def p_text(self) -> str:
        return "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
