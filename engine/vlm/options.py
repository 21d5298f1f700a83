"""Which model is asked, where it runs and how it is addressed."""

import ipaddress
import json
from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from rxnlens.engine.errors import InputError, RxnlensError

DEFAULT_MODEL = "Qwen/Qwen3-VL-8B-Instruct"
CARD = "rxnlens.json"  # in a model's folder: how our trainer addressed it
_LIBRARIES = ("torch", "torchvision", "transformers", "accelerate", "llguidance")


class Form(StrEnum):
    """How the figure is shown, and how a molecule is named in the answer."""

    PAPER = "paper"  # BIVP: {"type": "mol", "index": 3}
    CHECKPOINT = "checkpoint"  # BIVP as the public RxnCaption-VL answers: {"structure": 3}
    BROS = "bros"  # no marks: {"type": "mol", "bbox": [x0, y0, x1, y1]}


@dataclass(frozen=True)
class Options:
    model: str = ""  # a hub name or a folder, or the server's name for it; empty for the default, or the server's first
    server: str = ""  # the address of an OpenAI-compatible server; empty to run the model in this process
    may_leave: bool = False  # the user agreed to send pictures to `server` although it is not on this machine
    form: Form | None = None  # None for the one that the model was trained with, if that is known
    prompt: Path | None = None  # a text file that replaces our prompt
    device: str = "auto"
    four_bit: bool = False
    threads: int | None = None
    batch: int = 4
    timeout: float = 300.0  # seconds for one answer, or one batch of them
    most_tokens: int = 4096

    @property
    def local_model(self) -> str:
        return self.model or DEFAULT_MODEL

    def card(self) -> dict:
        path = Path(self.model, CARD)
        try:
            return json.loads(path.read_bytes()) if self.model and path.is_file() else {}
        except (OSError, ValueError) as error:
            raise InputError(str(path), "is damaged") from error


def server_host(address: str) -> str:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username:
            return parts.hostname
    except ValueError:
        pass
    raise RxnlensError("a server's address looks like http://localhost:8000/v1")


def leaves_machine(options: Options) -> bool:
    """Judged by the address as written: where a name leads can change, so only `localhost` is trusted."""
    if not options.server:
        return False
    host = server_host(options.server)
    if options.model.endswith((":cloud", "-cloud")):  # Ollama passes these on to its maker's service
        return True
    try:
        return not ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host != "localhost"


def require_extra(*more: str) -> None:
    if not all(map(find_spec, (*_LIBRARIES, *more))):
        raise RxnlensError('this needs the "vlm" extra: pip install ".[vlm]" in the source folder')
