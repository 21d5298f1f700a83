"""Configuration from the drawing: wedges for centres, places for double bonds."""

from functools import cache

from rdkit import Chem

from rxnlens.engine.chemistry.fragment import Link, bond_sums
from rxnlens.engine.chemistry.graph import Graph
from rxnlens.engine.chemistry.perspective import side_views
from rxnlens.engine.drawing import BondKind

_DIRECTIONS = {
    BondKind.WEDGE: Chem.BondDir.BEGINWEDGE,
    BondKind.BOLD: Chem.BondDir.BEGINWEDGE,
    BondKind.HASH: Chem.BondDir.BEGINDASH,
    BondKind.DASHED: Chem.BondDir.BEGINDASH,
}
_POINTED = (BondKind.WEDGE, BondKind.HASH)
_UNSET = Chem.ChiralType.CHI_UNSPECIFIED


def orient_marks(graph: Graph) -> dict[int, Chem.BondDir]:
    """Turns each wedge, hash, bold and broken line so that it starts at the centre it speaks of."""
    marked = [link for link, bond in graph.drawn.items() if bond.kind in _DIRECTIONS and graph.links[link].order == 1]
    if not marked:
        return {}
    near = graph.neighbours()
    sums = bond_sums(graph.parts, graph.links)
    marks: dict[int, Chem.BondDir] = {}
    settled = set()

    twinned = cache(lambda: _with_twin_branches(graph, near))

    def is_centre(atom: int) -> bool:
        part = graph.parts[atom]
        ends = [graph.parts[other] for other, _ in near[atom] if len(near[other]) == 1]
        is_saturated = sums[atom] - part.hydrogens == len(near[atom]) or part.symbol in ("S", "P", "Se")
        is_amine = part.symbol == "N" and len(near[atom]) < 4
        return (
            len(near[atom]) >= 3
            and is_saturated
            and not is_amine
            and bool(len(set(ends)) == len(ends) or sums[atom] > 4)
        )

    def mark(link: int, centre: int) -> None:
        begin, end, _ = graph.links[link]
        graph.links[link] = Link(centre, begin + end - centre)
        marks[link] = _DIRECTIONS[graph.drawn[link].kind]
        settled.add(centre)

    for link in marked:
        begin, end, _ = graph.links[link]
        # A hash of even width has no direction of its own.
        is_misread = (
            graph.kind(link) is BondKind.HASH and is_centre(end) and begin in twinned() and end not in twinned()
        )
        if graph.kind(link) in _POINTED and is_centre(begin) and not is_misread:
            mark(link, begin)
    for link in marked:
        free = [atom for atom in graph.links[link][:2] if is_centre(atom) and atom not in settled]
        if link not in marks and free:
            mark(link, min(free, key=lambda atom: len(free) > 1 and atom in twinned()))
    return marks


def _with_twin_branches(graph: Graph, near: list[list[tuple[int, int]]]) -> set[int]:
    """The atoms with two branches alike, such as a cyclopropyl's, but for those across a ring from another."""
    colours = [hash(part[:3]) for part in graph.parts]
    for _ in range(8):
        colours = [
            hash((colour, *sorted((colours[other], graph.links[link].order) for other, link in around)))
            for colour, around in zip(colours, near, strict=True)
        ]
    found = set()
    for atom, around in enumerate(near):
        twins = [other for other, _ in around if sum(colours[other] == colours[each] for each, _ in around) > 1]
        reach = {atom, *twins}
        for _ in range(2):
            reach |= {other for each in reach - {atom} for other, _ in near[each]}
        if twins and all(len(near[other]) < 3 for other in reach - {atom}):
            found.add(atom)
    return found


def assign_stereo(graph: Graph, mol: Chem.Mol, marks: dict[int, Chem.BondDir]) -> None:
    """`mol` is the sanitised graph, with its conformer."""
    views = list(side_views(graph, mol))
    depth_cues = {bond for bonds, _ in views for bond in bonds} | _depth_cues(graph, mol, marks)
    marks = {link: direction for link, direction in marks.items() if link not in depth_cues}
    if marks:
        for link, direction in marks.items():
            mol.GetBondWithIdx(link).SetBondDir(direction)
        Chem.AssignChiralTypesFromBondDirs(mol, replaceExistingTags=False)
        for link in marks:
            mol.GetBondWithIdx(link).SetBondDir(Chem.BondDir.NONE)
            if mol.GetAtomWithIdx(centre := graph.links[link].begin).GetChiralTag() == _UNSET:
                graph.note(centre, "The wedges at this atom do not give one configuration.")
    for _, centres in views:
        for atom, tag in centres.items():
            if mol.GetAtomWithIdx(atom).GetChiralTag() == _UNSET:
                mol.GetAtomWithIdx(atom).SetChiralTag(tag)
    wavy = _wavy_atoms(graph)
    for atom in wavy:
        mol.GetAtomWithIdx(atom).SetChiralTag(_UNSET)
    has_geometry = _double_bonds(graph, mol, wavy)
    if has_geometry or marks or views or any(part.turn for part in graph.parts):
        Chem.SetDoubleBondNeighborDirections(mol)
        Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    for link, direction in marks.items():
        if mol.GetAtomWithIdx(graph.links[link].begin).GetChiralTag() != _UNSET:
            bond = mol.GetBondWithIdx(link)
            if bond.GetBondDir() == Chem.BondDir.NONE:
                bond.SetBondDir(direction)


def _depth_cues(graph: Graph, mol: Chem.Mol, marks: dict[int, Chem.BondDir]) -> set[int]:
    """Thick ring bonds that only say which edge is nearer. One that rises from a bridgehead says more."""
    info = mol.GetRingInfo()
    # A large ring is drawn flat, so a thick bond in it is a wedge.
    small = {link for link in graph.drawn if 0 < info.MinBondRingSize(link) < 9}
    bold = [link for link in small if graph.kind(link) is BondKind.BOLD]
    bold_ends = {atom for link in bold for atom in graph.links[link][:2]}
    cues = set()
    for link in marks:
        centre, other, _ = graph.links[link]
        if link in small:
            is_turned = graph.origins[centre] != graph.drawn[link].begin and graph.kind(link) is BondKind.WEDGE
            is_edge = link in bold or (other in bold_ends and graph.kind(link) is BondKind.WEDGE)
            is_bridgehead = info.NumAtomRings(centre) > 1
            if is_turned or (is_edge and not is_bridgehead) or (link in bold and not _rises(graph, mol, link)):
                cues.add(link)
    return cues


def _rises(graph: Graph, mol: Chem.Mol, link: int) -> bool:
    """A bold bond to the atom of an epoxide, a cyclopropane or a one-atom bridge that has two of them."""
    apex = graph.links[link].end
    bold = [bond for bond in mol.GetAtomWithIdx(apex).GetBonds() if graph.kind(bond.GetIdx()) is BondKind.BOLD]
    info = mol.GetRingInfo()
    return len(bold) == 2 and all(info.NumAtomRings(bond.GetOtherAtomIdx(apex)) > 1 for bond in bold)


def _wavy_atoms(graph: Graph) -> set[int]:
    """The atoms whose configuration a wavy bond leaves open: its ends, but not one that has a wedge of its own."""
    ends = {atom for link, bond in graph.drawn.items() if bond.kind is BondKind.WAVY for atom in graph.links[link][:2]}
    return ends - {graph.links[link].begin for link, bond in graph.drawn.items() if bond.kind in _POINTED}


def _double_bonds(graph: Graph, mol: Chem.Mol, wavy: set[int]) -> bool:
    """Sets cis or trans where both ends are drawn at an angle. Returns whether any bond has a geometry."""
    info = mol.GetRingInfo()
    doubles = [
        link
        for link in graph.drawn
        if graph.links[link].order == 2 and not 0 < info.MinBondRingSize(link) < 8  # a smaller ring is always cis
    ]
    near = graph.neighbours() if doubles else []
    found = bool(graph.geometries)
    for link in doubles:
        begin, end, _ = graph.links[link]
        axis = graph.positions[end] - graph.positions[begin]
        first, second = _side(graph, begin, link, axis, near), _side(graph, end, link, axis, near)
        bond = mol.GetBondWithIdx(link)
        if first and second and not {begin, end} & wavy and not bond.GetIsAromatic():
            bond.SetStereoAtoms(first[0], second[0])
            bond.SetStereo(Chem.BondStereo.STEREOCIS if first[1] == second[1] else Chem.BondStereo.STEREOTRANS)
            found = True
    return found


def _side(
    graph: Graph, atom: int, double: int, axis: complex, near: list[list[tuple[int, int]]]
) -> tuple[int, bool] | None:
    """A drawn neighbour of one end of a double bond, and whether it lies to the left of the axis."""
    others = [(other, link) for other, link in near[atom] if link != double]
    if not axis or graph.parts[atom].symbol not in ("C", "N") or any(graph.links[k].order > 1 for _, k in others):
        return None
    sines = {}
    for other, link in others:
        if link in graph.drawn and graph.links[link].order and (turn := graph.positions[other] - graph.positions[atom]):
            sines[other] = (turn / axis).imag / abs(turn / axis)
    clear = {other: sine > 0 for other, sine in sines.items() if abs(sine) > 0.2}
    if not clear or (len(clear) == 2 and len(set(clear.values())) == 1):
        return None
    # A chain printed in a line, with a branch straight up or down, says nothing about geometry.
    return next(iter(clear.items())) if len(clear) == len(sines) else None
