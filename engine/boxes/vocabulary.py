"""What MolYOLO's outputs mean. Training and the engine share this."""

from enum import IntEnum

BOND = 12.0  # pixels: the length of a bond at which the network sees best
CELL = 2  # pixels to a cell of the dense maps


class Mark(IntEnum):
    """What a stroke of ink is part of."""

    OTHER = 0  # frames, rules, brackets, plots, curly mechanism arrows
    MOLECULE = 1
    TEXT = 2
    IDENTIFIER = 3
    PLUS = 4
    ARROW = 5
    EQUILIBRIUM = 6
    RETROSYNTHESIS = 7
    CROSS = 8  # strikes an arrow out


class Area(IntEnum):
    """Shapes that run on across the paper between strokes, and so tell which strokes belong together."""

    BODY = 0  # a molecule's bonds and labels
    LINE = 1  # the middle band of a line of text
    BLOCK = 2  # the lines of one paragraph or one set of conditions
    SHAFT = 3  # an arrow's path, through the gaps between its dashes
    HEAD = 4
    TAIL = 5


# The channels of the dense maps. FLOW is the direction in which an arrow points or letters run, as x and y.
# SCALE is the logarithm of a molecule's bond length over BOND.
MARKS = slice(0, len(Mark))
AREAS = slice(MARKS.stop, MARKS.stop + len(Area))
FLOW = slice(AREAS.stop, AREAS.stop + 2)
SCALE = FLOW.stop
CHANNELS = SCALE + 1
VOCABULARY = [*(mark.name for mark in Mark), *(area.name for area in Area), "FLOW_X", "FLOW_Y", "SCALE"]
