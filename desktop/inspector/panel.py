"""The selected box beside its reading, with the means to correct it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QWidget

from rxnlens.desktop.inspector.crop import CropPane, turned
from rxnlens.desktop.inspector.drawing_pane import Target
from rxnlens.desktop.inspector.field import Field
from rxnlens.desktop.inspector.preview import Preview
from rxnlens.desktop.inspector.sketch import Sketch
from rxnlens.desktop.inspector.understood import Understood
from rxnlens.desktop.inspector.verdict import title_of, verdict_on
from rxnlens.desktop.look.depictions import Depictions
from rxnlens.desktop.look.widgets import Label, Line, button, column, literal, row
from rxnlens.desktop.state.session import Session
from rxnlens.engine.document import Figure, Item, Kind, Structure
from rxnlens.engine.drawing import Drawing
from rxnlens.engine.editing import boxes, sketching, structures
from rxnlens.engine.editing.refs import FigureRef
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.geometry import Box

RUNNERS_UP = 3
READING = "Read: click an atom or bond to fix it"


class Inspector(QWidget):
    finished = Signal()

    def __init__(self, session: Session, depictions: Depictions) -> None:
        super().__init__()
        self.desk = session.desk
        self._shown: tuple[FigureRef, Item] | None = None
        self._turns = 0
        self.title, self.verdict = Label(kind="heading"), Line()
        self.kind, self.overlay = QComboBox(), QCheckBox("Overlay")
        self.printed = Sketch(session.pictures, "Printed", shows_crop=True)
        self.reading = Sketch(session.pictures, READING, shows_crop=False)
        self.crop, self.text = CropPane(session.pictures, "Printed"), Field("The text in this box")
        self.preview, self.understood = Preview(depictions), Understood(session.interpreter)
        self.smiles = Field("Type or paste a SMILES or molfile", one_line=True)
        self.runners_up = [button("", partial(self._take_runner_up, index), "small") for index in range(RUNNERS_UP)]
        self.instead = Label("Or:", "faint")

        self.kind.addItems([kind.title() for kind in Kind])
        self.kind.setAccessibleName("Kind of box")
        self.overlay.setToolTip("Lay the reading over the print (O)")
        for control in (self.kind, self.overlay):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.text.setMinimumSize(80, 60)
        self.text.setSizePolicy(self.crop.sizePolicy())
        again = button("Read again", session.corrections.read_again, "small")
        heading = row(self.title, self.verdict, self.overlay, self.kind, again, spacing=10)
        heading.setStretch(1, 1)
        self._panes = row(self.printed, self.reading, self.crop, self.text, self.preview, self.understood)
        self.setLayout(column(heading, self._panes, row(self.smiles, self.instead, *self.runners_up), margin=8))
        self.hide()

        self.kind.activated.connect(lambda index: session.corrections.set_kind(list(Kind)[index]))
        self.overlay.toggled.connect(self._arrange)
        self.smiles.typed.connect(self._try_out)
        self.smiles.committed.connect(self.take_structure)
        self.text.committed.connect(self._take_text)
        for field in (self.smiles, self.text):
            field.finished.connect(self.finished)
        for sketch in (self.printed, self.reading):
            sketch.edited.connect(self._take_drawing)
        self.printed.magnified.connect(self.reading.magnify)
        self.reading.magnified.connect(self.printed.magnify)
        for offer in self.runners_up:
            offer.installEventFilter(self)
        self.desk.selected.connect(self._follow_selection)
        self.desk.changed.connect(self._load)

    def begin_typing(self) -> None:
        if self._shown:
            (self.smiles if self._shown[1].kind is Kind.MOLECULE else self.text).begin()

    def commit(self) -> None:
        """Takes what is typed but not yet entered."""
        for sketch in (self.printed, self.reading):
            sketch.take_label()
        self.text.commit()
        self.smiles.commit()

    def take_structure(self, text: str) -> None:
        try:
            structure = structures.typed(text)
        except RxnlensError as error:
            self.verdict.say(f"Not changed: {error}", "error")
            self.desk.said.emit(f"The structure was not changed: {error}.")  # the inspector may be moving on
            return
        self.smiles.settle()
        self._set_structure("Replace Structure", structure)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A runner-up is previewed under the pointer."""
        structure = self._shown and self._shown[1].structure
        if structure and event.type() == QEvent.Type.Enter and watched in self.runners_up:
            index = self.runners_up.index(watched)
            self.preview.show_structure(structures.with_runner_up(structure, index), "Runner-up")
        elif structure and event.type() == QEvent.Type.Leave:
            self.preview.show_structure(structure)
        return False

    def _follow_selection(self) -> None:
        self.commit()
        if self.isAncestorOf(QApplication.focusWidget() or self.window()):
            self.finished.emit()  # or the next A would be typed into a label
        self._load()
        atom = self.desk.selection.atom
        self.reading.chosen = Target(atom) if atom is not None and atom < len(self.reading.drawing.atoms) else Target()
        self.printed.chosen = Target()
        for pane in (self.printed, self.reading, self.crop):
            pane.magnify()

    def _load(self) -> None:
        ref, figure, item = self.desk.selection.figure, self.desk.figure, self.desk.item
        if figure and item:  # a figure that is printed on its side is shown, and corrected, upright
            self._turns, item = figure.turns, turned(figure.turns).item(item)
        before, self._shown = self._shown, (ref, item) if ref and item else None
        self.setVisible(self._shown is not None)
        if not (ref and item):
            return
        self.title.setText(title_of(item, self.desk.entry))
        if before != self._shown:
            self._load_item(ref, item)
        self._arrange()

    def _load_item(self, ref: FigureRef, item: Item) -> None:
        structure = item.structure or Structure()
        self.kind.setCurrentIndex(list(Kind).index(item.kind))
        self.verdict.say(*verdict_on(item))
        self.preview.show_structure(structure, "Result" if item.kind is Kind.MOLECULE else "Stands for")
        self.smiles.load((ref, item.id), structure.smiles)
        self.text.load((ref, item.id), item.text)
        drawing = structures.editable_drawing(item) if item.kind is Kind.MOLECULE else Drawing()
        crop = item.box.grown(0.02 * max(item.box.width, item.box.height))
        frame = Box.around([crop, *(Box(atom.x, atom.y, atom.x, atom.y).grown(2) for atom in drawing.atoms)])
        faulty = {problem.atom for problem in structure.problems if problem.atom is not None}
        for pane in (self.printed, self.reading, self.crop):
            pane.show_box(ref.page_ref, self._turns, crop, frame)
        self.reading.show_drawing(drawing, faulty)
        others = structure.alternatives if item.kind is Kind.MOLECULE else ()
        self.instead.setVisible(bool(others))
        for index, offer in enumerate(self.runners_up):
            offer.setVisible(index < len(others))
            if index < len(others):
                words = sketching.difference(drawing, others[index])
                offer.setText(literal(self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, 130)))

    def _arrange(self) -> None:
        item = self._shown[1] if self._shown else None
        is_molecule = bool(item and item.kind is Kind.MOLECULE)
        is_overlaid = self.overlay.isChecked()
        # A typed structure's drawing does not lie on the print, so clicks on the print must not reach it.
        is_aligned = is_overlaid or bool(item and item.structure and item.structure.drawing)
        self.printed.show_drawing(self.reading.drawing if is_aligned else Drawing(), self.reading.faulty)
        self.printed.setEnabled(is_aligned)
        self.printed.shows_reading = is_overlaid
        self.printed.caption = "Read, over the print" if is_overlaid else "Printed"
        entry = self.desk.entry
        shown: list[QWidget] = [self.crop, self.text, self.preview]
        if is_molecule:
            shown = [self.printed, self.printed if is_overlaid else self.reading, self.preview]
        elif item and entry and item.id in entry.reaction.conditions and not item.structure:
            shown[2] = self.understood
            self.understood.show_reaction(entry)
        for pane in (self.printed, self.reading, self.crop, self.text, self.preview, self.understood):
            pane.setVisible(pane in shown)
            self._panes.setStretchFactor(pane, shown.count(pane))
        self.smiles.setVisible(self.preview in shown)
        self.overlay.setVisible(is_molecule)

    def _try_out(self, text: str) -> None:
        if not self._shown:
            return
        if not self.smiles.is_changed:
            self.verdict.say(*verdict_on(self._shown[1]))
            self.preview.show_structure(self._shown[1].structure)
            return
        try:
            self.preview.show_structure(structures.typed(text), "Preview")
            self.verdict.say("Press Enter to use this structure", "faint")
        except RxnlensError as error:
            self.preview.show_structure(None, "Preview")
            self.verdict.say(str(error)[:1].upper() + str(error)[1:], "error")

    def _take_text(self, text: str) -> None:
        self.text.settle()
        self._edit("Edit Text", lambda figure, item_id: boxes.set_text(figure, item_id, text.strip()))

    def _take_drawing(self, name: str, drawing: Drawing) -> None:
        if drawing != self.reading.drawing:
            self._set_structure(name, structures.redrawn(drawing))

    def _take_runner_up(self, index: int) -> None:
        if self._shown and (structure := self._shown[1].structure):
            self._set_structure("Use Runner-up", structures.with_runner_up(structure, index))

    def _set_structure(self, name: str, structure: Structure) -> None:
        if self._shown and (
            placed := turned(-self._turns).item(replace(self._shown[1], structure=structure)).structure
        ):
            self._edit(name, lambda figure, item_id: boxes.set_structure(figure, item_id, placed))

    def _edit(self, name: str, change: Callable[[Figure, int], Figure]) -> None:
        """The box that is shown, which on leaving a field may no longer be the selected one."""
        if self._shown:
            ref, item = self._shown

            def if_still_there(figure: Figure) -> Figure:
                return change(figure, item.id) if any(each.id == item.id for each in figure.items) else figure

            self.desk.edit(name, if_still_there, ref)
