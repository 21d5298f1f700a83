"""From files that are drawn here to their reactions, with the shipped weights."""

import io
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np
import pymupdf
import pytest
from as_brought import RESHAPED
from PIL import Image, ImageOps
from rdkit import Chem
from reaction_contents import contents

from rxnlens.engine.boxes.detector import Detector
from rxnlens.engine.boxes.graph_check import split_at_label
from rxnlens.engine.boxes.strokes import Piece
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Role
from rxnlens.engine.drawing import Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.pipeline import Engine
from rxnlens.training.sample import Scheme

SAMPLE = files("rxnlens.desktop") / "sample.png"
NITRO, AMINE = "Clc1ccc(cc1)-c1ccccc1[N+](=O)[O-]", "Clc1ccc(cc1)-c1ccccc1N"
OXIDATION = [[["OCc1ccccc1"], ["PCC"], ["O=Cc1ccccc1"]]]
PROSE = "The alcohol was stirred with the oxidant until none of it was left, and the mixture was then filtered. " * 5


@pytest.fixture(scope="module")
def engine():
    return Engine()


@cache
def oxidation():
    scheme = Scheme(16, 5)
    scheme.molecule("OCc1ccccc1", (2.9, 2.3))
    scheme.arrow((6.3, 2.3), (9.7, 2.3))
    scheme.text("PCC", (7.9, 1.7))
    scheme.molecule("O=Cc1ccccc1", (12.8, 2.3))
    return scheme.picture()


def extracted(engine, tmp_path, picture):
    picture.save(tmp_path / "a.png")
    return engine.extract(tmp_path / "a.png").figures


def test_the_sample_is_read_right(engine):
    canonical = Chem.CanonSmiles
    (figure,) = engine.extract(SAMPLE).figures
    assert contents(figure) == [
        [
            [canonical("Clc1ccccc1[N+](=O)[O-]"), canonical("Clc1ccc(B(O)O)cc1")],
            ["Pd(PPh3)4 (2 mol%)\nK2CO3", "toluene/H2O, 90 °C"],
            [canonical(NITRO)],
        ],
        [[canonical(NITRO)], ["Fe, NH4Cl\nEtOH, reflux"], [canonical(AMINE)]],
        [
            [canonical(AMINE)],
            [canonical("ClC(=O)c1cccnc1Cl"), "Et3N, CH2Cl2, 0 °C"],
            [canonical("Clc1ccc(cc1)-c1ccccc1NC(=O)c1cccnc1Cl")],
        ],
    ]


@pytest.mark.parametrize("change", RESHAPED)
def test_the_picture_may_come_in_any_size_and_turn(engine, tmp_path, change):
    picture = RESHAPED[change](oxidation())
    (figure,) = extracted(engine, tmp_path, picture)
    assert contents(figure) == OXIDATION
    assert engine.parse(figure).reactions == figure.reactions
    for item in figure.members(figure.reactions[0], Role.REACTANT):
        assert np.ptp(np.asarray(picture.crop(item.box))) > 128
        assert all(item.box.grown(4).contains((atom.x, atom.y)) for atom in item.structure.drawing.atoms)


@pytest.mark.parametrize(
    "pixels",
    [
        np.full((1, 1), 255),
        np.full((400, 300), 255),
        np.zeros((3, 2000)),
        np.random.default_rng(0).integers(0, 256, (500, 500)),
        255 * (np.indices((600, 600)) % 6 > 2).any(axis=0),
    ],
    ids=["a pixel", "blank", "a strip", "noise", "thousands of marks"],
)
def test_a_picture_without_chemistry_gives_nothing(engine, tmp_path, pixels):
    assert extracted(engine, tmp_path, Image.fromarray(pixels.astype(np.uint8))) == ()


def test_a_condition_along_a_slanted_arrow_is_read(engine, tmp_path):
    scheme = Scheme(16, 11)
    scheme.molecule("OCc1ccccc1", (2.9, 2))
    scheme.arrow((5, 3.5), (9.5, 8))
    scheme.molecule("O=Cc1ccccc1", (12.5, 9))
    words = Scheme(5, 5)
    words.text("oxidation", (2.5, 2.5))
    picture, slanted = scheme.picture(), words.picture().rotate(-45, Image.Resampling.BICUBIC, fillcolor=255)
    picture.paste(0, (245, 139), ImageOps.invert(slanted))
    assert contents(extracted(engine, tmp_path, picture)[0]) == [[["OCc1ccccc1"], ["oxidation"], ["O=Cc1ccccc1"]]]


def test_white_letters_on_a_dark_panel_are_read(engine, tmp_path):
    pixels = np.array(oxidation())
    pixels[60:102, 335:425] = 255 - pixels[60:102, 335:425]
    assert contents(extracted(engine, tmp_path, Image.fromarray(pixels))[0]) == OXIDATION


def test_molecules_whose_labels_touch_are_parted(engine, tmp_path):
    scheme = Scheme(16, 5)
    for x in (4, 9.4):
        scheme.molecule("Brc1ccc(Cl)cc1", (x, 2.5))
    (figure,) = extracted(engine, tmp_path, scheme.picture())
    assert [item.structure.smiles for item in figure.items] == ["Clc1ccc(Br)cc1"] * 2


def test_two_labels_that_were_read_as_one_part_their_molecules():
    def piece(x0, x1):
        x = np.arange(x0, x1)
        return Piece(Mark.MOLECULE, [], x, x * 0 + 5, (x, x), Box(x0, 0, x1, 10), 0)

    left, p, h, o, right = (piece(*ends) for ends in ((0, 100), (104, 110), (111, 117), (121, 128), (132, 230)))
    places = (0, 25, 50, 75, 116, 155, 180, 205, 230)
    bonds = tuple(Bond(n, n + 1) for n in range(8))
    for label, expected in (("PhO", [{left, p, h}, {o, right}]), ("NH", [{left, p, h, o, right}])):
        atoms = tuple(Atom(x, 5, label, box=Box(104, 0, 128, 10)) if x == 116 else Atom(x, 5) for x in places)
        assert list(map(set, split_at_label([left, p, h, o, right], Drawing(atoms, bonds)))) == expected


def test_a_counter_ion_that_stands_apart_belongs_to_its_salt(engine, tmp_path):
    scheme = Scheme(12, 5)
    scheme.molecule("C[n+]1ccccc1", (4, 2.5))
    scheme.text("BF_{4}^{−}", (7.1, 2.5))
    (figure,) = extracted(engine, tmp_path, scheme.picture())
    assert [item.structure.smiles for item in figure.items] == [Chem.CanonSmiles("C[n+]1ccccc1.F[B-](F)(F)F")]


def article(path):
    """A page of prose, and a page with a captioned scheme in each of its columns."""
    picture = io.BytesIO()
    oxidation().save(picture, "PNG")
    document = pymupdf.open()
    document.new_page().insert_textbox((50, 60, 545, 400), PROSE * 3, fontsize=9)
    page = document.new_page()
    for number, x in enumerate((50, 305), 1):
        page.insert_textbox((x, 60, x + 240, 220), PROSE, fontsize=9, align=pymupdf.TEXT_ALIGN_JUSTIFY)
        page.insert_image((x + 20, 200, x + 220, 262), stream=picture.getvalue())
        page.insert_text((x, 280), f"Scheme {number}. Oxidation.", fontsize=8)
        page.insert_textbox((x, 300, x + 240, 500), PROSE, fontsize=9, align=pymupdf.TEXT_ALIGN_JUSTIFY)
    document.save(path)
    return path


def test_each_column_has_its_own_figure_and_caption(engine, tmp_path):
    done = []
    figures = engine.extract(article(tmp_path / "a.pdf"), lambda *pages: done.append(pages)).figures
    assert [(f.page, f.name, f.caption, contents(f)) for f in figures] == [
        (2, f"Scheme {number}", "Oxidation.", OXIDATION) for number in (1, 2)
    ]
    assert all(item.box.share_in(Box(70, 200, 270, 262)) == pytest.approx(1) for item in figures[0].items)
    assert done == [(1, 2), (2, 2)]


def test_a_scanned_page_is_parted_into_its_figures(engine, tmp_path):
    with open_source(article(tmp_path / "a.pdf")) as source:
        figures = extracted(engine, tmp_path, source.render(2, 3).convert("L"))
    assert [(figure.name, contents(figure)) for figure in figures] == [("Scheme 1", OXIDATION), ("Scheme 2", OXIDATION)]


def test_a_page_of_prose_is_never_shown_to_a_network(engine, tmp_path, monkeypatch):
    monkeypatch.delattr(Detector, "look")
    with open_source(article(tmp_path / "a.pdf")) as source:
        assert engine.read_page(source, 1) == ()


def test_a_region_and_its_items_can_be_read_again(engine, tmp_path):
    with open_source(article(tmp_path / "a.pdf")) as source:
        figure = engine.read_region(source, 2, Box(60, 195, 280, 265))
        assert contents(figure) == OXIDATION
        emptied = [replace(item, box=item.box.grown(2), text="", structure=None) for item in figure.items]
        again = replace(figure, items=tuple(engine.read_item(source, 2, item) for item in emptied))
    assert contents(again) == OXIDATION
