"""Threads that run tools, so that a slow call blocks no other and a stuck one cannot keep the process alive."""

import queue
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import cache, partial
from typing import Any
lazy import asyncio

_Job = tuple[Callable[[], Any], Future[Any]]
_idle: list[queue.SimpleQueue[_Job]] = []
_starting_loop = threading.Lock()


def in_thread[T](work: Callable[[], T]) -> Future[T]:
    """ThreadPoolExecutor would do, but that it waits at exit for a call that was given up long ago."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = queue.SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="grounding-tool", daemon=True).start()
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    inbox.put((partial(copy_context().run, work), future))
    return future


def _serve(inbox: queue.SimpleQueue[_Job]) -> None:
    while True:
        _do(*inbox.get(), inbox)


def _do(work: Callable[[], Any], future: Future[Any], inbox: queue.SimpleQueue[_Job]) -> None:
    try:
        settle = partial(future.set_result, work())
    except BaseException as error:
        settle = partial(future.set_exception, error)
    # Idle before the caller wakes, so that its next call finds this warm thread.
    _idle.append(inbox)
    settle()


def finish[T](awaitable: Awaitable[T], seconds: float) -> T:
    """Await on one lasting event loop, so that a tool can keep an async client between calls."""

    async def limited() -> T:
        try:
            async with asyncio.timeout(seconds):
                return await awaitable
        except SystemExit as exit:  # It would end the loop for every other tool.
            raise RuntimeError(f"the tool called exit({exit.code!r})") from None

    with _starting_loop:
        loop = _loop()
    return asyncio.run_coroutine_threadsafe(limited(), loop).result()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="grounding-async-tools", daemon=True).start()
    return loop
