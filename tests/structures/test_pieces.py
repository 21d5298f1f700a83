import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.cluster.hierarchy import DisjointSet

from rxnlens.engine.ink import labelled_blots
from rxnlens.engine.structures.pieces import Pieces


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11))))
def test_pieces_are_those_that_scipy_finds(pairs):
    ours, theirs = Pieces(12), DisjointSet(range(12))
    assert [ours.join(*pair) for pair in pairs] == [theirs.merge(*pair) for pair in pairs]
    assert sorted(ours.largest_first()) == sorted(map(sorted, theirs.subsets()))


@settings(derandomize=True, deadline=None)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12), fill=st.nothing()))
def test_blots_have_the_statistics_that_opencv_gives(inked):
    theirs = cv2.connectedComponentsWithStats(inked.view(np.uint8))[2][1:]
    assert sorted(labelled_blots(inked)[1].tolist()) == sorted(theirs.tolist())
