"""Splitting a library between machines that do not talk to each other."""

import argparse
import hashlib
import re
from pathlib import Path
from typing import NamedTuple


class Shard(NamedTuple):
    number: int = 1
    total: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"(\d+)/(\d+)", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise argparse.ArgumentTypeError(f"'{text}' is not I/N with I from 1 to N, such as 3/8")
        return cls(int(match[1]), int(match[2]))

    def holds(self, file: Path, given: Path) -> bool:
        """By the path below the `given` folder, so no file changes shard when the library grows or is mounted anew."""
        name = file.name if file == given else file.relative_to(given).as_posix()
        return int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest()) % self.total == self.number - 1
