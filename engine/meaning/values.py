"""The text of a legend or a cell as groups: `Me`, `4-ClC6H4`, `O`, `(CH2)4`, `2` for a count, `5-Br` on a ring."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rdkit import Chem

from rxnlens.engine.chemistry.build import molecule_of, structure_from_drawing
from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.chemistry.molfile import generic_atoms, generic_name, set_generic_name
from rxnlens.engine.drawing import CUT, Atom, Bond, BondKind, Drawing
from rxnlens.engine.meaning.grafting import Piece, bare, hydrogen, with_site
from rxnlens.engine.meaning.locants import ring_positions

Values = dict[tuple[str, ...], str]  # R1 = R2 = H is {("R1", "R2"): "H"}

_KINDS = {1: BondKind.SINGLE, 2: BondKind.DOUBLE, 3: BondKind.TRIPLE}
_PLACED = re.compile(r"(?:^|[-, ])([1-8omp](?:,[1-8])*)-(?:di|tri)?-?(.+?)(?=$|[-, ]+[1-8][-,])")
_REPEAT = re.compile(r"(\(.+\))([a-z])")


def over(values: Values, defaults: Values) -> Values:
    """The values, and the defaults for the names that they leave open."""
    named = names_in(values)
    left = {tuple(name for name in names if name not in named): text for names, text in defaults.items()}
    return values | {names: text for names, text in left.items() if names}


def names_in(values: Values) -> set[str]:
    return {name for names in values for name in names}


def spelling(text: str, bonds: int) -> str:
    """As the grammar knows it, the letters that print alike mended and a footnote's letter dropped; else ""."""
    text = text.strip(" .")
    text = text.strip("-") if text.startswith("-") else text
    mended = re.sub(r"(?<![1-9])0", "O", re.sub(r"C[I1](?!\d)", "Cl", text))
    spellings = ("CN",) if text == "NC" else (mended, text, re.sub(r"(?<=\d)[a-h]$|\[[a-z]\]$", "", mended))
    return next((each for each in spellings if each and is_known(each, bonds)), "")


def placed(text: str) -> list[tuple[int, str]]:
    """`3,4-Cl2` as positions and groups; empty for any other text."""
    found = []
    for match in () if spelling(text, 1) else _PLACED.finditer(text.strip()):
        locants = [{"o": 2, "m": 3, "p": 4}.get(each) or int(each) for each in match[1].split(",")]
        group = spelling(match[2].removesuffix(str(len(locants))), 1) or spelling(match[2], 1)
        if not group:
            return []
        found += [(locant, group) for locant in locants]
    return found


def is_value(text: str) -> bool:
    return any(spelling(text, bonds) for bonds in (1, 2, 3)) or bool(placed(text))


def is_vague(text: str) -> bool:
    """`alkyl`, `aryl`, `EWG`: a class of groups."""
    group = _group(spelling(text, 1), (1,)) if spelling(text, 1) else None
    return bool(group and not group.GetNumHeavyAtoms() and len(generic_atoms(group)) > 1)


def counted_by(name: str) -> str:
    """The `n` of `(CH2)n`."""
    match = _REPEAT.fullmatch(name)
    return match[2] if match else ""


@lru_cache(maxsize=2048)
def _group(text: str, orders: tuple[int, ...]) -> Chem.Mol | None:
    ends = [Atom(25.0 * (2 * number - 1), 10.0 * number**2, CUT) for number in range(len(orders))]
    bonds = [Bond(number + 1, 0, _KINDS[order]) for number, order in enumerate(orders)]
    structure = structure_from_drawing(Drawing((Atom(0.0, 0.0, text), *ends), tuple(bonds)))
    if not structure.smiles:
        return None
    group = bare(molecule_of(structure))
    for number, port in enumerate((atom for atom in generic_atoms(group) if generic_name(atom) == "*"), start=1):
        port.SetIsotope(number)
        if len(orders) > 1:
            port.GetBonds()[0].SetBondType(Chem.BondType.SINGLE)  # the molecule that it goes into sets the order
    return group


def _unknown(text: str, ports: int) -> Chem.Mol:
    group = Chem.MolFromSmiles("*" + "".join(f"([{number + 1}*])" for number in range(ports)))
    set_generic_name(group.GetAtomWithIdx(0), text)
    return group


class Filling:
    """The pieces that values give for one molecule, which gains a generic atom for each ring position named."""

    def __init__(self, mol: Chem.Mol, values: Values) -> None:
        self.mol = mol
        self.pieces: list[Piece] = []
        self.problems: list[str] = []
        self._atoms = {generic_name(atom): atom for atom in generic_atoms(mol)}
        for names, text in values.items():
            present = tuple(name for name in names if name in self._atoms)
            are_ends = len(present) == 2 and all(self._atoms[name].GetDegree() == 1 for name in present)
            is_one_atom = are_ends and text in ("O", "S", "CH2") and self._share_an_atom(present)
            if is_one_atom or (are_ends and not spelling(text, 1) and spelling(text, 2)):
                self._join(present, spelling(text, 2), is_one_atom)
            else:
                self.pieces += [piece for name in present for piece in self._pieces(name, text)]
            for name in (name for name in self._atoms if counted_by(name) in names and text.isdecimal()):
                self.pieces += [Piece((name,), Chem.Mol())] if not int(text) else self._pieces(name, name[:-1] + text)

    def _share_an_atom(self, names: tuple[str, ...]) -> bool:
        return len({other.GetIdx() for name in names for other in self._atoms[name].GetNeighbors()}) == 1

    def _join(self, names: tuple[str, ...], text: str, is_one_atom: bool) -> None:
        """Two generic groups that are one: a ring, or the O of a ketone."""
        if is_one_atom:
            kept, dropped = (self._atoms[name] for name in names)
            self.mol = Chem.RWMol(self.mol)
            self.mol.GetAtomWithIdx(kept.GetNeighbors()[0].GetIdx()).SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
            self.mol.GetBondWithIdx(kept.GetBonds()[0].GetIdx()).SetBondType(Chem.BondType.DOUBLE)
            self.mol.RemoveAtom(dropped.GetIdx())
        if group := _group(text, (2,) if is_one_atom else (1, 1)):
            self.pieces.append(Piece(names[:1] if is_one_atom else names, group))

    def _pieces(self, name: str, text: str) -> Iterator[Piece]:
        atom = self._atoms[name]
        orders = tuple(int(bond.GetBondTypeAsDouble()) for bond in atom.GetBonds()) or (1,)
        # In an aromatic ring it may be an O, or an N that has a double bond.
        if atom.GetIsAromatic() and len(orders) == 2:
            orders = (1, 2) if atom.IsInRingSize(6) else (1, 1)
        if text == "H" and orders == (1,):
            yield hydrogen(name)
        elif orders == (1,) and atom.GetDegree() and atom.GetNeighbors()[0].IsInRing() and placed(text):
            yield from self._on_ring(name, text)
        elif (known := spelling(text, sum(orders))) and (group := _group(known, orders)):
            yield Piece((name,), group)
        else:
            self.problems.append(f"{name} = {text} is not a group that is known.")
            yield Piece((name,), _unknown(text, len(orders)))

    def _on_ring(self, name: str, text: str) -> Iterator[Piece]:
        slot = self._atoms[name]
        host = slot.GetNeighbors()[0].GetIdx()
        groups = placed(text)
        numberings = ring_positions(slot.GetOwningMol(), host, [locant for locant, _ in groups])
        if not numberings:
            self.problems.append(f"{name} = {text} does not fit the ring.")
            yield Piece((name,), _unknown(text, 1))
            return
        if len(numberings) > 1:
            self.problems.append(f"The ring of {name} = {text} can be numbered in more than one way.")
        for atom, (_, group) in zip(numberings[0], groups, strict=True):
            site = name if atom == host else f"{name}@{atom}"
            if atom != host:
                self.mol = with_site(self.mol, atom, site)
            yield Piece((site,), _group(group, (1,)) or _unknown(group, 1))
        if host not in numberings[0]:
            yield hydrogen(name)
