"""What the two ways to run a model have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from PIL import Image

from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm.options import Options, require_extra

LOOPING = "the model kept repeating itself"
TEMPERATURE = 0.6
_LONGEST_PERIOD = 600  # characters: a reaction with many members


class AnswerError(RxnlensError):
    """One question got no usable answer. The next one may."""


class SilenceError(AnswerError):
    """The model did not answer in time, or its server is not there."""


class GarbledError(AnswerError):
    """The answer loops or breaks its schema. Another try at the same question may not."""


@dataclass(frozen=True)
class Question:
    picture: Image.Image
    prompt: str
    schema: dict[str, Any] | None = None  # the JSON schema that the answer must follow
    seed: int | None = None  # None for the likeliest answer; with a seed, one is drawn at `TEMPERATURE`


Reply = str | AnswerError


class Backend(Protocol):
    name: str

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        """Raises only what no question could get past, such as a model that cannot be loaded."""


def open_backend(options: Options) -> Backend:
    if options.server:
        from rxnlens.engine.vlm.server import Server

        return Server(options)
    require_extra()
    from rxnlens.engine.vlm.local import LocalModel

    return LocalModel(options)


def is_looping(text: str) -> bool:
    """It ends in the same words five times over, and for at least 300 characters."""
    for period in range(1, min(len(text) // 5, _LONGEST_PERIOD) + 1):
        tail = text[-max(5 * period, 300) :]
        if len(tail) >= 300 and tail[period:] == tail[:-period]:
            return True
    return False


def unfinished(text: str, options: Options) -> AnswerError:
    if is_looping(text):
        return GarbledError(LOOPING)
    return AnswerError(f"the answer was cut off at {options.most_tokens} tokens")


def timed_out(options: Options) -> SilenceError:
    return SilenceError(f"no answer within {options.timeout:g} s")
