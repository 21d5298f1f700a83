"""Choosing each pair's bond so that no atom has more bonds than it can."""

import numpy as np

from rxnlens.engine.drawing import BondKind
from rxnlens.engine.structures.look import Look
from rxnlens.engine.structures.pieces import Pieces
from rxnlens.engine.structures.vocabulary import ATOM_CLASSES, BOND_CLASSES

_ORDER: dict[str | None, int] = {None: 0, BondKind.DOUBLE: 2, BondKind.TRIPLE: 3}
ORDERS = np.array([_ORDER.get(kind, 1) for kind, _ in BOND_CLASSES])
# Nitrogen may be a nitro group drawn with five bonds, oxygen an oxonium, and iodine hypervalent.
_MOST = {"": 4, "~": 1, "@": 1, "C": 4, "N": 5, "O": 3, "S": 6, "H": 1, "F": 1, "Cl": 7, "Br": 2, "B": 4, "Si": 6}
MOST_BONDS = np.array([_MOST.get(name, 12) for name in ATOM_CLASSES])
# These three are in log odds.
CONJUGATION = 2.0
JOINING = 3.0
DEAREST_CHANGE = 9.0  # past it the drawing really is that way, and the chemist should see it so


def order_chances(bonds: np.ndarray) -> np.ndarray:
    """For each pair, the chance of each order from 0 to 3, whatever the bond's style."""
    return bonds @ (ORDERS[:, None] == np.arange(4))


def _completes_conjugation(pairs: np.ndarray, orders: np.ndarray, count: int) -> np.ndarray:
    """The single bonds between two saturated atoms that each have a double bond next door."""
    unsaturated, beside = np.zeros(count, bool), np.zeros(count, bool)
    unsaturated[pairs[orders == 2]] = True
    bonded = pairs[orders > 0]
    beside[bonded[unsaturated[bonded[:, ::-1]]]] = True
    return (orders == 1) & (beside & ~unsaturated)[pairs].all(1)


def _connected(pairs: np.ndarray, costs: np.ndarray, count: int) -> np.ndarray:
    """The likeliest orders; but a picture is mostly of one piece, so a doubtful bond that joins two is taken."""
    orders, parts = costs.argmin(1), Pieces(count)
    reluctance = costs[:, 1:].min(1) - costs[:, 0]
    likely = np.argsort(reluctance)[: (reluctance < JOINING).sum()]
    joining = likely[[parts.join(*pair) for pair in pairs[likely].tolist()]]
    orders[joining] = 1 + costs[joining, 1:].argmin(1)
    return orders


def choose_bonds(look: Look) -> np.ndarray:
    """Each pair's class: the likeliest, then lowered where that is cheapest until every valence is possible."""
    costs = -np.log(order_chances(look.bonds) + 1e-9)
    costs[_completes_conjugation(look.pairs, costs.argmin(1), len(look.classes)), 2] -= CONJUGATION
    orders = _connected(look.pairs, costs, len(look.classes))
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
