"""Model-written Python, run by pydantic-monty in a worker process that has no files, network or environment."""

import json
import threading
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any

from pydantic import Field
lazy from pydantic_monty import CollectString, Monty, MontyError, MontySession, ResourceLimits

from grounding_kit.errors import LimitExceeded, QueryError
from grounding_kit.payload import Payload
from grounding_kit.tools.contract import Arguments, Caller, Tool
from grounding_kit.tools.lineage import Lineage
from grounding_kit.tools.provenance import is_evidence, without_support
from grounding_kit.tools.settings import PythonLimits

DATA = "payloads"
MAX_KEPT_BYTES = 2_000_000
_MAX_PRINTED_BYTES = 100_000
_DESCRIPTION = (
    f"Runs Python on results you already have, for arithmetic that no other tool does. `{DATA}` is the list of earlier "
    f'ok results as dicts, latest last: read numbers from it, as `{DATA}[-1]["rows"]`, and never type them in. '
    "End with an expression: a number, a dict or a list of dicts. Variables are kept between calls. You may import "
    "math, statistics, decimal, datetime, json, re, collections and itertools; there is no numpy, pandas, file or "
    "network. Say that a figure from here came from code you wrote."
)


class CodeArguments(Arguments):
    code: Annotated[str, Field(max_length=20_000)]


@dataclass
class _Workspace:
    """What one conversation keeps. It holds no process, so an abandoned one needs no closing."""

    lineage: Lineage = field(default_factory=lambda: Lineage(DATA))
    variables: bytes | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


def run_python(limits: PythonLimits) -> Tool:
    def run(arguments: CodeArguments, caller: Caller) -> Payload:
        workspace: _Workspace = caller.state.setdefault("run_python", _Workspace())
        given = [payload for payload in caller.payloads if is_evidence(payload)]
        with workspace.lock:
            workspace.lineage.read(arguments.code)
            result, fields = _execute(arguments.code, given, workspace, limits)
            doubt = workspace.lineage.doubt(result)
        payload = Payload(**_stamp(given, caller) | fields | {"result": result, "model_written_code": arguments.code})
        return without_support(payload, doubt) if doubt else payload

    return Tool("run_python", _DESCRIPTION, CodeArguments, run)


def _stamp(given: list[Payload], caller: Caller) -> dict[str, Any]:
    """Which of its inputs the code read is not known, so the oldest dates it."""
    first_hand = [payload for payload in given if not hasattr(payload, "result")] or given
    sources = ", ".join(dict.fromkeys(str(payload.data_source) for payload in first_hand))
    return {
        "as_of": min((str(payload.as_of) for payload in given), default=str(caller.today or date.today())),
        "data_source": f"model-written code over {sources}" if sources else "model-written code",
    }


def _execute(
    code: str, given: list[Payload], workspace: _Workspace, limits: PythonLimits
) -> tuple[Any, dict[str, Any]]:
    sandbox: ResourceLimits = {
        "max_feed_duration_secs": limits.seconds,
        "max_memory": limits.megabytes * 1_000_000,
        "max_total_sleep_secs": 0,
    }
    printed = CollectString(max_bytes=_MAX_PRINTED_BYTES)
    inputs = {DATA: [json.loads(payload.to_json()) for payload in given]}
    try:
        with Monty(request_timeout=limits.seconds + 2) as pool, pool.checkout(limits=sandbox) as session:
            if workspace.variables:
                session.load_session(workspace.variables)
            result = session.feed_run(code, inputs=inputs, print_callback=printed)
            notes = _keep_variables(session, workspace)
    except MontyError as error:
        if getattr(error, "timed_out", False) or isinstance(error.exception(), TimeoutError | MemoryError):
            problem = f"The code went past its limit of {limits.seconds:g} s or {limits.megabytes} MB: {error}"
            raise LimitExceeded(problem) from None
        raise QueryError(f"The code failed, and changed no variable: {error}", reason="code_failed") from None
    return result, {"printed": printed.output or None, "notes": notes}


def _keep_variables(session: MontySession, workspace: _Workspace) -> list[str]:
    session.feed_run(f"{DATA} = None")
    variables = session.dump()
    if len(variables) > MAX_KEPT_BYTES:
        return [f"This call's variables take more than {MAX_KEPT_BYTES // 1_000_000} MB and were not kept."]
    workspace.variables = variables
    return []
