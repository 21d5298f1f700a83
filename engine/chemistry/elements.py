"""What the grammar and the builder need to know about elements."""

from functools import cache

GENERIC = "*"
HALOGENS = frozenset({"F", "Cl", "Br", "I"})
ALKALI_METALS = frozenset({"Li", "Na", "K", "Rb", "Cs"})
METAL_VALENCES = dict.fromkeys(ALKALI_METALS, 1) | dict.fromkeys(("Be", "Mg", "Ca", "Sr", "Ba", "Zn", "Cd"), 2)
# Pr, Ac and Np are left out: in a drawing they are propyl, acetyl and naphthyl.
METALS = frozenset(METAL_VALENCES) | frozenset(
    "Sc Ti V Cr Mn Fe Co Ni Cu Y Zr Nb Mo Tc Ru Rh Pd Ag La Ce Nd Sm Eu Gd Tb Dy Er Yb Lu Hf Ta W Re Os Ir Pt Au Hg "  # noqa: SIM905
    "Tl In Ga U".split()
)
ISOTOPES = frozenset(
    "10B 11B 11C 13C 14C 13N 15N 15O 17O 18O 18F 19F 29Si 31P 32P 33P 34S 35S 36Cl 75Se 76Br 77Br 123I 124I 125I "  # noqa: SIM905
    "131I".split()
)
_ROWS = ("B C N O F", "Al Si P S Cl", "- Ge As Se Br", "- Sn Sb Te I", "- Pb Bi")
_ELECTRONS = {symbol: 3 + column for row in _ROWS for column, symbol in enumerate(row.split()) if symbol != "-"}
MAIN_GROUP = frozenset(_ELECTRONS) | {"H"}


@cache
def valences(symbol: str, charge: int = 0) -> tuple[int, ...]:
    """The sums of bond orders that an atom may have, the usual one first; empty if any will do."""
    if symbol == "H":
        return (0,) if charge else (1,)
    if symbol not in _ELECTRONS:
        return ()
    electrons = min(max(_ELECTRONS[symbol] - charge, 0), 8)
    if electrons <= 4:
        return (electrons,)
    has_octet_only = symbol in _ROWS[0].split() or electrons == 8
    return (8 - electrons,) if has_octet_only else tuple(range(8 - electrons, electrons + 1, 2))


def implied_charge(symbol: str, valence: int) -> int:
    """The sign that a chemist supplies for an atom with one bond more than usual, or 0."""
    if symbol in ("B", "Al") and valence == 4:
        return -1
    is_onium = symbol in ("N", "P", "As", "O", "S", "Se", "Te", "I") and valence == valences(symbol, 1)[0]
    return int(is_onium)
