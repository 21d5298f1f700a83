"""What is selected: reactions anywhere, and boxes in one figure."""

from dataclasses import dataclass, replace

from rxnlens.engine.document import Kind
from rxnlens.engine.editing.boxes import ids_of
from rxnlens.engine.editing.findings import Finding
from rxnlens.engine.editing.listing import Entry
from rxnlens.engine.editing.refs import FigureRef, ReactionRef
from rxnlens.engine.editing.variants import shows
from rxnlens.engine.editing.workspace import Workspace


@dataclass(frozen=True)
class Selection:
    figure: FigureRef | None = None
    reactions: tuple[ReactionRef, ...] = ()  # the last is the current one
    items: tuple[int, ...] = ()  # of `figure`, in the order they were picked
    atom: int | None = None  # of the one item's drawing
    variant: int | None = None  # of the current reaction

    @classmethod
    def of(cls, entry: Entry, finding: Finding | None = None) -> "Selection":
        """The reaction, and the finding's culprit."""
        chosen = cls(entry.ref.figure, (entry.ref,))
        if finding is None:
            return chosen
        if finding.variant is not None:
            return cls.of_variant(entry, finding.variant)
        return replace(chosen, items=() if finding.item is None else (finding.item,), atom=finding.atom)

    @classmethod
    def of_variant(cls, entry: Entry, index: int) -> "Selection":
        """The variant, and the last molecule drawn in its row, which is its product."""
        drawn = [item for item in entry.figure.items if shows(entry.reaction.variants[index], item)]
        molecules = [item for item in drawn if item.kind is Kind.MOLECULE]
        last = max(molecules or drawn, key=lambda item: item.box.x0, default=None)
        return cls(entry.ref.figure, (entry.ref,), (last.id,) if last else (), variant=index)

    @property
    def reaction(self) -> ReactionRef | None:
        """The current reaction, if it is in the figure whose boxes are selected."""
        return self.reactions[-1] if self.reactions and self.reactions[-1].figure == self.figure else None

    def picking(self, workspace: Workspace, figure: FigureRef, item_id: int, *, extend: bool = False) -> "Selection":
        """A box was clicked. The current reaction stays unless the box belongs to others only."""
        if extend and figure == self.figure:
            items = tuple(each for each in (*self.items, item_id) if each != item_id or item_id not in self.items)
            return replace(self, items=items, atom=None, variant=None)
        picked = workspace.figure(figure)
        current = self.reaction if figure == self.figure else None
        owners = [ReactionRef(figure, each.id) for each in picked.reactions if item_id in ids_of(each)]
        if owners:
            return Selection(figure, (current if current and current in owners else owners[0],), (item_id,))
        for reaction in picked.reactions:
            for index, variant in enumerate(reaction.variants):
                if shows(variant, picked.item(item_id)):
                    return Selection(figure, (ReactionRef(figure, reaction.id),), (item_id,), variant=index)
        return Selection(figure, (current,) if current else (), (item_id,))

    def surviving(self, workspace: Workspace) -> "Selection":
        """Without what an edit or an undo has removed."""
        if self.figure is None or not workspace.has(self.figure):
            return Selection()

        def variant_count(ref: ReactionRef) -> int | None:
            reactions = workspace.figure(ref.figure).reactions if workspace.has(ref.figure) else ()
            return next((len(reaction.variants) for reaction in reactions if reaction.id == ref.id), None)

        known = {item.id for item in workspace.figure(self.figure).items}
        items = tuple(item_id for item_id in self.items if item_id in known)
        left = replace(self, items=items, reactions=tuple(r for r in self.reactions if variant_count(r) is not None))
        if left.variant is not None and not (left.reaction and left.variant < (variant_count(left.reaction) or 0)):
            return replace(left, variant=None)
        return left
