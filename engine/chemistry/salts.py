"""Formulas that stand alone: molecules, ions, acids and salts."""

import re
from dataclasses import replace

from rxnlens.engine.chemistry import units
from rxnlens.engine.chemistry.elements import METAL_VALENCES, METALS
from rxnlens.engine.chemistry.fragment import Fragment, Joiner, Part, from_smiles, side_by_side

# The ions whose formula does not show how their atoms are joined.
ANIONS = {
    "SO4": "[O-]S(=O)(=O)[O-]",
    "HSO4": "OS(=O)(=O)[O-]",
    "SO3": "[O-]S(=O)[O-]",
    "HSO3": "OS(=O)[O-]",
    "S2O3": "[O-]S(=O)(=S)[O-]",
    "S2O4": "[O-]S(=O)S(=O)[O-]",
    "S2O8": "[O-]S(=O)(=O)OOS(=O)(=O)[O-]",
    "CO3": "[O-]C(=O)[O-]",
    "HCO3": "OC(=O)[O-]",
    "C2O4": "[O-]C(=O)C(=O)[O-]",
    "NO3": "[O-][N+](=O)[O-]",
    "NO2": "[O-]N=O",
    "N3": "[N-]=[N+]=[N-]",
    "CN": "[C-]#N",
    "SCN": "[S-]C#N",
    "PO4": "[O-]P(=O)([O-])[O-]",
    "HPO4": "OP(=O)([O-])[O-]",
    "H2PO4": "OP(=O)(O)[O-]",
    "ClO4": "[O-][Cl+3]([O-])([O-])[O-]",
    "ClO3": "[O-][Cl+2]([O-])[O-]",
    "ClO2": "[O-][Cl+][O-]",
    "BrO3": "[O-][Br+2]([O-])[O-]",
    "IO4": "[O-][I+3]([O-])([O-])[O-]",
    "IO3": "[O-][I+2]([O-])[O-]",
    "MnO4": "[O-][Mn](=O)(=O)=O",
    "BF4": "F[B-](F)(F)F",
    "BH4": "[BH4-]",
    "BD4": "[2H][B-]([2H])([2H])[2H]",
    "BPh4": "c1ccccc1[B-](c1ccccc1)(c1ccccc1)c1ccccc1",
    "AlH4": "[AlH4-]",
    "PF6": "F[P-](F)(F)(F)(F)F",
    "AsF6": "F[As-](F)(F)(F)(F)F",
    "SbF6": "F[Sb-](F)(F)(F)(F)F",
    "SbCl6": "Cl[Sb-](Cl)(Cl)(Cl)(Cl)Cl",
}
_ELEMENTS = {"H2": "[H][H]", "D2": "[2H][2H]", "F2": "FF", "Cl2": "ClCl", "Br2": "BrBr", "I2": "II", "CO": "[C-]#[O+]"}
_COUNTER_ION = re.compile(r"(?:BF4|PF6|SbF6|ClO4|HSO4|OTf|OTs|OMs|OAc|OH|NTf2|CN|N3|BH4|Cl|Br|I|F|X)$")
_SALT = re.compile(
    r"(?P<cation>\(NH4\)|NH4|[A-Z][a-z]?)(?P<cations>\d?)"
    rf"(?:(?P<anion>{'|'.join(ANIONS)})|\((?P<several>{'|'.join(ANIONS)})\)(?P<anions>\d))"
)


def free_formula(text: str, charge: int = 0) -> Fragment | None:
    if text in ANIONS and (charge < 0 or text not in ("SO3", "NO2", "ClO2")):
        return from_smiles(ANIONS[text])
    if text in _ELEMENTS and not charge:
        return from_smiles(_ELEMENTS[text])
    if not charge and (salt := _inorganic_salt(text)):
        return salt
    reading = units.read(text, (), charge)
    if reading and reading.cost < 1.7:
        return reading.fragment
    return (None if charge else onium_salt(text, ())) or (reading and reading.fragment)


def onium_salt(text: str, ports: tuple[units.Port, ...]) -> Fragment | None:
    """`Bu4NBr` or `N2BF4`: two ions printed without their signs."""
    ending = _COUNTER_ION.search(text)
    cation = ending and units.read(text[: ending.start()], ports, 1)
    if not ending or not cation or cation.fragment.strained:
        return None
    # An oxonium salt is far rarer than two labels that were read as one, such as `OTBS` and `OH`.
    if not any(part.charge == 1 and part.symbol in ("N", "P", "S", "I") for part in cation.fragment.parts):
        return None
    anion = free_formula(ending[0], -1)
    return anion and side_by_side([cation.fragment, anion])


def _inorganic_salt(text: str) -> Fragment | None:
    match = _SALT.fullmatch(text)
    if not match:
        return None
    symbol, cations = match["cation"].strip("()"), int(match["cations"] or 1)
    anions = side_by_side([from_smiles(ANIONS[match["anion"] or match["several"]])] * int(match["anions"] or 1))
    charge, left_over = divmod(-anions.charge, cations or 1)
    if left_over or not cations or not charge:
        return None
    if symbol == "H" and charge == 1:
        return _acid(anions)
    if symbol == "NH4" and charge == 1:
        return side_by_side([from_smiles("[NH4+]")] * cations + [anions])
    if symbol in METALS and METAL_VALENCES.get(symbol, charge) == charge:
        return side_by_side([Fragment((Part(symbol, charge),))] * cations + [anions])
    return None


def _acid(anion: Fragment) -> Fragment:
    joiner = Joiner()
    joiner.add(anion)
    sites = [index for index, part in enumerate(anion.parts) if part.charge < 0 and part.symbol in ("O", "S", "N", "C")]
    if not sites:
        return replace(anion, parts=(*anion.parts, Part("H", 1)))
    for index in sites[: -anion.charge]:
        joiner.change(index, charge=0, hydrogens=1)
    return joiner.fragment()
