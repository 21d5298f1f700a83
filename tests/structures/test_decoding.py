import itertools
import re

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from rxnlens.engine.chemistry.build import drawing_from_molecule, structure_from_drawing
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.beside import drop_unprinted_signs
from rxnlens.engine.structures.blots import Blots
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.pairs import STRIDE, taps
from rxnlens.engine.structures.strays import without_strays
from rxnlens.engine.structures.valence import ORDERS, choose_bonds
from rxnlens.engine.structures.vocabulary import ATOM_CLASSES, BOND_CLASSES, REVERSED, atom_class
from rxnlens.engine.text.lines import ALPHABET, best_spelling, spellings

seeded = settings(derandomize=True, max_examples=40, deadline=None)
seeds = st.integers(0, 10**6).map(np.random.default_rng)


@seeded
@given(st.floats(2, 37), st.floats(2, 29))
def test_sampling_a_map_of_places_gives_the_place(x, y):
    rows, columns = np.divmod(np.arange(8 * 10), 10)
    cells, weights = taps(np.array([complex(x, y)]), 8, 10)
    assert (((columns + 0.5 + 1j * (rows + 0.5)) * STRIDE)[cells] * weights).sum() == pytest.approx(complex(x, y))


@seeded
@given(seeds)
def test_prefix_search_agrees_with_summing_every_path(rng):
    symbols = [ALPHABET.index(char) for char in ("", "C", "l")]
    chances = np.zeros((4, len(ALPHABET)))
    chances[:, symbols] = rng.dirichlet([1, 1, 1], 4) * 0.97 + 0.01
    expected = {}
    for path in itertools.product(symbols, repeat=4):
        text = "".join(ALPHABET[symbol] for symbol, _ in itertools.groupby(path))
        expected[text] = expected.get(text, 0) + chances[range(4), path].prod()
    assert {line.text: line.confidence for line in spellings(chances, 99)} == pytest.approx(expected)


@seeded
@given(seeds)
def test_no_carbon_is_left_with_five_bonds_while_there_is_doubt(rng):
    pairs = np.array(list(itertools.combinations(range(7), 2)))
    classes = np.eye(len(ATOM_CLASSES))[[0] * 7]
    bonds = rng.dirichlet(np.ones(len(BOND_CLASSES)) * 3, len(pairs))
    look = Look(24, None, None, classes, None, None, pairs, bonds, None, None, None)
    assert np.bincount(pairs.ravel(), np.repeat(ORDERS[choose_bonds(look)], 2)).max() <= 4


def test_only_directed_bonds_change_when_reversed():
    changed = {BOND_CLASSES[index][0] for index, other in enumerate(REVERSED) if index != other}
    assert changed == {BondKind.WEDGE, BondKind.HASH, BondKind.DATIVE}


@pytest.mark.parametrize(("label", "kind"), [("H2N", "N"), ("OH", "O"), ("H", "H"), ("HCl", "?"), ("OMe", "?")])
def test_an_element_with_hydrogens_is_that_element(label, kind):
    assert atom_class(label) == kind


def chain(labels, brackets=None):
    atoms = tuple(Atom(100 + 22 * index, 100 + 12 * (index % 2), label) for index, label in enumerate(labels))
    return Drawing(atoms, tuple(Bond(i, i + 1, bracket=(brackets or {}).get(i)) for i in range(len(labels) - 1)))


@seeded
@given(st.integers(1, 20))
def test_a_bracketed_unit_is_repeated(count):
    structure = structure_from_drawing(chain(["Br", "", "", "O", ""], {0: "", 3: str(count)}))
    assert (structure.smiles, structure.problems) == (Chem.CanonSmiles("Br" + "CCO" * count + "C"), ())


@pytest.mark.parametrize("brackets", [{0: "", 1: "n"}, {0: "", 1: ""}, {1: "4"}, {0: "", 1: "99"}])
def test_a_repeat_that_cannot_be_written_out_is_marked(brackets):
    structure = structure_from_drawing(chain(["Br", "", "Cl"], brackets))
    assert structure.smiles == "ClCBr"
    assert re.search("brackets.*shown once", structure.problems[0].message)


@pytest.mark.parametrize(
    ("end", "word", "smiles"),
    [
        ("NH3+", "Cl-", "CC[NH3+].[Cl-]"),
        ("NH3+", "Na+", "CC[NH3+]"),
        ("NH2", "Cl-", "CCN"),
        ("NH2", "I", "CCN"),
        ("NH2", "HCl", "CCN.Cl"),
        ("NH2", "THF", "CCN"),
    ],
)
def test_a_word_beside_a_molecule_is_kept_only_as_its_salt(end, word, smiles):
    drawing = chain(["", "", end])
    drawing = Drawing((*drawing.atoms, Atom(200, 200, word, box=Box(190, 195, 210, 205))), drawing.bonds)
    assert structure_from_drawing(without_strays(drawing, Box(0, 0, 300, 300), 24)[0]).smiles == smiles


def test_an_even_hash_read_backwards_still_gives_the_real_centre_its_configuration():
    smiles = Chem.CanonSmiles("C[C@H](N)C1CC1")
    flat = drawing_from_molecule(Chem.MolFromSmiles("CC(N)C1CC1"))
    found = set()
    for begin, end in ((1, 3), (3, 1)):
        bonds = tuple(Bond(begin, end, BondKind.HASH) if {b.begin, b.end} == {1, 3} else b for b in flat.bonds)
        found.add(structure_from_drawing(Drawing(flat.atoms, bonds)).smiles)
    assert found in ({smiles}, {Chem.CanonSmiles(smiles.replace("@", "@@").replace("@@@@", "@"))})


def test_a_bold_bond_in_a_macrocycle_is_a_wedge():
    flat = drawing_from_molecule(Chem.MolFromSmiles("CC1OC(=O)CCCCCCCC1"))
    bold, wedge = (
        structure_from_drawing(Drawing(flat.atoms, (flat.bonds[0], Bond(1, 2, kind), *flat.bonds[2:]))).smiles
        for kind in (BondKind.BOLD, BondKind.WEDGE)
    )
    assert bold == wedge
    assert "@" in bold


def test_a_letter_that_was_nearly_read_lowers_a_lines_confidence():
    frames = [{"B": 1}, {"B": 0.4, "": 0.6}, {"": 1}, {"t": 0.3, "": 0.7}, {"": 1}, {"u": 1}]
    line = best_spelling(np.array([[frame.get(symbol, 0) for symbol in ALPHABET] for frame in frames]))
    assert (line.text, line.confidence) == ("Bu", pytest.approx(0.7))


def marks(*lines, rings=()):
    ink = np.zeros((200, 200), np.uint8)
    for start, end in lines:
        cv2.line(ink, start, end, 255, 2)
    for centre in rings:
        cv2.circle(ink, centre, 9, 255, 2)
    blots = Blots(ink)
    return blots, np.ones(len(blots.boxes), bool)


def test_a_line_that_leads_away_from_an_atom_is_noticed():
    blots, free = marks(((60, 60), (85, 85)))
    assert blots.pointed_at(np.array([50 + 50j, 95 + 60j, 10 + 10j]), free, 50).tolist() == [True, False, False]


@pytest.mark.parametrize(("lines", "charge"), [([], 0), ([((64, 38), (72, 38))], -1)])
def test_an_oxygen_keeps_its_minus_only_if_one_is_printed(lines, charge):
    blots, free = marks(*lines, rings=[(50, 50)])
    atoms = [Atom(50, 50, "O", -1)]
    drop_unprinted_signs(atoms, free, blots, 40)
    assert atoms[0].charge == charge
