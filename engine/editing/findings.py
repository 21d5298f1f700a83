"""What a person should look at before trusting a reaction. Checking changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from rxnlens.engine.document import SURE, Figure, Item, Kind, Reaction, Role, Status
from rxnlens.engine.editing.boxes import ids_in, ids_of
from rxnlens.engine.editing.variants import own_statuses, shows

ROLE_NAMES = {Role.REACTANT: "Reactant", Role.CONDITION: "Condition", Role.PRODUCT: "Product"}


class Severity(IntEnum):
    ERROR = 0  # an export would be incomplete
    PROBLEM = 1  # the chemistry looks wrong
    DOUBT = 2  # the engine is unsure


@dataclass(frozen=True, slots=True)
class Finding:
    """`item`, `atom` (of the item's drawing) and `variant` (an index) name the culprit."""

    severity: Severity
    message: str
    item: int | None = None
    atom: int | None = None
    variant: int | None = None


def check_reaction(figure: Figure, reaction: Reaction) -> tuple[Finding, ...]:
    """The gravest first."""
    found, seen = [], vouched_for(figure)
    for role in Role:
        if role is not Role.CONDITION and not reaction.ids(role):
            found.append(Finding(Severity.ERROR, f"No {ROLE_NAMES[role].lower()}"))
        for item in figure.members(reaction, role):
            found += [each for each in check_item(item, role) if each.severity < Severity.DOUBT or item.id not in seen]
    found += [Finding(Severity.DOUBT, problem.message) for problem in reaction.problems if not reaction.corrected]
    if reaction.confidence < SURE:
        found.append(Finding(Severity.DOUBT, f"The roles are unsure ({percent(reaction.confidence)})"))
    found += [*_check_cited(reaction), *_check_variants(figure, reaction)]
    return tuple(sorted(found, key=lambda finding: finding.severity))


def _check_cited(reaction: Reaction) -> Iterator[Finding]:
    for name, structure in reaction.cited:
        yield from (Finding(Severity.PROBLEM, f"Agent {name}: {each.message}") for each in structure.problems)
        if structure.confidence < SURE and not structure.problems:
            yield Finding(Severity.DOUBT, f"Agent {name}: unsure reading ({percent(structure.confidence)})")


def _check_variants(figure: Figure, reaction: Reaction) -> Iterator[Finding]:
    """Those that have no verdict of their own."""
    if not reaction.variants:
        return
    others = [item for item in figure.items if item.id not in ids_of(reaction)]
    judged = own_statuses(reaction)
    for index, variant in enumerate(reaction.variants):
        if index in judged:
            continue
        name = f"Variant {variant.label or index + 1}"
        yield from (Finding(Severity.PROBLEM, f"{name}: {each.message}", variant=index) for each in variant.problems)
        least = min((each.confidence for each in variant.reactants + variant.agents + variant.products), default=1.0)
        drawn = (item for item in others if shows(variant, item))
        doubts = [f"unsure reading ({percent(least)})"] * (least < SURE)
        doubts += [each.message.partition(": ")[2] for item in drawn for each in check_item(item)]
        if doubts and not variant.problems:
            yield Finding(Severity.DOUBT, f"{name}: {doubts[0]}", variant=index)


def vouched_for(figure: Figure) -> set[int]:
    """The items of accepted reactions: an intermediate that was checked in one step is not doubted in the next."""
    return ids_in(each for each in figure.reactions if each.status is Status.ACCEPTED)


def check_item(item: Item, role: Role | None = None) -> Iterator[Finding]:
    name = f"{ROLE_NAMES[role] if role else 'Box'} {item.id}"
    structure = item.structure
    if item.unread:
        yield Finding(Severity.ERROR, f"{name}: not read yet", item.id)
    elif structure and structure.problems:
        severity = Severity.PROBLEM if structure.smiles else Severity.ERROR
        yield from (Finding(severity, f"{name}: {each.message}", item.id, each.atom) for each in structure.problems)
    elif structure and structure.smiles:
        if structure.confidence < SURE:
            yield Finding(Severity.DOUBT, f"{name}: unsure reading ({percent(structure.confidence)})", item.id)
        elif not item.corrected and (drawing := structure.drawing):
            for name_of_part, parts in (("an atom", drawing.atoms), ("a bond", drawing.bonds)):
                if any(part.confidence < SURE for part in parts):
                    yield Finding(Severity.DOUBT, f"{name}: {name_of_part} is unsure", item.id)
    elif item.kind is Kind.MOLECULE:
        yield Finding(Severity.ERROR, f"{name}: no structure could be read", item.id)
    elif role in (Role.REACTANT, Role.PRODUCT):
        yield Finding(Severity.ERROR, f"{name}: no structure is known for “{' '.join(item.text.split())}”", item.id)
    if has_unsure_text(item):
        yield Finding(Severity.DOUBT, f"{name}: a letter is unsure", item.id)


def has_unsure_text(item: Item) -> bool:
    return bool(item.text) and item.confidence < SURE


def certainty(figure: Figure, reaction: Reaction) -> float:
    """The confidence of the reaction's weakest part."""
    structures = [item.structure for role in Role for item in figure.members(reaction, role)]
    structures += [structure for _, structure in reaction.cited]
    return min([reaction.confidence, *(structure.confidence for structure in structures if structure)])


def percent(confidence: float) -> str:
    """Rounded down, so that what is just short of sure never shows as sure."""
    return f"{int(confidence * 100 + 1e-9)} %"
