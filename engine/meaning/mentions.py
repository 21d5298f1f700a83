"""The compounds that a reaction has in words: a label, a name or a formula."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from rxnlens.engine.chemistry.build import structure_from_text
from rxnlens.engine.chemistry.lists import plain
from rxnlens.engine.chemistry.reagents import find_reagent, formula_structure, listed
from rxnlens.engine.document import Item, Kind, Problem, Structure
from rxnlens.engine.meaning.conditions import parse_conditions
from rxnlens.engine.meaning.identifiers import label_of, leading_label
from rxnlens.engine.meaning.scheme import placeless
from rxnlens.engine.meaning.substances import Substance

_FORMULA_CONFIDENCE = 0.85  # short of sure: a misread letter often leaves another valid formula


def mention(item: Item) -> str:
    """The label that a whole text stands for: `3a`, `3a (2 equiv)`, `quinine (7)`."""
    text = " ".join(plain(item.text).split())
    label, rest = leading_label(text)
    return label_of(text) or (label if rest.startswith("(") or "%" in rest[:5] else "")


def looked_up(item: Item, known: Mapping[str, Structure], *, is_condition: bool) -> Item:
    """Names among the conditions stay text, since one box may hold many."""
    if item.kind is Kind.MOLECULE or item.structure:
        return item
    if is_condition:
        is_alone = len(parse_conditions(item.text).substances) <= 1
        return replace(item, structure=known.get(mention(item))) if is_alone else item
    structure = known.get(mention(item))
    if not structure and (structure := _named(item.text)) and item.corrected:
        structure = replace(structure, confidence=1.0)
    return replace(item, structure=structure)


def citations(text: str) -> Iterator[tuple[str, Substance]]:
    """The labels among the substances of conditions, each with its substance: `9b`, `diol 1`, `ligand L1`."""
    for substance in parse_conditions(text).substances:
        *words, last = substance.name.split()
        if not substance.smiles and all(word.islower() for word in words) and (label := label_of(last)):
            yield label, substance


def cited(
    texts: Collection[str], known: Mapping[str, Structure], drawn: Collection[str]
) -> tuple[tuple[str, Structure], ...]:
    """For `Reaction.cited`. `drawn` has the labels of the reaction's own molecules, which are no agents besides."""
    found = {}
    for label, substance in (each for text in texts for each in citations(text)):
        structure = known.get(label) if label not in drawn else None
        is_bare = substance.name == label and not substance.amount
        # A bare letter is mostly the rest of something misread, and a bare number often. A paper reuses its letters.
        is_letter, is_number = len(label) == 1 and label.isalpha(), label.isdecimal()
        if not structure or (is_bare and (is_letter or (is_number and not structure.smiles))):
            continue
        if structure.smiles and (is_letter or (is_bare and is_number)):
            doubt = Problem(f"{label} in the conditions was taken for the compound with that label.")
            structure = replace(structure, problems=(*structure.problems, doubt))
        found[substance.name] = structure
    return tuple(found.items())


def _named(text: str) -> Structure | None:
    """`PhCHO`, `Ar-H`, `benzylamine (2 equiv)`, `Zn + CuI`."""
    whole = re.sub(r" ?([-=≡]) ?", r"\1", " ".join(plain(text).split()))
    for names in ([whole], [each.name for each in parse_conditions(text).substances]):
        found = [structure for name in names if (structure := _structure_of(name))]
        if found and len(found) == len(names) and (len(found) == 1 or not any(each.generic_names for each in found)):
            structure = found[0] if len(found) == 1 else structure_from_text(".".join(each.smiles for each in found))
            confidence = 1.0 if all(map(listed, names)) else _FORMULA_CONFIDENCE
            return replace(placeless(structure), confidence=confidence, derived=True)
    return None


def _structure_of(name: str) -> Structure | None:
    reagent = find_reagent(name)
    return structure_from_text(reagent.smiles) if reagent else formula_structure(name)
