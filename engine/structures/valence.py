"""Choosing each pair's bond so that no atom has more bonds than it can."""

import numpy as np

from rxnlens.engine.drawing import BondKind
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.vocabulary import ATOM_CLASSES, BOND_CLASSES

_ORDER = {None: 0, BondKind.DOUBLE: 2, BondKind.TRIPLE: 3}
ORDERS = np.array([_ORDER.get(kind, 1) for kind, _ in BOND_CLASSES])
# Nitrogen may be a nitro group drawn with five bonds, oxygen an oxonium, and iodine hypervalent.
_MOST = {"": 4, "~": 1, "@": 1, "C": 4, "N": 5, "O": 3, "S": 6, "H": 1, "F": 1, "Cl": 7, "Br": 2, "B": 4, "Si": 6}
MOST_BONDS = np.array([_MOST.get(name, 12) for name in ATOM_CLASSES])
DEAREST_CHANGE = 9.0  # in log odds; past it the drawing really is that way, and the chemist should see it so


def order_chances(bonds: np.ndarray) -> np.ndarray:
    """For each pair, the chance of each order from 0 to 3, whatever the bond's style."""
    return bonds @ (ORDERS[:, None] == np.arange(4))


def choose_bonds(look: Look) -> np.ndarray:
    """Each pair's class: the likeliest, then lowered where that is cheapest until every valence is possible."""
    costs = -np.log(order_chances(look.bonds) + 1e-9)
    orders = costs.argmin(1)
    allowed = MOST_BONDS[look.classes.argmax(1)]
    while True:
        used = np.bincount(look.pairs.ravel(), np.repeat(orders, 2), len(allowed))
        changes = [
            (costs[pair, lower] - costs[pair, orders[pair]], pair, lower)
            for pair in np.flatnonzero((used > allowed)[look.pairs].any(1))
            for lower in range(orders[pair])
        ]
        if not changes or min(changes)[0] > DEAREST_CHANGE:
            return np.where(orders[:, None] == ORDERS, look.bonds, -1).argmax(1)
        _, pair, orders[pair] = min(changes)
