"""Bringing the engine's readings into a page without touching what a person has done there."""

from dataclasses import replace

from rxnlens.engine.document import Figure, Item, Reaction, Role, Status
from rxnlens.engine.editing.boxes import delete_boxes, ids_in, ids_of, next_item_id, renamed, with_item, with_roles
from rxnlens.engine.editing.reactions import next_reaction_id, role_in, with_reaction
from rxnlens.engine.editing.workspace import Figures
from rxnlens.engine.geometry import Box


def is_settled(reaction: Reaction) -> bool:
    return reaction.corrected or reaction.status is not Status.UNREVIEWED or bool(reaction.verdicts)


def with_page_read(figures: Figures, found: Figures) -> Figures:
    """Whatever is on the page already was asked for by a person, so the page's reading only adds to it."""
    for new in found:
        figures = _absorb(figures, new, replaced=None)
    return figures


def with_region_read(figures: Figures, region: Box, found: Figure) -> Figures:
    """The new reading replaces the earlier one inside the region."""
    return _absorb(figures, found, replaced=region) if found.items else figures


def with_item_read(figures: Figures, asked: Item, read: Item, parsed: Figure | None = None) -> Figures:
    """Fills in the box that was asked for, if it is still waiting. It takes the roles that it has in `parsed`."""

    def fill(figure: Figure) -> Figure:
        if not any(item.unread and (item.id, item.kind, item.box) == waiting for item in figure.items):
            return figure
        figure = with_item(
            figure, replace(asked, text=read.text, confidence=read.confidence, structure=read.structure, unread=False)
        )
        return _with_roles_of(figure, parsed, asked.id) if parsed else figure

    waiting = asked.id, asked.kind, asked.box
    return tuple(map(fill, figures))


def with_reactions_parsed(figure: Figure, parsed: Figure) -> Figure:
    settled = replace(figure, reactions=tuple(filter(is_settled, figure.reactions)))
    return _with_new_reactions(settled, [reaction for reaction in parsed.reactions if not is_settled(reaction)])


def with_continuation(figures: Figures, asked: Figure, joined: Figure) -> Figures:
    """`joined` is `asked` with copies of molecules from the next or the last page. Only their reactions change."""
    copies = joined.items[len(asked.items) :]

    def continued(figure: Figure) -> Figure:
        if outline(figure) != outline(asked):
            return figure
        for proposed in (each for each in joined.reactions if any(copy.id in ids_of(each) for copy in copies)):
            same = next((each for each in figure.reactions if _same_step(each, proposed)), None)
            if not (same and is_settled(same)):
                figure = with_reaction(figure, replace(proposed, id=same.id if same else next_reaction_id(figure)))
        if used := tuple(copy for copy in copies if copy.id in ids_in(figure.reactions)):
            return replace(figure, box=joined.box, items=figure.items + used, pluses=joined.pluses)
        return figure

    return tuple(map(continued, figures))


def outline(figure: Figure) -> object:
    """What must not have changed for an answer about the figure to fit. A verdict or a corrected structure may."""
    return [(item.id, item.kind, item.box) for item in figure.items], [ids_of(each) for each in figure.reactions]


def _with_roles_of(figure: Figure, parsed: Figure, item_id: int) -> Figure:
    if any(item_id in ids_of(reaction) for reaction in figure.reactions):
        return figure
    known = {item.id for item in figure.items}
    for proposed in parsed.reactions:
        if not (role := role_in(proposed, item_id)) or not known.issuperset(ids_of(proposed)):
            continue
        same = next((reaction for reaction in figure.reactions if _same_step(reaction, proposed)), None)
        if same is None:
            figure = _with_new_reactions(figure, [proposed])
        elif not is_settled(same) and item_id not in ids_of(same):
            figure = with_reaction(figure, with_roles(same, {role: [*same.ids(role), item_id]}))
    return figure


def _absorb(figures: Figures, new: Figure, replaced: Box | None) -> Figures:
    """Each figure that holds some of the new one's boxes is cleared there, and the one with most takes them in."""
    shared = [sum(_twin(figure, item) is not None for item in new.items) for figure in figures]
    if replaced:
        figures = tuple(_cleared(figure, replaced) for figure in figures)
    if not any(shared):
        return (*figures, new)
    place = shared.index(max(shared))
    others = figures[:place] + figures[place + 1 :]
    doubled = [item.id for item in new.items if any(_twin(other, item) for other in others)]
    whole = tuple(reaction for reaction in new.reactions if set(ids_of(reaction)).isdisjoint(doubled))
    new = delete_boxes(replace(new, reactions=whole), doubled)
    return (*figures[:place], _joined(figures[place], new), *figures[place + 1 :])


def _cleared(figure: Figure, region: Box) -> Figure:
    inside = {item.id for item in figure.items if region.contains(item.box.centre)}
    kept = tuple(
        reaction for reaction in figure.reactions if is_settled(reaction) or not inside.issuperset(ids_of(reaction))
    )
    needed = ids_in(kept) | {item.id for item in figure.items if item.corrected or item.placed}
    return delete_boxes(replace(figure, reactions=kept), inside - needed)


def _joined(figure: Figure, new: Figure) -> Figure:
    old = figure
    successors = {}
    for item in new.items:
        twin = _twin(old, item)
        successors[item.id] = (twin.id if twin else next_item_id(figure),)
        if not twin:
            figure = with_item(figure, replace(item, id=successors[item.id][0]))
    figure = replace(
        figure,
        arrows=(*(arrow for arrow in old.arrows if not new.box.contains(arrow.path[0])), *new.arrows),
        pluses=(*(plus for plus in old.pluses if not new.box.contains(plus.centre)), *new.pluses),
        name=old.name or new.name,
        caption=old.caption or new.caption,
    )
    return _with_new_reactions(figure, [renamed(reaction, successors) for reaction in new.reactions])


def _with_new_reactions(figure: Figure, proposed: list[Reaction]) -> Figure:
    earlier = figure.reactions
    for reaction in proposed:
        if not any(_same_step(reaction, other) for other in earlier):
            figure = with_reaction(figure, replace(reaction, id=next_reaction_id(figure)))
    return figure


def _twin(figure: Figure, item: Item) -> Item | None:
    """The figure's item that lies on the same ink."""

    def overlap(other: Item) -> float:
        return item.box.shared_area(other.box) / max(min(item.box.area, other.box.area), 1e-9)

    near = [other for other in figure.items if overlap(other) > 0.5 and (other.kind is item.kind or other.placed)]
    return max(near, key=lambda other: item.box.iou(other.box), default=None)


def _same_step(one: Reaction, other: Reaction) -> bool:
    if one.arrow and other.arrow and one.arrow.path in (other.arrow.path, other.arrow.path[::-1]):
        return True
    return all(set(one.ids(role)) & set(other.ids(role)) for role in (Role.REACTANT, Role.PRODUCT))
