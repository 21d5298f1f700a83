"""The variants of each reaction of a figure, from its galleries, tables and legends."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rxnlens.engine.chemistry.reagents import formula_structure
from rxnlens.engine.document import Item, Problem, Reaction, Role, Structure, Variant
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.identifiers import letters_of
from rxnlens.engine.meaning.legends import Case, read_cases
from rxnlens.engine.meaning.notes import lines_of
from rxnlens.engine.meaning.scheme import EXACT, Member, Scheme, filled_in, placeless
from rxnlens.engine.meaning.sheet import Sheet
from rxnlens.engine.meaning.tables import Column, Row
from rxnlens.engine.meaning.templates import Template
from rxnlens.engine.meaning.values import Values, counted_by

_MISFIT = "It does not fit the generic product, so its reactants are not known."


def variants_of(sheet: Sheet, known: Mapping[str, Structure]) -> dict[int, list[Variant]]:
    """By the reaction's id. `known` has the structure of each label that the figure uses."""
    return _Expansion(sheet, known).variants()


def _told(variant: Variant, case: Case, box: Box | None = None) -> Variant:
    guess = (Problem("The legend lists values apart; this combination may not have been made."),) * case.is_guess
    return replace(
        variant,
        label=case.label,
        conditions=case.conditions,
        box=box or case.box,
        problems=variant.problems + guess,
        **case.outcome._asdict(),
    )


def _warned(variant: Variant, messages: list[str]) -> Variant:
    return replace(variant, problems=variant.problems + tuple(map(Problem, messages)))


class _Expansion:
    def __init__(self, sheet: Sheet, known: Mapping[str, Structure]) -> None:
        self.sheet, self.figure, self.known = sheet, sheet.figure, known
        self.reactions = [each for each in self.figure.reactions if each.products]
        self.constants = sheet.constants()
        self._schemes: dict[int, Scheme] = {}

    def variants(self) -> dict[int, list[Variant]]:
        found: dict[int, list[Variant]] = defaultdict(list)
        if not self.reactions:
            return found
        for table in self.sheet.tables:
            reaction = self._by_place(table.box)[0]
            found[reaction.id] += [self._from_row(reaction, row) for row in table.rows]
        for item in self.sheet.molecules:
            if item.id not in self.sheet.in_reactions | self.sheet.in_tables:
                for reaction, variant in self._from_gallery(item):
                    found[reaction.id].append(variant)
        for reaction in self.reactions:
            listed = list(self._from_legends(reaction, with_constants=not found[reaction.id]))
            found[reaction.id] = listed + found[reaction.id]
            if reaction.failed:
                found[reaction.id] = [replace(variant, failed=True) for variant in found[reaction.id]]
        return found

    def _items(self, reaction: Reaction) -> list[Item]:
        return [item for role in Role for item in self.figure.members(reaction, role)]

    def _scheme(self, reaction: Reaction) -> Scheme:
        if reaction.id not in self._schemes:
            members = [
                Member(role, self.sheet.template(item) or Template.of(Structure()), item.id)
                for role in Role
                for item in self.figure.members(reaction, role)
                if item in self.sheet.molecules or (item.structure and item.structure.smiles)
            ]
            for substance in parse_conditions(conditions_text(self.figure, reaction)).substances:
                if not substance.smiles and (formula := formula_structure(substance.name)):
                    members.append(Member(Role.CONDITION, Template.of(formula)))
            self._schemes[reaction.id] = Scheme(members)
        return self._schemes[reaction.id]

    def _by_place(self, box: Box) -> list[Reaction]:
        """What is printed below a scheme belongs to it; the nearest first, and of a row of steps the last."""

        def distance(reaction: Reaction) -> float:
            drawn = Box.around(item.box for item in self._items(reaction))
            is_below = drawn.y0 > box.centre[1]
            is_continued = any(set(reaction.products) & set(other.reactants) for other in self.reactions)
            size = self.figure.box.height
            return max(drawn.gaps(box)[1], 0) + 0.1 * drawn.distance(box) + size * is_below + 0.3 * size * is_continued

        return sorted(self.reactions, key=distance)

    def _with_constants(self, variant: Variant) -> Variant:
        def completed(side: tuple[Structure, ...]) -> tuple[Structure, ...]:
            return tuple(filled_in(Template.of(s), self.constants)[0] if s.generic_names else s for s in side)

        if not self.constants:
            return variant
        return replace(variant, reactants=completed(variant.reactants), agents=completed(variant.agents))

    def _from_gallery(self, item: Item) -> Iterator[tuple[Reaction, Variant]]:
        template = self.sheet.template(item)
        cases = self.sheet.cases.get(item.id, [])
        legend = self.sheet.legend(item) if template and template.names else []
        told = [case for case in cases if case.outcome.is_stated] or [case for case in cases if case.label]
        reactions = self._by_place(item.box)
        for case in legend or told[:1] or [Case()]:
            compound, problems = template, []
            if template and template.names and (values := self.constants | case.values):
                structure, problems = filled_in(template, values)
                compound = Template.of(structure)
            if found := self._place(compound, case, reactions):
                box = Box.around([item.box, case.box or item.box])
                yield found[0], _told(_warned(self._with_constants(found[1]), problems), case, box)

    def _place(
        self, compound: Template | None, case: Case, reactions: list[Reaction]
    ) -> tuple[Reaction, Variant] | None:
        """The reaction that a compound of a gallery is a case of: as its product, a group, a substrate or a catalyst."""
        is_result = case.outcome.is_stated
        schemes = [(reaction, self._scheme(reaction)) for reaction in reactions]
        generic = [pair for pair in schemes if pair[1].names]
        if compound and "*" in compound.names:
            for reaction, scheme in generic if is_result or case.label else ():
                if variant := scheme.with_fragment(compound):
                    return reaction, variant
        elif compound:
            for role in (Role.PRODUCT, Role.REACTANT)[: 1 + is_result]:
                fits = [
                    (built.cost + 0.3 * rank, reaction, built)
                    for rank, (reaction, scheme) in enumerate((schemes if is_result else generic)[:6])
                    if (built := scheme.with_compound(compound, role))
                    and (built.cost < EXACT or (is_result and role is Role.PRODUCT))
                ]
                if fits:
                    _, reaction, built = min(fits, key=lambda fit: fit[0])
                    return reaction, built.variant
        if not is_result or not (generic or len(schemes) == 1):
            return None
        reaction, scheme = (generic or schemes)[0]
        variant = scheme.variant({})
        structure = compound.structure if compound else Structure()
        if not generic and compound and not case.label[:1].isdecimal():  # a screen of ligands or catalysts
            return reaction, replace(variant, agents=(*variant.agents, placeless(structure)))
        reactants = variant.reactants if any(each.generic_names for each in variant.reactants) else ()
        return reaction, _warned(replace(variant, reactants=reactants, products=(placeless(structure),)), [_MISFIT])

    def _from_row(self, reaction: Reaction, row: Row) -> Variant:
        scheme = self._scheme(reaction)
        drawn = [(column, self.sheet.template(item) or Template.of(Structure())) for column, item in row.molecules]
        if not drawn and not row.case.values:
            drawn = [(column, Template.of(self.known[label])) for column, label in row.labels if label in self.known]
        case = row.case
        if row.molecules and (label := self.sheet.label(row.molecules[-1][1].id)):
            case = replace(case, label=label)
        if len(drawn) == 1 and (variant := scheme.with_fragment(drawn[0][1])):
            return _told(variant, case)
        if drawn:
            return _told(_from_drawn(scheme, drawn, self.constants | case.values), case)
        return _told(scheme.with_values(self.constants | case.values), case)

    def _from_legends(self, reaction: Reaction, with_constants: bool) -> Iterator[Variant]:
        items = self._items(reaction)
        if not any(item.structure and item.structure.generic_names for item in items):
            return
        scheme = self._scheme(reaction)
        legends = {item.id: cases for item in items if (cases := self.sheet.legend(item))}
        on_arrow = read_cases(list(lines_of(self.figure.members(reaction, Role.CONDITION))))
        loose = [cases for cases in ([case for case in on_arrow if case.values], *self.sheet.legends) if cases]
        loose = [cases for cases in loose if _names(cases[0].values) & _open_names(scheme)]
        of_products = [legends[item_id] for item_id in reaction.products if item_id in legends]
        lists = [*of_products, *legends.values(), *loose]
        leading = next((cases for cases in lists if len(cases) > 1), lists[0] if lists else [])
        if not leading and with_constants and _names(self.constants) & _open_names(scheme):
            leading = [Case()]
        if len(leading) == 1 and not with_constants and not leading[0].outcome.is_stated:
            return
        for case in leading:
            partners = [found for cases in lists if (found := case if cases is leading else _partner(case, cases))]
            values = self.constants | {k: v for each in reversed([case, *partners]) for k, v in each.values.items()}
            own = {
                i: found.values
                for i, cases in legends.items()
                if cases is not leading and (found := _partner(case, cases))
            }
            outcome = next((each.outcome for each in (case, *partners) if each.outcome.is_stated), case.outcome)
            labels = [
                found.label for cases in of_products if (found := case if cases is leading else _partner(case, cases))
            ]
            label = labels[0] if labels else case.label
            yield _told(scheme.with_values(values, own), replace(case, label=label, outcome=outcome))


def _names(values: Values) -> set[str]:
    return {name for names in values for name in names}


def _open_names(scheme: Scheme) -> set[str]:
    return scheme.names | {counted_by(name) for name in scheme.names}


def _partner(case: Case, others: list[Case]) -> Case | None:
    """The line of another molecule's legend that goes with this one: the only one, 1a for 3a, or the one that agrees."""
    if len(others) == 1:
        return others[0]
    same_letter = [
        other for other in others if letters_of(case.label) and letters_of(other.label) == letters_of(case.label)
    ]
    agreeing = [
        other
        for other in others
        if (shared := case.values.keys() & other.values.keys())
        and all(case.values[k] == other.values[k] for k in shared)
    ]
    both = [other for other in agreeing if other in same_letter]
    return next((found[0] for found in (both, agreeing, same_letter) if len(found) == 1), None)


def _from_drawn(scheme: Scheme, drawn: list[tuple[Column, Template]], values: Values) -> Variant:
    """A row that draws its compounds. What it leaves out, such as a partner common to all rows, comes from the scheme."""
    drawn = [(column, Template.of(filled_in(each, values)[0]) if each.names else each) for column, each in drawn]
    products = [each for column, each in drawn if column is Column.PRODUCT]
    if not products and len(drawn) > 1 and drawn[-1][0] is not Column.SUBSTRATE:
        last = scheme.with_compound(drawn[-1][1], Role.PRODUCT)
        products = [drawn[-1][1]] if last and last.cost < EXACT else []
    substrates = [each for _, each in drawn if not any(each is product for product in products)]
    if not substrates:
        built = scheme.with_compound(products[0], Role.PRODUCT)
        generic = scheme.variant({})
        misfit = replace(generic, reactants=(), products=(placeless(products[0].structure),))
        return built.variant if built else _warned(misfit, [_MISFIT])
    slots = [index for index in scheme.indices(Role.REACTANT) if scheme.templates[index].names]
    made = {}
    for substrate in substrates:
        fits = [
            (fit.cost, index) for index in slots if index not in made and (fit := scheme.pattern(index).fit(substrate))
        ]
        if fits:
            made[min(fits)[1]] = substrate.structure
    if not products:
        if (
            len(substrates) == 1
            and (built := scheme.with_compound(substrates[0], Role.REACTANT))
            and built.cost < EXACT
        ):
            return built.variant
        variant = scheme.variant(made)
        others = tuple(placeless(each.structure) for each in substrates if each.structure not in made.values())
        return replace(variant, agents=variant.agents + others)
    built = scheme.with_compound(products[0], Role.PRODUCT)
    variant = built.variant if built and built.cost < EXACT else scheme.variant({})
    reactants = scheme.indices(Role.REACTANT)
    common = [
        structure
        for index, structure in zip(reactants, variant.reactants, strict=True)
        if index not in made
        and not structure.generic_names
        and (index not in slots or len(made) == len(substrates))
        and not any(_resembles(scheme, index, each) for each in substrates)
    ]
    return replace(
        variant,
        reactants=(*(placeless(each.structure) for each in substrates), *common),
        products=tuple(placeless(each.structure) for each in products),
        problems=(),
    )


def _resembles(scheme: Scheme, index: int, substrate: Template) -> bool:
    """A concrete reactant of the scheme is an example, and no partner, if the row's substrate contains it."""
    return (
        not scheme.templates[index].names
        and len(scheme.pattern(index).atoms) > 4
        and bool(scheme.pattern(index).fit(substrate))
    )
