"""From a reagent's name or formula to its structure: our dictionary, the user's, and the label grammar."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from rdkit import Chem

from rxnlens.engine.chemistry import lists
from rxnlens.engine.chemistry.build import molecule_of, structure_from_drawing
from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.document import Structure
from rxnlens.engine.drawing import Atom, Drawing
from rxnlens.engine.errors import InputError

_LOOKALIKES = str.maketrans("I10", "llO")
_PREFIX = re.compile(r"^\((?:[RS](?:,[RS])?|[+±-]|\+/-)\)-?|^rac-")


class Use(StrEnum):
    """What a substance usually does. The values are the `kind` column of a list."""

    REAGENT = "reagent"
    CATALYST = "catalyst"
    SOLVENT = "solvent"
    EITHER = "either"  # a solvent if no other is named, else a reagent


class Reagent(NamedTuple):
    smiles: str
    use: Use = Use.REAGENT


@cache
def user_reagents() -> tuple[list[lists.Entry], list[InputError]]:
    return lists.users("reagents", _check)


def _check(mol: Chem.Mol) -> str:
    return "" if all(atom.GetAtomicNum() for atom in mol.GetAtoms()) else "a reagent is a whole molecule, without *"


def _key(name: str) -> str:
    name = re.sub(r"\b(?:tert|sec|iso)-?(?=Bu|Pr|Am)", lambda match: match[0][0], name)
    return re.sub(r"[\s·.-]", "", name)


@cache
def _indexes() -> tuple[dict[str, Reagent], dict[str, Reagent | None], dict[str, Reagent | None]]:
    """By spelling, whatever the case, and with the letters that print alike. None where two reagents collide."""
    exact = {
        _key(name): Reagent(entry.smiles, Use(entry.kind if entry.kind in list(Use) else Use.REAGENT))
        for entry in lists.shipped("reagents") + user_reagents()[0]
        for name in entry.name.split("|")
    }
    caseless: dict[str, Reagent | None] = {}
    alike: dict[str, Reagent | None] = {}
    for key, reagent in exact.items():
        for index, loose in ((caseless, key.casefold()), (alike, key.translate(_LOOKALIKES))):
            index[loose] = reagent if index.get(loose, reagent) == reagent else None
    return exact, caseless, alike


def listed(name: str) -> Reagent | None:
    exact, caseless, alike = _indexes()
    key = _key(name)
    # Case tells CO from Co, and NaS from NAS; in a word or a longer abbreviation it tells nothing.
    is_word = len(key) > (3 if key.isalpha() else 7)
    return (
        exact.get(key) or (caseless.get(key.casefold()) if is_word else None) or alike.get(key.translate(_LOOKALIKES))
    )


@lru_cache(maxsize=8192)
def find_reagent(name: str) -> Reagent | None:
    """None for a name that is unknown or generic."""
    name = lists.plain(name).strip()
    if found := listed(name) or (listed(bare) if (bare := _PREFIX.sub("", name)) != name else None):
        return found
    main, dot, addend = re.sub(r"(?<=[A-Za-z)])\.(?=\d?[A-Z])|\.(?=\d?H2O)", "·", name).rpartition("·")
    if dot and (match := re.fullmatch(r"(\d{0,2})(.+)", addend.strip())):
        first, second = find_reagent(main), find_reagent(match[2])
        if first and second and 0 < int(match[1] or 1) <= 20:
            return first._replace(smiles=".".join([first.smiles] + [second.smiles] * int(match[1] or 1)))
        return None
    structure = formula_structure(name)
    return Reagent(structure.smiles) if structure and not structure.generic_names else None


@lru_cache(maxsize=8192)
def formula_structure(text: str) -> Structure | None:
    """Of a formula in running text, perhaps generic, such as `ArB(OH)2`."""
    text = lists.plain(text).strip()
    # Capitals alone are an acronym far more often than a formula, and one symbol is a name or a word.
    is_acronym = re.fullmatch(r"[A-Z]+|[A-Z][a-z]?\d*'?|\[.{1,2}\]|\d.*", text) and not re.match(
        r"R[A-Z]{1,4}$|\d[-,]", text
    )
    if is_acronym or " " in text or not re.search("[A-Z]", text) or not is_known(text, 0):
        return None
    structure = structure_from_drawing(Drawing((Atom(0.0, 0.0, text),)))
    is_ion = Chem.GetFormalCharge(molecule_of(structure)) != 0
    return structure if structure.smiles and not structure.problems and is_ion == text.endswith(("+", "-")) else None
