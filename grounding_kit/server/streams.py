"""Standard input and output, kept for the protocol."""

import asyncio
import os
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from pydantic_core import from_json

_SECONDS_TO_FINISH = 10


class Wire:
    """Takes over both streams. From then on, whatever a tool or a child process prints goes to standard error.

    The SDK's own streams do so too, but only after `tools.py` has loaded, and they change thread three times a call.
    """

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb", closefd=False)
        self._output = os.fdopen(os.dup(1), "wb", closefd=False)
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._unanswered = 0

    async def __aiter__(self) -> AsyncIterator[str]:
        lines: asyncio.Queue[bytes] = asyncio.Queue()
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(), lines), daemon=True).start()
        while line := await lines.get():
            self._unanswered += _fields(line) >= {"id", "method"}
            yield line.decode(errors="replace")
        # The SDK cancels what is running when input ends, which would leave requests from a pipe unanswered.
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        while self._unanswered > 0 and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    def _read(self, loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[bytes]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError):
                for line in self._input:
                    loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    async def write(self, text: str) -> None:
        self._unanswered -= "method" not in _fields(text)
        with suppress(BrokenPipeError):  # The client has gone, and the end of its input will follow.
            self._output.write(text.encode())
            self._output.flush()

    async def flush(self) -> None:
        """`write` has done it."""


def _fields(message: str | bytes) -> set[str]:
    """A message's top-level names, which tell a request from a notification or a reply."""
    try:
        parsed = from_json(message)
    except ValueError:
        return set()
    return set(parsed) if isinstance(parsed, dict) else set()
