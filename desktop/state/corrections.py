"""The corrections, applied to what is selected."""

from collections.abc import Callable
from dataclasses import replace

from rxnlens.desktop.state.desk import Desk
from rxnlens.engine.document import Figure, Kind, Role
from rxnlens.engine.editing import boxes, reactions
from rxnlens.engine.editing.findings import ROLE_NAMES
from rxnlens.engine.editing.refs import FigureRef, ReactionRef
from rxnlens.engine.editing.selection import Selection
from rxnlens.engine.editing.workspace import Change


class Corrections:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def undo(self) -> None:
        self._travel("Undid", self._desk.workspace.undo_name, self._desk.workspace.undo)

    def redo(self) -> None:
        self._travel("Redid", self._desk.workspace.redo_name, self._desk.workspace.redo)

    def delete(self) -> None:
        """The selected boxes; if there are none, the variant; and failing that, the reactions."""
        selection = self._desk.selection
        if not selection.items and selection.reaction and selection.variant is not None:
            self.delete_variant(selection.reaction, selection.variant)
        elif items := selection.items:
            self._desk.edit("Delete Box", lambda figure: boxes.delete_boxes(figure, items))
        else:
            self.delete_reactions()

    def delete_variant(self, ref: ReactionRef, index: int) -> None:
        self._desk.edit("Delete Variant", lambda figure: reactions.delete_variant(figure, ref.id, index), ref.figure)
        self._desk.select(Selection(ref.figure, (ref,)))

    def merge_boxes(self) -> None:
        items = self._desk.selection.items
        self._desk.edit("Merge Boxes", lambda figure: boxes.merge_boxes(figure, items))

    def read_again(self) -> None:
        self._each_box("Read Box Again", boxes.read_again)

    def set_kind(self, kind: Kind) -> None:
        self._each_box("Change Kind", lambda figure, item_id: boxes.set_kind(figure, item_id, kind))

    def set_role(self, role: Role | None) -> None:
        """In the current reaction. With none, the boxes start a new one."""
        selection, figure = self._desk.selection, self._desk.figure
        if not (selection.figure and figure and (selection.reaction or role)):
            return
        target = selection.reaction or ReactionRef(selection.figure, reactions.next_reaction_id(figure))

        def change(figure: Figure) -> Figure:
            figure = figure if selection.reaction else reactions.add_reaction(figure)
            return reactions.set_role(figure, target.id, selection.items, role)

        self._desk.edit(f"Make {ROLE_NAMES[role]}" if role else "Take Out of Reaction", change)
        self._desk.select(replace(selection, reactions=(target,)))

    def drop(self, item_id: int, source: ReactionRef | None, target: ReactionRef, role: Role) -> None:
        """A box was dragged to a role, out of `source`."""

        def change(figure: Figure) -> Figure:
            if source and source != target:
                figure = reactions.set_role(figure, source.id, [item_id], None)
            return reactions.set_role(figure, target.id, [item_id], role)

        self._desk.edit(f"Make {ROLE_NAMES[role]}", change, target.figure)
        self._desk.select(Selection(target.figure, (target,), (item_id,)))

    def add_reaction(self) -> None:
        selection, figure = self._desk.selection, self._desk.figure
        if selection.figure and figure:
            self._desk.edit("New Reaction", lambda figure: reactions.add_reaction(figure, selection.items))
            new = ReactionRef(selection.figure, reactions.next_reaction_id(figure))
            self._desk.select(Selection(selection.figure, (new,)))

    def split_reaction(self) -> None:
        items = self._desk.selection.items
        self._each_reaction("Split Reaction", lambda figure, each: reactions.split_reaction(figure, each, items))

    def merge_reactions(self) -> None:
        selection = self._desk.selection
        ids = [ref.id for ref in selection.reactions if ref.figure == selection.figure]
        self._desk.edit("Merge Reactions", lambda figure: reactions.merge_reactions(figure, ids))

    def reverse_reactions(self) -> None:
        self._each_reaction("Reverse Reaction", reactions.reverse_reaction)

    def toggle_failed(self) -> None:
        self._each_reaction("Mark as Failed or Working", reactions.toggle_failed)

    def delete_reactions(self) -> None:
        self._each_reaction("Delete Reaction", lambda figure, each: reactions.delete_reactions(figure, [each]))

    def remove_paper(self) -> None:
        if self._desk.page:
            self._desk.workspace.remove("Remove Paper", self._desk.page.paper)

    def _each_box(self, name: str, change: Callable[[Figure, int], Figure]) -> None:
        def change_all(figure: Figure) -> Figure:
            for item_id in self._desk.selection.items:
                figure = change(figure, item_id)
            return figure

        self._desk.edit(name, change_all)

    def _each_reaction(self, name: str, change: Callable[[Figure, int], Figure]) -> None:
        figures: dict[FigureRef, Figure] = {}
        with self._desk.refusals_told():
            for ref in self._desk.selection.reactions:
                figures[ref.figure] = change(figures.get(ref.figure) or self._desk.workspace.figure(ref.figure), ref.id)
            self._desk.workspace.edit_figures(name, figures)

    def _travel(self, verb: str, name: str, move: Callable[[], Change]) -> None:
        """Shows the reaction that changed, since accepting has usually moved on from it."""
        listing = self._desk.listing
        before = {entry.ref: entry.reaction for entry in listing.entries()}
        pages = move().pages
        entries = (entry for page in pages for section in listing.on_page(page) for entry in section.entries)
        changed = [entry for entry in entries if before.get(entry.ref) != entry.reaction]
        if changed and self._desk.selection.reaction not in [entry.ref for entry in changed]:
            self._desk.select(Selection.of(changed[0]), reveal=True)
        elif pages and self._desk.page not in pages and not changed:
            self._desk.turn_to(pages[0])
        self._desk.said.emit(f"{verb} {name}.")
