"""From a model's name to the model. A hosted one is used only when it is named."""

from dataclasses import dataclass

lazy from google.genai.types import HttpRetryOptions
lazy from pydantic_ai.models import Model
lazy from pydantic_ai.models.anthropic import AnthropicModel
lazy from pydantic_ai.models.google import GoogleModel
lazy from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
lazy from pydantic_ai.providers.anthropic import AnthropicProvider
lazy from pydantic_ai.providers.google import GoogleProvider
lazy from pydantic_ai.providers.openai import OpenAIProvider

from grounding_kit.errors import ConfigError
from grounding_kit.secrets import Environment, remember_secret
from grounding_kit.settings import did_you_mean

DEFAULT_EMBEDDED = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
PROVIDERS = ("local", "anthropic", "openai", "google", "compatible")
_KEY_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "openai": ("OPENAI_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "compatible": ("GROUNDING_COMPATIBLE_API_KEY",),
}
_ATTEMPTS = 3


@dataclass(frozen=True)
class ModelChoice:
    provider: str
    name: str
    base_url: str | None = None
    api_key: str | None = None

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def key_variable(self) -> str:
        return _KEY_VARIABLES[self.provider][0]

    def connect(self) -> Model:
        """A client belongs to one event loop, so each question makes its own."""
        try:
            return {"anthropic": _anthropic, "google": _google}.get(self.provider, _openai)(self)
        except ImportError as error:
            raise ConfigError(
                f"{self} needs the {self.provider} extra. In the folder you installed grounding-kit from, run: "
                f'pip install ".[{self.provider}]"'
            ) from error


def choose_model(text: str, base_url: str | None, api_key: str | None, environment: Environment) -> ModelChoice:
    provider, _, name = environment.expand(text).partition(":")
    if provider not in PROVIDERS:
        raise ConfigError(
            f"The model {text!r} names no provider. Write PROVIDER:NAME. {did_you_mean(provider, PROVIDERS)}"
        )
    if provider == "local":
        if base_url:
            raise ConfigError("A base URL is for a model server. Name its model too, with --model compatible:NAME.")
        return ModelChoice(provider, name or DEFAULT_EMBEDDED)
    if not name:
        raise ConfigError(f"The model {text!r} has no name. Write {provider}:NAME.")
    url = environment.expand(base_url) if base_url else None
    if (url or provider == "compatible") and not (url or "").startswith(("http://", "https://")):
        raise ConfigError(f"{text} needs its server's address in --base-url or base_url: http://localhost:11434/v1")
    variables = _KEY_VARIABLES[provider]
    key = environment.expand(api_key) if api_key else next(filter(None, map(environment.get, variables)), None)
    if key:
        remember_secret(key)
    elif provider != "compatible":
        raise ConfigError(f"{text} needs a key. Set {variables[0]} in the environment or in {environment.file}.")
    return ModelChoice(provider, name, url, key)


def _openai(choice: ModelChoice) -> Model:
    # Given no key, the provider would send OPENAI_API_KEY to whichever server this is.
    provider = OpenAIProvider(base_url=choice.base_url, api_key=choice.api_key or "none")
    provider.client.max_retries = _ATTEMPTS - 1
    if choice.provider == "openai":
        return OpenAIResponsesModel(choice.name, provider=provider)
    provider.client.organization = provider.client.project = None
    return OpenAIChatModel(choice.name, provider=provider)


def _anthropic(choice: ModelChoice) -> Model:
    provider = AnthropicProvider(base_url=choice.base_url, api_key=choice.api_key)
    provider.client.max_retries = _ATTEMPTS - 1
    # Left to the model's maximum, every request would be sent as a long stream.
    return AnthropicModel(choice.name, provider=provider, settings={"max_tokens": 8192})


def _google(choice: ModelChoice) -> Model:
    retries = HttpRetryOptions(attempts=_ATTEMPTS)
    provider = GoogleProvider(base_url=choice.base_url, api_key=choice.api_key, retry_options=retries)
    return GoogleModel(choice.name, provider=provider)
