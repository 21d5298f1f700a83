"""Reaction SMILES, with a CXSMILES block for what they cannot say: salts, R groups' names, racemic centres."""

import re
from collections import defaultdict
from itertools import count

from rdkit import Chem

from rxnlens.engine.chemistry.build import molecule_of
from rxnlens.export.records import Compound, Record
from rxnlens.export.text import atom_name

_ATOM = re.compile(r"\[[^\]]*\]|Cl|Br|[A-Za-z*]")


def reaction_smiles(record: Record) -> str:
    plain = ">".join(".".join(compound.smiles for compound in side) for side in record.roles.values())
    return plain + _extension(record.compounds)


def compound_smiles(compound: Compound) -> str:
    return compound.smiles + _extension([compound], with_salts=False)


def _extension(compounds: list[Compound], *, with_salts: bool = True) -> str:
    parts = [*_names(compounds), *_stereo_groups(compounds), *(_salts(compounds) if with_salts else ())]
    return f" |{','.join(parts)}|" if parts else ""


def _salts(compounds: list[Compound]) -> list[str]:
    numbers = count()
    groups = [[str(next(numbers)) for _ in compound.smiles.split(".")] for compound in compounds]
    salts = [".".join(group) for group in groups if len(group) > 1]
    return [f"f:{','.join(salts)}"] if salts else []


def _names(compounds: list[Compound]) -> list[str]:
    if not any(name != "*" for compound in compounds for name in compound.generic_names):
        return []
    labels = []
    for compound in compounds:
        names = iter(compound.generic_names)
        labels += [next(names, "") if "*" in atom else "" for atom in _ATOM.findall(compound.smiles)]
    # Plain `R1`, as Indigo cannot load a reaction with ChemAxon's `_R1`.
    return [f"${';'.join(map(atom_name, labels))}$"]


def _stereo_groups(compounds: list[Compound]) -> list[str]:
    """Only a V3000 molfile that a person pasted has any."""
    if not any("MDLV30/STER" in compound.structure.molblock for compound in compounds):
        return []
    signs = {Chem.StereoGroupType.STEREO_AND: "&", Chem.StereoGroupType.STEREO_OR: "o"}
    groups: dict[str, list[str]] = defaultdict(list)
    offset = 0
    for compound in compounds:
        if "MDLV30/STER" in compound.structure.molblock:
            molecule = molecule_of(compound.structure)
            written = Chem.MolFromSmiles(compound.smiles).GetSubstructMatch(molecule, useChirality=False)
            for group in molecule.GetStereoGroups() if written else ():
                if sign := signs.get(group.GetGroupType()):
                    atoms = sorted(offset + written[atom.GetIdx()] for atom in group.GetAtoms())
                    groups[sign].append(",".join(map(str, atoms)))
        offset += len(_ATOM.findall(compound.smiles))
    return [f"{sign}{n}:{atoms}" for sign, members in groups.items() for n, atoms in enumerate(members, 1)]
