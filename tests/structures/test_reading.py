"""The shipped weights, on pictures whose answers are known."""

import cv2
import numpy as np
import pytest
from molecule_pictures import by_rdkit, by_us
from PIL import Image, ImageOps
from rdkit import Chem

from rxnlens.engine.document import SURE
from rxnlens.engine.ink import to_ink
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.engine.text.lines import LineReader
from rxnlens.training.drawing.lettering import Pen, line_picture, paste, plain

ASPIRIN = "CC(=O)Oc1ccccc1C(=O)O"


@pytest.fixture(scope="module")
def reader():
    return StructureReader()


@pytest.mark.parametrize(
    "smiles",
    [
        ASPIRIN,
        "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
        "C[C@H](N)C(=O)O",
        "C[C@@H](N)C(=O)O",
        "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1O",
        "O=C/C=C/c1ccc(Cl)cc1",
        "OC/C=C\\c1ccc(Br)cc1",
        "N#Cc1ccc([N+](=O)[O-])cc1F",
        "CS(=O)(=O)Nc1ccncc1",
    ],
)
def test_another_programs_drawing_is_read(reader, smiles):
    structure = reader.read(to_ink(by_rdkit(smiles)))
    assert structure.smiles == Chem.CanonSmiles(smiles)
    assert Chem.MolToSmiles(Chem.MolFromMolBlock(structure.molblock)) == structure.smiles


@pytest.mark.parametrize("bond", [18, 30, 120])
def test_the_size_of_the_picture_does_not_matter(reader, bond):
    assert reader.read(to_ink(by_rdkit(ASPIRIN, bond))).smiles == Chem.CanonSmiles(ASPIRIN)


def test_dark_mode_reads_the_same(reader):
    dark = ImageOps.invert(Image.fromarray(255 - by_us(ASPIRIN)))
    assert reader.read(to_ink(dark)).smiles == Chem.CanonSmiles(ASPIRIN)


@pytest.mark.parametrize(
    ("pieces", "group"),
    [
        (("O", "TBS"), "O[Si](C)(C)C(C)(C)C"),
        (("C", "O_{2}", "Me"), "C(=O)OC"),
        (("N", "H", "Boc"), "NC(=O)OC(C)(C)C"),
        (("O", "CH_{2}", "C", "O_{2}", "H"), "OCC(=O)O"),
    ],
)
def test_abbreviations_are_read_in_both_directions(reader, pieces, group):
    ink = by_us("[U]c1ccc([U])cc1", U=pieces)
    assert reader.read(ink).smiles == Chem.CanonSmiles(f"c1cc({group})ccc1{group}")


def test_generic_groups_keep_their_names(reader):
    structure = reader.read(by_us("[U]C(=O)N[W]", U=("R^{1}",), W=("Ar",)))
    assert structure.smiles == Chem.CanonSmiles("*C(=O)N*")
    assert sorted(structure.generic_names) == ["Ar", "R1"]


def test_an_unknown_label_is_kept_and_marked(reader):
    structure = reader.read(by_us("[U]c1ccccc1", U=("Qxz",)))
    assert structure.generic_names == ("Qxz",)
    assert structure.problems
    assert structure.confidence < SURE


def test_a_salt_written_beside_the_molecule_belongs_to_it_and_its_number_does_not(reader):
    ink = np.pad(by_us("NCCc1ccccc1"), ((0, 60), (0, 120)))
    paste(ink, line_picture("·HCl", Pen("helv", 32)), ink.shape[1] - 100, 40)
    paste(ink, line_picture("12b", Pen("hebo", 32)), 100, ink.shape[0] - 40)
    assert reader.read(ink).smiles == Chem.CanonSmiles("Cl.NCCc1ccccc1")


def test_repeat_brackets_are_written_out(reader):
    def bracket(sketch):
        middle = max(sketch.nodes[2:4], key=lambda node: node.at.imag)  # where the count has room below
        opening, closing = sorted(middle.links, key=lambda link: link.other(middle).at.real)
        opening.encloses = closing.encloses = middle
        closing.repeats = "6"

    assert reader.read(by_us("OCCCCBr", bracket)).smiles == Chem.CanonSmiles("OCCCCCCCCCBr")


def test_a_molecule_may_be_only_a_line_of_text(reader):
    ink = np.pad(line_picture("PhCH_{2}CO_{2}Et", Pen("helv", 32)), 10)
    assert reader.read(ink).smiles == Chem.CanonSmiles("CCOC(=O)Cc1ccccc1")


def test_atoms_are_placed_where_they_are_drawn(reader):
    ink = np.pad(by_us("C1CCCCC1"), ((200, 0), (300, 0)))
    atoms = reader.read(ink).drawing.atoms
    assert len(atoms) == 6
    assert all(ink[int(a.y) - 3 : int(a.y) + 4, int(a.x) - 3 : int(a.x) + 4].any() for a in atoms)


@pytest.mark.parametrize(
    "ink",
    [
        np.zeros((200, 300), np.uint8),
        np.full((1, 1), 255, np.uint8),
        np.random.default_rng(0).integers(0, 256, (200, 300), np.uint8),
        np.pad(line_picture("Results and discussion", Pen("tiro", 30)), 20),
    ],
    ids=["blank", "pixel", "noise", "heading"],
)
def test_a_picture_of_no_molecule_gets_no_smiles(reader, ink):
    structure = reader.read(ink)
    assert (structure.smiles, structure.confidence) == ("", 0)


@pytest.mark.parametrize("markup", ["PCC, CH_{2}Cl_{2}", "Pd(PPh_{3})_{4} (5 mol%)", "80 °C, 12 h", "3a"])
@pytest.mark.parametrize("face", ["helv", "tiro"])
def test_conditions_come_out_as_typed(markup, face):
    (line,) = LineReader(Runtime()).read([line_picture(markup, Pen(face, 28))])
    assert line.text.replace(" ", "") == plain(markup).replace(" ", "")


def test_labels_that_nearly_touch_stay_apart(reader):
    def stand_upright(sketch):
        zigzag = [0, 1, 3, 4, 6]
        for step, index in enumerate(zigzag):
            sketch.nodes[index].at = complex(0.87 * step, -0.5 * (step % 2))
        for label, carbon in ((2, 1), (5, 4)):
            sketch.nodes[label].at = sketch.nodes[carbon].at - 1j
        sketch.nodes[2].tokens, sketch.nodes[2].hydrogens = ("OTBS",), 0
        sketch.nodes[5].tokens, sketch.nodes[5].hydrogens = ("OH",), 0
        for node in sketch.nodes:
            node.at = complex(node.at.real * 1.17, node.at.imag)

    expected = Chem.CanonSmiles("CC(O[Si](C)(C)C(C)(C)C)CC(O)C")
    assert reader.read(by_us("CC(O)CC(O)C", stand_upright)).smiles == expected


def test_an_open_stereocentre_among_drawn_ones_is_never_sure(reader):
    partly, wholly = (reader.read(by_us(smiles)) for smiles in ("CC[C@H](O)CC(C)N", "CC[C@H](O)C[C@H](C)N"))
    assert partly.confidence < SURE
    assert ["no wedge" in problem.message for problem in partly.problems + wholly.problems] == [True]


def test_the_end_of_an_arrow_at_the_edge_is_no_charge(reader):
    ink = by_us("O=C1CCCC1")
    column = np.flatnonzero(ink.any(0))[-1]
    row = int(np.flatnonzero(ink[:, column]).mean())
    ink = np.pad(ink[:, : column + 1], ((0, 0), (0, 22)))
    ink[row - 1 : row + 1, -10:] = 255
    assert reader.read(ink).smiles == "O=C1CCCC1"


def test_a_bare_line_is_no_sure_molecule(reader):
    ink = np.zeros((80, 80), np.uint8)
    cv2.line(ink, (20, 60), (55, 20), 255, 2)
    assert reader.read(ink).confidence < SURE
