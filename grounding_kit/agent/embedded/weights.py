"""Finding a model's weights, downloading them once, and where their quantised copy is kept."""

import hashlib
import sys
from pathlib import Path
lazy from importlib.metadata import version

lazy from huggingface_hub import cached_assets_path, constants, snapshot_download

from grounding_kit.errors import ModelUnreachable

ANOTHER_MODEL = (
    "You can name another model with --model: compatible:NAME with --base-url for Ollama or LM Studio, "
    "anthropic:NAME, openai:NAME or google:NAME."
)
_LONGEST_WAIT_SECONDS = 86_400
_FILES = [
    "config.json",
    "generation_config.json",
    "*token*.json",
    "*.jinja",
    "*.safetensors",
    "*.safetensors.index.json",
]


def find_weights(name: str) -> Path:
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not _is_whole(folder):
            raise ModelUnreachable(
                f"{folder} is not a model: it needs config.json, tokenizer.json and .safetensors files."
            )
        return folder

    try:
        cached = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
    except OSError, ValueError:
        return _download(name)
    return cached if _is_whole(cached) else _download(name)


def quantised_folder(weights: Path, kind: str) -> Path:
    """Named by the weights and the runtime's version, since its file format may change."""
    files = [
        (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(weights.glob("*.safetensors"))
    ]
    digest = hashlib.sha256(repr((weights.resolve(), files, version("mistralrs"))).encode()).hexdigest()
    return Path(cached_assets_path("grounding-kit", "quantised", kind)) / digest[:16]


def size_of(weights: Path) -> int:
    return sum(file.stat().st_size for file in weights.glob("*.safetensors"))


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").exists() and (folder / "tokenizer.json").exists() and size_of(folder) > 0


def _download(name: str) -> Path:
    # Company proxies have it set to decades, which a socket refuses.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_SECONDS)
    try:
        files = snapshot_download(name, allow_patterns=_FILES, dry_run=True)
        size = sum(file.file_size or 0 for file in files if file.will_download)
        print(f"Downloading {name} from huggingface.co, once: {size / 1e9:.1f} GB.", file=sys.stderr)
        folder = Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # The hub's client raises its HTTP library's errors as they are.
        raise ModelUnreachable(
            f"{name!r} is no folder here, and cannot be downloaded from huggingface.co ({type(error).__name__}). "
            f"Check the name and the network. {ANOTHER_MODEL}"
        ) from error
    return find_weights(str(folder))
