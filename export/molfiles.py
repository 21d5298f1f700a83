"""Molfiles and RXN files.

A structure's molfile is already what other programs need, so it is passed on as text wherever the options allow:
that keeps every wedge where it was drawn, and is ten times as fast as parsing and writing it.
"""

import re
from functools import lru_cache

from rdkit import Chem

from rxnlens.engine.chemistry.build import molecule_of, structure_from_molecule
from rxnlens.engine.chemistry.molfile import add_superatom, generic_atoms
from rxnlens.engine.geometry import Box, Point
from rxnlens.export.depiction import drawn_molecule
from rxnlens.export.fields import caveat, text_of
from rxnlens.export.layout import lay_out
from rxnlens.export.options import Options
from rxnlens.export.procedure import structure_of
from rxnlens.export.records import UNREAD, Compound, Record
from rxnlens.export.text import atom_name, mdl_header

RXN_PROGRAM = "      rxnlens"  # the second header line of our RXN files
_V3000 = "\nM  V30 BEGIN CTAB"
_ALIAS = re.compile(r"(\nA  [ \d]{3}\n)(.*)")
_V3000_DATIVE = re.compile(r"\nM  V30 \d+ 9 ")
_ENDS_IN_DASH = re.compile(r'(?<= LABEL=)([^\s"]*-)$', re.MULTILINE)
_V3000_ATOM = re.compile(r"(M  V30 \d+ \S+) (\S+) (\S+)(.*)")


class Ctab:
    """A molfile without its three header lines."""

    def __init__(self, molblock: str) -> None:
        self.lines = molblock.rstrip("\n").split("\n")[3:]
        self.is_v3000 = "V3000" in self.lines[0]
        if not self.is_v3000:
            self._atoms = slice(1, 1 + int(self.lines[0][:3]))
            self._parts = [("", line[:10], line[10:20], line[20:]) for line in self.lines[self._atoms]]
        else:
            self._atoms = slice(self.lines.index("M  V30 BEGIN ATOM") + 1, self.lines.index("M  V30 END ATOM"))
            self._parts = [_V3000_ATOM.findall(line)[0] for line in self.lines[self._atoms]]
        self._xs, self._ys = ([float(part[axis]) for part in self._parts] for axis in (1, 2))

    @property
    def bounds(self) -> Box:
        return Box(min(self._xs), min(self._ys), max(self._xs), max(self._ys))

    def shifted(self, shift: Point) -> list[str]:
        # The shift is rounded like the coordinates, so that no angle that decides a stereocentre can change.
        dx, dy = round(shift[0], 4), round(shift[1], 4)
        pattern = "%s %.4f %.4f%s" if self.is_v3000 else "%s%10.4f%10.4f%s"
        lines = self.lines.copy()
        lines[self._atoms] = [
            pattern % (part[0], x + dx, y + dy, part[3])
            for part, x, y in zip(self._parts, self._xs, self._ys, strict=True)
        ]
        return lines


def molblock_of(compound: Compound) -> str:
    """A molecule that was not read is one generic atom, named so."""
    if not compound.is_read:
        return structure_of(f"* |${UNREAD}$|").molblock
    molblock = compound.structure.molblock or structure_from_molecule(molecule_of(compound.structure)).molblock
    if compound.generic_names:  # an alias is a line of its own, and whatever a person typed on the atom
        molblock = _ALIAS.sub(lambda alias: f"{alias[1]}{atom_name(alias[2]) or 'R'}", molblock)
    return molblock.replace("$", "?")


def _without_dative_valences(molblock: str) -> str:
    """RDKit counts dative bonds in a metal's stated valence and Indigo does not, so Indigo would add hydrogens."""
    if not _V3000_DATIVE.search(molblock):
        return molblock
    for bond in drawn_molecule(molblock).GetBonds():
        metal = bond.GetEndAtom()
        if bond.GetBondType() == Chem.BondType.DATIVE and not metal.GetTotalNumHs():
            covalent = sum(b.GetBondTypeAsDouble() for b in metal.GetBonds() if b.GetBondType() != bond.GetBondType())
            is_transition = Chem.GetPeriodicTable().GetDefaultValence(metal.GetAtomicNum()) < 0  # it gets no hydrogens
            stated = "" if is_transition else f" VAL={int(covalent) or -1}"
            molblock = re.sub(rf"(\nM  V30 {metal.GetIdx() + 1} [A-Z].*) VAL=-?\d+", rf"\1{stated}", molblock)
    return molblock


def molfile(compound: Compound, options: Options) -> str:
    return _headed(compound, _ctab(molblock_of(compound), options.v3000, options.superatoms).lines)


def rxnfile(record: Record, options: Options) -> str:
    """V3000 if one molecule needs it: readers refuse a V3000 molecule inside a V2000 reaction."""
    blocks = [[molblock_of(compound) for compound in side] for side in record.roles.values()]
    v3000 = options.v3000 or any(_V3000 in block for side in blocks for block in side)
    ctabs = [[_ctab(block, v3000, options.superatoms) for block in side] for side in blocks]
    shifts = iter(lay_out(*([ctab.bounds for ctab in side] for side in ctabs)).shifts)  # type: ignore[arg-type]
    reactants, agents, products = ([ctab.shifted(next(shifts)) for ctab in side] for side in ctabs)
    counts = [len(reactants), len(products), *([len(agents)] if agents else [])]
    lines = ["$RXN V3000" if v3000 else "$RXN", mdl_header(record.id), RXN_PROGRAM, _comment(record)]
    if not v3000:
        lines.append("".join(f"{count:3}" for count in counts))
        molecules = zip(record.reactants + record.products + record.agents, reactants + products + agents, strict=True)
        return "\n".join(lines) + "\n" + "".join(f"$MOL\n{_headed(*molecule)}" for molecule in molecules)
    lines.append(f"M  V30 COUNTS {' '.join(map(str, counts))}")
    for role, side in (("REACTANT", reactants), ("PRODUCT", products), ("AGENT", agents)):
        if side:
            lines += [f"M  V30 BEGIN {role}", *(line for ctab in side for line in ctab[1:-1]), f"M  V30 END {role}"]
    return "\n".join([*lines, "M  END\n"])


def _headed(compound: Compound, ctab: list[str]) -> str:
    return "\n".join([mdl_header(compound.label), "  rxnlens           2D", "", *ctab, ""])


def _comment(record: Record) -> str:
    gained = text_of(record.procedure.outcome.yield_percent)
    parts = [caveat(record), record.status.value, gained and f"yield {gained}%", record.procedure.text]
    return mdl_header("; ".join(filter(None, parts)))


@lru_cache(maxsize=512)  # reagents, solvents and a gallery's substrates come again and again
def _ctab(molblock: str, v3000: bool, superatoms: bool) -> Ctab:
    is_v3000 = _V3000 in molblock
    if (v3000 and not is_v3000) or (not superatoms and " SUP" in molblock):
        molblock = _rewritten(molblock, v3000=v3000 or is_v3000, superatoms=superatoms)
    molblock = _ENDS_IN_DASH.sub(r'"\1"', molblock)  # unquoted, it would say that the line goes on
    return Ctab(_without_dative_valences(molblock) if is_v3000 else molblock)


def _rewritten(molblock: str, *, v3000: bool, superatoms: bool) -> str:
    molecule = drawn_molecule(molblock)
    # V3000 has no aliases, so there a generic atom keeps its name as a superatom of one atom.
    names = {atom.GetIdx(): Chem.GetAtomAlias(atom) for atom in generic_atoms(molecule)}
    groups = Chem.GetMolSubstanceGroups(molecule)
    grouped = {index: list(group.GetAtoms()) for index, group in enumerate(groups) if group.GetProp("TYPE") == "SUP"}
    dropped = set() if superatoms else {n for n, atoms in grouped.items() if len(atoms) > 1 or atoms[0] not in names}
    if dropped:
        whole = Chem.Mol(molecule)
        Chem.ClearMolSubstanceGroups(molecule)
        for index, group in enumerate(Chem.GetMolSubstanceGroups(whole)):
            if index not in dropped:
                Chem.AddMolSubstanceGroup(molecule, group)
    hidden = {atom for index, atoms in grouped.items() if index not in dropped for atom in atoms}
    for index, name in names.items():
        if v3000 and name and index not in hidden:
            bonds = molecule.GetAtomWithIdx(index).GetBonds()
            add_superatom(molecule, name, [index], [(b.GetIdx(), index, b.GetOtherAtomIdx(index)) for b in bonds])
    return Chem.MolToMolBlock(molecule, kekulize=False, forceV3000=v3000)
