"""From a drawing or a text to a `Structure`, and from there to an RDKit molecule."""

import math
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor

from rxnlens.engine.chemistry import molfile
from rxnlens.engine.chemistry.charges import settle_charges, settle_partial_bonds
from rxnlens.engine.chemistry.elements import GENERIC, METALS
from rxnlens.engine.chemistry.fragment import to_rdkit
from rxnlens.engine.chemistry.graph import Graph
from rxnlens.engine.chemistry.repeats import unrolled
from rxnlens.engine.chemistry.rings import fill_circles, place_substituents
from rxnlens.engine.chemistry.stereo import assign_stereo, orient_marks
from rxnlens.engine.document import Problem, Structure
from rxnlens.engine.drawing import IN_RING, Atom, Bond, BondKind, Drawing
from rxnlens.engine.errors import RxnlensError

MOST_ATOMS = 2000
_ORDERS = {
    Chem.BondType.DOUBLE: BondKind.DOUBLE,
    Chem.BondType.TRIPLE: BondKind.TRIPLE,
    Chem.BondType.DATIVE: BondKind.DATIVE,
}
_WEDGES = {Chem.BondDir.BEGINWEDGE: BondKind.WEDGE, Chem.BondDir.BEGINDASH: BondKind.HASH}


def structure_from_drawing(drawing: Drawing) -> Structure:
    """Never raises: what cannot be a molecule gives the nearest one that can, or none, with problems that say so."""
    if all(atom.label == IN_RING for atom in drawing.atoms):
        return Structure(drawing=drawing, problems=(Problem("The drawing has no atom."),) if drawing.atoms else ())
    if len(drawing.atoms) > MOST_ATOMS:
        return Structure(drawing=drawing, problems=(Problem(f"The drawing has more than {MOST_ATOMS} atoms."),))
    written_out, problems = unrolled(drawing)
    graph = Graph(written_out)
    graph.problems += problems
    if graph.in_ring:
        place_substituents(graph)
    settle_partial_bonds(graph)
    if any(bond.kind is BondKind.AROMATIC for bond in drawing.bonds):
        fill_circles(graph)
    settle_charges(graph)
    structure = Structure()
    try:
        with rdBase.BlockLogs():
            structure = molfile.write(_molecule(graph))
    except (ValueError, RuntimeError) as error:
        culprit = error.cause.GetAtomIdx() if isinstance(error, Chem.AtomSanitizeException) else 0
        graph.note(culprit, "No molecule can have the bonds and charges read here.")
    # The copies of a repeated part have no place in the drawing.
    problems = [each if (each.atom or 0) < len(drawing.atoms) else Problem(each.message) for each in graph.problems]
    confidence = math.prod(part.confidence for parts in (drawing.atoms, drawing.bonds) for part in parts)
    return replace(
        structure, confidence=confidence if structure.smiles else 0.0, drawing=drawing, problems=tuple(problems)
    )


def _molecule(graph: Graph) -> Chem.Mol:
    marks = orient_marks(graph)
    mol = to_rdkit(graph.parts, graph.links, graph.geometries)
    conformer = Chem.Conformer(len(graph.parts))
    conformer.SetPositions(np.array([(point.real, point.imag, 0.0) for point in graph.positions]))
    conformer.Set3D(False)
    mol.AddConformer(conformer)
    generics = [(index, part.name) for index, part in enumerate(graph.parts) if part.symbol == GENERIC]
    for index, name in generics:
        molfile.set_generic_name(mol.GetAtomWithIdx(index), name)
    if generics:
        molfile.tell_generics_apart(mol)
    Chem.SanitizeMol(mol)
    assign_stereo(graph, mol, marks)
    for label, atoms in graph.superatoms:
        crossings = [
            (link, inner, outer)
            for link in graph.drawn
            for inner, outer in (graph.links[link][:2], graph.links[link][1::-1])
            if inner in atoms and outer not in atoms
        ]
        molfile.add_superatom(mol, label, list(atoms), crossings)
    return mol


def structure_from_text(text: str) -> Structure:
    """A SMILES, with CXSMILES names for its generic groups if it has any, or a molfile."""
    is_molfile = "M  END" in text
    if not text.strip():
        raise RxnlensError("there is no SMILES or molfile here")
    mol = None
    # A molfile's columns count bytes, so RDKit may cut a stray character in two.
    with rdBase.BlockLogs(), suppress(UnicodeError):
        mol = molfile.read(_with_header(text)) if is_molfile else _read_smiles(text.strip())
    if mol is None or not mol.GetNumAtoms():
        raise RxnlensError("this molfile holds no molecule that can be read" if is_molfile else "this is not a SMILES")
    if mol.GetNumAtoms() > MOST_ATOMS:
        raise RxnlensError(f"the molecule has more than {MOST_ATOMS} atoms")
    if any(bond.GetBondType() == Chem.BondType.UNSPECIFIED for bond in mol.GetBonds()):
        raise RxnlensError("a bond has no definite order, as in a search query")
    try:
        return structure_from_molecule(mol)
    except Chem.AtomValenceException as error:
        atom = mol.GetAtomWithIdx(error.cause.GetAtomIdx())
        raise RxnlensError(f"atom {atom.GetIdx() + 1} ({atom.GetSymbol()}) has too many bonds") from error
    except Chem.MolSanitizeException as error:
        raise RxnlensError("an aromatic ring cannot be given double bonds: is an [nH] missing?") from error
    except RuntimeError as error:  # RDKit's own checks, on a count or a charge out of all range
        raise RxnlensError("no molecule can have these atoms and bonds") from error


def _with_header(text: str) -> str:
    """Pasting often drops or adds empty lines above the counts line, which must be the fourth."""
    lines = text.splitlines()
    counts = next((number for number, line in enumerate(lines) if re.search(r"V[23]000\s*$", line)), 3)
    return "\n".join([*["", "", "", *lines[:counts]][-3:], *lines[counts:], ""])


def _read_smiles(text: str) -> Chem.Mol | None:
    if ">" in text.replace("->", ""):
        raise RxnlensError("this is a reaction: give one molecule")
    rules = Chem.SmilesParserParams()
    rules.sanitize, rules.removeHs, rules.parseName = False, False, False
    mol = Chem.MolFromSmiles(text, rules) if text.isascii() else None
    for atom in mol.GetAtoms() if mol else ():
        number = atom.GetAtomMapNum() or atom.GetIsotope()
        atom.SetAtomMapNum(0)
        if not atom.GetAtomicNum():
            name = molfile.generic_name(atom).removeprefix("_")
            atom.ClearProp("dummyLabel")
            molfile.set_generic_name(atom, f"R{number}" if number and name == "*" else name)
    return mol


def structure_from_molecule(mol: Chem.Mol) -> Structure:
    """Of a copy; coordinates are kept, or made. Raises RDKit's error if the molecule is impossible."""
    mol = Chem.Mol(mol)
    molfile.perceive(mol)
    return molfile.write(mol)


def molecule_of(structure: Structure) -> Chem.Mol:
    """With coordinates and superatoms; `molfile.generic_name` gives a generic atom's name. Empty if none was read."""
    with rdBase.BlockLogs():
        mol = molfile.read(structure.molblock) if structure.molblock else _read_smiles(structure.smiles)
    if mol is None:
        raise RxnlensError("the structure's molfile is damaged")
    if not structure.molblock:
        for atom, name in zip(molfile.generic_atoms(mol), structure.generic_names, strict=False):
            molfile.set_generic_name(atom, name)
    molfile.perceive(mol)
    if not mol.GetNumConformers():
        rdDepictor.Compute2DCoords(mol)
    return molfile.without_hydrogens(mol)


def drawing_from_molecule(mol: Chem.Mol, bond_length: float = 25.0) -> Drawing:
    """Every atom spelt out, in the molecule's layout if it has one, with y growing downwards from 0."""
    mol = Chem.Mol(mol)
    if not mol.GetNumAtoms():
        return Drawing()
    if not mol.GetNumConformers():
        rdDepictor.Compute2DCoords(mol)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    Chem.WedgeMolBonds(mol, mol.GetConformer())
    points = mol.GetConformer().GetPositions()[:, :2] * (1, -1)
    lengths = [np.linalg.norm(points[b.GetBeginAtomIdx()] - points[b.GetEndAtomIdx()]) for b in mol.GetBonds()]
    points = (points - points.min(axis=0)) * bond_length / (float(np.median(lengths) if lengths else 1.5) or 1.5)
    atoms = [
        Atom(float(x), float(y), _label(atom), atom.GetFormalCharge())
        for atom, (x, y) in zip(mol.GetAtoms(), points, strict=True)
    ]
    wavy = _wavy_bonds(mol)
    bonds = [
        Bond(b.GetBeginAtomIdx(), b.GetEndAtomIdx(), BondKind.WAVY if b.GetIdx() in wavy else bond_kind(b))
        for b in mol.GetBonds()
    ]
    return Drawing(tuple(atoms), tuple(bonds))


def bond_kind(bond: Chem.Bond) -> BondKind:
    return _ORDERS.get(bond.GetBondType()) or _WEDGES.get(bond.GetBondDir(), BondKind.SINGLE)


def _wavy_bonds(mol: Chem.Mol) -> set[int]:
    """One beside each double bond whose geometry is open, since a straight one would settle it."""
    wavy = set()
    for element in Chem.FindPotentialStereo(mol):
        if element.type == Chem.StereoType.Bond_Double and element.specified != Chem.StereoSpecified.Specified:
            double = mol.GetBondWithIdx(element.centeredOn)
            beside = [bond for atom in (double.GetBeginAtom(), double.GetEndAtom()) for bond in atom.GetBonds()]
            plain = [bond for bond in beside if bond_kind(bond) is BondKind.SINGLE]
            if plain:
                wavy.add(min(plain, key=_stereo_at_ends).GetIdx())
    return wavy


def _stereo_at_ends(bond: Chem.Bond) -> int:
    ends = (bond.GetBeginAtom(), bond.GetEndAtom())
    centres = sum(atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED for atom in ends)
    return centres + 2 * sum(b.GetStereo() > Chem.BondStereo.STEREOANY for atom in ends for b in atom.GetBonds())


def _label(atom: Chem.Atom) -> str:
    if not atom.GetAtomicNum():
        return molfile.generic_name(atom)
    radical = "·" * (atom.GetNumRadicalElectrons() == 1 and atom.GetSymbol() not in METALS)
    if atom.GetAtomicNum() == 6 and atom.GetDegree() and not atom.GetIsotope():
        return radical
    if (atom.GetAtomicNum(), atom.GetIsotope()) == (1, 2):
        return "D"
    hydrogens = {0: "", 1: "H"}.get(atom.GetTotalNumHs(), f"H{atom.GetTotalNumHs()}")
    return f"{atom.GetIsotope() or ''}{atom.GetSymbol()}{hydrogens}{radical}"
