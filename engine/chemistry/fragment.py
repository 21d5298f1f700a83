"""A piece of a molecule as plain values: cheap to cache and to join, and valid before its valences are full."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem, rdBase

from rxnlens.engine.chemistry.elements import GENERIC, valences

DATIVE = 0  # as a bond's order: from the donor at `begin`
_TYPES = {DATIVE: Chem.BondType.DATIVE, 1: Chem.BondType.SINGLE, 2: Chem.BondType.DOUBLE, 3: Chem.BondType.TRIPLE}
_ORDERS = {kind: order for order, kind in _TYPES.items()}
_TAGS = {1: Chem.ChiralType.CHI_TETRAHEDRAL_CW, -1: Chem.ChiralType.CHI_TETRAHEDRAL_CCW}
_TURNS = {tag: turn for turn, tag in _TAGS.items()}


class Part(NamedTuple):
    """An atom."""

    symbol: str = "C"
    charge: int = 0
    hydrogens: int = 0  # those that are written; more are added if the valence asks for them
    isotope: int = 0
    radicals: int = 0
    name: str = ""  # of a generic group
    turn: int = 0  # 1 clockwise or -1, over the atom's bonds in their order, a bond to the outside coming last


class Link(NamedTuple):
    begin: int
    end: int
    order: int = 1


class Geometry(NamedTuple):
    """Of a double bond: four atoms in a row."""

    atoms: tuple[int, ...]
    trans: bool


@dataclass(frozen=True, slots=True)
class Fragment:
    parts: tuple[Part, ...]
    links: tuple[Link, ...] = ()
    anchors: tuple[int, ...] = ()  # the atom that each bond from outside meets
    geometries: tuple[Geometry, ...] = ()
    doubts: tuple[str, ...] = ()  # what the label leaves open or gets wrong, each completing "The label X ..."
    strained: bool = False  # the label does not fit its bonds

    @property
    def charge(self) -> int:
        return sum(part.charge for part in self.parts)


class Joiner:
    """Collects fragments and the bonds between them."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.links: list[Link] = []
        self.geometries: list[Geometry] = []
        self.doubts: list[str] = []
        self.strained = False

    def add(self, fragment: Fragment) -> list[int]:
        """Returns where its anchors are now."""
        base = len(self.parts)
        self.parts += fragment.parts
        self.links += [Link(begin + base, end + base, order) for begin, end, order in fragment.links]
        self.geometries += [Geometry(tuple(a + base for a in atoms), trans) for atoms, trans in fragment.geometries]
        self.doubts += fragment.doubts
        self.strained |= fragment.strained
        return [anchor + base for anchor in fragment.anchors]

    def attach(self, at: int, group: Fragment, order: int = 1) -> None:
        """Hangs a group with one anchor on an atom. A hydrogen is only counted."""
        if group.parts == (Part("H"),):
            self.change(at, hydrogens=self.parts[at].hydrogens + 1)
        else:
            self.links.append(Link(self.add(group)[0], at, order))

    def change(self, index: int, **fields: int) -> None:
        self.parts[index] = self.parts[index]._replace(**fields)  # type: ignore[arg-type]

    def fragment(self, anchors: Iterable[int] = ()) -> Fragment:
        doubts = tuple(dict.fromkeys(self.doubts))
        return Fragment(
            tuple(self.parts), tuple(self.links), tuple(anchors), tuple(self.geometries), doubts, self.strained
        )


def single(part: Part, bonds: int = 1) -> Fragment:
    return Fragment((part,), anchors=(0,) * bonds)


def side_by_side(fragments: Iterable[Fragment]) -> Fragment:
    joiner = Joiner()
    return joiner.fragment([anchor for fragment in fragments for anchor in joiner.add(fragment)])


@lru_cache(maxsize=4096)
def from_smiles(smiles: str) -> Fragment:
    """Each `*` of a valid SMILES becomes an anchor, in the order written."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    kept = [atom for atom in mol.GetAtoms() if atom.GetAtomicNum()]
    index = {atom.GetIdx(): place for place, atom in enumerate(kept)}
    links, geometries = [], []
    for bond in mol.GetBonds():
        begin, end = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        if begin in index and end in index:
            links.append(Link(index[begin], index[end], _ORDERS[bond.GetBondType()]))
            outer = list(bond.GetStereoAtoms())
            if outer and all(atom in index for atom in outer):
                trans = bond.GetStereo() in (Chem.BondStereo.STEREOE, Chem.BondStereo.STEREOTRANS)
                geometries.append(Geometry(tuple(index[a] for a in (outer[0], begin, end, outer[1])), trans))
    anchors = [index[atom.GetNeighbors()[0].GetIdx()] for atom in mol.GetAtoms() if not atom.GetAtomicNum()]
    return Fragment(tuple(map(_part, kept)), tuple(links), tuple(anchors), tuple(geometries))


def _part(atom: Chem.Atom) -> Part:
    turn = _TURNS.get(atom.GetChiralTag(), 0)
    for place, bond in enumerate(atom.GetBonds(), start=1):
        if not bond.GetOtherAtom(atom).GetAtomicNum():
            turn *= (-1) ** (atom.GetDegree() - place)
    radicals = atom.GetNumRadicalElectrons() if valences(atom.GetSymbol()) else 0
    return Part(atom.GetSymbol(), atom.GetFormalCharge(), atom.GetTotalNumHs(), atom.GetIsotope(), radicals, "", turn)


def bond_sums(parts: Sequence[Part], links: Iterable[Link]) -> list[int]:
    """What each atom's bonds, written hydrogens and lone electrons take of its valence."""
    sums = [part.hydrogens + part.radicals for part in parts]
    for begin, end, order in links:
        sums[begin] += order
        sums[end] += order
    return sums


def to_rdkit(parts: Sequence[Part], links: Sequence[Link], geometries: Iterable[Geometry] = ()) -> Chem.RWMol:
    """Fills each valence with hydrogens. The result is not sanitised."""
    mol = Chem.RWMol()
    plain = Part()
    carbon = Chem.Atom(6)
    for part, used in zip(parts, bond_sums(parts, links), strict=True):
        mol.AddAtom(carbon if part == plain else _atom(part, used))
    for begin, end, order in links:
        mol.AddBond(begin, end, _TYPES[order])
    for (before, begin, end, after), trans in geometries:
        bond = mol.GetBondBetweenAtoms(begin, end)
        bond.SetStereoAtoms(before, after)
        bond.SetStereo(Chem.BondStereo.STEREOTRANS if trans else Chem.BondStereo.STEREOCIS)
    return mol


def _atom(part: Part, used: int) -> Chem.Atom:
    atom = Chem.Atom(0 if part.symbol == GENERIC else part.symbol)
    atom.SetFormalCharge(part.charge)
    atom.SetIsotope(part.isotope)
    if part.turn:
        atom.SetChiralTag(_TAGS[part.turn])
    if part.symbol == GENERIC:
        return atom
    is_fixed = part.radicals or part.symbol not in ("C", "N", "O", "F", "H")
    if is_fixed:
        full = next((valence for valence in valences(part.symbol, part.charge) if valence >= used), used)
        atom.SetNoImplicit(True)
        atom.SetNumExplicitHs(part.hydrogens + (0 if part.symbol in ("Sn", "Pb", "Al", "Bi") else full - used))
        atom.SetNumRadicalElectrons(part.radicals)
    return atom
