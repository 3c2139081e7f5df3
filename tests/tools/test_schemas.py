import json

import jsonschema
import pytest

from tests.tools.projects import make_project

AWKWARD = '''
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal
from pydantic import BaseModel, Field

class Side(Enum):
    BUY = "buy"
    SELL = "sell"

class Filter(BaseModel):
    column: str
    values: list[str] = []
    side: Side | None = None

@tool
def report(
    kind: Literal["sales"],
    since: date | None = None,
    filters: list[Filter] | None = None,
    floor: Annotated[Decimal, Field(gt=0, description="The least amount.")] = Decimal(1),
):
    """A report."""
    return STAMP | {"filters": filters}

@tool
def weigh(weights: dict[str, float]):
    """Takes any names."""
'''


@pytest.fixture(scope="module")
def toolbox(tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("p"), AWKWARD).toolbox(["report", "query_metric", "weigh"])


def nodes(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from nodes(child)


def test_schemas_hold_nothing_that_gemini_refuses(toolbox):
    for declaration in toolbox.export("gemini"):
        for node in nodes(declaration["parametersJsonSchema"]):
            assert not node.keys() & {"$ref", "$defs", "anyOf", "oneOf", "allOf", "const"}
            assert isinstance(node["type"], str)
    properties = toolbox.schema("report")["properties"]
    assert properties["kind"] == {"type": "string", "enum": ["sales"]}
    assert properties["filters"]["items"]["properties"]["side"]["enum"] == ["buy", "sell"]
    assert properties["floor"]["description"] == "The least amount. Above 0.0."


def test_the_providers_own_types_accept_the_exports(toolbox):
    from google.genai.types import FunctionDeclaration

    assert all(FunctionDeclaration.model_validate(each).parameters_json_schema for each in toolbox.export("gemini"))
    assert [set(each) for each in toolbox.export("anthropic")] == [{"name", "description", "input_schema"}] * 3


def test_the_strict_export_closes_every_object(toolbox):
    *strict, free_form = [each["function"] for each in toolbox.export("openai")]
    assert [each["strict"] for each in (*strict, free_form)] == [True, True, False]
    objects = [node for each in strict for node in nodes(each["parameters"]) if "object" in node["type"]]
    assert len(objects) == 5
    for node in objects:
        assert (node["additionalProperties"], node["required"]) == (False, list(node["properties"]))


def test_a_call_in_the_strict_form_is_dispatched(toolbox):
    report, query, _ = [each["function"]["parameters"] for each in toolbox.export("openai")]
    sent = dict.fromkeys(query["properties"]) | {"metric": "revenue", "where": {"region": ["APAC"], "customer": None}}
    jsonschema.validate(sent, query)
    assert toolbox.call("query_metric", json.dumps(sent)).value == 7040
    sent = {"kind": "sales", "since": None, "floor": None, "filters": [{"column": "a", "values": None, "side": None}]}
    jsonschema.validate(sent, report)
    assert toolbox.call("report", sent).to_dict()["filters"] == [{"column": "a", "values": []}]
