"""The parts of an Open Semantic Interchange document that are read, and how the kit's own settings ride in one."""

import json
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

VERSION = "0.1.1"
_EXTENSION_KEY = "grounding_kit"


class Extension(BaseModel):
    vendor_name: str
    data: str


class Written(BaseModel):
    dialect: str
    expression: str


class Expression(BaseModel):
    dialects: list[Written]


class Item(BaseModel):
    name: str
    description: str | None = None
    ai_context: str | dict[str, Any] | None = None
    custom_extensions: list[Extension] = []

    @property
    def own_settings(self) -> dict[str, Any]:
        """What `extension` wrote."""
        for each in self.custom_extensions:
            with suppress(ValueError, KeyError, TypeError):
                return dict(json.loads(each.data)[_EXTENSION_KEY])
        return {}

    @property
    def words(self) -> dict[str, Any]:
        synonyms = self.ai_context.get("synonyms") if isinstance(self.ai_context, dict) else None
        return {name: it for name, it in {"description": self.description, "synonyms": synonyms}.items() if it}

    @property
    def unused(self) -> list[str]:
        """What it holds that the kit has no place for."""
        context = self.ai_context if isinstance(self.ai_context, dict) else {"text": self.ai_context}
        extras = [f"ai_context {key}" for key, text in context.items() if text and key != "synonyms"]
        vendors = [each.vendor_name for each in self.custom_extensions if f'"{_EXTENSION_KEY}"' not in each.data]
        return [*extras, *(f"the {vendor} extension" for vendor in vendors)]


class Computed(Item):
    """A field or a metric."""

    expression: Expression
    dimension: dict[str, Any] | None = None


class Dataset(Item):
    source: str
    fields: list[Computed] = []


class Relationship(Item):
    origin: str = Field(alias="from")
    to: str
    from_columns: list[str]
    to_columns: list[str]


class Model(Item):
    datasets: list[Dataset]
    relationships: list[Relationship] = []
    metrics: list[Computed] = []


class Document(BaseModel):
    version: str | float = VERSION
    semantic_model: list[Model]


def extension(settings: dict[str, Any]) -> dict[str, Any]:
    data = json.dumps({_EXTENSION_KEY: settings}, ensure_ascii=False)
    return {"custom_extensions": [{"vendor_name": "COMMON", "data": data}]} if settings else {}
