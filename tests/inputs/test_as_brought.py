"""However a drawing was saved, the commands and the shipped weights find the same chemistry in it."""

import csv
from functools import cache

import pymupdf
import pytest
from as_brought import RESHAPED, SAVED, encoded
from drawn_paper import two_steps, write_pdf
from PIL import Image
from rdkit import Chem
from reaction_contents import contents

from rxnlens.cli.main import main
from rxnlens.desktop import SAMPLE
from rxnlens.engine.pipeline import Engine
from rxnlens.training.sample import Scheme

NITRO, AMINE = Chem.CanonSmiles("Clc1ccccc1[N+](=O)[O-]"), Chem.CanonSmiles("Clc1ccccc1N")
REDUCTION = [[NITRO], ["Fe, NH4Cl"], [AMINE]]
ALL_WAYS = SAVED | {
    f"{name}.png": lambda picture, change=change: encoded(change(picture), compress_level=1)
    for name, change in RESHAPED.items()
}


@cache
def scheme():
    drawn = Scheme(15, 5)
    drawn.molecule("Clc1ccccc1[W]", (2.6, 2.5))
    drawn.arrow((5.4, 2.5), (9.8, 2.5))
    drawn.text("Fe, NH_{4}Cl", (7.5, 1.9))
    drawn.molecule(AMINE, (12.4, 2.5))
    return drawn.picture()


@cache
def molecule():
    return scheme().crop((0, 0, 245, 240))


@pytest.fixture(scope="module")
def engine():
    return Engine()


def reactions(document):
    return [(figure.page, roles) for figure in document.figures for roles in contents(figure)]


@pytest.mark.parametrize("name", SAVED)
def test_a_scheme_gives_the_same_reaction(engine, tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name](scheme()))
    assert reactions(engine.extract(tmp_path / name)) == [(1, REDUCTION)]


@pytest.mark.parametrize("name", ["on its right side.png", "a point to a pixel.pdf"])
def test_the_whole_sample_survives_what_misleads_the_detector_most(engine, tmp_path, name):
    with Image.open(SAMPLE) as picture:
        (tmp_path / name).write_bytes(ALL_WAYS[name](picture))
    found, clean = ([roles[::2] for _, roles in reactions(engine.extract(path))] for path in (tmp_path / name, SAMPLE))
    assert found == clean != []


def test_every_page_of_a_tiff_is_read(engine, tmp_path):
    others = [Image.new("1", (90, 60), 1), scheme().convert("RGB")]
    scheme().save(tmp_path / "a.tiff", save_all=True, append_images=others)
    assert reactions(engine.extract(tmp_path / "a.tiff")) == [(1, REDUCTION), (3, REDUCTION)]


@pytest.mark.parametrize("degrees", [0, 90, 270])
def test_a_vector_scheme_and_its_text_survive_turning_cropping_and_highlights(engine, tmp_path, degrees):
    with pymupdf.open(write_pdf(tmp_path / "plain.pdf", {1: (two_steps(1),)})) as document:
        page = document[0]
        page.add_highlight_annot(page.search_for("PCC"))
        page.set_cropbox((20, 70, 345, 200))
        page.set_rotation(degrees)
        document.save(tmp_path / "a.pdf")
    assert reactions(engine.extract(tmp_path / "a.pdf")) == [(1, [["OCc1ccccc1"], ["PCC, CH2Cl2"], ["O=Cc1ccccc1"]])]


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("molecules")
    for name, save in ALL_WAYS.items():
        (folder / name).write_bytes(save(molecule()))
    main(["read", *(str(folder / name) for name in ALL_WAYS), "-o", str(folder / "out.csv")])
    with (folder / "out.csv").open(encoding="utf-8-sig") as file:
        return {row["file"][len(str(folder)) + 1 :]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("name", ALL_WAYS)
def test_a_molecule_is_read_the_same(readings, name):
    assert readings[name]["smiles"] == NITRO, readings[name]
