"""The substances that a clause of conditions names, with their amounts and what they do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rxnlens.engine.chemistry.reagents import Use, find_reagent, formula_structure
from rxnlens.engine.meaning import quantities

_GRADE = re.compile(
    r"\(?\b(?:aq(?:ueous)?|sat(?:'?d|urated)?|conc(?:d|entrated)?|dil|anh(?:yd(?:rous)?)?|dry|abs|liq|glacial|excess|xs"
    r"|powder|dust|solution|soln|degassed|activated)\b\.?\)?|\([gls]\)"
)
_CATALYTIC = re.compile(r"\(?\b(?:cat\b\.?|catalytic(?: amount)?)\)?(?=.*\w)|(?<=\S) \(?cat\b\.?\)?|\(cat\.?\)")
_FILLER = re.compile(
    r"^(?:(?:the|an?|of|as|to|by|using|addition|add|all|reactions?|mixtures?|w(?:as|ere)|performed|carried|out)\s+)+(?=\S)"
    r"|(?:\s+(?:w(?:as|ere)|used|added|addition|as|the|solvent|instead))+$|^[+&]\s*"
)
_NOT_A_SUBSTANCE = re.compile(
    r"\b(?:steps?|conditions?|reactions?|rearrangement|coupling|metathesis|shift|pot|tube|scale|examples?|work|from|ref"
    r"|quench|work-?up|neat|free|see|footnote|yields?|determined|NMR|table|scheme|entry|based|relative|noted|pH|via|or|RCM|aldol|flow|\w+(?:tion|ysis|sion))\b",
    re.IGNORECASE,
)
_CHEMICAL_WORD = re.compile(
    r"(?:[aeiy]ne|[aiy][dt]e|ole?|one|ase|yl|ium|phos|ose|ic acid|amino acid)s?\b"
    r"|\b(?:acid|base|ligand|oxidant|additive"
    r"|reductant|reagent|salt|solvent|buffer|ester|ether|urea|enzyme|sieves|[Cc]elite|resin|substrate|acetal)s?\b"
    r"|cat(?:alyst|\b)",
    re.IGNORECASE,
)
_CATALYST_NAME = re.compile(
    r"(?<![a-z])(?:Pd|Rh|Ru|Ir|Au|Pt|Ni|Re)(?![a-z])|^\[[A-Z][a-z]\]|(?i:phos\b|ligand|catalyst|\bcat\b|[a-z]{3}ase\b|box\b)"
    r"|^(?:\([RS,]+\)-)?L-?[\d*]*$|^(?:PC|NHC|CPA)|Grubbs"
)
_SOLVENT_NAME = re.compile(r"solvent|buffer|xylenes?$|petroleum", re.IGNORECASE)
_CATALYTIC_MOL_PERCENT = 50


@dataclass(frozen=True, slots=True)
class Substance:
    name: str  # as printed
    role: Use = Use.REAGENT  # never EITHER, once its step is parsed
    smiles: str = ""  # empty if the name is unknown or generic
    equivalents: float | None = None
    mol_percent: float | None = None
    amount: str = ""  # every amount as printed: "0.2 mmol, 2.0 equiv"

    @property
    def printed(self) -> str:
        return f"{self.name} ({self.amount})" if self.amount else self.name


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    depths, depth = [], 0
    for letter in text:
        depth = max(depth + (letter in "([") - (letter in ")]"), 0)
        depths.append(depth)
    is_balanced = not depth
    cuts = [cut.span() for cut in separator.finditer(text) if not (is_balanced and depths[cut.start()])]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def substances_in(clause: str) -> Iterator[Substance]:
    """Of a clause that has lost its temperatures, times and yields."""
    asides = re.findall(r"(?<!\S)\(([^()]*(?:\([^()]*\)[^()]*)*)\)(?![-\w(])", clause)
    body = clause
    for aside in asides:
        body = body.replace(f"({aside})", " ", 1)
    template, body = _take_amounts(clause, body)
    is_catalytic = bool(_CATALYTIC.search(clause))
    named = _names(_CATALYTIC.sub(" ", body) if is_catalytic else body)
    for name in named:
        if find_reagent(name) or _looks_chemical(name, bool(template.amount)):
            yield _substance(replace(template, name=name), is_catalytic)
    for aside in asides:
        # "(2 M in THF)" names a solvent, and "(MeOH/HCl)" under a word names the substances.
        medium = re.search(r"\bin (.+)", aside)
        for name in _names(medium[1] if medium else "" if any(map(find_reagent, named)) else aside):
            if find_reagent(name):
                yield _substance(Substance(name), is_catalytic=False)


def _take_amounts(clause: str, body: str) -> tuple[Substance, str]:
    equivalents, mol_percent = quantities.EQUIVALENTS.search(clause), quantities.MOL_PERCENT.search(clause)
    printed = []
    for pattern in (quantities.MOL_PERCENT, quantities.EQUIVALENTS, quantities.VOLUME, quantities.OTHER_AMOUNT):
        printed += [(match.start(), match[0]) for match in pattern.finditer(clause)]
        clause = pattern.sub(lambda match: " " * len(match[0]), clause)
        body = pattern.sub(" ", body)
    return Substance(
        "",
        equivalents=float(equivalents[1]) if equivalents else None,
        mol_percent=float(mol_percent[1]) if mol_percent else None,
        amount=", ".join(words for _, words in sorted(printed)),
    ), body


def _tidy(name: str) -> str:
    name = " ".join(_GRADE.sub(" ", name).replace("()", "").split()).strip(" .,:;=")
    if name.count("(") != name.count(")"):
        name = name.strip("() ")
    return _FILLER.sub("", name).strip(" .,:")


def _names(text: str) -> list[str]:
    text = _tidy(text)
    if not text or find_reagent(text):
        return [text] if text else []
    for separator in (r"/| \+ |:", r"-", r" "):
        pieces = [_tidy(piece) for piece in split_outside_brackets(text, re.compile(separator))]
        # A dash or a space parts two names only if both are known: THF-H2O, but not t-BuLi or diol 1.
        if len(pieces) > 1 and (separator[0] == "/" or all(len(piece) > 1 and find_reagent(piece) for piece in pieces)):
            return [name for piece in pieces for name in _names(piece)]
    return [text]


def _looks_chemical(name: str, has_amount: bool) -> bool:
    if _NOT_A_SUBSTANCE.search(name) or not re.search(r"\w", name) or len(name.split()) > 4:
        return False
    if has_amount or formula_structure(name):
        return True
    is_formula = re.search(r"[A-Z].*[A-Z\d*]|[a-z][A-Z]|^\[[A-Z]", name) and not re.fullmatch(
        r"[A-Z][a-z]+(?:[- ]\w+)+", name
    )
    is_label = re.fullmatch(r"(?:\(.{1,3}\)-)?(?:\d{1,3}[a-z]{0,2}'?|[A-Z])", name)
    return bool(is_formula or is_label or _CHEMICAL_WORD.search(name))


def _substance(substance: Substance, is_catalytic: bool) -> Substance:
    reagent = find_reagent(substance.name)
    use = reagent.use if reagent else Use.REAGENT
    mol_percent = 100 * substance.equivalents if substance.equivalents is not None else substance.mol_percent
    if mol_percent is not None:
        limit = _CATALYTIC_MOL_PERCENT if substance.equivalents is None else _CATALYTIC_MOL_PERCENT / 2
        use = Use.CATALYST if mol_percent <= limit else Use.REAGENT
    elif is_catalytic or (use is Use.REAGENT and _CATALYST_NAME.search(substance.name)):
        use = Use.CATALYST
    elif "μL" in substance.amount:  # an additive
        use = Use.REAGENT
    elif _SOLVENT_NAME.search(substance.name) or (not reagent and quantities.VOLUME.search(substance.amount)):
        use = Use.SOLVENT
    return replace(substance, role=use, smiles=reagent.smiles if reagent else "")
