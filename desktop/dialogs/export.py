"""Choosing what to export, and as what."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QRadioButton, QWidget

from rxnlens.desktop.dialogs.base import Dialog
from rxnlens.desktop.look.widgets import STRETCH, Label, column
from rxnlens.desktop.state.desk import Desk
from rxnlens.desktop.state.preferences import Preferences
from rxnlens.engine.document import Status
from rxnlens.engine.editing import queue
from rxnlens.engine.editing.findings import Severity
from rxnlens.engine.editing.listing import Entry
from rxnlens.engine.editing.refs import ReactionRef
from rxnlens.export.formats import FORMATS, Format
from rxnlens.export.options import Options, ReactionKey, Which
from rxnlens.export.text import counted

_SCOPES = {Which.ACCEPTED: "Accepted", Which.SELECTED: "Selected", Which.ALL: "All but the rejected"}


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, preferences: Preferences) -> None:
        super().__init__(parent, "Export")
        self._desk, self._preferences = desk, preferences
        standing = [entry for entry in desk.listing.entries() if entry.reaction.status is not Status.REJECTED]
        selected = set(desk.selection.reactions)
        self._entries: dict[Which, list[Entry]] = {
            Which.ACCEPTED: [e for e in standing if Status.ACCEPTED in (e.reaction.status, *e.variant_statuses)],
            Which.SELECTED: [entry for entry in standing if entry.ref in selected],
            Which.ALL: standing,
        }
        self.formats = QComboBox()
        for each in FORMATS.values():
            if each.available:
                self.formats.addItem(f"{each.name}  ({each.suffix})", each.suffix)
        self.formats.setCurrentIndex(max(self.formats.findData(preferences.text("export/format")), 0))
        self.scopes = {which: QRadioButton(f"{name}  ({self._count(which)})") for which, name in _SCOPES.items()}
        self.scopes[Which.ACCEPTED if self._entries[Which.ACCEPTED] else Which.ALL].setChecked(True)
        self.superatoms = QCheckBox("Keep abbreviations as labelled groups")
        self.superatoms.setChecked(preferences.flag("export/superatoms", True))
        self.v3000 = QCheckBox("Always write V3000")
        self.v3000.setChecked(preferences.flag("export/v3000"))
        self.drops, self.cautions = Label(wrap=True), Label(wrap=True)

        form = QFormLayout(horizontalSpacing=16, verticalSpacing=12)
        form.addRow("Format", column(self.formats, self.drops))
        form.addRow("Reactions", column(*self.scopes.values()))
        form.addRow("Molfiles", column(self.superatoms, self.v3000))
        self.setMinimumSize(520, 330)
        self.fill(form, self.cautions, STRETCH, verb="Export…")
        self.formats.currentIndexChanged.connect(self._explain)
        for which, choice in self.scopes.items():
            choice.setEnabled(which is Which.ALL or bool(self._entries[which]))
            choice.toggled.connect(self._explain)
        self._explain()

    @property
    def format(self) -> Format:
        return FORMATS[self.formats.currentData()]

    @property
    def which(self) -> Which:
        return next(which for which, choice in self.scopes.items() if choice.isChecked())

    def options(self) -> Options:
        selected = frozenset(map(self._key, self._desk.selection.reactions))
        return Options(self.which, selected, v3000=self.v3000.isChecked(), superatoms=self.superatoms.isChecked())

    def accept(self) -> None:
        self._preferences.set("export/format", self.format.suffix)
        self._preferences.set("export/superatoms", self.superatoms.isChecked())
        self._preferences.set("export/v3000", self.v3000.isChecked())
        super().accept()

    def _count(self, which: Which) -> str:
        taken = {Status.ACCEPTED} if which is Which.ACCEPTED else {Status.ACCEPTED, Status.UNREVIEWED}
        reactions = sum(entry.reaction.status in taken for entry in self._entries[which])
        variants = sum(status in taken for entry in self._entries[which] for status in entry.variant_statuses)
        return f"{reactions:,}, and {counted(variants, 'variant')}" if variants else f"{reactions:,}"

    def _key(self, ref: ReactionRef) -> ReactionKey:
        document = self._desk.workspace.papers[ref.figure.paper]
        earlier = sum(figure.page < ref.figure.page for figure in document.figures)
        return ReactionKey(document.source, earlier + ref.figure.number, ref.id)

    def _explain(self) -> None:
        chosen, entries = self.format, self._entries[self.which]
        self.drops.say(f"Leaves out: {'; '.join(chosen.drops)}." if chosen.drops else "Keeps everything.", "faint")
        for option in (self.superatoms, self.v3000):
            option.setEnabled(chosen.has_molfiles)
        incomplete = sum(any(each.severity is Severity.ERROR for each in entry.findings) for entry in entries)
        unchecked = sum(bool(entry.findings) for entry in queue.waiting(entries) if self.which is not Which.ACCEPTED)
        left = len(queue.waiting(self._entries[Which.ALL])) if self.which is Which.ACCEPTED else 0
        unread = sum(len(document.unread_pages) for document in self._desk.workspace.papers.values())
        cautions = {
            f"Incomplete: {counted(incomplete, 'reaction')}.": incomplete,
            f"Unsure and not reviewed: {counted(unchecked, 'reaction')}.": unchecked,
            f"Left out because not yet reviewed: {counted(left, 'reaction')}.": left,
            f"Not read yet: {counted(unread, 'page')}.": unread,
        }
        self.cautions.say("\n".join(words for words, count in cautions.items() if count), "warning")
