import cmath
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indigo import Indigo
from rdkit import Chem
from rdkit.Chem import rdDepictor
from rdkit.Chem.rdEnumerateStereoisomers import StereoisomerEnumerator

from rxnlens.engine.chemistry.build import (
    drawing_from_molecule,
    molecule_of,
    structure_from_drawing,
    structure_from_text,
)
from rxnlens.engine.chemistry.molfile import generic_atoms, generic_name
from rxnlens.engine.drawing import CUT, IN_RING, Atom, Bond, BondKind, Drawing
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.geometry import Box


def sketch(skeleton, labels=None, kinds=None, charges=None):
    """The layout and bonds of any SMILES, possible or not. Hydrogens and signs are drawn only where asked for."""
    mol = Chem.MolFromSmiles(skeleton, sanitize=False)
    mol.UpdatePropertyCache(strict=False)
    rdDepictor.Compute2DCoords(mol)
    atoms = [
        Atom(20 * x, -20 * y, (labels or {}).get(i, "" if symbol == "C" else symbol), (charges or {}).get(i, 0))
        for i, (x, y, _) in enumerate(mol.GetConformer().GetPositions())
        for symbol in [mol.GetAtomWithIdx(i).GetSymbol()]
    ]
    bonds = {
        frozenset(ends): Bond(*ends, BondKind(bond.GetBondType().name.lower()))
        for bond in mol.GetBonds()
        for ends in [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())]
    }
    bonds |= {frozenset(ends): Bond(*ends, BondKind(kind)) for ends, kind in (kinds or {}).items()}
    return Drawing(tuple(atoms), tuple(bonds.values()))


def read(drawing):
    """The SMILES, once the molfile is seen to hold the same molecule."""
    structure = structure_from_drawing(drawing)
    smiles = Chem.CanonSmiles(structure.smiles)
    assert Chem.CanonSmiles(Chem.MolToSmiles(molecule_of(structure))) == smiles
    return smiles


@pytest.mark.parametrize(
    ("drawing", "smiles"),
    [
        (sketch("CN(=O)=O"), "C[N+](=O)[O-]"),
        (sketch("CN(=O)O"), "C[N+](=O)[O-]"),
        (sketch("CN(=O)O", charges={1: 1}), "C[N+](=O)[O-]"),
        (sketch("CN(=O)->O"), "C[N+](=O)[O-]"),
        (sketch("CN(C)(C)O"), "C[N+](C)(C)[O-]"),
        (sketch("CS(C)->O"), "CS(C)=O"),
        (sketch("CN=N=N"), "CN=[N+]=[N-]"),
        (sketch("CN=N#N"), "CN=[N+]=[N-]"),
        (sketch("CN(C)(C)C.Cl"), "C[N+](C)(C)C.[Cl-]"),
        (sketch("CC(=O)O.[Na]", charges={3: -1}), "CC(=O)[O-].[Na+]"),
        (sketch("CN.Cl", {2: "HCl"}), "CN.Cl"),
        (sketch("CN", {1: "NH3+"}, charges={1: 1}), "C[NH3+]"),
        (sketch("CN(C)(C)->B", {4: "BH3"}), "C[N+](C)(C)[BH3-]"),
        (sketch("Cl[Pd]P", {2: "PMe3"}), "Cl[Pd]<-P(C)(C)C"),
        (sketch("CCC", {1: "·"}), "C[CH]C"),
        (sketch("C=C=C", {1: "·"}), "C=C=C"),
        (sketch("CCO", {1: "( )3"}), "CCCCO"),
        (sketch("CCO", {0: CUT}), "*CO"),
        (sketch("c1ccccc1"), "c1ccccc1"),
        (sketch("c1ccnc1"), "c1cc[nH]c1"),
        (sketch("c1ccc2nccc2c1"), "c1ccc2[nH]ccc2c1"),
        (sketch("c1cncn1", {4: "NH"}), "c1cnc[nH]1"),
        (sketch("O=c1ccccn1"), "O=c1cccc[nH]1"),
        (sketch("On1ccccc1"), "[O-][n+]1ccccc1"),
        (
            sketch("OC=CC=O.[H]", kinds={(0, 5): "single", (4, 5): "dashed", (1, 2): "double", (0, 1): "wavy"}),
            "OC=CC=O",
        ),
    ],
)
def test_notations_are_read_as_a_chemist_reads_them(drawing, smiles):
    assert read(drawing) == Chem.CanonSmiles(smiles)
    assert not structure_from_drawing(drawing).problems


def test_wedge_and_hash_give_the_two_enantiomers_from_either_end():
    def alanine(ends, kind):
        return read(sketch("CC(N)C", {3: "CO2H"}, {ends: kind}))

    up, down = alanine((1, 3), "wedge"), alanine((1, 3), "hash")
    assert {up, down} == {Chem.CanonSmiles("C[C@H](N)C(=O)O"), Chem.CanonSmiles("C[C@@H](N)C(=O)O")}
    assert alanine((3, 1), "wedge") == alanine((3, 1), "bold") == up
    assert alanine((3, 1), "hash") == alanine((1, 3), "dashed") == down
    assert "@" not in alanine((1, 3), "wavy")


def test_wedge_to_a_drawn_hydrogen():
    drawing = Drawing(
        (Atom(0, 0), Atom(0, -25, "NH2"), Atom(-25, 0), Atom(25, 0, "CO2H"), Atom(0, 25, "H")),
        (Bond(0, 1, BondKind.WEDGE), Bond(0, 2), Bond(0, 3), Bond(0, 4, BondKind.WEDGE)),
    )
    # A Fischer projection turned by a quarter: the wedges point up and down, and NH2, CO2H, CH3 run clockwise.
    assert read(drawing) == Chem.CanonSmiles("[H][C@](N)(C)C(=O)O")


def test_geometry_is_taken_from_the_places_unless_a_bond_is_wavy_or_in_line():
    def butene(y, kind=BondKind.SINGLE):
        atoms = (Atom(0, 20), Atom(15, 0), Atom(40, 0), Atom(55, y))
        return read(Drawing(atoms, (Bond(0, 1), Bond(1, 2, BondKind.DOUBLE), Bond(2, 3, kind))))

    assert [butene(20), butene(-20), butene(0), butene(20, BondKind.WAVY)] == [r"C/C=C\C", "C/C=C/C", "CC=CC", "CC=CC"]


GLUCOSE = Chem.CanonSmiles("OC[C@H]1O[C@@H](O)[C@H](O)[C@@H](O)[C@@H]1O")  # beta-D-glucopyranose


def pyranose(ring, stems, kinds=("single",) * 6):
    """C1 to C5 and O, and where the substituent of each carbon lies from it."""
    atoms = [Atom(x, y, "O" if index == 5 else "") for index, (x, y) in enumerate(ring)]
    atoms += [
        Atom(x + dx, y + dy, label)
        for (x, y), (dx, dy), label in zip(ring, stems, ["OH"] * 4 + ["CH2OH"], strict=False)
    ]
    bonds = [Bond(*((i, (i + 1) % 6) if i < 2 else ((i + 1) % 6, i)), BondKind(kind)) for i, kind in enumerate(kinds)]
    return Drawing(tuple(atoms), (*bonds, *(Bond(i, i + 6) for i in range(5))))


def test_haworth_projection():
    ring = [(80, 0), (60, 20), (20, 20), (0, 0), (20, -20), (60, -20)]
    stems = [(0, -20), (0, 20), (0, -15), (0, 20), (0, -20)]
    assert read(pyranose(ring, stems, ("wedge", "bold", "wedge", "single", "single", "single"))) == GLUCOSE
    assert read(pyranose(ring, stems)) == GLUCOSE


def test_chair():
    ring = [(72, 22), (48, 15), (12, 22), (0, 0), (24, 7), (60, 0)]
    assert read(pyranose(ring, [(24, -7), (14, 20), (-24, -7), (-24, 7), (-14, -20)])) == GLUCOSE


def test_thick_near_edge_alone_gives_no_stereocentre():
    assert "@" not in read(sketch("CC1CCCCC1O", kinds={(1, 6): "bold", (2, 1): "wedge", (5, 6): "wedge"}))


def test_bond_into_a_ring_takes_the_nearest_free_position_and_is_marked():
    ring = [Atom(25 * (p := cmath.rect(1, k * cmath.pi / 3)).real, 25 * p.imag) for k in range(6)]
    atoms = (*ring, Atom(-50, 0, "OH"), Atom(0, 0, IN_RING), Atom(45, 5, "R"))
    bonds = (*(Bond(k, (k + 1) % 6, BondKind.AROMATIC) for k in range(6)), Bond(3, 6), Bond(7, 8))
    structure = structure_from_drawing(Drawing(atoms, bonds))
    assert (structure.smiles, structure.generic_names, structure.problems[0].atom) == ("*c1ccc(O)cc1", ("R",), 7)


def test_five_bonds_at_carbon_lose_the_least_certain_and_are_marked():
    drawing = sketch("C(F)(F)(F)(F)Cl")
    drawing = replace(drawing, bonds=(replace(drawing.bonds[0], confidence=0.4), *drawing.bonds[1:]))
    structure = structure_from_drawing(drawing)
    assert "FC(F)(F)Cl" in structure.smiles
    assert (structure.problems[0].atom, structure.confidence) == (0, 0.4)


def test_branch_meets_the_letter_that_it_points_at():
    box = Box(0, -6, 75, 6)
    atoms = [Atom(x, 0, "CH2CHCH2O", box=box) for x in (4, 27, 71)] + [
        Atom(-25, 0, "F"),
        Atom(27, 25, "Cl"),
        Atom(100, 0),
    ]
    assert read(Drawing(tuple(atoms), (Bond(0, 3), Bond(1, 4), Bond(2, 5)))) == Chem.CanonSmiles("FCC(Cl)COC")


def test_molfile_keeps_layout_superatoms_and_names():
    atoms = (Atom(0, 0), Atom(0, -50, "OTBS"), Atom(-43, 25, "R1"), Atom(43, 25, "Ar"))
    structure = structure_from_drawing(Drawing(atoms, (Bond(0, 1, BondKind.WEDGE), Bond(0, 2), Bond(0, 3))))
    mol = molecule_of(structure)
    centre, oxygen = mol.GetConformer().GetPositions()[:2]
    assert (oxygen - centre).round(1).tolist() == [0, 1.5, 0]
    assert [group.GetProp("LABEL") for group in Chem.GetMolSubstanceGroups(mol)] == ["OTBS"]
    assert [generic_name(atom) for atom in generic_atoms(mol)] == ["R1", "Ar"]
    assert "@" in structure.smiles
    assert structure_from_text(structure.molblock).smiles == structure.smiles
    other = Indigo().loadMolecule(structure.molblock)
    assert (other.countSuperatoms(), other.countRSites(), other.countStereocenters()) == (1, 1, 1)


def test_names_survive_a_dative_bond():
    structure = structure_from_drawing(sketch("*P(C)(C)->[Pd]", {0: "Ar"}))
    assert structure_from_text(structure.molblock).generic_names == ("Ar",)


@pytest.mark.parametrize(("text", "names"), [("[*:1]CO", ("R1",)), ("*CO |$Ar;;$|", ("Ar",)), (" *CO\n", ("*",))])
def test_smiles_with_a_generic_group(text, names):
    structure = structure_from_text(text)
    assert (structure.smiles, structure.generic_names, structure.confidence) == ("*CO", names, 1)


@pytest.mark.parametrize("change", [str.strip, lambda text: "\n\n" + text, lambda text: text.replace("\n", "\r\n")])
def test_pasted_molfile(change):
    assert structure_from_text(change(structure_from_text("C[C@H](N)O").molblock)).smiles == "C[C@H](N)O"


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "no SMILES"), ("C(", "not a SMILES"), ("CC O", "not a SMILES"), ("CC>>CO", "reaction"), ("CF(C)C", "atom 2"),
     ("c1ccnc1", "nH"), ("x\nM  END", "molfile")],
)  # fmt: skip
def test_bad_text_says_what_is_wrong(text, words):
    with pytest.raises(RxnlensError, match=words):
        structure_from_text(text)


PIECES = ["C", "C(C)", "C(O)", "N", "C(=O)", "C=C", "c1ccc(cc1)", "C1CCC(O1)", "[N+](C)(C)", "S(=O)", "C(F)([2H])"]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5), st.integers(0, 63), st.floats(0, 6.3))
def test_a_molecule_comes_back_from_its_drawing_at_any_angle(pieces, isomer, angle):
    isomers = list(StereoisomerEnumerator(Chem.MolFromSmiles("Cl" + "".join(pieces) + "Br")))
    smiles = Chem.MolToSmiles(isomers[isomer % len(isomers)])
    drawing = drawing_from_molecule(Chem.MolFromSmiles(smiles))
    places = [complex(atom.x, atom.y) * cmath.rect(3, angle) for atom in drawing.atoms]
    atoms = tuple(replace(atom, x=p.real, y=p.imag) for atom, p in zip(drawing.atoms, places, strict=True))
    assert read(Drawing(atoms, drawing.bonds)) == Chem.CanonSmiles(smiles)


LABELS = [
    "",
    "",
    "",
    "N",
    "O",
    "H",
    "OMe",
    "R",
    "Pd",
    "Na",
    "S",
    "Cl",
    "CONH",
    "(CH2)3",
    "?!",
    "Ph",
    CUT,
    IN_RING,
    "Fc",
]
ATOMS = st.builds(
    Atom, st.integers(0, 80), st.integers(0, 80), st.sampled_from(LABELS), st.sampled_from([0, 0, 0, 1, -1])
)
BONDS = st.builds(Bond, st.integers(0, 6), st.integers(0, 6), st.sampled_from([*BondKind, *[BondKind.SINGLE] * 6]))


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(ATOMS, min_size=1, max_size=7), st.lists(BONDS, max_size=10))
def test_any_drawing_gives_one_valid_molecule_or_a_problem(atoms, bonds):
    drawing = Drawing(tuple(atoms), tuple(bonds))
    structure = structure_from_drawing(drawing)
    assert read(drawing) if structure.smiles else structure.problems
    assert all(0 <= problem.atom < len(atoms) for problem in structure.problems if problem.atom is not None)
