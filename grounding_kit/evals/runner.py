"""Putting the questions to each arm, and saving every answer as it arrives."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any

from grounding_kit.agent.agent import Agent
from grounding_kit.agent.answer import Answer
from grounding_kit.errors import ConfigError, DataError
from grounding_kit.evals.planning import Contestant, RunOptions, prepare
from grounding_kit.evals.recording import Recording, in_outage, is_outage
from grounding_kit.evals.saved import Attempt, Question, SavedRun
from grounding_kit.evals.watch import Watch
from grounding_kit.payload import Payload
from grounding_kit.project.project import Project
from grounding_kit.tools.toolbox import Toolbox

# After this many errors in a row the model is taken to be down, and the rest of its arm waits for a resume.
GIVE_UP_AFTER = 8
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Given an arm's name and its number of answers, a function to call after each."""


def run_eval(
    project: Project,
    options: RunOptions,
    *,
    tell: Callable[[str], None] = lambda message: None,
    progress: Progress = lambda arm, total: nullcontext(lambda: None),
) -> SavedRun:
    run, contestants = prepare(project, options, tell)
    runner = _Runner(project, run, options)
    for contestant in contestants:
        if pending := run.pending(contestant.arm):
            contestant.agent.load()
            with progress(contestant.arm.name, len(pending)) as advance:
                runner.ask_all(contestant, advance)
    runner.require_same_data()
    return run


class _Runner:
    def __init__(self, project: Project, run: SavedRun, options: RunOptions) -> None:
        self._project = project
        self._run = run
        self._options = options
        self._recording = Recording(dict(run.replies))
        self._toolboxes: dict[tuple[str, ...], Toolbox] = {}
        self._watch = Watch(project, run.plan)
        self._pace = _Pace(options.per_minute)

    def ask_all(self, contestant: Contestant, advance: Callable[[], None]) -> None:
        """An arm's questions go together, since a model caches the start of a repeated prompt."""
        failures = 0
        with _mapper(1 if contestant.agent.embedded else self._options.concurrency) as each:
            for attempt in each(partial(self._attempt, contestant), self._run.pending(contestant.arm)):
                if self._watch.due:
                    self.require_same_data()
                recorded = dict(self._recording.replies)
                attempt.replies = {key: recorded[key] for key in recorded.keys() - self._run.replies.keys()}
                self._run.save(attempt)
                advance()
                failures = failures + 1 if attempt.error else 0
                if failures == GIVE_UP_AFTER:
                    return

    def require_same_data(self) -> None:
        if self._watch.changed():
            self._run.spoil()
            raise DataError(
                "The data changed during the run, so its answers can no longer be held against the same truths. "
                "Run it again while the source is at rest, or on a copy.",
                reason="data_changed",
            )

    def _attempt(self, contestant: Contestant, job: tuple[Question, int]) -> Attempt:
        question, repeat = job
        blank = Attempt(arm=contestant.arm.name, case=question.case.id, repeat=repeat)
        try:
            answer = self._converse(contestant, question)
        except ConfigError:
            raise
        except Exception as error:  # One answer's crash must not cost the run.
            return blank.model_copy(update={"error": Payload.from_error(error).error})
        # A real outage says nothing about the model.
        down = [call.payload for call in answer.calls[-1:] if is_outage(call.payload) and not question.case.outage]
        return blank.model_copy(update={"error": down[0].error} if down else _describe(answer))

    def _converse(self, contestant: Contestant, question: Question) -> Answer:
        case, kind = question.case, contestant.arm.kind
        tools = ["run_sql"] if kind == "sql" else self._project.agent_spec(case.agent).tools
        toolbox = None if kind == "bare" else self._toolbox(tuple(tools))
        agent = Agent(
            self._project,
            case.agent,
            model=contestant.model,
            base_url=contestant.base_url,
            bare=kind == "bare",
            today=question.today,
            temperature=self._run.plan.temperature,
            toolbox=in_outage(toolbox) if toolbox and case.outage else toolbox,
        )
        for text in [*case.after, case.question]:
            self._pace.wait()
            answer = agent.ask(text)
        return answer

    def _toolbox(self, tools: tuple[str, ...]) -> Toolbox:
        if tools not in self._toolboxes:
            self._toolboxes[tools] = self._recording.shared(self._project.toolbox(tools))
        return self._toolboxes[tools]


def _describe(answer: Answer) -> dict[str, Any]:
    return {
        "text": answer.text,
        "body": answer.body,
        "written_by": answer.written_by,
        "calls": [{"tool": call.tool, "arguments": call.arguments} for call in answer.calls],
        "evidence": [payload.to_dict() for payload in answer.evidence],
        "output_claims": None if answer.output is None else answer.claims,
        "stopped_drafts": [asdict(draft) for draft in answer.stopped_drafts],
        "seconds": round(answer.seconds, 3),
        "tokens": answer.input_tokens + answer.output_tokens,
    }


@contextmanager
def _mapper(workers: int) -> Iterator[Callable[..., Iterator[Attempt]]]:
    if workers == 1:
        yield map
        return
    # Unlike an executor's, this pool's threads do not hold up Ctrl-C while a request hangs.
    with ThreadPool(workers) as pool:
        yield pool.imap_unordered


class _Pace:
    """Spaces questions evenly, across threads."""

    def __init__(self, per_minute: float | None) -> None:
        self._interval = 60 / per_minute if per_minute else 0.0
        self._next = 0.0
        self._lock = threading.Lock()

    def wait(self) -> None:
        with self._lock:
            time.sleep(max(0.0, self._next - time.monotonic()))
            self._next = time.monotonic() + self._interval
