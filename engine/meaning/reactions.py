"""A figure's reactions as generic schemes, and which of them a table or a gallery belongs to."""

from dataclasses import replace

from rxnlens.engine.chemistry.reagents import formula_structure
from rxnlens.engine.document import Item, Kind, Problem, Reaction, Role, Structure, Variant
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.legends import Case
from rxnlens.engine.meaning.scheme import Member, Scheme
from rxnlens.engine.meaning.sheet import Sheet
from rxnlens.engine.meaning.templates import Template

MISFIT = "It does not fit the generic product, so its reactants are not known."


def told(variant: Variant, case: Case, box: Box | None = None) -> Variant:
    guess = (Problem("The legend lists values apart; this combination may not have been made."),) * case.is_guess
    return replace(
        variant,
        label=case.label,
        conditions=case.conditions,
        box=box or case.box,
        problems=variant.problems + guess,
        **case.outcome._asdict(),
    )


def warned(variant: Variant, messages: list[str]) -> Variant:
    return replace(variant, problems=variant.problems + tuple(map(Problem, messages)))


class Schemes:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.figure = sheet, sheet.figure
        self.reactions = [each for each in self.figure.reactions if each.products]
        self.constants = sheet.constants()
        self._schemes: dict[int, Scheme] = {}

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
            drawn = {name for member in members for name in member.template.names}
            for substance in parse_conditions(conditions_text(self.figure, reaction)).substances:
                if not substance.smiles and (formula := formula_structure(substance.name)):
                    is_variable = drawn.issuperset(formula.generic_names)
                    members += [Member(Role.CONDITION, Template.of(formula))] if is_variable else []
            self._schemes[reaction.id] = Scheme(members)
        return self._schemes[reaction.id]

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
            drawn = Box.around(item.box for item in self.items(reaction))
            is_below = drawn.y0 > box.centre[1]
            is_continued = any(set(reaction.products) & set(other.reactants) for other in self.reactions)
            size = self.figure.box.height
            return max(drawn.gaps(box)[1], 0) + 0.1 * drawn.distance(box) + size * is_below + 0.3 * size * is_continued

        return sorted(self.reactions, key=distance)
