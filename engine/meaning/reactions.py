"""A figure's reactions as generic schemes, and which of them a table or a gallery belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rxnlens.engine.chemistry.reagents import formula_structure
from rxnlens.engine.document import Item, Kind, Problem, Reaction, Role, Structure, Variant
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.legends import Case
from rxnlens.engine.meaning.mentions import cited
from rxnlens.engine.meaning.misreadings import with_product_mended, with_reactants_mended
from rxnlens.engine.meaning.scheme import Member, Scheme
from rxnlens.engine.meaning.sheet import Sheet
from rxnlens.engine.meaning.templates import Template

MISFIT = "It does not fit the generic product, so its reactants are not known."


def told(variant: Variant, case: Case, box: Box | None = None) -> Variant:
    guess = (Problem("The legend lists values apart; this combination may not have been made."),) * case.is_guess
    return replace(
        variant,
        label=case.label,
        names_product=case.names_product,
        conditions=case.conditions,
        box=box or case.box,
        problems=variant.problems + guess,
        **case.outcome._asdict(),
    )


def warned(variant: Variant, messages: list[str]) -> Variant:
    return replace(variant, problems=variant.problems + tuple(map(Problem, messages)))


class Schemes:
    def __init__(self, sheet: Sheet, known: Mapping[str, Structure]) -> None:
        self.sheet, self.figure = sheet, sheet.figure
        self.known = {label: structure for label, structure in known.items() if structure.smiles}
        self.reactions = [each for each in self.figure.reactions if each.products]
        self.constants = sheet.constants()
        self._schemes: dict[int, Scheme] = {}
        self._boxes = {each.id: Box.around(item.box for item in self.items(each)) for each in self.reactions}
        self._used_up = {item_id for each in self.reactions for item_id in each.reactants}

    def items(self, reaction: Reaction) -> list[Item]:
        return [item for role in Role for item in self.figure.members(reaction, role)]

    def of(self, reaction: Reaction) -> Scheme:
        if reaction.id not in self._schemes:
            members = [
                Member(role, self.sheet.template(item) or Template.of(Structure()), item.id)
                for role in Role
                for item in self.figure.members(reaction, role)
                if item.kind is Kind.MOLECULE or (item.structure and item.structure.smiles)
            ]
            scheme = Scheme(members + self._generic_agents(reaction, members))
            self._schemes[reaction.id] = with_reactants_mended(scheme)
        return self._schemes[reaction.id]

    def mend(self, reaction: Reaction, gallery: Sequence[Template]) -> None:
        """Lets the compounds under a reaction outvote a misreading of its generic product."""
        self._schemes[reaction.id] = with_product_mended(self.of(reaction), gallery)

    def _generic_agents(self, reaction: Reaction, members: list[Member]) -> list[Member]:
        """The formulas and labels among the conditions that have the scheme's groups: `RMgBr`, `2 (1.5 equiv)`."""
        text = conditions_text(self.figure, reaction)
        labelled = dict(cited([text], self.known, self.sheet.labels_in(reaction)))
        names = {name for member in members for name in member.template.names}
        present = {(each.template.structure.smiles, each.template.structure.generic_names) for each in members}
        unknown = (each.name for each in parse_conditions(text).substances if not each.smiles)
        return [
            Member(Role.CONDITION, Template.of(structure))
            for name in unknown
            if (structure := labelled.get(name) or formula_structure(name))
            if (structure.smiles, structure.generic_names) not in present
            if structure.generic_names and names.issuperset(structure.generic_names)
        ]

    def gaps(self, reaction: Reaction) -> list[str]:
        """The reactants in words that no structure is known for, and that its variants therefore lack."""
        return [
            f"No structure is known for the reactant {' '.join(item.text.split())}."
            for item in self.figure.members(reaction, Role.REACTANT)
            if item.text and item.id not in self.sheet.notes and not (item.structure and item.structure.smiles)
        ]

    def by_place(self, box: Box) -> list[Reaction]:
        """What is printed below a scheme belongs to it; the nearest first, and of a row of steps the last."""

        def distance(reaction: Reaction) -> float:
            drawn = self._boxes[reaction.id]
            is_below = drawn.y0 > box.centre[1]
            is_continued = not self._used_up.isdisjoint(reaction.products)
            size = self.figure.box.height
            return max(drawn.gaps(box)[1], 0) + 0.1 * drawn.distance(box) + size * is_below + 0.3 * size * is_continued

        return sorted(self.reactions, key=distance)
