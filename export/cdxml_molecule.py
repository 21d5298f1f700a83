"""A molecule as a CDXML fragment, in its drawn layout. Wedges and coordinates carry the stereochemistry."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from rdkit import Chem

from rxnlens.engine.chemistry import molfile
from rxnlens.engine.geometry import Box, Point
from rxnlens.export.depiction import drawn_molecule, end_groups
from rxnlens.export.molfiles import molblock_of
from rxnlens.export.records import Compound
from rxnlens.export.text import one_line

POINTS = 9.6  # to a molfile's unit: a bond is then the 14.4 points of the ACS style
FONT = "3"
_FORMULA_FACE = "96"  # digits are lowered
_ORDERS = {
    Chem.BondType.DOUBLE: "2",
    Chem.BondType.TRIPLE: "3",
    Chem.BondType.AROMATIC: "1.5",
    Chem.BondType.DATIVE: "dative",
}
_DISPLAYS = {
    Chem.BondDir.BEGINWEDGE: "WedgeBegin",
    Chem.BondDir.BEGINDASH: "WedgedHashBegin",
    Chem.BondDir.UNKNOWN: "Wavy",
}
_STEREO_GROUPS = {Chem.StereoGroupType.STEREO_AND: "And", Chem.StereoGroupType.STEREO_OR: "Or"}
_RADICALS = {1: "Doublet", 2: "Triplet"}


class Molecule(NamedTuple):
    graph: Chem.Mol
    points: list[list[float]]
    bounds: Box


def place(*numbers: float) -> str:
    return " ".join(f"{number:.3f}" for number in numbers)


def add_text(parent: Element, text: str, x: float, y: float, face: str = "0", **attributes: str) -> Element:
    element = SubElement(parent, "t", attributes, p=place(x, y))
    SubElement(element, "s", font=FONT, size="10", face=face).text = text
    return element


class Fragments:
    def __init__(self, ids: Iterator[str], *, superatoms: bool) -> None:
        self.ids = ids
        self._superatoms = superatoms

    def molecule(self, compound: Compound) -> Molecule:
        graph = drawn_molecule(molblock_of(compound))
        points = graph.GetConformer().GetPositions()[:, :2]
        return Molecule(graph, points.tolist(), Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()))

    def draw(self, molecule: Molecule, origin: Point) -> Element:
        graph = molecule.graph
        points = [(origin[0] + x * POINTS, origin[1] - y * POINTS) for x, y in molecule.points]
        fragment = Element("fragment", id=next(self.ids))
        nodes = [self._node(atom, points) for atom in graph.GetAtoms()]
        for number, group in enumerate(graph.GetStereoGroups(), 1):
            for atom in group.GetAtoms() if group.GetGroupType() in _STEREO_GROUPS else ():
                nodes[atom.GetIdx()].set("EnhancedStereoType", _STEREO_GROUPS[group.GetGroupType()])
                nodes[atom.GetIdx()].set("EnhancedStereoGroupNum", str(number))

        homes = [fragment] * len(nodes)
        outside = list(nodes)  # what a bond from outside its abbreviation meets in place of each atom
        stubs = []
        for label, atoms, inner, outer in end_groups(graph) if self._superatoms else ():
            if not all(graph.GetAtomWithIdx(index).GetAtomicNum() for index in atoms):
                continue  # such as CO2R: Indigo cuts it off, or crashes
            nickname = SubElement(fragment, "n", id=next(self.ids), p=place(*points[inner]), NodeType="Fragment")
            inside = SubElement(nickname, "fragment", id=next(self.ids))
            _label(nickname, label, points[inner], leftwards=points[inner][0] < points[outer][0] - 1)
            for index in atoms:
                homes[index], outside[index] = inside, nickname
            stubs.append((inside, inner, outer))
        for home, node in zip(homes, nodes, strict=True):
            home.append(node)
        for inside, inner, outer in stubs:
            stub = SubElement(
                inside, "n", id=next(self.ids), p=place(*points[outer]), NodeType="ExternalConnectionPoint"
            )
            SubElement(inside, "b", id=next(self.ids), B=stub.attrib["id"], E=nodes[inner].attrib["id"])

        for bond in graph.GetBonds():
            begin, end = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
            home, ends = (homes[begin], nodes) if homes[begin] is homes[end] else (fragment, outside)
            line = SubElement(home, "b", id=next(self.ids), B=ends[begin].attrib["id"], E=ends[end].attrib["id"])
            if order := _ORDERS.get(bond.GetBondType()):
                line.set("Order", order)
            is_open = bond.GetStereo() == Chem.BondStereo.STEREOANY  # CDXML has no crossed bond
            if display := "Wavy" if is_open else _DISPLAYS.get(bond.GetBondDir()):
                line.set("Display", display)
        return fragment

    def _node(self, atom: Chem.Atom, points: list[Point]) -> Element:
        point = points[atom.GetIdx()]
        node = Element("n", id=next(self.ids), p=place(*point))
        charge, isotope, radicals = atom.GetFormalCharge(), atom.GetIsotope(), atom.GetNumRadicalElectrons()
        marks = {"Charge": charge, "Isotope": isotope, "Radical": _RADICALS.get(radicals)}
        node.attrib |= {name: str(value) for name, value in marks.items() if value}
        leftwards = sum(points[other.GetIdx()][0] - point[0] for other in atom.GetNeighbors()) > POINTS / 2
        if atom.GetAtomicNum() == 0:
            name = one_line(molfile.generic_name(atom)).replace("*", "R")
            node.attrib |= {"NodeType": "GenericNickname", "GenericNickname": name}
            _label(node, name, point, leftwards=False)
        elif atom.GetAtomicNum() == 6:  # with no text, which Indigo would take for a pseudo-atom
            if charge or radicals or not atom.GetDegree():
                node.set("NumHydrogens", str(atom.GetTotalNumHs()))
        else:
            hydrogens = atom.GetTotalNumHs()
            node.attrib |= {"Element": str(atom.GetAtomicNum()), "NumHydrogens": str(hydrogens)}
            text = atom.GetSymbol() + {0: "", 1: "H"}.get(hydrogens, f"H{hydrogens}")
            label = _label(node, text, point, leftwards=leftwards)
            if isotope:
                label.insert(0, _raised(str(isotope)))
            if charge:
                label.append(_raised(re.sub("^1(?=[+-])", "", f"{abs(charge)}{'+' if charge > 0 else '-'}")))
        return node


def _label(node: Element, text: str, point: Point, *, leftwards: bool) -> Element:
    side = "Right" if leftwards else "Left"
    x, y = point[0] + (3.6 if leftwards else -3.6), point[1] + 3.6  # a text's place is the end of its baseline
    return add_text(node, one_line(text), x, y, _FORMULA_FACE, LabelJustification=side, Justification=side)


def _raised(text: str) -> Element:
    run = Element("s", font=FONT, size="10", face="64")
    run.text = text
    return run
