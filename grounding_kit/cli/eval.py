"""`eval generate`, `eval run` and `eval report`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from grounding_kit.cli.options import (
    AgentOption,
    BaseUrlOption,
    JsonOption,
    OfflineOption,
    ProjectOption,
    TodayOption,
    print_json,
    printable,
    tell,
)
from grounding_kit.errors import ConfigError, Unreachable
lazy from grounding_kit.evals.casefile import is_generated
lazy from grounding_kit.evals.cases import read_eval_set
lazy from grounding_kit.evals.generate import write_eval_set
lazy from grounding_kit.evals.planning import RunOptions
lazy from grounding_kit.evals.report import words
lazy from grounding_kit.evals.report.data import summary
lazy from grounding_kit.evals.report.terminal import print_scorecard, progress
lazy from grounding_kit.evals.report.write import write_reports
lazy from grounding_kit.evals.runner import run_eval
lazy from grounding_kit.evals.saved import RUNS_FOLDER, SavedRun, latest_run
lazy from grounding_kit.evals.scorecard import Scorecard
lazy from grounding_kit.evals.thresholds import Baseline, Thresholds
lazy from grounding_kit.project.project import Project

command = typer.Typer(
    help="Prove the agent against the bare model, on questions from your own data.\n\nExample: grounding-kit eval run",
    no_args_is_help=True,
    rich_markup_mode=None,
)

MinRight = Annotated[float | None, typer.Option(metavar="PERCENT", min=0, max=100, help="Fail if fewer are right.")]
MaxWrong = Annotated[float | None, typer.Option(metavar="PERCENT", min=0, max=100, help="Fail if more are wrong.")]
Minimums = Annotated[
    list[str] | None, typer.Option("--min", metavar="CRITERION=PERCENT", help="Fail below this, such as dated=100.")
]
BaselineRun = Annotated[
    Path | None, typer.Option(metavar="RUN", help="Fail if worse than this run: its folder or its report.json.")
]
MaxDrop = Annotated[float, typer.Option(metavar="POINTS", min=0, help="How much worse than the baseline may pass.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the four report files here.")]


@command.command()
def generate(
    project: ProjectOption = None,
    size: Annotated[int, typer.Option(metavar="N", min=1, max=2000, help="How many cases to write.")] = 25,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Draw other questions. Default: the set's.")] = None,
    today: TodayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write evals/cases.yaml from the data. Cases that you added or edited are kept.

    Example: grounding-kit eval generate --size 100
    """
    path = write_eval_set(Project.open(project), seed=seed, today=today, size=size)
    cases = read_eval_set(path).cases
    generated = sum(map(is_generated, cases))
    if generated < size:
        tell(f"The project's metrics and data gave only {generated} distinct, fair questions.")
    if as_json:
        print_json({"path": path, "cases": len(cases), "generated": generated, "kept": len(cases) - generated})
    else:
        typer.echo(f"{path}: {generated} cases generated, {len(cases) - generated} of your own kept.")


@command.command()
def run(
    project: ProjectOption = None,
    model: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="MODEL", help="As for ask. Repeat it to put further models side by side."),
    ] = None,
    base_url: BaseUrlOption = None,
    agent: AgentOption = None,
    arms: Annotated[str, typer.Option(metavar="LIST", help="Any of bare, tooled and sql.")] = "bare,tooled",
    cases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Another eval set, or a text file with one question a line.")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Run N cases, balanced over kinds.")] = None,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=20, help="Times to ask each. Default: the set's, or 2.")
    ] = None,
    temperature: Annotated[float, typer.Option(metavar="T", min=0, max=2, help="Sampling, on every arm.")] = 0.7,
    concurrency: Annotated[int, typer.Option(metavar="N", min=1, max=64, help="Hosted questions at once.")] = 4,
    per_minute: Annotated[float | None, typer.Option(metavar="N", min=0.1, help="Most questions a minute.")] = None,
    resume: Annotated[
        bool | None,
        typer.Option("--resume/--fresh", help="Insist on resuming, or never. Default: resume a run of the last day."),
    ] = None,
    min_right: MinRight = None,
    max_wrong: MaxWrong = None,
    minimums: Minimums = None,
    baseline: BaselineRun = None,
    max_drop: MaxDrop = 0,
    out: Out = None,
    today: TodayOption = None,
    offline: OfflineOption = False,
    as_json: JsonOption = False,
) -> None:
    """Put the questions to the same model with and without tools, score them by code, and write the report.

    Example: grounding-kit eval run --limit 10 --min-right 80
    """
    thresholds = _thresholds(min_right, max_wrong, minimums, baseline, max_drop)
    options = RunOptions(
        models=model or (),
        base_url=base_url,
        arms=[name.strip() for name in arms.split(",")],
        agent=agent,
        cases=cases,
        today=today,
        limit=limit,
        repeats=repeats,
        temperature=temperature,
        concurrency=concurrency,
        per_minute=per_minute,
        resume=resume,
    )
    _publish(_ask(Project.open(project), options), thresholds, out, as_json)


@command.command()
def report(
    folder: Annotated[Path | None, typer.Argument(metavar="[RUN]", help="A run's folder. Default: the latest.")] = None,
    project: ProjectOption = None,
    min_right: MinRight = None,
    max_wrong: MaxWrong = None,
    minimums: Minimums = None,
    baseline: BaselineRun = None,
    max_drop: MaxDrop = 0,
    out: Out = None,
    as_json: JsonOption = False,
) -> None:
    """Score a saved run again, with no model and no source.

    Example: grounding-kit eval report --baseline evals/baseline.json
    """
    thresholds = _thresholds(min_right, max_wrong, minimums, baseline, max_drop)
    folder = folder or latest_run(Project.open(project).state / RUNS_FOLDER)
    if folder is None:
        raise ConfigError("This project has no saved run. Make one with: grounding-kit eval run")
    _publish(SavedRun.open(folder.parent if folder.is_file() else folder), thresholds, out, as_json)


def run_and_report(
    project: Project,
    *,
    model: str | None = None,
    base_url: str | None = None,
    today: date | None = None,
    limit: int | None = None,
    repeats: int | None = None,
    as_json: bool = False,
) -> None:
    """`eval run` with its defaults, for `demo`."""
    options = RunOptions(models=[model] if model else (), base_url=base_url, today=today, limit=limit, repeats=repeats)
    _publish(_ask(project, options), Thresholds(), None, as_json)


def _thresholds(
    min_right: float | None, max_wrong: float | None, written: list[str] | None, baseline: Path | None, max_drop: float
) -> Thresholds:
    minimums = {} if min_right is None else {"right": min_right}
    for text in written or []:
        name, _, percent = text.partition("=")
        try:
            minimums[name.strip().lower().replace("-", "_")] = float(percent.removesuffix("%"))
        except ValueError:
            raise ConfigError(f"Cannot read --min {text!r}. Write CRITERION=PERCENT, such as dated=100.") from None
    # 0.8 is far more likely to mean 80% than to be a threshold that nothing could fail.
    if fractions := [percent for percent in minimums.values() if 0 < percent < 1]:
        raise ConfigError(f"Thresholds are in percent. Write {fractions[0] * 100:g}, not {fractions[0]:g}.")
    return Thresholds(minimums, max_wrong, Baseline.read(baseline) if baseline else None, max_drop)


def _ask(project: Project, options: RunOptions) -> SavedRun:
    try:
        return run_eval(project, options, tell=tell, progress=progress)
    except KeyboardInterrupt:
        tell("\nStopped. The answers so far are saved, and the same command resumes the run.")
        raise


def _publish(saved: SavedRun, thresholds: Thresholds, out: Path | None, as_json: bool) -> None:
    card = Scorecard(saved)
    checks = thresholds.check(card)
    page = write_reports(card, checks, out)
    print_scorecard(card, checks, stderr=as_json)
    typer.echo(f"Report: {page}", err=as_json)
    if as_json:
        print_json({"report": page, "run": saved.folder.resolve(), **summary(card, checks)})
    if card.errors:
        tell(f"{printable(words.incompleteness(card))}\nThe same `eval run` command asks only what is missing.")
        raise typer.Exit(Unreachable.exit_code)
    if not all(check.passed for check in checks):
        raise typer.Exit(1)
