"""A provider's failure, told as what to check."""

from pydantic_ai import exceptions as raised

from grounding_kit.agent.models import ModelChoice
from grounding_kit.errors import ModelUnreachable

_LONGEST_REPLY = 300


def explain_failure(error: raised.ModelAPIError, choice: ModelChoice | None) -> ModelUnreachable:
    status = getattr(error, "status_code", None)
    key = choice.key_variable if choice and choice.provider != "local" else "the key"
    reason = ModelUnreachable.reason
    if isinstance(error, raised.ModelContextWindowExceededError):
        problem = "refused the prompt as too long. Start a new conversation, or raise the server's context length."
        reason = "context_exceeded"
    elif status in (401, 403):
        problem = f"refused the key. Check {key}, or the agent's api_key."
    elif status == 404:
        problem = "was not found. Check the model's name, and that the base URL is whole (most end in /v1)."
    elif status == 429:
        problem, reason = "is over its rate limit or quota, also after retries. Wait, then try again.", "rate_limited"
    elif isinstance(error, raised.ModelConnectionError):
        problem = "cannot be reached. Check that the server is running, the address and the network."
    else:
        problem = "gave no usable reply. Check the server's log, and that the model can call tools."
    place = f" at {choice.base_url}" if choice and choice.base_url else ""
    said = str(getattr(error, "body", None) or error)[:_LONGEST_REPLY]
    detail = f"HTTP {status}: {said}" if status else said
    return ModelUnreachable(f"The model {choice or error.model_name}{place} {problem} ({detail})", reason=reason)
