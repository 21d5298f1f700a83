"""Other readers of drawn molecules, to time and score beside ours."""

import importlib.util
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rdkit import Chem, rdBase

from rxnlens.training.metrics import imago_child
from rxnlens.training.metrics.timing import run_quietly

PATIENCE = 120  # seconds for a picture or a page


@dataclass(frozen=True)
class Peer:
    name: str
    tasks: tuple[str, ...]  # on all but "structures" it only reads the molecules, and is only timed
    install: str
    is_installed: Callable[[], object]
    read: Callable[[Sequence[Path]], list[str]]  # its raw answer for each file
    to_smiles: Callable[[str], str]  # apart, so that it is not timed


def _read_with_imago(files: Sequence[Path]) -> list[str]:
    answers: list[str] = []
    while rest := [str(file) for file in files[len(answers) :]]:
        printed = run_quietly([sys.executable, "-m", imago_child.__name__], PATIENCE + 2 * len(rest), json.dumps(rest))
        lines = [line for line in printed.splitlines() if line.startswith(imago_child.MARK)]
        answers += [json.loads(line.removeprefix(imago_child.MARK)) for line in lines]
        if len(lines) < len(rest):
            answers.append("")  # the picture that it died on
    return answers


def _read_with_osra(files: Sequence[Path]) -> list[str]:
    """OSRA takes one file a call."""
    return [
        run_quietly(["osra", "--", file], PATIENCE * (30 if file.suffix.lower() == ".pdf" else 1)) for file in files
    ]


def _molfile_smiles(molfile: str) -> str:
    with rdBase.BlockLogs():
        molecule = Chem.MolFromMolBlock(molfile)
    return Chem.MolToSmiles(molecule) if molecule else ""


PEERS = (
    Peer(
        "Imago",
        ("structures",),
        "pip install epam.imago",
        lambda: importlib.util.find_spec("imago"),
        _read_with_imago,
        _molfile_smiles,
    ),
    Peer(
        "OSRA",
        ("structures", "schemes", "boxes", "scope", "papers"),
        "apt install osra",
        lambda: shutil.which("osra"),
        _read_with_osra,
        lambda printed: ".".join(printed.split()),
    ),
)
