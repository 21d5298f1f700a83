"""Working through the queue of reactions."""

from rxnlens.desktop.state.desk import Desk
from rxnlens.desktop.state.preferences import Preferences
from rxnlens.engine.document import Figure, Status
from rxnlens.engine.editing import queue
from rxnlens.engine.editing.listing import Entry
from rxnlens.engine.editing.reactions import set_status, set_variant_status
from rxnlens.engine.editing.refs import FigureRef, ReactionRef
from rxnlens.engine.editing.selection import Selection
from rxnlens.export.text import counted

_VERBS = {Status.ACCEPTED: "Accept", Status.REJECTED: "Reject", Status.UNREVIEWED: "Mark Unreviewed"}


class Review:
    def __init__(self, desk: Desk, preferences: Preferences) -> None:
        self._desk, self._preferences = desk, preferences
        self._current: Entry | None = None
        desk.selected.connect(self._note_place)

    def judge(self, status: Status) -> None:
        """Gives the selected variant or reactions their status, and goes on to the next one."""
        entry, index = self._desk.entry, self._desk.selection.variant
        if entry and index is not None:
            self.set_variant_status(entry.ref, index, status)
            if status is not Status.UNREVIEWED:
                self._leave_variant(entry, index)
        else:
            self.set_status(list(self._desk.selection.reactions), status)
            if status is not Status.UNREVIEWED:
                self.step()

    def set_variant_status(self, ref: ReactionRef, index: int, status: Status) -> None:
        name = f"{_VERBS[status]} (Variant)"
        self._desk.edit(name, lambda figure: set_variant_status(figure, ref.id, index, status), ref.figure)

    def set_status(self, refs: list[ReactionRef], status: Status, name: str = "") -> None:
        workspace = self._desk.workspace
        figures: dict[FigureRef, Figure] = {}
        for ref in refs:
            figures[ref.figure] = set_status(figures.get(ref.figure) or workspace.figure(ref.figure), ref.id, status)
        workspace.edit_figures(name or _VERBS[status], figures)

    def accept_sure(self) -> None:
        sure = queue.sure(self._desk.shown_entries())
        self.set_status([entry.ref for entry in sure], Status.ACCEPTED, "Accept All Sure")
        self._desk.said.emit(f"Accepted {counted(len(sure), 'sure reaction')}.")

    def step(self, *, backwards: bool = False) -> None:
        in_page_order = self._preferences.flag("review/in_page_order")
        entry = queue.following(
            self._desk.shown_entries(), self._current, backwards=backwards, in_page_order=in_page_order
        )
        if entry:
            self._desk.select(Selection.of(entry, next(iter(entry.findings), None)), reveal=True)
        else:
            self._desk.select(Selection())
            self._desk.said.emit("Nothing in the list is left to review. Ctrl+E exports.")

    def step_box(self, step: int) -> None:
        """Through the boxes of the current reaction."""
        entry, selection = self._desk.entry, self._desk.selection
        if entry and (ids := [item.id for item in entry.items]):
            is_inside = bool(selection.items) and selection.items[0] in ids
            place = ids.index(selection.items[0]) + step if is_inside else min(step, 0)
            self._desk.select(Selection(entry.ref.figure, (entry.ref,), (ids[place % len(ids)],)), reveal=True)

    def step_finding(self) -> None:
        if (entry := self._desk.entry) and entry.findings:
            culprits = list(dict.fromkeys(Selection.of(entry, finding) for finding in entry.findings))
            place = culprits.index(self._desk.selection) + 1 if self._desk.selection in culprits else 0
            self._desk.select(culprits[place % len(culprits)], reveal=True)

    def _note_place(self) -> None:
        """As it was when selected: a correction makes it sure, and the queue would go on among the sure ones."""
        if self._current is None or self._current.ref != self._desk.selection.reaction:
            self._current = self._desk.entry

    def _leave_variant(self, entry: Entry, index: int) -> None:
        """From a doubtful one to the next in doubt, from any other down the list, and at last to their reaction."""
        doubtful = [finding.variant for finding in entry.open_findings if finding.variant is not None]
        coming = doubtful if index in doubtful else range(index, len(entry.reaction.variants))
        following = next((each for each in coming if each != index and each not in entry.judged), None)
        self._desk.select(
            Selection.of(entry) if following is None else Selection.of_variant(entry, following), reveal=True
        )
