"""Mol-VL's five tasks, from a table like ChEBI-20's: the four captions, and naming a highlighted group."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image
from rdkit import Chem
from rdkit.Chem import Draw
from tqdm import tqdm

from rxnlens.engine.describe.groups import find_groups
from rxnlens.engine.errors import InputError
from rxnlens.engine.vlm.captions import group_list
from rxnlens.engine.vlm.prompts import CAPTION_PROMPTS, HIGHLIGHT_PROMPT
from rxnlens.training.datasets.tables import read_rows
from rxnlens.training.vlm.examples import Lesson

SIDE = 512


class Entry(NamedTuple):
    mol: Chem.Mol
    description: str
    iupac_name: str


def read_table(path: Path) -> list[Entry]:
    """A row whose SMILES cannot be read is named and left out: RDKit refuses a few in most public tables."""
    entries = []
    for row in read_rows(path, "smiles"):
        try:
            entries.append(Entry(row.molecule(), row["description"], row["iupac_name"]))
        except InputError as error:
            print(f"rxnlens: {error}, and is left out", file=sys.stderr)
    if not entries:
        raise InputError(str(path), "holds no SMILES that can be read")
    return entries


def picture_of(mol: Chem.Mol, side: int = SIDE, highlighted: Sequence[int] = ()) -> Image.Image:
    """With RDKit's default settings, as Mol-VL's pictures were drawn."""
    return Draw.MolToImage(mol, (side, side), highlightAtoms=list(highlighted)).convert("RGB")


def molecule_lessons(entries: Sequence[Entry], seed: int) -> Iterator[Lesson]:
    rng = Random(seed)
    for mol, description, iupac_name in tqdm(entries, "drawing molecules", delay=1, leave=False, disable=None):
        groups = find_groups(mol)
        answers = {
            "groups": group_list([group.name for group in groups]),
            "description": description,
            "iupac_name": iupac_name,
            "smiles": Chem.MolToSmiles(mol),
        }
        yield picture_of(mol), {CAPTION_PROMPTS[task]: answer for task, answer in answers.items() if answer}
        if groups:
            group = rng.choice(groups)
            yield picture_of(mol, highlighted=rng.choice(group.places)), {HIGHLIGHT_PROMPT: group.name}
