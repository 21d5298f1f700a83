"""The document model as bytes: MessagePack by field name, so a field added with a default reads from older bytes."""

import gc
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import msgspec

from rxnlens.engine.document import Document, Figure

T = TypeVar("T")
DAMAGE = (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError)  # what `Codec.decode` raises


def plain_number(number: Any) -> Any:
    """NumPy's scalars, which the networks leave in the model."""
    return number.item()


class Codec(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        self._decoder = msgspec.msgpack.Decoder(kind, strict=False)

    def encode(self, value: T) -> bytes:
        packed = msgspec.msgpack.encode(value, enc_hook=plain_number)
        self._decoder.decode(packed)  # a value of the wrong type must fail now, not when the project is next opened
        return zlib.compress(packed, 1)  # also gives a checksum, which SQLite does not keep

    def decode(self, stored: bytes) -> T:
        return self._decoder.decode(zlib.decompress(stored))


@contextmanager
def collector_paused() -> Iterator[None]:
    """The model has no cycles, and looking for them among a million new atoms takes longer than making the atoms."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # These two move what is new to the oldest generation, which spares it two passes on its way there.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


DOCUMENT = Codec(Document)
FIGURES = Codec(tuple[Figure, ...])
