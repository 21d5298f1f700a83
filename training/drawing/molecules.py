"""The molecules that get drawn."""

import lzma
import random
from pathlib import Path

from rdkit import Chem, RDConfig, rdBase

from rxnlens.engine.errors import InputError

MOST_ATOMS = 70


class MoleculePool:
    """Molecules from a file with a SMILES at the start of each line, or else the 5,000 that RDKit ships."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(RDConfig.RDDataDir) / "NCI" / "first_5K.smi"
        try:
            with (lzma.open if self.path.suffix == ".xz" else open)(self.path, "rt", encoding="utf-8-sig") as lines:
                self.smiles = [line.split()[0] for line in lines if line.strip()]
        except (OSError, EOFError, UnicodeError, lzma.LZMAError) as error:
            raise InputError(str(self.path), f"cannot be read as a list of SMILES ({error})") from error

    def pick(self, rng: random.Random, most_atoms: int = MOST_ATOMS) -> Chem.Mol:
        with rdBase.BlockLogs():
            for _ in range(1000 if self.smiles else 0):
                smiles = rng.choice(self.smiles)
                # Collections are full of lipids, whose chains teach little.
                if "CCCCCCCC" in smiles and rng.random() < 0.85:
                    continue
                mol = Chem.MolFromSmiles(smiles) if len(smiles) < 4 * most_atoms else None
                if mol and 2 <= mol.GetNumAtoms() <= most_atoms:
                    return mol
        raise InputError(str(self.path), f"has no SMILES of 2 to {most_atoms} atoms at the start of its lines")
