"""What a printed label means: an element, an abbreviation, a condensed formula, a generic group or a salt."""

import re
from dataclasses import replace
from functools import lru_cache

from rxnlens.engine.chemistry import groups, units
from rxnlens.engine.chemistry.elements import GENERIC, MAIN_GROUP, METALS, implied_charge, valences
from rxnlens.engine.chemistry.formula import Port
from rxnlens.engine.chemistry.fragment import Fragment, Joiner, Part, bond_sums, from_smiles, side_by_side, single
from rxnlens.engine.chemistry.lists import plain
from rxnlens.engine.chemistry.salts import ANIONS, free_formula, onium_salt
from rxnlens.engine.drawing import CUT, IN_RING

# Names that are generic only as a whole label; those that may be part of a formula are in `units`.
_GENERIC = re.compile(
    r"(?:[AEGJLMQTUVWXYZ]|R|Ar)(?:\d{1,3}[a-d]?)?'*|[XYZL][a-d]|[BD]\d?'+|[BD]\d|\[(?:Si|B|[A-Z]|N[a-z]?)\]|\*|R\*|Cy\d|Het\d"
    r"|[Bb]ase|[Ll]inker|[Rr]esin|[Ss]ugar|[Pp]eptide|[Pp]rotein|[Pp]olymer|PEG|DNA|Xc|Xyl|Np|Naph|Nap|naphthyl"
)
_LABELLED_HYDROGEN = re.compile(r"H(?:[a-d]|A|ax|eq|[αβ]|'+|\*)")
_ADDEND = re.compile(r"(\d\.\d+|\d/\d|\d{1,2}|[xn])?(\D.*)")
_MISFIT = "does not fit the bonds drawn to it"


@lru_cache(maxsize=65536)
def is_known(label: str, bonds: int, charge: int = 0) -> bool:
    """Whether a label makes sense with bonds of that summed order; 0 for a formula that stands alone.

    `charge` is a sign drawn near it.
    """
    ways: list[tuple[Port, ...]] = [(Port(bonds),) if bonds else ()]
    width = units.letters(label)
    ways += [(Port(left, 0.0), Port(bonds - left, width)) for left in range(1, min(bonds, 4))]
    if bonds >= 3:
        ways.append((Port(1, 0.0), Port(bonds - 2, width / 2), Port(1, width)))
    return any((found := expand(label, ports, charge)) and not found.strained for ports in ways)


@lru_cache(maxsize=16384)
def expand(label: str, ports: tuple[Port, ...], charge: int = 0) -> Fragment | None:
    """The atoms of a label, with an anchor for each port, or None if it is unknown.

    `ports` are in order from the left. `charge` is a sign drawn near the label, which may stand in it too.
    """
    text = "".join(plain(label).split())
    if text in (CUT, IN_RING):
        return single(Part(GENERIC, name="*"), len(ports))
    if len(text) > units.LONGEST:
        return None
    if text.strip("·+-") == "":
        is_allene = sum(port.order for port in ports) == 4
        return single(Part(charge=charge or _net(text), radicals=int("·" in text and not is_allene)), len(ports))
    main, *addends = re.split(r"·|(?<!\d)\.|\.(?!\d)", text.lstrip("."))
    if not main and ports:
        return _radical(expand(addends[0], (*ports, Port()), charge), len(ports)) if len(addends) == 1 else None
    if addends == [""] and "·" in text:
        return _radical(expand(main, (*ports, Port()), charge), len(ports))
    pieces = [_signed(main, ports, charge) if ports else _addend(main, charge)] if main else []
    pieces += [_addend(addend, 0 if main else charge) for addend in addends if addend]
    return side_by_side(filter(None, pieces)) if pieces and all(pieces) else None


def _net(text: str) -> int:
    return text.count("+") - text.count("-")


def _radical(fragment: Fragment | None, ports: int) -> Fragment | None:
    if not fragment:
        return None
    joiner = Joiner()
    anchors = joiner.add(fragment)
    joiner.change(anchors[-1], radicals=1)
    return joiner.fragment(anchors[:ports])


@lru_cache(maxsize=4096)
def _addend(text: str, charge: int) -> Fragment | None:
    """`2HCl`, `0.5H2O`, `Cl-`."""
    match = _ADDEND.fullmatch(text)
    piece = match and _signed(re.sub(r"^\(([^()]*)\)$", r"\1", match[2]), (), charge)
    if not match or not piece:
        return _signed(text, (), charge)
    count = match[1] or "1"
    if count.isdecimal() and 0 < int(count) <= 20:
        return side_by_side([piece] * int(count))
    return replace(piece, doubts=(f"has {count} of {match[2]}; one is shown",))


@lru_cache(maxsize=4096)
def _signed(text: str, ports: tuple[Port, ...], drawn: int) -> Fragment | None:
    """A label that may hold signs, and a counter-ion after one."""
    if text in groups.table() and ports and text.endswith("-"):
        return _bare(text, ports, 0)
    text = re.sub(r"^\[(.+)\](\d?[+-])$", r"\1\2", text)
    for sign in re.finditer(r"[+-](?=.*[+-]$)", text):
        first, second = _signed(text[: sign.end()], ports, 0), _addend(text[sign.end() :], 0)
        if first and second and not first.strained and first.charge * second.charge < 0:
            return side_by_side([first, second])
    if ports and (pair := re.fullmatch(r"([A-Z][a-z]?[+-])([+-].+)", text)):
        first, second = _signed(pair[2], ports, 0), _signed(pair[1], (), 0)
        if first and second:
            return side_by_side([first, second])
    size = re.fullmatch(r"(.+?)(?:([2-4])([+-])|([+-])([2-4]))", text)
    if size and (size[1] in METALS | {"Al", "Sn", "O", "S"} or size[1] in ANIONS):
        return _bare(size[1], ports, int((size[3] or size[4]) + (size[2] or size[5])))
    inner = text.strip("-").replace("+", "")
    dashes = len(text) - len(text.strip("-"))
    written = text.count("+") - dashes
    tries = [written or drawn]
    if dashes and ports:
        tries.append(text.count("+") or drawn)  # the dash is the stub of a bond
    if drawn and not written:
        tries.append(0)  # the sign belongs to a nitro group or an azide, whose charges are known
    found = [fragment for charge in tries if (fragment := _bare(inner, ports, charge))]
    return min(found, key=lambda fragment: fragment.strained, default=None)


def _bare(text: str, ports: tuple[Port, ...], charge: int) -> Fragment | None:
    order = sum(port.order for port in ports)
    if not (ports and text in groups.table()) and (atom := _one_atom(text, ports, order, charge)):
        return atom
    if not ports:
        return free_formula(text, charge)
    if repeat := re.fullmatch(r"[(\[][)\]](\d\d?|[a-z])", text):  # brackets around a corner
        ends = (Port(1, 0.0), Port(1, 4.0))
        chain = expand(f"(CH2){repeat[1]}", ends) if order <= 2 and all(port.order == 1 for port in ports) else None
        return chain and replace(chain, anchors=chain.anchors[: len(ports)])
    if text in ("CO", "OC") and order == 1 and not charge:
        return replace(from_smiles("[C-]#[O+]"), anchors=(0,))
    if stereo := re.fullmatch(r"(\([EZRS]\)|trans|cis|[EZ])-(.+)", text):
        rest = _bare(stereo[2], ports, charge)
        return rest and replace(rest, doubts=(*rest.doubts, f"has the prefix {stereo[1]}, which is not applied"))
    reading = units.read(text, ports, charge)
    if not charge and (not reading or reading.cost >= 1.7) and (salt := onium_salt(text, ports)):
        return salt
    if reading and reading.fragment.strained:
        if len(ports) > 1 and reading.fragment.doubts:  # two guesses are one too many
            return None
        return replace(reading.fragment, doubts=(*reading.fragment.doubts, _MISFIT))
    return reading and reading.fragment


def _one_atom(text: str, ports: tuple[Port, ...], order: int, charge: int) -> Fragment | None:
    # HS is a thiol unless its bond points at the H.
    points_at_h = len(ports) == 1 and ports[0].place is not None and 0 < ports[0].place < 0.8
    if order == 1 and (_LABELLED_HYDROGEN.fullmatch(text) or (text in ("HS", "HR") and points_at_h)):
        return single(Part("H"))
    if order == 1 and text in ("2H", "3H"):
        return single(Part("H", isotope=int(text[0])))
    is_lone_letter = order == 1 and not charge and text in ("B", "P", "Si")  # a base, a protecting group, a silyl
    if is_lone_letter or _GENERIC.fullmatch(text) or (text == "D" and order > 1):
        return single(Part(GENERIC, charge, name=text), len(ports))
    if (symbol := text.strip("[]")) in METALS:
        return single(Part(symbol, charge), len(ports))
    match = re.fullmatch(r"(H[2-4]?)?([A-Z][a-z]?)(H[2-4]?)?", text)
    if not match or match[2] not in MAIN_GROUP or (match[1] and match[3]) or (match[2] == "H" and text != "H"):
        return None
    written = match[1] or match[3] or ""
    part = Part(match[2], charge, int(written[1:] or 1) if written else 0)
    (used,) = bond_sums([part], [])
    used += order
    allowed = valences(part.symbol, charge)
    if written:
        fits = used == allowed[0] or (used in allowed and order >= 3)
        fits |= not charge and part.symbol in ("N", "B") and bool(implied_charge(part.symbol, used))
    else:
        is_hypervalent = part.symbol in ("Cl", "Br") and used > 1
        fits = (used <= allowed[-1] and not is_hypervalent) or (part.symbol == "N" and used <= 5)
        fits |= not charge and bool(implied_charge(part.symbol, used))
    if fits:
        return single(part, len(ports))
    return replace(single(part._replace(hydrogens=0), len(ports)), doubts=(_MISFIT,), strained=True)
