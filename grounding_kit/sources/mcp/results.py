"""The data in a tool's result, in the forms that servers really give it."""

import ast
import json
from contextlib import suppress
from typing import Any

from mcp_types import CallToolResult, TextContent

from grounding_kit.errors import LimitExceeded, QueryError
from grounding_kit.payload import loads
from grounding_kit.secrets import redact

MAX_RESULT_CHARACTERS = 100_000_000
_MAX_PYTHON_CHARACTERS = 5_000_000


def read_result(result: CallToolResult, label: str) -> Any:
    texts = [block.text for block in result.content if isinstance(block, TextContent)]
    if result.is_error:
        raise QueryError(f"{label} failed: {redact(' '.join(texts))[:400]}", reason="tool_failed")
    if sum(map(len, texts)) > MAX_RESULT_CHARACTERS:
        raise LimitExceeded(f"The result of {label} is over {MAX_RESULT_CHARACTERS // 10**6} MB. Ask it for less.")
    if result.structured_content is not None:
        content = loads(json.dumps(result.structured_content))
        # The official SDK wraps whatever is not an object.
        content = content["result"] if isinstance(content, dict) and list(content) == ["result"] else content
        return _as_data(content) if isinstance(content, str) else content
    parts = [_as_data(text) for text in texts]
    data = [part for part in parts if not isinstance(part, str)]
    if not data:
        return "\n".join(texts) if texts else []
    return data[0] if len(data) == 1 else data


def _as_data(text: str) -> Any:
    """JSON, or a Python list or dict as `str` prints it."""
    with suppress(ValueError, RecursionError):
        return loads(text)
    if text.startswith(("[", "{")) and len(text) <= _MAX_PYTHON_CHARACTERS:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return loads(json.dumps(ast.literal_eval(text)))
    return text
