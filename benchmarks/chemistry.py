"""How often, and how fast, a molfile's own drawing gives back its molecule.

python benchmarks/chemistry.py FOLDER_OF_MOLFILES
"""

import sys
import time
from pathlib import Path

from rdkit import Chem, rdBase

from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing

ORDERS = {2.0: BondKind.DOUBLE, 3.0: BondKind.TRIPLE, 1.5: BondKind.AROMATIC}
MARKS = {1: BondKind.WEDGE, 6: BondKind.HASH, 4: BondKind.WAVY}


def drawn(path: Path) -> Drawing:
    """With the file's own wedges, and no hydrogens in the labels."""
    mol = Chem.MolFromMolFile(str(path), sanitize=False, removeHs=False)
    atoms = [
        Atom(x, -y, "" if atom.GetSymbol() == "C" else atom.GetSymbol(), atom.GetFormalCharge())
        for atom, (x, y, _) in zip(mol.GetAtoms(), mol.GetConformer().GetPositions(), strict=True)
    ]
    bonds = [
        Bond(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), ORDERS.get(bond.GetBondTypeAsDouble(), mark))
        for bond in mol.GetBonds()
        for mark in [MARKS.get(bond.GetPropsAsDict(True).get("_MolFileBondStereo"), BondKind.SINGLE)]
    ]
    return Drawing(tuple(atoms), tuple(bonds))


def main(folder: Path) -> None:
    paths = sorted(folder.glob("*.mol"))
    drawings = list(map(drawn, paths))
    start = time.process_time()
    structures = list(map(structure_from_drawing, drawings))
    milliseconds = 1000 * (time.process_time() - start) / len(paths)
    same = same_graph = consistent = 0
    for path, structure in zip(paths, structures, strict=True):
        wanted, found = Chem.MolFromMolFile(str(path)), Chem.MolFromSmiles(structure.smiles)
        same += Chem.MolToInchi(wanted) == Chem.MolToInchi(found)
        same_graph += Chem.MolToInchi(wanted, "-SNon") == Chem.MolToInchi(found, "-SNon")
        consistent += Chem.MolToInchi(Chem.MolFromMolBlock(structure.molblock)) == Chem.MolToInchi(found)
    print(f"{len(paths)} files: {same_graph} same graph, {same} same InChI, {consistent} SMILES equal to their molfile")
    print(f"{milliseconds:.2f} ms of CPU each")


if __name__ == "__main__":
    with rdBase.BlockLogs():
        main(Path(sys.argv[1]))
