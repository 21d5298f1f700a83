"""The rows of a table as variants."""

from dataclasses import replace

from rxnlens.engine.document import Problem, Reaction, Role, Structure, Variant
from rxnlens.engine.meaning.checks import carbons
from rxnlens.engine.meaning.reactions import MISFIT, Schemes, told, warned
from rxnlens.engine.meaning.scheme import EXACT, Scheme, filled_in, placeless
from rxnlens.engine.meaning.tables import Column, Row
from rxnlens.engine.meaning.templates import Template
from rxnlens.engine.meaning.values import Values, over


def from_row(schemes: Schemes, reaction: Reaction, row: Row, has_products: bool) -> Variant:
    scheme, known = schemes.of(reaction), schemes.known
    drawn = [(column, schemes.sheet.template(item) or Template.of(Structure())) for column, item in row.molecules]
    if not drawn and not row.case.values:
        drawn = [(column, Template.of(known[label])) for column, label in row.labels if label in known]
    case = row.case
    if row.molecules and (label := schemes.sheet.label(row.molecules[-1][1].id)):
        column = row.molecules[-1][0]
        case = replace(case, label=label, names_product=column is Column.PRODUCT or len(row.molecules) > 1)
    if len(drawn) == 1 and (variant := scheme.with_fragment(drawn[0][1])):
        return told(variant, case)
    if has_products and row.molecules and all(column is Column.SUBSTRATE for column, _ in drawn):
        substrates = tuple(placeless(each.structure) for _, each in drawn)
        variant = told(replace(scheme.variant({}), reactants=substrates, products=()), case)
        return warned(variant, [] if variant.failed else ["No product was found in its row."])
    if drawn:
        return told(_from_drawn(scheme, drawn, over(case.values, schemes.constants)), case)
    return told(scheme.with_values(over(case.values, schemes.constants)), case)


def _from_drawn(scheme: Scheme, drawn: list[tuple[Column, Template]], values: Values) -> Variant:
    """A row that draws its compounds. A partner common to all rows comes from the scheme."""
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
        return built.variant if built else warned(misfit, [MISFIT])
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
    gains_carbon = carbons(products[0].structure.smiles) > sum(carbons(each.structure.smiles) for each in substrates)
    common = [
        structure
        for index, structure in zip(reactants, variant.reactants, strict=True)
        if index not in made
        and not structure.generic_names
        and (index not in slots or len(made) == len(substrates))
        and not any(_resembles(scheme, index, each) for each in substrates)
        and (gains_carbon or not carbons(structure.smiles))
    ]
    return replace(
        variant,
        reactants=(*(placeless(each.structure) for each in substrates), *common),
        products=tuple(placeless(each.structure) for each in products),
        problems=tuple(map(Problem, scheme.doubts)),
    )


def _resembles(scheme: Scheme, index: int, substrate: Template) -> bool:
    """A concrete reactant of the scheme is an example, and no partner, if the row's substrate contains it."""
    return (
        not scheme.templates[index].names
        and len(scheme.pattern(index).atoms) > 4
        and bool(scheme.pattern(index).fit(substrate))
    )
