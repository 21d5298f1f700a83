"""Mol-VL's five tasks, from a table like ChEBI-20's: the four captions, and naming a highlighted group."""

import csv
import io
import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image
from rdkit import Chem, rdBase
from rdkit.Chem import Draw
from tqdm import tqdm

from rxnlens.engine.describe.groups import find_groups
from rxnlens.engine.errors import InputError
from rxnlens.engine.vlm.captions import group_list
from rxnlens.engine.vlm.prompts import CAPTION_PROMPTS, HIGHLIGHT_PROMPT

SIDE = 512


class Entry(NamedTuple):
    mol: Chem.Mol
    description: str
    iupac_name: str


def read_table(path: Path) -> list[Entry]:
    """Tab-separated, or a .csv; packed with xz or not. Rows whose SMILES cannot be read are left out."""
    try:
        text = (lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()).decode("utf-8-sig")
        lines = io.StringIO(text, newline="")
        rows = csv.DictReader(lines, dialect="excel" if ".csv" in path.suffixes else "excel-tab", restval="")
        rows.fieldnames = [name.strip().lower().replace(" ", "_") for name in rows.fieldnames or ()]
        if "smiles" not in rows.fieldnames:
            raise InputError(str(path), "has no column named smiles")
        with rdBase.BlockLogs():
            read = [(Chem.MolFromSmiles(row["smiles"].strip()), row) for row in rows if row["smiles"].strip()]
    except (OSError, UnicodeError, lzma.LZMAError, csv.Error) as error:
        raise InputError(str(path), f"cannot be read as a UTF-8 table ({error})") from error
    if not any(mol for mol, _ in read):
        raise InputError(str(path), "holds no SMILES that can be read")
    return [
        Entry(mol, row.get("description", "").strip(), row.get("iupac_name", "").strip()) for mol, row in read if mol
    ]


def picture_of(mol: Chem.Mol, side: int = SIDE, highlighted: Sequence[int] = ()) -> Image.Image:
    """With RDKit's default settings, as Mol-VL's pictures were drawn."""
    return Draw.MolToImage(mol, (side, side), highlightAtoms=list(highlighted)).convert("RGB")


def molecule_lessons(entries: Sequence[Entry], seed: int) -> Iterator[tuple[Image.Image, dict[str, str]]]:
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
