"""Deciding what a run will ask, and whether it continues an unfinished one."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import get_args

lazy from pydantic_ai.models import Model

from grounding_kit.agent.agent import Agent
from grounding_kit.errors import ConfigError, DataError
from grounding_kit.evals.cases import CASES_FILE, OFFLINE_CASES_FILE, Case, EvalSet, balanced, read_eval_set
from grounding_kit.evals.recording import Recording
from grounding_kit.evals.saved import RUNS_FOLDER, Arm, ArmKind, Plan, Question, SavedRun, latest_run
from grounding_kit.evals.truth import find_truth
from grounding_kit.evals.watch import Watch, fingerprint, totals
from grounding_kit.payload import dumps
from grounding_kit.project.project import Project
from grounding_kit.settings import did_you_mean

_RESUMES_WITHIN = timedelta(days=1)


@dataclass(frozen=True)
class RunOptions:
    models: Sequence[str | Model] = ()
    """The first answers on every arm, and each further one on a tooled arm of its own. By default, the agent's."""
    base_url: str | None = None
    arms: Sequence[str] = ("bare", "tooled")
    agent: str | None = None
    cases: Path | None = None
    today: date | None = None
    limit: int | None = None
    repeats: int | None = None
    temperature: float = 0.7
    concurrency: int = 4
    per_minute: float | None = None
    resume: bool | None = None
    """By default, an unfinished run of the last day is resumed if nothing has changed."""


@dataclass(frozen=True)
class Contestant:
    """An arm, with what it takes to reach its model. The address may hold a secret, so it is never saved."""

    arm: Arm
    model: str | Model | None
    base_url: str | None
    agent: Agent


def prepare(project: Project, options: RunOptions, tell: Callable[[str], None]) -> tuple[SavedRun, list[Contestant]]:
    """A new run with its truths computed, or the latest one if it is unfinished and nothing has changed."""
    path = options.cases or _default_cases(project)
    eval_set = read_eval_set(path)
    if not eval_set.cases:
        raise ConfigError(f"{path} has no cases. Add some, or write them with: grounding-kit eval generate")
    cases = [_settled(case, eval_set, options) for case in balanced(eval_set.cases, options.limit)]
    contestants = _contestants(project, options, options.agent or eval_set.agent)
    for case in cases:
        project.catalog.require([*project.agent_spec(case.agent).tools, *case.tools], f"{path}, case {case.id}")
    arms, pinned = [contestant.arm for contestant in contestants], options.today or eval_set.today
    setup = _digest(project, [cases, arms, pinned, options.temperature, options.base_url])
    if unfinished := _unfinished(project, options, setup, tell):
        return unfinished, contestants
    recording = Recording()
    plan = Plan(
        project=project.config.name,
        started=datetime.now().astimezone(),
        temperature=options.temperature,
        setup=setup,
        fingerprint=fingerprint(project),
        totals=totals(project),
        arms=arms,
        questions=_questions(project, cases, pinned, recording),
    )
    plan.replies = recording.replies
    return SavedRun.create(project.state / RUNS_FOLDER, plan), contestants


def _default_cases(project: Project) -> Path:
    offline = project.root / OFFLINE_CASES_FILE
    return offline if project.environment.get("GROUNDING_OFFLINE") and offline.exists() else project.root / CASES_FILE


def _settled(case: Case, eval_set: EvalSet, options: RunOptions) -> Case:
    agent = case.agent or options.agent or eval_set.agent
    return case.model_copy(update={"agent": agent, "repeats": options.repeats or case.repeats or eval_set.repeats})


def _contestants(project: Project, options: RunOptions, agent_name: str | None) -> list[Contestant]:
    kinds: tuple[ArmKind, ...] = get_args(ArmKind)
    if unknown := [name for name in options.arms if name not in kinds]:
        raise ConfigError(f"There is no arm {unknown[0]!r}. {did_you_mean(unknown[0], kinds)}")
    if "sql" in options.arms:
        project.catalog.require(["run_sql"], "The sql arm")
    first, others = next(iter(options.models), None), options.models[1:]

    def enter(kind: ArmKind, model: str | Model | None) -> Contestant:
        # An address is meant for one kind of server: another provider's key must not be sent to it.
        wanted = "compatible" if "compatible" in map(_provider, options.models) else _provider(first)
        base_url = options.base_url if _provider(model) == wanted else None
        agent = Agent(project, agent_name, model=model, base_url=base_url)
        name = kind if model is first else f"{kind} ({agent.model_name})"
        return Contestant(Arm(name=name, kind=kind, model=agent.model_name), model, base_url, agent)

    entered = [enter(kind, first) for kind in kinds if kind in options.arms]
    entered += [enter("tooled", model) for model in others if model != first]
    return list({contestant.arm.name: contestant for contestant in entered}.values())


def _provider(model: object) -> str:
    return model.partition(":")[0] if isinstance(model, str) else ""


def _digest(project: Project, settings: object) -> str:
    prompts = [project.root / agent.prompt for agent in project.config.agents.values() if agent.prompt]
    texts = [path.read_bytes() for path in [*prompts, project.root / "tools.py"] if path.is_file()]
    offline = project.environment.get("GROUNDING_OFFLINE")
    return hashlib.sha256(dumps([settings, project.config, texts, offline]).encode()).hexdigest()[:16]


def _unfinished(project: Project, options: RunOptions, setup: str, tell: Callable[[str], None]) -> SavedRun | None:
    run, folder = None, latest_run(project.state / RUNS_FOLDER)
    if folder and options.resume is not False:
        with suppress(ConfigError):
            run = SavedRun.open(folder)
    insisted = options.resume
    if run is None or run.plan.setup != setup or not run.count_pending():
        if insisted:
            raise ConfigError("The latest run is finished, or had other cases, prompts or options. Leave out --resume.")
        return None
    if Watch(project, run.plan).changed():
        problem = f"The data has changed since the run in {run.folder} began, so it cannot be resumed."
        if insisted:
            raise DataError(f"{problem} Leave out --resume to start again.", reason="data_changed")
        tell(f"{problem} Starting again.")
        return None
    if not insisted and datetime.now().astimezone() - run.plan.started > _RESUMES_WITHIN:
        return None
    tell(f"Resuming {run.folder}: {run.count_pending()} answers to go. To start again, pass --fresh.")
    run.prepare_to_resume()
    return run


def _questions(project: Project, cases: list[Case], pinned: date | None, recording: Recording) -> list[Question]:
    config = project.config
    sources = [] if pinned else dict.fromkeys(map(config.source_of, config.metrics))
    last_days = {source: project.metrics.coverage(source).last for source in sources}
    latest = pinned or max(filter(None, last_days.values()), default=None) or project.metrics.today()

    def question(case: Case) -> Question:
        known = case.query and case.query.metric in config.metrics
        today = (last_days.get(config.source_of(case.query.metric)) if case.query and known else None) or latest
        truth = find_truth(project, case, today, recording)
        return Question(case=case, today=today, repeats=case.repeats or 1, truth=truth)

    return [question(case) for case in cases]
