"""What is suspect in a reading as a whole, though the networks doubted no part of it."""

from rdkit import Chem, rdBase

from rxnlens.engine.document import Problem, Structure
from rxnlens.engine.drawing import BondKind


def lone_open_centres(structure: Structure) -> tuple[Problem, ...]:
    """Who draws some configurations mostly draws all, and a narrow wedge can pass for a plain bond."""
    bonds = structure.drawing.bonds if structure.drawing else ()
    if "@" not in structure.smiles or any(bond.kind is BondKind.WAVY for bond in bonds):
        return ()
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(structure.smiles)
    for centre in Chem.FindPotentialStereo(mol) if mol else ():
        if centre.type == Chem.StereoType.Atom_Tetrahedral and centre.specified != Chem.StereoSpecified.Specified:
            atom = mol.GetAtomWithIdx(centre.centeredOn)
            # A bridgehead's configuration follows from its rings, and is seldom drawn.
            if atom.GetAtomicNum() == 6 and mol.GetRingInfo().NumAtomRings(atom.GetIdx()) < 2:
                return (Problem("A stereocentre has no wedge though others have: check that none was missed."),)
    return ()


def bare_line(structure: Structure) -> tuple[Problem, ...]:
    """Any stroke in any diagram is a perfect drawing of ethane."""
    return (Problem("This is only a line: check that it is ethane."),) if structure.smiles == "CC" else ()
