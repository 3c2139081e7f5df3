"""Timing a process, and printing results as Markdown."""

import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[str | Path]


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    megabytes: float
    """The most resident memory seen, looking 50 times a second."""
    output: str


def run(command: Command) -> Run:
    began, sizes = time.perf_counter(), [0]
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )

    def watch(watched: psutil.Process) -> None:
        with suppress(psutil.Error):
            while process.returncode is None:
                sizes.append(watched.memory_info().rss)
                time.sleep(0.02)

    threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
    output, errors = process.communicate()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{output[-2000:]}{errors[-2000:]}")
    return Run(time.perf_counter() - began, max(sizes) / 1e6, output)


def in_turns(commands: Sequence[Command], times: int, before: Callable[[], object] = lambda: None) -> list[Run]:
    """Each command's median run. They take turns, so that a slow spell of the machine falls on all alike."""
    rounds = []
    for _ in range(times):
        before()
        rounds.append([run(command) for command in commands])
    return [sorted(runs)[times // 2] for runs in zip(*rounds, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def verdict(ratio: float, *, at_least: float = 0, at_most: float = float("inf")) -> str:
    target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    return f"{ratio:.2f} ({target}: {'met' if at_least <= ratio <= at_most else '**missed**'})"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    print("".join(f"| {' | '.join(cells)} |\n" for cells in lines), flush=True)
