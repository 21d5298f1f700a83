import numpy as np
import pytest

from rxnlens.engine.boxes.pluses import rename_lone_cross
from rxnlens.engine.boxes.strokes import Piece
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.geometry import Box


def piece(*strokes):
    ink = np.zeros((100, 200), bool)
    for stroke in strokes:
        ink[stroke] = True
    y, x = np.nonzero(ink)
    box = Box(x.min(), y.min(), x.max() + 1, y.max() + 1)
    return Piece(blot=0, x=x, y=y, cells=(y, x), box=box, chances=[0] * len(Mark), family=Mark.TEXT)


@pytest.mark.parametrize(("letter_at", "family"), [(10, Mark.PLUS), (84, Mark.TEXT)])
def test_a_cross_left_over_from_a_molecule_is_a_plus_sign_unless_it_is_in_a_word(letter_at, family):
    letter, cross = piece(np.s_[40:65, letter_at]), piece(np.s_[50, 90:105], np.s_[43:58, 97])
    rename_lone_cross([letter, cross], 60)
    assert (letter.family, cross.family) == (Mark.TEXT, family)
