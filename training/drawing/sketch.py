"""A molecule's layout while it is being styled: mutable, with bonds of about unit length and y growing downwards."""

import cmath
import math
from dataclasses import dataclass, field

from rdkit import Chem
from rdkit.Chem import rdDepictor

from rxnlens.engine.chemistry.build import bond_kind
from rxnlens.engine.drawing import BondKind


@dataclass(eq=False, slots=True)
class Node:
    at: complex
    tokens: tuple[str, ...] = ()  # the label's pieces in markup, from the bonded one outwards; none for a corner
    hydrogens: int = 0
    charge: int = 0
    end: str = ""  # CUT or IN_RING, for a bond's end that is no atom
    depth: float = 0.0  # towards the viewer
    stereo: bool = False
    radical: bool = False
    is_chain: bool = False  # its label runs from one bond to the other
    links: list["Link"] = field(default_factory=list)

    @property
    def neighbours(self) -> list["Node"]:
        return [link.other(self) for link in self.links]

    @property
    def in_ring(self) -> bool:
        return any(link.ring for link in self.links)

    def free_direction(self) -> complex:
        """The middle of the widest gap between its bonds."""
        angles = sorted(cmath.phase(other.at - self.at) for other in self.neighbours) or [math.pi]
        gap, start = max((b - a, a) for a, b in zip(angles, [*angles[1:], angles[0] + math.tau], strict=True))
        return cmath.rect(1, start + gap / 2)


@dataclass(eq=False, slots=True)
class Ring:
    nodes: list[Node]
    aromatic: bool = False
    circled: bool = False

    @property
    def centre(self) -> complex:
        return sum(node.at for node in self.nodes) / len(self.nodes)


@dataclass(eq=False, slots=True)
class Link:
    begin: Node
    end: Node
    kind: BondKind = BondKind.SINGLE
    ring: Ring | None = None  # the ring that a second line is drawn inside
    stacked: bool = False  # no line: its end's label is printed right above or below its begin's
    encloses: Node | None = None  # the end that lies inside a repeat bracket across this bond
    repeats: str = ""  # the bracket's subscript

    def other(self, node: Node) -> Node:
        return self.end if node is self.begin else self.begin


@dataclass
class Sketch:
    nodes: list[Node] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    rings: list[Ring] = field(default_factory=list)
    in_perspective: bool = False

    def link(self, begin: Node, end: Node, kind: BondKind = BondKind.SINGLE) -> Link:
        link = Link(begin, end, kind)
        self.links.append(link)
        begin.links.append(link)
        end.links.append(link)
        return link

    def sprout(self, parent: Node, node: Node, kind: BondKind = BondKind.SINGLE) -> Link:
        self.nodes.append(node)
        return self.link(parent, node, kind)

    def branch(self, link: Link, start: Node) -> list[Node]:
        """`start` and all that hangs on it, away from a link outside any ring."""
        found, seen = [start], {start, link.other(start)}
        for node in found:
            for other in node.neighbours:
                if other not in seen:
                    seen.add(other)
                    found.append(other)
        return found

    def remove(self, nodes: list[Node]) -> None:
        gone = set(nodes)
        self.nodes = [node for node in self.nodes if node not in gone]
        self.links = [link for link in self.links if link.begin not in gone and link.end not in gone]
        self.rings = [ring for ring in self.rings if gone.isdisjoint(ring.nodes)]
        for node in self.nodes:
            node.links = [link for link in node.links if link.other(node) not in gone]

    def has_room(self, at: complex, room: float) -> bool:
        return all(abs(node.at - at) >= room for node in self.nodes)


def sketch_of(mol: Chem.Mol) -> Sketch:
    """The molecule as RDKit lays it out, or in the layout that it already has."""
    mol = Chem.Mol(mol)
    if not mol.GetNumConformers():
        rdDepictor.Compute2DCoords(mol)
    if not mol.GetConformer().Is3D():
        Chem.WedgeMolBonds(mol, mol.GetConformer())
    Chem.Kekulize(mol)
    sketch = Sketch()
    for index, (x, y, z) in enumerate(mol.GetConformer().GetPositions().tolist()):
        atom = mol.GetAtomWithIdx(index)
        symbol = atom.GetSymbol().replace("*", "R")
        sketch.nodes.append(
            Node(
                complex(x, -y) / 1.5,
                tokens=() if symbol == "C" else (symbol,),
                hydrogens=atom.GetTotalNumHs(),
                charge=max(-1, min(1, atom.GetFormalCharge())),
                depth=z / 1.5,
                stereo=atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED,
            )
        )
    aromatic = []
    for index in range(mol.GetNumBonds()):
        bond = mol.GetBondWithIdx(index)
        sketch.link(sketch.nodes[bond.GetBeginAtomIdx()], sketch.nodes[bond.GetEndAtomIdx()], bond_kind(bond))
        aromatic.append(bond.GetIsAromatic())
    info = mol.GetRingInfo()
    for atoms, bonds in zip(info.AtomRings(), info.BondRings(), strict=True):
        ring = Ring([sketch.nodes[index] for index in atoms], all(aromatic[index] for index in bonds))
        sketch.rings.append(ring)
        for index in bonds:
            if sketch.links[index].ring is None or ring.aromatic:
                sketch.links[index].ring = ring
    return sketch
