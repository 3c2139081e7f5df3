"""`grounding-kit osi`."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from ruamel.yaml import YAML

from grounding_kit.cli.columns import one_line
from grounding_kit.cli.options import JsonOption, ProjectOption, print_json, tell
lazy from grounding_kit.metrics.osi.document import Document
lazy from grounding_kit.metrics.osi.reading import import_models
lazy from grounding_kit.metrics.osi.writing import export_model
lazy from grounding_kit.payload import dumps
lazy from grounding_kit.project.project import CONFIG_FILE, Project
lazy from grounding_kit.scaffold.text_files import TextFile
lazy from grounding_kit.settings import read_settings

command = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="""Exchange metric definitions as Open Semantic Interchange 0.1.1.

    Example: grounding-kit osi export --output model.json
    """,
)


@command.command("export")
def export_definitions(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the project's definitions as JSON, and say what is left out.

    Example: grounding-kit osi export --output model.json
    """
    config = Project.open(project).config
    document, dropped = export_model(config.name, config)
    if output:
        output.write_text(dumps(document, indent=2) + "\n", "utf-8")
        tell(f"Wrote {output}")
    if as_json or not output:
        print_json(document)
    _tell_dropped(dropped)


@command.command("import")
def import_definitions(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A JSON or YAML document.")],
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a document's metrics, dimensions and joins to the project's sources, and say what is left out.

    Example: grounding-kit osi import model.json
    """
    opened = Project.open(project)
    additions = import_models(read_settings(file, Document), opened.config)
    sources = {name: added for name, added in additions.sources.items() if added}
    if sources or additions.metrics:
        config = TextFile(opened.root / CONFIG_FILE)
        with config.replacing(_extended(config.text, {"sources": sources, "metrics": additions.metrics})) as draft:
            read_settings(draft, type(opened.config))
    dimensions = [name for added in sources.values() for name in added.get("dimensions", {})]
    if as_json:
        print_json({"metrics": list(additions.metrics), "dimensions": dimensions, "dropped": additions.dropped})
    else:
        for kind, names in {"metrics": additions.metrics, "dimensions": dimensions}.items():
            typer.echo(one_line(f"New {kind}: {', '.join(names) or 'none'}"))
        typer.echo("Try them on the data with: grounding-kit check")
    _tell_dropped(additions.dropped)


def _tell_dropped(sentences: list[str]) -> None:
    for sentence in sentences:
        tell(one_line(f"Dropped: {sentence}"))


def _extended(text: str, additions: Mapping[str, Any]) -> str:
    """The YAML with more keys in it, and its comments kept."""

    def merge(target: Any, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            if target.get(key):
                merge(target[key], value)
            elif value:
                target[key] = value

    yaml, written = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 2**16
    yaml.indent(mapping=2, sequence=4, offset=2)
    merge(document := yaml.load(text), additions)
    yaml.dump(document, written)
    return written.getvalue()
