"""The molecules drawn apart from any arrow, as cases of a reaction: its products, groups, substrates or catalysts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rdkit import Chem

from rxnlens.engine.chemistry.build import structure_from_molecule
from rxnlens.engine.document import Item, Reaction, Role, Structure, Variant
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.claims import flat
from rxnlens.engine.meaning.identifiers import series_of
from rxnlens.engine.meaning.legends import Case
from rxnlens.engine.meaning.outcomes import Outcome
from rxnlens.engine.meaning.reactions import MISFIT, Schemes, told, warned
from rxnlens.engine.meaning.scheme import EXACT, filled_in, placeless
from rxnlens.engine.meaning.sheet import Sheet
from rxnlens.engine.meaning.templates import Template, variables_of
from rxnlens.engine.meaning.values import Values, over

_FAILURES = re.compile(
    r"unsuc|fail|(?<!scope and )(?<!scope & )limitation|unreactive|incompatible"
    r"|unsuitable|ineffective|unproductive|not (?:work|react|tolerated)",
    re.IGNORECASE,
)
_NEAREST_REACTIONS = 6
_LARGEST_ION = 12  # atoms in the acid of a salt, such as TsOH


class _Found(NamedTuple):
    cost: float
    reaction: Reaction
    variant: Variant


def from_galleries(schemes: Schemes) -> Iterator[tuple[Reaction, Variant]]:
    sheet = schemes.sheet
    items = [item for item in sheet.molecules if item.id not in sheet.in_reactions and item.id not in sheet.in_tables]
    headings = [item.box for item in schemes.figure.items if _FAILURES.search(item.text) and len(item.text) < 60]
    entries = _without_illustrations(sheet, [entry for item in items for entry in _entries(schemes, item, headings)])
    galleries = defaultdict(list)
    for entry in entries:
        if entry.is_result and entry.generic and entry.compound and not entry.compound.names:
            galleries[entry.generic[0]].append(entry.compound)
    for reaction, gallery in galleries.items():
        schemes.mend(reaction, gallery)
    # A small substrate is found in almost anything, so a gallery of products is not searched for it.
    fitting = sum(bool(entry.as_product and entry.as_product.cost < EXACT) for entry in entries)
    has_substrates = 2 * fitting < sum(entry.case.outcome.is_stated for entry in entries) + 1
    for entry in entries:
        if found := entry.placed(has_substrates):
            variant = warned(_completed(found.variant, entry.values), entry.problems)
            if not entry.is_result and not entry.case.label:
                variant = warned(variant, ["It has neither a label nor a result, so it may not have been made."])
            box = Box.around([entry.item.box, entry.case.box or entry.item.box])
            drawn = entry.compound and entry.compound.structure.smiles
            is_input = any(each.smiles == drawn for each in variant.reactants + variant.agents)
            yield found.reaction, told(variant, replace(entry.case, names_product=not is_input), box)


def _without_illustrations(sheet: Sheet, entries: list["_Entry"]) -> list["_Entry"]:
    """A conformer or a crystal structure has no result, and is generic or a compound that the figure has already."""
    results = [entry for entry in entries if entry.is_result]
    labels = {entry.case.label for entry in results} | {sheet.label(item_id) for item_id in sheet.in_reactions}
    compounds = {flat(entry.compound.structure.smiles) for entry in results if entry.compound}

    def is_illustration(entry: _Entry) -> bool:
        if entry.case.label and entry.case.label in labels:
            return True
        if variables_of(entry.item.structure):
            return not entry.case.values
        return not entry.case.label and bool(entry.compound and flat(entry.compound.structure.smiles) in compounds)

    return [entry for entry in entries if entry.is_result or not is_illustration(entry)]


def _entries(schemes: Schemes, item: Item, failure_headings: list[Box]) -> list["_Entry"]:
    whole = schemes.sheet.template(item)
    parts = Chem.GetMolFrags(whole.mol, asMols=True) if whole and "." in whole.structure.smiles else ()
    if not whole or sum(part.GetNumAtoms() > _LARGEST_ION and not Chem.GetFormalCharge(part) for part in parts) < 2:
        return [_Entry(schemes, item, whole, case, failure_headings) for case in _cases(schemes, item)]
    # Neighbours that were boxed together. Which result is whose is not known, so one failure stands for all.
    failed = any(case.outcome.failed for case in schemes.sheet.cases.get(item.id, []))
    entries = []
    for part in parts:
        structure = replace(structure_from_molecule(part), confidence=whole.structure.confidence)
        case = Case(outcome=Outcome(failed=failed))
        entries.append(_Entry(schemes, item, Template.of(structure), case, failure_headings))
        entries[-1].problems.append("Its box holds several molecules: split it to tell their results apart.")
    return entries


def _cases(schemes: Schemes, item: Item) -> list[Case]:
    legend = schemes.sheet.legend(item)
    # The legend of a concrete product may name its substrate's leaving group.
    if legend and (variables_of(item.structure) or any(case.outcome.is_stated for case in legend)):
        return legend
    cases = schemes.sheet.cases.get(item.id, [])
    return [next((case for case in cases if case.outcome.is_stated), cases[0] if cases else Case())]


def _completed(variant: Variant, values: Values) -> Variant:
    """With the groups that the product does not show."""

    def completed(side: tuple[Structure, ...]) -> tuple[Structure, ...]:
        return tuple(filled_in(Template.of(s), values)[0] if s.generic_names else s for s in side)

    if not values:
        return variant
    return replace(variant, reactants=completed(variant.reactants), agents=completed(variant.agents))


class _Entry:
    def __init__(
        self, schemes: Schemes, item: Item, compound: Template | None, case: Case, failure_headings: list[Box]
    ) -> None:
        self.schemes, self.item, self.case = schemes, item, case
        self.compound = compound
        self.problems: list[str] = []
        self.values = over(case.values, schemes.constants)
        if self.compound and variables_of(item.structure) and self.values:
            structure, self.problems = filled_in(self.compound, self.values)
            self.compound = Template.of(structure)
        is_under = any(box.y0 < item.box.y1 and box.x0 < item.box.x1 + item.box.width for box in failure_headings)
        if is_under and case.outcome.yield_percent is None:
            self.case = replace(case, outcome=case.outcome._replace(failed=True))
        self.is_result = self.case.outcome.is_stated
        self.reactions = schemes.by_place(item.box)[:_NEAREST_REACTIONS]
        self.generic = [reaction for reaction in self.reactions if schemes.of(reaction).variables]

    def placed(self, has_substrates: bool) -> _Found | None:
        if self.compound and "*" in self.compound.names:
            return self._as_group(self.compound) or self._as_misfit()
        product = self.as_product
        is_numbered_as_substrate = self._is_numbered_as(Role.REACTANT) and not self._is_numbered_as(Role.PRODUCT)
        may_be_substrate = (
            has_substrates or is_numbered_as_substrate or (self.case.outcome.failed and not self.case.label)
        )
        is_sure = product and product.cost < EXACT and not is_numbered_as_substrate
        if self.is_result and may_be_substrate and not is_sure and not self._is_numbered_as(Role.PRODUCT):
            return self._as(Role.REACTANT) or product or self._as_misfit()
        return product or self._as_misfit()

    def _is_numbered_as(self, role: Role) -> bool:
        """3a is a case of the scheme's 3."""
        labels = [self.schemes.sheet.label(item) for reaction in self.reactions[:1] for item in reaction.ids(role)]
        return series_of(self.case.label) in set(map(series_of, labels)) - {""}

    @cached_property
    def as_product(self) -> _Found | None:
        return None if self.compound and "*" in self.compound.names else self._as(Role.PRODUCT)

    def _as(self, role: Role) -> _Found | None:
        """A compound with no result must fit exactly, as nothing else says that it belongs."""
        found = [
            _Found(built.cost + 0.3 * rank, reaction, built.variant)
            for rank, reaction in enumerate(self.reactions if self.is_result else self.generic)
            if self.compound and (built := self.schemes.of(reaction).with_compound(self.compound, role))
            if built.cost < EXACT or (self.is_result and role is Role.PRODUCT)
        ]
        return min(found, key=lambda each: each.cost, default=None)

    def _as_group(self, group: Template) -> _Found | None:
        for reaction in self.generic if self.is_result or self.case.label else ():
            if variant := self.schemes.of(reaction).with_fragment(group):
                return _Found(0.0, reaction, variant)
        return None

    def _as_misfit(self) -> _Found | None:
        """Or, under a reaction that is not generic, as one of a screen of ligands or catalysts."""
        if not self.is_result or not (self.generic or len(self.reactions) == 1):
            return None
        reaction = (self.generic or self.reactions)[0]
        variant = self.schemes.of(reaction).variant({})
        structure = placeless(self.compound.structure if self.compound else Structure())
        is_screen = not self.generic and not self.case.label[:1].isdecimal()
        if self.compound and (is_screen or self._is_numbered_as(Role.CONDITION)):
            agents = (*(agent for agent in variant.agents if not agent.generic_names), structure)
            return _Found(EXACT, reaction, replace(variant, agents=agents))
        reactants = variant.reactants if any(each.generic_names for each in variant.reactants) else ()
        return _Found(EXACT, reaction, warned(replace(variant, reactants=reactants, products=(structure,)), [MISFIT]))
