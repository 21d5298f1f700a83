"""The variants of each reaction of a figure, from its galleries, tables and legends."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce

from rxnlens.engine.document import Reaction, Role, Structure, Variant
from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions
from rxnlens.engine.meaning.galleries import from_galleries
from rxnlens.engine.meaning.identifiers import letters_of, series_of
from rxnlens.engine.meaning.legends import Case, read_cases
from rxnlens.engine.meaning.notes import lines_of
from rxnlens.engine.meaning.outcomes import Outcome
from rxnlens.engine.meaning.reactions import Schemes, told, warned
from rxnlens.engine.meaning.rows import from_row
from rxnlens.engine.meaning.sheet import Sheet
from rxnlens.engine.meaning.templates import variables_of
from rxnlens.engine.meaning.values import names_in, over


def variants_of(sheet: Sheet, known: Mapping[str, Structure]) -> dict[int, list[Variant]]:
    """By the reaction's id. `known` has the structure of each label that the figure uses."""
    found: dict[int, list[Variant]] = defaultdict(list)
    schemes = Schemes(sheet, known)
    if not schemes.reactions:
        return found
    for table in sheet.tables:
        reaction = schemes.by_place(table.box)[0]
        found[reaction.id] += [from_row(schemes, reaction, row, table.has_products) for row in table.rows]
    for reaction, variant in from_galleries(schemes):
        found[reaction.id].append(variant)
    for reaction in schemes.reactions:
        found[reaction.id][:0] = _from_legends(schemes, reaction, with_constants=not found[reaction.id])
        gaps = schemes.gaps(reaction)
        variants = [warned(_by_numbering(sheet, reaction, variant), gaps) for variant in found[reaction.id]]
        found[reaction.id] = _with_drawn_outcome(sheet, reaction, variants)
    return found


def lost_entries(sheet: Sheet, variants: Mapping[int, list[Variant]]) -> Iterator[tuple[int, str]]:
    """For a product such as 3: the cases 3a, 3b, ... that are printed with a yield and have become no variant."""
    made = {variant.label for each in variants.values() for variant in each}
    for item_id in dict.fromkeys(item_id for reaction in sheet.figure.reactions for item_id in reaction.products):
        series = series_of(sheet.label(item_id))
        lost = [label for label in sheet.strays if series and series_of(label) == series and label not in made]
        if lost and variables_of(sheet.figure.item(item_id).structure):
            yield item_id, f"No molecule was found for the result of {', '.join(lost)}: draw a box around each."


def _by_numbering(sheet: Sheet, reaction: Reaction, variant: Variant) -> Variant:
    """Wherever it is printed, 3a is a case of the scheme's 3."""
    series = series_of(variant.label) if letters_of(variant.label) else None
    roles = [role for role in Role for item_id in reaction.ids(role) if series_of(sheet.label(item_id)) == series]
    return replace(variant, names_product=Role.PRODUCT in roles) if roles else variant


def _with_drawn_outcome(sheet: Sheet, reaction: Reaction, variants: list[Variant]) -> list[Variant]:
    """A failure on the arrow holds for each case that says nothing else; a yield only if there is one case."""
    drawn = parse_conditions(conditions_text(sheet.figure, replace(reaction, result=sheet.result(reaction))))
    if len(variants) == 1 and variants[0].yield_percent is None and not variants[0].failed:
        own = Outcome(ee_percent=variants[0].ee_percent, dr=variants[0].dr)
        outcome = own.over(Outcome(drawn.yield_percent, drawn.ee_percent, drawn.dr))
        variants = [replace(variants[0], **outcome._asdict())]
    return [
        replace(each, failed=True) if reaction.failed or (drawn.failed and each.yield_percent is None) else each
        for each in variants
    ]


def _from_legends(schemes: Schemes, reaction: Reaction, with_constants: bool) -> Iterator[Variant]:
    items = schemes.items(reaction)
    if not any(variables_of(item.structure) for item in items):
        return
    scheme = schemes.of(reaction)
    legends = {item.id: cases for item in items if (cases := schemes.sheet.legend(item))}
    on_arrow = read_cases(list(lines_of(schemes.figure.members(reaction, Role.CONDITION))))
    loose = [cases for cases in ([case for case in on_arrow if case.values], *schemes.sheet.legends) if cases]
    loose = [cases for cases in loose if names_in(cases[0].values) & scheme.variables]
    of_products = [legends[item_id] for item_id in reaction.products if item_id in legends]
    lists = [*of_products, *legends.values(), *loose]
    leading = next((cases for cases in lists if len(cases) > 1), lists[0] if lists else [])
    if not leading and with_constants and names_in(schemes.constants) & scheme.variables:
        leading = [Case()]
    if len(leading) == 1 and not with_constants and not leading[0].outcome.is_stated:
        return
    for case in leading:
        partners = [found for cases in lists if (found := case if cases is leading else _partner(case, cases))]
        values = reduce(over, [case.values, *(each.values for each in partners), schemes.constants])
        own = {
            i: found.values for i, cases in legends.items() if cases is not leading and (found := _partner(case, cases))
        }
        outcome = next((each.outcome for each in (case, *partners) if each.outcome.is_stated), case.outcome)
        labels = [
            found.label for cases in of_products if (found := case if cases is leading else _partner(case, cases))
        ]
        label, names_product = labels[0] if labels else case.label, bool(labels) or leading in loose
        yield told(
            scheme.with_values(values, own), replace(case, label=label, outcome=outcome, names_product=names_product)
        )


def _partner(case: Case, others: list[Case]) -> Case | None:
    """Its line in another molecule's legend: the only one, 1a for 3a, or the one that agrees."""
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
