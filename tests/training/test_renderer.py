import random
from itertools import islice

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rxnlens.engine.drawing import BondKind
from rxnlens.engine.errors import InputError
from rxnlens.engine.text.lines import ALPHABET, HEIGHT
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.lines.examples import lines
from rxnlens.training.structures.examples import random_depiction

POOL = MoleculePool()
seeded = settings(derandomize=True, max_examples=60, deadline=None)


@seeded
@given(st.integers(0, 10**6))
def test_the_answers_lie_on_the_ink(seed):
    picture = random_depiction(POOL, random.Random(seed))
    away = cv2.distanceTransform((picture.ink == 0).view(np.uint8), cv2.DIST_L2, 3)
    atoms = picture.drawing.atoms
    for atom in atoms:
        assert away[int(atom.y), int(atom.x)] < 0.45 * picture.style.bond
        assert not atom.box or atom.box.grown(3).contains((atom.x, atom.y))
    assert all(
        b.begin != b.end and b.kind in BondKind and max(b.begin, b.end) < len(atoms) for b in picture.drawing.bonds
    )


def test_a_seed_gives_the_same_picture_again():
    first, again, other = (random_depiction(POOL, random.Random(seed)) for seed in (1, 1, 2))
    assert np.array_equal(first.ink, again.ink)
    assert first.drawing == again.drawing != other.drawing


@seeded
@given(st.integers(0, 10**6))
def test_every_line_can_be_spelled(seed):
    for line, text in islice(lines(random.Random(seed)), 5):
        assert len(line) == HEIGHT
        assert text
        assert set(text) <= set(ALPHABET)


def test_a_file_with_no_molecules_is_named(tmp_path):
    (path := tmp_path / "names.txt").write_text("aspirin\ntoluene\n")
    with pytest.raises(InputError, match=r"names\.txt: has no SMILES"):
        MoleculePool(path).pick(random.Random(0))
