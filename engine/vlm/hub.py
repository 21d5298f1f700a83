"""Finding a model on disk, and fetching it from the hub once the user has seen its size and licence."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm.options import require_extra

# Never code or pickles, nor the copies for other runtimes that many repositories hold.
_FILES = {"allow_patterns": ["*.json", "*.safetensors", "*.txt", "*.jinja", "*.model"], "ignore_patterns": ["*/*"]}


@dataclass(frozen=True)
class Offer:
    model: str
    size: int  # bytes
    licence: str

    def __str__(self) -> str:
        limit = " (non-commercial use only)" if "-nc" in self.licence else ""
        return f"{self.model} is a download of {self.size / 1e9:.1f} GB. Its licence is {self.licence}{limit}."


def folder_of(model: str) -> Path | None:
    """Where the model is, if it is here in full. Asks no network."""
    if Path(model).is_dir():
        return Path(model)
    require_extra()
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError:
        raise RxnlensError(f"{model}: no such folder, and not a hub name such as owner/model") from None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    index = folder / "model.safetensors.index.json"
    weights = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ["model.safetensors"]
    return folder if all((folder / name).exists() for name in {*weights, "tokenizer_config.json"}) else None


def offer_of(model: str) -> Offer:
    from huggingface_hub import model_info, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    with _asking_hub(model), disable_progress_bars():
        card = model_info(model).card_data
        files = snapshot_download(model, dry_run=True, **_FILES)  # type: ignore[call-overload]
    licence = card and (card.get("license_name") or card.get("license"))
    return Offer(model, sum(file.file_size or 0 for file in files if file.will_download), str(licence or "not stated"))


def download(model: str) -> None:
    from huggingface_hub import snapshot_download

    with _asking_hub(model):
        snapshot_download(model, **_FILES)  # type: ignore[call-overload]
    if not folder_of(model):
        raise RxnlensError(f"{model}: has no safetensors weights for transformers")


@contextmanager
def offline() -> Iterator[None]:
    """Left alone, bitsandbytes fetches compiled code from the hub as it is imported, and transformers may do so too."""
    from huggingface_hub import constants

    before, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
    try:
        yield
    finally:
        constants.HF_HUB_OFFLINE = before


@contextmanager
def _asking_hub(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's and its HTTP client's exceptions share no base class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise RxnlensError(f"{model}: no such folder, and the model hub did not supply it ({cause})") from error
