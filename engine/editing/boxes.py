"""Corrections to a figure's boxes and their content. A box that changes is emptied and marked unread."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from rxnlens.engine.document import Figure, Item, Kind, Reaction, Role, Status, Structure
from rxnlens.engine.editing.variants import molecules_in_variants, own_statuses, with_verdict
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.geometry import Box


def next_item_id(figure: Figure) -> int:
    return max((item.id for item in figure.items), default=0) + 1


def ids_of(reaction: Reaction) -> tuple[int, ...]:
    return reaction.reactants + reaction.conditions + reaction.products


def ids_in(reactions: Iterable[Reaction]) -> set[int]:
    return {item_id for reaction in reactions for item_id in ids_of(reaction)}


def loose_molecules(figure: Figure) -> tuple[Item, ...]:
    """Those that neither a reaction nor a variant shows."""
    shown = ids_in(figure.reactions) | molecules_in_variants(figure, figure.reactions)
    return tuple(item for item in figure.items if item.kind is Kind.MOLECULE and item.id not in shown)


def with_roles(reaction: Reaction, roles: Mapping[Role, Collection[int]]) -> Reaction:
    reactants, conditions, products = (tuple(dict.fromkeys(roles.get(role, reaction.ids(role)))) for role in Role)
    return replace(reaction, reactants=reactants, conditions=conditions, products=products)


def renamed(reaction: Reaction, successors: Mapping[int, tuple[int, ...]]) -> Reaction:
    """The reaction with each listed id replaced by none, one or several others."""
    return with_roles(
        reaction, {role: [new for old in reaction.ids(role) for new in successors.get(old, (old,))] for role in Role}
    )


def with_item(figure: Figure, changed: Item) -> Figure:
    items = {item.id: item for item in figure.items} | {changed.id: changed}
    return replace(figure, items=tuple(items.values()), box=Box.around([figure.box, changed.box]))


def add_box(figure: Figure, kind: Kind, box: Box) -> Figure:
    return _to_be_read(figure, next_item_id(figure), kind, box)


def move_box(figure: Figure, item_id: int, box: Box) -> Figure:
    item = figure.item(item_id)
    if box == item.box:
        return figure
    if item.corrected:
        return with_item(figure, replace(item, box=box, placed=True))
    return _to_be_read(figure, item_id, item.kind, box)


def set_kind(figure: Figure, item_id: int, kind: Kind) -> Figure:
    item = figure.item(item_id)
    if kind is item.kind:
        return figure
    if Kind.MOLECULE not in (kind, item.kind):
        return with_item(figure, replace(item, kind=kind, placed=True))
    _refuse_if_corrected(item)
    return _to_be_read(figure, item_id, kind, item.box)


def read_again(figure: Figure, item_id: int) -> Figure:
    """The one way to give up a correction other than undo."""
    item = figure.item(item_id)
    return _to_be_read(figure, item_id, item.kind, item.box)


def split_box(figure: Figure, item_id: int, *, x: float | None = None, y: float | None = None) -> Figure:
    """Cuts a box along the upright line at `x` or the level line at `y`. Both parts keep its roles."""
    item = figure.item(item_id)
    box = item.box
    if x is not None and box.x0 < x < box.x1:
        first, second = box._replace(x1=x), box._replace(x0=x)
    elif y is not None and box.y0 < y < box.y1:
        first, second = box._replace(y1=y), box._replace(y0=y)
    else:
        raise RxnlensError(f"The cut does not go through box {item_id}.")
    _refuse_if_corrected(item)
    new_id = next_item_id(figure)
    figure = _to_be_read(_to_be_read(figure, item_id, item.kind, first), new_id, item.kind, second)
    return _replace_ids(figure, {item_id: (item_id, new_id)})


def merge_boxes(figure: Figure, item_ids: Collection[int]) -> Figure:
    """One box around all, with the number, kind and roles of the largest."""
    items = [figure.item(item_id) for item_id in item_ids]
    if len(items) < 2:
        raise RxnlensError("Select two or more boxes to merge.")
    for item in items:
        _refuse_if_corrected(item)
    kept = max(items, key=lambda item: item.box.area)
    others = {item.id for item in items} - {kept.id}
    reactions = tuple(
        renamed(reaction, dict.fromkeys(others, () if kept.id in ids_of(reaction) else (kept.id,)))
        for reaction in figure.reactions
    )
    figure = delete_boxes(replace(figure, reactions=tuple(map(_one_role_each, reactions))), others)
    return _to_be_read(figure, kept.id, kept.kind, Box.around(item.box for item in items))


def delete_boxes(figure: Figure, item_ids: Collection[int]) -> Figure:
    items = tuple(item for item in figure.items if item.id not in item_ids)
    return _replace_ids(replace(figure, items=items), dict.fromkeys(item_ids, ()))


def set_text(figure: Figure, item_id: int, text: str) -> Figure:
    item = figure.item(item_id)
    if text == item.text:
        return figure
    typed = item.structure if item.structure and not item.structure.derived else None
    return with_item(figure, replace(item, text=text, confidence=1.0, structure=typed, corrected=True, unread=False))


def set_structure(figure: Figure, item_id: int, structure: Structure) -> Figure:
    return with_item(figure, replace(figure.item(item_id), structure=structure, corrected=True, unread=False))


def _to_be_read(figure: Figure, item_id: int, kind: Kind, box: Box) -> Figure:
    """Nobody has seen what the box will be read as, so what it may change is no longer accepted."""
    structure = Structure() if kind is Kind.MOLECULE else None
    places = [box, *(item.box for item in figure.items if item.id == item_id)]
    is_loose = item_id not in ids_in(figure.reactions)

    def reopened(reaction: Reaction) -> Reaction:
        is_member = item_id in ids_of(reaction)
        for index, status in own_statuses(reaction).items():
            row = reaction.variants[index].box
            if status is Status.ACCEPTED and (is_member or (row and any(map(row.shared_area, places)))):
                reaction = with_verdict(reaction, index, Status.UNREVIEWED)
        is_touched = is_member or (is_loose and reaction.variants)  # a loose box may become one more variant
        is_accepted = reaction.status is Status.ACCEPTED
        return replace(reaction, status=Status.UNREVIEWED) if is_touched and is_accepted else reaction

    figure = with_item(figure, Item(item_id, kind, box, structure=structure, placed=True, unread=True))
    return replace(figure, reactions=tuple(map(reopened, figure.reactions)))


def _replace_ids(figure: Figure, successors: Mapping[int, tuple[int, ...]]) -> Figure:
    return replace(figure, reactions=tuple(renamed(reaction, successors) for reaction in figure.reactions))


def _one_role_each(reaction: Reaction) -> Reaction:
    """Merging a reactant's box with a condition's would otherwise leave the result in both roles."""
    products = [item_id for item_id in reaction.products if item_id not in reaction.reactants]
    conditions = [item_id for item_id in reaction.conditions if item_id not in (*reaction.reactants, *products)]
    return with_roles(reaction, {Role.CONDITION: conditions, Role.PRODUCT: products})


def _refuse_if_corrected(item: Item) -> None:
    if item.corrected:
        raise RxnlensError(f"That would discard your correction of box {item.id}. To give it up, use Read Box Again.")
