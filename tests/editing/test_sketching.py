import pytest
from drawn_paper import molecule
from rdkit import Chem

from rxnlens.engine.document import Item, Kind
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.editing import sketching, structures
from rxnlens.engine.geometry import Box

BUTANOL = molecule(1, "CCC(C)O", 50, 50).structure.drawing  # atoms and bonds in the order of the SMILES


@pytest.mark.parametrize(
    ("edit", "smiles"),
    [
        (lambda d: sketching.set_label(d, 4, "OTs"), "CCC(C)OS(=O)(=O)c1ccc(C)cc1"),
        (lambda d: sketching.set_label(d, 4, "C"), "CCC(C)C"),
        (lambda d: sketching.set_charge(sketching.set_label(d, 4, "O"), 4, -1), "CCC(C)[O-]"),
        (lambda d: sketching.cycle_order(d, 0), "C=CC(C)O"),
        (lambda d: sketching.add_bond(d, 0, 3), "OC1CCC1"),
        (lambda d: sketching.add_bond(d, 1, 0), "C=CC(C)O"),
        (lambda d: sketching.add_bond(d, 0, (0.0, 0.0)), "CCCC(C)O"),
        (lambda d: sketching.delete_atom(d, 1), "CCO"),
        (lambda d: sketching.delete_bond(d, 0), "CC(C)O"),
    ],
)
def test_edits_of_a_drawing(edit, smiles):
    assert structures.redrawn(edit(BUTANOL)).smiles == Chem.CanonSmiles(smiles)


def test_a_wedge_and_a_hash_give_the_two_enantiomers():
    wedged = sketching.cycle_wedge(BUTANOL, 3)
    both = {structures.redrawn(each).smiles for each in (wedged, sketching.cycle_wedge(wedged, 3))}
    assert both == {"CC[C@H](C)O", "CC[C@@H](C)O"}


def test_a_doubt_outlasts_a_correction_elsewhere():
    drawing = molecule(1, "CCO", 50, 50, unsure="OH").structure.drawing
    assert structures.redrawn(sketching.set_label(drawing, 0, "Cl")).confidence == 0.6
    assert structures.redrawn(sketching.set_label(drawing, 2, "Cl")).confidence == 1


@pytest.mark.parametrize("smiles", ["C[C@H](N)C(=O)[O-].[Na+]", "C/C=C\\c1ccccc1", "O"])
def test_a_typed_structure_becomes_the_same_drawing_inside_its_box(smiles):
    item = Item(1, Kind.MOLECULE, Box(10, 20, 90, 60), structure=structures.typed(smiles))
    drawing = structures.editable_drawing(item)
    assert structures.redrawn(drawing).smiles == item.structure.smiles
    assert all(item.box.contains((atom.x, atom.y)) for atom in drawing.atoms)


@pytest.mark.parametrize("typed", ["OTBS", "OH"])
def test_typing_one_of_two_labels_that_were_read_as_one_parts_them(typed):
    box = Box(-4, -20, 40, -10)
    atoms = Atom(0, 0), Atom(30, 0), Atom(0, -15, "OTBSOH", box=box), Atom(30, -15, "OTBSOH", box=box)
    drawing = sketching.set_label(Drawing(atoms, (Bond(0, 1), Bond(0, 2), Bond(1, 3))), 2, typed)
    assert structures.redrawn(drawing).smiles == Chem.CanonSmiles("OCCO[Si](C)(C)C(C)(C)C")


def test_a_new_wedge_starts_at_the_stereocentre():
    turned = sketching.set_bond(BUTANOL, 3, BondKind.SINGLE, turn=True)
    assert sketching.cycle_wedge(turned, 3) == sketching.cycle_wedge(BUTANOL, 3)
