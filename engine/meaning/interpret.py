"""What a paper's figures mean together: labels, the structures behind names and identifiers, variants and checks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem, rdBase

from rxnlens.engine.chemistry.build import structure_from_text
from rxnlens.engine.chemistry.lists import plain
from rxnlens.engine.chemistry.reagents import find_reagent, formula_structure, listed
from rxnlens.engine.document import Document, Figure, Item, Kind, Problem, Reaction, Role, Structure, Variant
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.checks import unexplained_carbon
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.identifiers import label_of, leading_label
from rxnlens.engine.meaning.scheme import placeless
from rxnlens.engine.meaning.sheet import Sheet
from rxnlens.engine.meaning.variants import variants_of
from rxnlens.engine.pages.frame import Frame

_NOT_EXPANDED = "The table, legend or gallery of this figure could not be expanded."
_FORMULA_CONFIDENCE = 0.85  # short of sure: a misread letter often leaves another valid formula
_CACHED_FIGURES = 256  # an edit changes one figure, and the others of the open papers need no second look


class _Claim(NamedTuple):
    """A structure that is printed with a label."""

    figure: int
    page: int
    item: int
    structure: Structure


def interpret(document: Document) -> Document:
    """Pure and idempotent: whatever an earlier call added is dropped and worked out again."""
    figures = [_as_read(figure) for figure in document.figures]
    claims: dict[str, list[_Claim]] = defaultdict(list)
    for index, figure in enumerate(figures):
        for label, item, structure in _survey(figure).compounds:
            claims[label].append(_Claim(index, figure.page, item, structure))
    done = []
    for index, figure in enumerate(figures):
        survey = _survey(figure)
        known = tuple((label, _resolved(label, claims[label], index)) for label in survey.mentions if label in claims)
        rivalries = tuple(
            (item, message)
            for label, item, structure in survey.compounds
            if (message := _rivalry(label, structure, claims[label]))
        )
        done.append(_interpreted(figure, known, rivalries))
    return replace(document, figures=tuple(done))


def _as_read(figure: Figure) -> Figure:
    def item_as_read(item: Item) -> Item:
        structure = None if item.structure and item.structure.derived else item.structure
        if structure and any(problem.derived for problem in structure.problems):
            structure = replace(structure, problems=tuple(each for each in structure.problems if not each.derived))
        return replace(item, label="", structure=structure)

    reactions = tuple(replace(reaction, variants=(), result="") for reaction in figure.reactions)
    return replace(figure, items=tuple(map(item_as_read, figure.items)), reactions=reactions)


def _upright(figure: Figure) -> Figure:
    return Frame(Box(0, 0, 0, 0), 1, -figure.turns % 4).figure(figure) if figure.turns else figure


class _Survey(NamedTuple):
    compounds: list[tuple[str, int, Structure]]
    mentions: list[str]  # the labels that stand for a compound without its drawing
    notes: set[int]  # the texts that have a role but only label a molecule


@lru_cache(maxsize=_CACHED_FIGURES)
def _survey(figure: Figure) -> _Survey:
    sheet = Sheet(_upright(figure))
    mentions = {_mention(item) for item in figure.items if item.id in sheet.in_reactions}
    mentions |= {label for table in sheet.tables for row in table.rows for _, label in row.labels}
    return _Survey(sheet.compounds(), sorted(mentions - {""}), sheet.notes)


def _mention(item: Item) -> str:
    """The label that a text stands for: `3a`, `3a (2 equiv)`, `quinine (7)`."""
    text = " ".join(plain(item.text).split())
    label, rest = leading_label(text)
    return label_of(text) or (label if rest.startswith("(") or "%" in rest[:5] else "")


@lru_cache(maxsize=8192)
def _flat(smiles: str) -> str:
    mol = Chem.MolFromSmiles(smiles)
    Chem.RemoveStereochemistry(mol)
    return Chem.MolToSmiles(mol)


def _identity(structure: Structure) -> str:
    """Wedges are often left out when a compound is drawn again."""
    return _flat(structure.smiles)


def _resolved(label: str, claims: list[_Claim], figure: int) -> Structure:
    """The figure's own drawing goes before the rest of the paper; between rivals nothing is chosen."""
    claims = [claim for claim in claims if claim.figure == figure] or claims
    claims = [claim for claim in claims if not claim.structure.generic_names] or claims
    stereo = {claim.structure.smiles for claim in claims if not set("@/\\").isdisjoint(claim.structure.smiles)}
    if len({_identity(claim.structure) for claim in claims}) > 1 or len(stereo) > 1:
        pages = ", ".join(map(str, sorted({claim.page for claim in claims})))
        message = f"{label} is the label of different structures (page {pages}), so none was chosen."
        return Structure(problems=(Problem(message),), derived=True)
    best = max(claims, key=lambda claim: (claim.structure.smiles in stereo, claim.structure.confidence))
    return replace(placeless(best.structure), derived=True)


def _rivalry(label: str, structure: Structure, claims: list[_Claim]) -> str:
    # A paper reuses A, B and I for the intermediates of each mechanism, and 3 for each generic product.
    if structure.generic_names or not any(letter.isdigit() for letter in label):
        return ""
    pages = {c.page for c in claims if not c.structure.generic_names and _identity(c.structure) != _identity(structure)}
    return (
        f"{label} is also the label of another structure (page {', '.join(map(str, sorted(pages)))})." if pages else ""
    )


@lru_cache(maxsize=_CACHED_FIGURES)
def _interpreted(
    figure: Figure, labels: tuple[tuple[str, Structure], ...], rivalries: tuple[tuple[int, str], ...]
) -> Figure:
    known = dict(labels)
    ends = {item_id for each in figure.reactions for item_id in each.reactants + each.products}
    members = ends.union(*(each.conditions for each in figure.reactions))
    members -= _survey(figure).notes
    items = [_looked_up(item, known, item.id in ends) if item.id in members else item for item in figure.items]
    figure = replace(figure, items=tuple(items))
    sheet = Sheet(_upright(figure))
    problems = list(rivalries)
    try:
        with rdBase.BlockLogs():
            variants = variants_of(sheet, {label: structure for label, structure in labels if structure.smiles})
    except (ValueError, RuntimeError):  # RDKit's, over a misread molecule: one figure must not cost the paper
        variants = defaultdict(list)
        problems += [(item, _NOT_EXPANDED) for reaction in figure.reactions for item in reaction.products]
    reactions = [
        replace(each, variants=_finished(figure, each, variants[each.id]), result=sheet.result(each))
        for each in figure.reactions
    ]
    problems += [found for reaction in figure.reactions for found in _checked(figure, reaction)]
    items = [_marked(replace(item, label=sheet.label(item.id)), problems) for item in items]
    return replace(figure, items=tuple(items), reactions=tuple(reactions))


def _looked_up(item: Item, known: Mapping[str, Structure], is_compound: bool) -> Item:
    """Names among the conditions stay text, since one box may hold many."""
    if item.kind is Kind.MOLECULE or item.structure:
        return item
    structure = known.get(_mention(item))
    if not structure and is_compound:
        structure = _named(item.text)
        structure = structure and replace(structure, confidence=max(structure.confidence, float(item.corrected)))
    return replace(item, structure=structure)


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


def _inputs(figure: Figure, reaction: Reaction) -> list[str]:
    items = figure.members(reaction, Role.REACTANT)
    items += [item for item in figure.members(reaction, Role.CONDITION) if item.structure or item.kind is not Kind.TEXT]
    return [item.structure.smiles if item.structure else "" for item in items]


def _checked(figure: Figure, reaction: Reaction) -> Iterable[tuple[int, str]]:
    conditions = [parse_conditions(conditions_text(figure, reaction))]
    for item in figure.members(reaction, Role.PRODUCT):
        if item.structure and (
            message := unexplained_carbon(item.structure.smiles, _inputs(figure, reaction), conditions)
        ):
            yield item.id, message


def _finished(figure: Figure, reaction: Reaction, variants: list[Variant]) -> tuple[Variant, ...]:
    """Checked, and in page space."""
    back = Frame(Box(0, 0, 0, 0), 1, figure.turns)
    done = []
    for variant in variants:
        conditions = [parse_conditions(text) for text in (conditions_text(figure, reaction), variant.conditions)]
        inputs = [each.smiles for each in variant.reactants + variant.agents] if variant.reactants else []
        found = [unexplained_carbon(product.smiles, inputs, conditions) for product in variant.products]
        if {each.smiles for each in variant.products} & {each.smiles for each in variant.reactants} - {""}:
            found.append("A product is the same as a reactant.")
        problems = variant.problems + tuple(Problem(message) for message in found if message)
        done.append(replace(variant, problems=problems, box=variant.box and back.placed(variant.box)))
    return tuple(done)


def _marked(item: Item, problems: list[tuple[int, str]]) -> Item:
    mine = dict.fromkeys(Problem(message, derived=True) for item_id, message in problems if item_id == item.id)
    if not mine or not item.structure:
        return item
    return replace(item, structure=replace(item.structure, problems=(*item.structure.problems, *mine)))
