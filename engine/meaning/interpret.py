"""What a paper's figures mean together: labels, the structures behind names and identifiers, variants and checks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rdkit import rdBase

from rxnlens.engine.document import Document, Figure, Item, Kind, Problem, Reaction, Role, Structure, Variant
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.checks import unexplained_carbon
from rxnlens.engine.meaning.claims import Claim, Claims
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.mentions import citations, cited, looked_up, mention
from rxnlens.engine.meaning.sheet import Sheet
from rxnlens.engine.meaning.variants import lost_entries, variants_of
from rxnlens.engine.pages.frame import Frame

_NOT_EXPANDED = "The table, legend or gallery of this figure could not be expanded."
_MISREAD = ValueError, RuntimeError  # RDKit's, over a misread molecule: one figure must not cost the paper
_CACHED_FIGURES = 2048  # an edit changes one figure, and the others of its paper need no second look

Mark = tuple[int, str]  # an item's id, and what is wrong with it


def interpret(document: Document) -> Document:
    """Pure and idempotent: whatever an earlier call added is dropped and worked out again."""
    figures = [as_read(figure) for figure in document.figures]
    surveys = [_survey(figure) for figure in figures]
    claims = Claims()
    for index, (figure, survey) in enumerate(zip(figures, surveys, strict=True)):
        for label, _, structure in survey.compounds:
            claims.by_label[label].append(Claim(index, figure.page, structure))
    done = []
    for index, (figure, survey) in enumerate(zip(figures, surveys, strict=True)):
        known = tuple((label, claims.resolved(label, index)) for label in survey.mentions if label in claims.by_label)
        rivalries = tuple(
            (item, message)
            for label, item, structure in survey.compounds
            if (message := claims.rivalry(label, structure))
        )
        done.append(_interpreted(figure, known, rivalries))
    return replace(document, figures=tuple(done))


def as_read(figure: Figure) -> Figure:
    """Without all that `interpret` adds."""

    def item_as_read(item: Item) -> Item:
        structure = None if item.structure and item.structure.derived else item.structure
        if structure and any(problem.derived for problem in structure.problems):
            structure = replace(structure, problems=tuple(each for each in structure.problems if not each.derived))
        return replace(item, label="", structure=structure)

    reactions = tuple(replace(reaction, variants=(), result="", cited=()) for reaction in figure.reactions)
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
    rows = [row for table in sheet.tables for row in table.rows]
    texts = [*(conditions_text(figure, each) for each in figure.reactions), *(row.case.conditions for row in rows)]
    mentions = {mention(item) for item in figure.items if item.id in sheet.in_reactions}
    mentions |= {label for row in rows for _, label in row.labels}
    mentions |= {label for text in texts for label, _ in citations(text)}
    try:
        compounds = sheet.compounds()
    except _MISREAD:  # expanding the figure meets the same, and says so
        compounds = []
    return _Survey(compounds, sorted(mentions - {""}), sheet.notes)


@lru_cache(maxsize=_CACHED_FIGURES)
def _interpreted(figure: Figure, labels: tuple[tuple[str, Structure], ...], rivalries: tuple[Mark, ...]) -> Figure:
    known = dict(labels)
    figure = _with_mentions(figure, known)
    sheet = Sheet(_upright(figure))
    marks = [*rivalries, *(mark for reaction in figure.reactions for mark in _checked(figure, reaction))]
    try:
        with rdBase.BlockLogs():
            variants = variants_of(sheet, known)
    except _MISREAD:
        variants = defaultdict(list)
        marks += [(item, _NOT_EXPANDED) for reaction in figure.reactions for item in reaction.products]
    marks += lost_entries(sheet, variants)
    reactions = []
    for reaction in figure.reactions:
        own = _finished(figure, reaction, variants[reaction.id], rivalries)
        texts = [conditions_text(figure, reaction), *(variant.conditions for variant in own)]
        labelled = cited(texts, known, sheet.labels_in(reaction))
        reactions.append(replace(reaction, variants=own, result=sheet.result(reaction), cited=labelled))
    items = (_marked(replace(item, label=sheet.label(item.id)), marks) for item in figure.items)
    return replace(figure, items=tuple(items), reactions=tuple(reactions))


def _with_mentions(figure: Figure, known: Mapping[str, Structure]) -> Figure:
    ends = {item_id for each in figure.reactions for item_id in each.reactants + each.products}
    members = ends.union(*(each.conditions for each in figure.reactions)) - _survey(figure).notes
    items = (
        looked_up(item, known, is_condition=item.id not in ends) if item.id in members else item
        for item in figure.items
    )
    return replace(figure, items=tuple(items))


def _checked(figure: Figure, reaction: Reaction) -> Iterable[Mark]:
    items = figure.members(reaction, Role.REACTANT)
    items += [item for item in figure.members(reaction, Role.CONDITION) if item.structure or item.kind is not Kind.TEXT]
    inputs = [item.structure.smiles if item.structure else "" for item in items]
    conditions = [parse_conditions(conditions_text(figure, reaction))]
    for item in figure.members(reaction, Role.PRODUCT):
        if item.structure and (message := unexplained_carbon(item.structure.smiles, inputs, conditions)):
            yield item.id, message


def _finished(
    figure: Figure, reaction: Reaction, variants: list[Variant], rivalries: tuple[Mark, ...]
) -> tuple[Variant, ...]:
    """Checked, and in page space."""
    back = Frame(Box(0, 0, 0, 0), 1, figure.turns)
    drawn = parse_conditions(conditions_text(figure, reaction))
    centres = {item.id: item.box.centre for item in figure.items} if variants else {}
    done = []
    for variant in variants:
        box = variant.box and back.placed(variant.box)
        conditions = [drawn, parse_conditions(variant.conditions)]
        inputs = [each.smiles for each in variant.reactants + variant.agents] if variant.reactants else []
        found = [unexplained_carbon(product.smiles, inputs, conditions) for product in variant.products]
        if {each.smiles for each in variant.products} & {each.smiles for each in variant.reactants} - {""}:
            found.append("A product is the same as a reactant.")
        found += [
            message
            for item, message in rivalries
            if message.startswith(f"{variant.label} ") and box and box.contains(centres[item])
        ]
        problems = variant.problems + tuple(Problem(message) for message in dict.fromkeys(found) if message)
        done.append(replace(variant, problems=problems, box=box))
    return tuple(done)


def _marked(item: Item, marks: list[Mark]) -> Item:
    mine = item.structure and dict.fromkeys(Problem(text, derived=True) for at, text in marks if at == item.id)
    if not mine or not item.structure:
        return item
    return replace(item, structure=replace(item.structure, problems=(*item.structure.problems, *mine)))
