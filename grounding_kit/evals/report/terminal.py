"""Progress and the scorecard in the terminal."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.table import Table

from grounding_kit.evals.report import words
from grounding_kit.evals.scorecard import Scorecard
from grounding_kit.evals.thresholds import Check

_LOG_EVERY_SECONDS = 15


def print_scorecard(card: Scorecard, checks: Sequence[Check], *, stderr: bool) -> None:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 120
    table = Table("", *card.arms, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in [*words.outcome_rows(card), [], *words.criterion_rows(card), [], *words.effort_rows(card)]:
        table.add_row(*row)
    console.print(f"\n{' '.join(words.verdict(card))}", style="bold")
    asked = f"{card.main.model}, each question asked {words.repeats(card)}. 95% intervals are in brackets."
    if any(tally.effort["answers"] for tally in card.arms.values()):
        console.print("\n".join(filter(None, [words.confidence(card), asked])), table, sep="")
    for check in checks:
        console.print(f"{'Passed' if check.passed else 'FAILED'}: {check.name}. {check.detail}")


@contextmanager
def progress(arm: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and a line now and then in a log. Both give the time left."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    started = logged = time.monotonic()
    done = 0
    with Progress(*columns, TextColumn("{task.fields[left]}"), console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task(arm, total=total, left="")

        def advance() -> None:
            nonlocal done, logged, started
            done, now = done + 1, time.monotonic()
            # The first answer pays for imports and an uncached prompt, so it says little about the rest.
            started = now if done == 1 else started
            left = _time_left(now - started, done - 1, total - done)
            bar.update(task, completed=done, left=left)
            if not console.is_terminal and (done in (1, total) or now - logged > _LOG_EVERY_SECONDS):
                logged = now
                console.print(f"{arm}: {done}/{total} answers, {left}")

        yield advance


def _time_left(seconds: float, timed: int, remaining: int) -> str:
    if not (timed and remaining):
        return "started" if remaining else "done"
    minutes, rest = divmod(round(seconds / timed * remaining), 60)
    return f"about {minutes}:{rest:02} left"
