"""Chairs, sugars, bridges and cages: three-dimensional skeletons, seen from a side where every atom shows."""

import random
from functools import cache

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers
from scipy.spatial.transform import Rotation

from rxnlens.engine.structures.pairs import clearance
from rxnlens.training.drawing.rearrange import is_crowded, points, thicken_front, unit
from rxnlens.training.drawing.sketch import Node, Sketch, sketch_of

# The commoner ones are listed more than once.
SKELETONS = """
    C1CCCCC1 C1CCOCC1 C1CCOCC1 C1CCOCC1 C1CCNCC1 C1CCOC1 C1CCOC1 C1CCCC1 C1CC[C@H]2CCCC[C@@H]2C1
    C1OC[C@H]2OCCC[C@@H]2O1 C1CC2CCC1C2 C1CC2CCC1C2 C1=CC2CCC1C2 C1=CC2CCC1O2 C1CC2CCC1CC2 C1=CC2CCC1CC2 C1CN2CCC1CC2
    C1CN2CCC1CC2 C1CN2CCN1CC2 C1CC2CCC(C1)N2 C1CC2CCC(C1)N2 C1CC2CCC(C1)C2 C1CC2CCC(C1)O2 C1CC2CCCC(C1)C2
    C1CC2CNCC(C1)C2 C1C2CC3CC1CC(C2)C3 C1C2CC3CC1CC(C2)C3 C1C2CC3CC1CC(C2)C3 C1N2CN3CN1CN(C2)C3 C1CC2CC(C1)C2
    C1C2CC1C2 C1C2CC1C2 C1CC2CC1CN2 C12C3C4C1C5C2C3C45 C1CC2C3CCC(C3)C2C1 c1ccc2c(c1)C1CCC2C1 c1ccc2c(c1)C1CCC2CC1
    C1CC2OCC(C1)O2 C1CCCCCC1 C1CCC=CCCC1 C1CCC=CC1 C1CNCCNCCNC1 C1CC2CCC1NC2 C1Cc2ccccc2C2CCNC1C2 C1CC23CCC(C2)CCC3CC1
    C1NC2CNC1CNC2 C1CN2CCC1CC2 C1CN2CCC1C2 C1CC2CCC1N2 C1NC2NC1C1NCC2N1 C1CC2CC3CC1C3C2 C1COCCNCCOCCN1 C1CNCCNCCNCCN1
    C1CCCCCCCCC1 C1CC2C3CCC2C1C3 C1CCC2(CC1)CC1CCC2C1 C1CC2CC1C1CCCC12 C1OC2COC1C2 C1CNCCN1 C1CC1 C1CCC1
""".split()  # noqa: SIM905


@cache
def _solid(smiles: str, seed: int) -> Chem.Mol:
    mol = Chem.AddHs(Chem.MolFromSmiles(smiles))
    rdDistGeom.EmbedMolecule(mol, randomSeed=seed, useRandomCoords=True)
    rdForceFieldHelpers.MMFFOptimizeMolecule(mol)
    return mol


def _is_legible(at: np.ndarray, bonds: np.ndarray) -> bool:
    lengths = abs(at[bonds[:, 0]] - at[bonds[:, 1]])
    apart = (abs(at[:, None] - at) < 0.33).sum() == len(at)
    return bool(apart and lengths.min() > 0.45 and clearance(at, bonds).min() > 0.15)


@cache
def _views(smiles: str, seed: int) -> list[np.ndarray]:
    """Rotations under which no atom hides behind another or behind a bond."""
    mol = Chem.RemoveHs(_solid(smiles, seed))
    space = mol.GetConformer().GetPositions() / 1.5
    bonds = np.array([(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in mol.GetBonds()])
    return [
        matrix
        for matrix in Rotation.random(300, rng=seed).as_matrix()
        if _is_legible(space @ (matrix[0] - 1j * matrix[1]), bonds)
    ]


def _graft(sketch: Sketch, onto: Node, direction: complex, donor: Sketch, rng: random.Random) -> None:
    """Replaces the atom `onto` by one side of a flat sketch."""
    stems = [link for link in donor.links if not link.ring]
    if not stems:
        return
    stem = rng.choice(stems)
    root = rng.choice((stem.begin, stem.end))
    branch = donor.branch(stem, root)
    origin, rotation = root.at, direction / unit(root.at - stem.other(root).at)
    donor.remove([node for node in donor.nodes if node not in branch])
    for node in branch:
        node.at = onto.at + (node.at - origin) * rotation
    parent = onto.neighbours[0]
    sketch.remove([onto])
    sketch.nodes += donor.nodes
    sketch.links += donor.links
    sketch.rings += donor.rings
    sketch.link(parent, root)
    if is_crowded(sketch, 0.38):
        sketch.remove(branch)


def perspective_sketch(donor: Sketch, rng: random.Random) -> Sketch:
    """A skeleton whose hydrogens are dropped or turned into substituents, one of them a part of `donor`."""
    views: list[np.ndarray] = []
    while not views:
        key = rng.choice(SKELETONS), rng.randint(1, 2)
        views = _views(*key)
    mol = Chem.Mol(_solid(*key))
    space = mol.GetConformer().GetPositions()
    # Seen from the side rather than from above, as only then is it worth drawing in perspective.
    view = min(rng.choices(views, k=rng.choice((1, 4, 10))), key=lambda matrix: np.ptp(space @ matrix[1]))
    mol.GetConformer().SetPositions(space @ view.T)
    sketch = sketch_of(mol)
    sketch.in_perspective = True
    hydrogens = [(node.neighbours[0], node) for node in sketch.nodes if node.tokens == ("H",)]
    sketch.remove([node for _, node in hydrogens])
    zoom, stretch, share = rng.uniform(1.05, 1.5), rng.uniform(0.85, 1.15), rng.choice((0.1, 0.25, 0.5))
    for node in sketch.nodes:
        if not node.tokens and len(node.links) == 2 and rng.random() < 0.08:
            node.tokens, node.hydrogens = rng.choice((("O",), ("N",))), 0
    if rng.random() < 0.45:
        depths = [node.depth for node in sketch.nodes]
        thicken_front(sketch.links, float(np.quantile(depths, rng.choice((0.55, 0.7, 0.7, 0.85)))), rng)
    directions = [unit(node.at - parent.at) for parent, node in hydrogens]
    for node in sketch.nodes:
        node.at = complex(node.at.real * stretch, node.at.imag / stretch) * zoom
    added = []
    for (parent, _), direction in zip(hydrogens, directions, strict=True):
        at = parent.at + direction * rng.uniform(0.8, 1.05)
        middles = points([link.begin for link in sketch.links]) + points([link.end for link in sketch.links])
        opens = all(abs(unit(other.at - parent.at) - direction) > 0.55 for other in parent.neighbours)
        if rng.random() < share and opens and sketch.has_room(at, 0.65) and abs(middles / 2 - at).min() > 0.5:
            tokens = rng.choice(((), (), ("O",), ("O",), ("H",), ("N",)))
            node = Node(at, tokens, {(): 3, ("O",): 1, ("N",): 2}.get(tokens, 0), depth=parent.depth)
            sketch.sprout(parent, node)
            added.append((node, direction))
    if added and rng.random() < 0.7:
        _graft(sketch, *rng.choice(added), donor, rng)
    return sketch
