"""Fields of an output model that hold the model's own view, which no payload can support."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel


class Judgement:
    """Mark a field as `Annotated[float, Judgement]`: it is not verified, and the reader is told so."""


def judgement_fields(model: type[BaseModel], within: tuple[type[BaseModel], ...] = ()) -> list[str]:
    """Dotted paths, such as `risks.score`."""
    paths = []
    for name, field in model.model_fields.items():
        parts = [*field.metadata, *_parts(field.annotation)]
        if any(part is Judgement or isinstance(part, Judgement) for part in parts):
            paths.append(name)
            continue
        for part in parts:
            if isinstance(part, type) and issubclass(part, BaseModel) and part not in (model, *within):
                paths += [f"{name}.{path}" for path in judgement_fields(part, (model, *within))]
    return paths


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)
