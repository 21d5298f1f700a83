"""Coordinates for the atoms that a label hides."""

from collections.abc import Sequence
from functools import lru_cache

from rdkit import Chem
from rdkit.Chem import rdDepictor

from rxnlens.engine.chemistry.elements import GENERIC
from rxnlens.engine.chemistry.fragment import Fragment, Link, Part, to_rdkit

Stem = tuple[int, complex, complex]  # a drawn bond: its port, where it meets the label, and its other end


def lay_out(fragment: Fragment, stems: Sequence[Stem], centre: complex) -> list[complex]:
    """Turns the fragment away from its bonds, or stretches it between them if they meet different atoms."""
    own = _own_layout(fragment, tuple(port for port, _, _ in stems))
    atoms, stubs = own[: len(fragment.parts)], own[len(fragment.parts) :]
    if not stems:
        middle = sum(atoms) / len(atoms)
        return [point - middle + centre for point in atoms]
    (first, start, outside), (last, finish, beyond) = stems[0], stems[-1]
    left, right = atoms[fragment.anchors[first]], atoms[fragment.anchors[last]]
    if left == right:
        turn = _direction(sum(_direction(end - start) for _, _, end in stems)) / _direction(
            sum(stubs) - left * len(stubs)
        )
        return [(point - left) * turn + start for point in atoms]
    if abs(finish - start) < 0.1:
        start, finish = (start + outside) / 2, (finish + beyond) / 2
    stretch = (finish - start) / (right - left) or 1
    return [(point - left) * stretch + start for point in atoms]


def _direction(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-6 else 1j


@lru_cache(maxsize=4096)
def _own_layout(fragment: Fragment, ports: tuple[int, ...]) -> tuple[complex, ...]:
    """Of the fragment's atoms, and then of a stub for each bond."""
    count = len(fragment.parts)
    stubs = tuple(Link(fragment.anchors[port], count + index) for index, port in enumerate(ports))
    mol = to_rdkit(fragment.parts + (Part(GENERIC),) * len(ports), fragment.links + stubs, fragment.geometries)
    mol.UpdatePropertyCache(strict=False)
    Chem.SanitizeMol(mol, Chem.SANITIZE_SYMMRINGS | Chem.SANITIZE_SETHYBRIDIZATION)
    rdDepictor.Compute2DCoords(mol)
    return tuple(complex(x, y) for x, y, _ in mol.GetConformer().GetPositions())
