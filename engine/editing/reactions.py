"""Corrections to a figure's reactions."""

from collections.abc import Collection
from dataclasses import replace

from rxnlens.engine.document import Figure, Kind, Reaction, Role, Status
from rxnlens.engine.editing.boxes import delete_boxes, ids_in, renamed, with_roles
from rxnlens.engine.editing.variants import with_verdict
from rxnlens.engine.errors import RxnlensError


def reaction_of(figure: Figure, reaction_id: int) -> Reaction:
    return next(reaction for reaction in figure.reactions if reaction.id == reaction_id)


def next_reaction_id(figure: Figure) -> int:
    return max((reaction.id for reaction in figure.reactions), default=0) + 1


def role_in(reaction: Reaction, item_id: int) -> Role | None:
    return next((role for role in Role if item_id in reaction.ids(role)), None)


def with_reaction(figure: Figure, changed: Reaction) -> Figure:
    reactions = {reaction.id: reaction for reaction in figure.reactions} | {changed.id: changed}
    return replace(figure, reactions=tuple(reactions.values()))


def set_role(figure: Figure, reaction_id: int, item_ids: Collection[int], role: Role | None) -> Figure:
    """Gives the items this role in the reaction, or takes them out of it."""
    reaction = reaction_of(figure, reaction_id)
    moving = [item_id for item_id in item_ids if role_in(reaction, item_id) is not role]
    if not moving:
        return figure
    reaction = renamed(reaction, dict.fromkeys(moving, ()))
    if role:
        reaction = with_roles(reaction, {role: [*reaction.ids(role), *moving]})
    return with_reaction(figure, _vouched(reaction))


def add_reaction(figure: Figure, item_ids: Collection[int] = ()) -> Figure:
    """Text becomes conditions, the last compound given the product, and the other compounds reactants."""
    texts = tuple(item_id for item_id in item_ids if figure.item(item_id).kind is Kind.TEXT)
    compounds = tuple(item_id for item_id in item_ids if item_id not in texts)
    last = max(len(compounds) - 1, 1)
    return with_reaction(
        figure, _vouched(Reaction(next_reaction_id(figure), compounds[:last], texts, compounds[last:]))
    )


def split_reaction(figure: Figure, reaction_id: int, item_ids: Collection[int] = ()) -> Figure:
    """Moves the items to a second reaction, which shares each role that they do not divide.

    With no items, the last product goes, or else the last reactant.
    """
    reaction = reaction_of(figure, reaction_id)
    item_ids = item_ids or (reaction.products if len(reaction.products) > 1 else reaction.reactants)[-1:]
    staying, leaving = {}, {}
    for role in Role:
        ids = reaction.ids(role)
        if 0 < len(chosen := [item_id for item_id in ids if item_id in item_ids]) < len(ids):
            leaving[role], staying[role] = chosen, [item_id for item_id in ids if item_id not in chosen]
    if not leaving:
        raise RxnlensError("Select the boxes that belong to the second reaction, but not all of one role.")
    reaction = replace(_vouched(reaction), status=Status.UNREVIEWED, variants=())
    second = replace(with_roles(reaction, leaving), id=next_reaction_id(figure))
    return with_reaction(with_reaction(figure, with_roles(reaction, staying)), second)


def merge_reactions(figure: Figure, reaction_ids: Collection[int]) -> Figure:
    """One reaction from several. What one makes and another uses is an intermediate, and drops out."""
    parts = [reaction for reaction in figure.reactions if reaction.id in reaction_ids]
    if len(parts) < 2:
        raise RxnlensError("Select two or more reactions of one figure to merge.")
    reactants, conditions, products = ([item_id for part in parts for item_id in part.ids(role)] for role in Role)
    between = set(reactants) & set(products)
    if between >= set(reactants):  # the two ways of an equilibrium
        reactants, products, between = list(parts[0].reactants), list(parts[0].products), set()
    roles = {
        Role.REACTANT: [item_id for item_id in reactants if item_id not in between],
        Role.CONDITION: [item_id for item_id in conditions if item_id not in reactants + products],
        Role.PRODUCT: [item_id for item_id in products if item_id not in between],
    }
    failed = any(part.failed for part in parts)
    merged = replace(_vouched(with_roles(parts[0], roles)), status=Status.UNREVIEWED, failed=failed, variants=())
    merged = replace(merged, verdicts=tuple(verdict for part in parts for verdict in part.verdicts))
    return with_reaction(delete_reactions(figure, [part.id for part in parts[1:]]), merged)


def reverse_reaction(figure: Figure, reaction_id: int) -> Figure:
    reaction = reaction_of(figure, reaction_id)
    arrow = reaction.arrow and replace(reaction.arrow, path=reaction.arrow.path[::-1])
    turned = replace(reaction, reactants=reaction.products, products=reaction.reactants, arrow=arrow, variants=())
    return with_reaction(figure, _vouched(turned))


def delete_reactions(figure: Figure, reaction_ids: Collection[int]) -> Figure:
    return replace(
        figure, reactions=tuple(reaction for reaction in figure.reactions if reaction.id not in reaction_ids)
    )


def delete_variant(figure: Figure, reaction_id: int, index: int) -> Figure:
    """A variant is worked out from its boxes, so it is they that go."""
    reaction = with_verdict(reaction_of(figure, reaction_id), index, Status.UNREVIEWED)
    row, others = reaction.variants[index].box, reaction.variants[:index] + reaction.variants[index + 1 :]
    used = ids_in(figure.reactions)
    own = [
        item.id
        for item in figure.items
        if row
        and item.id not in used
        and row.shared_area(item.box) > 0.8 * item.box.area
        and not any(other.box and other.box.shared_area(item.box) > 0.3 * item.box.area for other in others)
    ]
    if not own:
        raise RxnlensError("This variant shares its text with others. To remove it, edit that text.")
    return delete_boxes(with_reaction(figure, replace(reaction, variants=others)), own)


def set_status(figure: Figure, reaction_id: int, status: Status) -> Figure:
    return with_reaction(figure, replace(reaction_of(figure, reaction_id), status=status))


def set_variant_status(figure: Figure, reaction_id: int, index: int, status: Status) -> Figure:
    return with_reaction(figure, with_verdict(reaction_of(figure, reaction_id), index, status))


def toggle_failed(figure: Figure, reaction_id: int) -> Figure:
    reaction = reaction_of(figure, reaction_id)
    return with_reaction(figure, replace(reaction, failed=not reaction.failed, corrected=True))


def _vouched(reaction: Reaction) -> Reaction:
    return replace(reaction, corrected=True, confidence=1.0, problems=())
