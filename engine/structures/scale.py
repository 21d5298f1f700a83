"""How long a bond is in a picture, guessed by a tiny network from a thumbnail."""

import math

import numpy as np

from rxnlens.engine.resampling import scaled
from rxnlens.engine.runtime import Network

THUMBNAIL_AREA = 170 * 170
SHORTEST, LONGEST = 6.0, 100.0  # the bond lengths that the network is trained on


def _guess(network: Network, ink: np.ndarray, factor: float) -> float:
    thumbnail = np.pad(scaled(ink, factor), 16).astype(np.float32)
    return math.exp(network(thumbnail[None, None] / max(thumbnail.max(), 1))[0][0])


def bond_length(network: Network, ink: np.ndarray) -> float:
    factor = min(2.0, math.sqrt(THUMBNAIL_AREA / ink.size))
    length = _guess(network, ink, factor)
    if not 1.6 * SHORTEST < length < 0.6 * LONGEST:
        # A very large or very small molecule lies at the edge of what the network knows.
        factor *= 2 if length < 20 else 0.5
        length = _guess(network, ink, factor)
    return length / factor
