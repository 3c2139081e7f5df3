"""Loading the model through mistralrs, and generating with it."""

import json
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

lazy import psutil
lazy from mistralrs import ChatCompletionRequest, Runner, Which
lazy from rich.console import Console

from grounding_kit.agent.embedded.weights import ANOTHER_MODEL, find_weights, quantised_folder, size_of
from grounding_kit.errors import ModelUnreachable

# Without VNNI instructions, as on AMD's Zen 3, 8-bit weights read a prompt at a quarter of this speed.
QUANTISATION = "Q6K"
# Peak memory, as a multiple of the weights' size on disk.
_MEMORY_TO_RUN, _MEMORY_TO_SAVE = 1.2, 2.2
_COMPACT_JSON = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}
Message = dict[str, str]


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    input_tokens: int
    output_tokens: int


class Runtime:
    def __init__(self, name: str, runner: Any) -> None:
        self.name = name
        self._runner = runner
        self._one_at_a_time = threading.Lock()

    def write(self, messages: Sequence[Message], temperature: float, max_tokens: int) -> Completion:
        return self._complete(messages, temperature=temperature, max_tokens=max_tokens)

    def fill(
        self, messages: Sequence[Message], temperature: float, max_tokens: int, schema: Mapping[str, Any]
    ) -> Completion:
        """JSON that fits the schema, unless it is cut off."""
        grammar = json.dumps({**schema, **_COMPACT_JSON})
        return self._complete(
            messages, temperature=temperature, max_tokens=max_tokens, grammar=grammar, grammar_type="json_schema"
        )

    def choose(self, messages: Sequence[Message], temperature: float, options: Sequence[str]) -> Completion:
        """Exactly one of the options."""
        grammar = "|".join(re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", option) for option in options)
        longest = max(len(option.encode()) for option in options)
        return self._complete(
            messages, temperature=temperature, max_tokens=longest + 1, grammar=grammar, grammar_type="regex"
        )

    def _complete(self, messages: Sequence[Message], **settings: Any) -> Completion:
        request = ChatCompletionRequest(model="default", messages=list(messages), enable_thinking=False, **settings)
        try:
            with self._one_at_a_time:
                reply = self._runner.send_chat_completion_request(request)
        except (ValueError, RuntimeError) as error:
            raise ModelUnreachable(f"The embedded model {self.name} failed: {error} {ANOTHER_MODEL}") from error
        choice, usage = reply.choices[0], reply.usage
        cut_off = choice.finish_reason == "length"
        return Completion(choice.message.content or "", cut_off, usage.prompt_tokens, usage.completion_tokens)


@cache
def load_runtime(name: str) -> Runtime:
    os.environ.setdefault("RUST_LOG", "off")
    try:
        import mistralrs  # noqa: F401
    except ImportError as error:
        raise ModelUnreachable(
            f"The embedded model's runtime, mistralrs, has no build for this platform. {ANOTHER_MODEL}"
        ) from error
    weights = find_weights(name)
    try:
        return Runtime(name, _open(name, weights))
    except (ValueError, RuntimeError) as error:
        raise ModelUnreachable(f"Cannot load the model {name}: {error} {ANOTHER_MODEL}") from error


def _open(name: str, weights: Path) -> Any:
    saved = quantised_folder(weights, QUANTISATION)
    room = psutil.virtual_memory().available / size_of(weights)
    if room < _MEMORY_TO_RUN:
        gigabytes = _MEMORY_TO_RUN * size_of(weights) / 1e9
        raise ModelUnreachable(f"{name} needs about {gigabytes:.1f} GB of free memory. {ANOTHER_MODEL}")
    if not saved.is_dir():
        print(f"Preparing {name} for this computer. That takes about a minute.", file=sys.stderr)
    with Console(stderr=True).status(f"Loading {name}"):
        if saved.is_dir():
            return _runner(saved, from_uqff=[str(file) for file in sorted(saved.glob("*.uqff"))])
        return _quantise_and_save(weights, saved) if room >= _MEMORY_TO_SAVE else _runner(weights, QUANTISATION)


def _quantise_and_save(weights: Path, saved: Path) -> Any:
    staging = Path(tempfile.mkdtemp(dir=saved.parent))
    try:
        runner = _runner(weights, QUANTISATION, write_uqff=str(staging / "model.uqff"))
        if not saved.exists():
            staging.rename(saved)
        return runner
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _runner(folder: Path, quantisation: str | None = None, **files: Any) -> Any:
    # Given a hub name, its own downloader would ignore the system's certificates.
    which: Any = Which.Plain(model_id=str(folder), **files)
    return Runner(which=which, in_situ_quant=quantisation, token_source="none", prefix_cache_n=6)
