"""The panel that describes the selected molecule, or says what the selected reaction does to the groups."""

import html
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QTextEdit, QWidget

from rxnlens.desktop.describe.asker import Asker
from rxnlens.desktop.describe.services import PICTURE_SIZE, Account, DescribingService, Rows, Side
from rxnlens.desktop.look.widgets import Label, button, column
from rxnlens.desktop.state.session import Session
from rxnlens.desktop.work.lane import Lane
from rxnlens.engine.document import SURE, Kind, Role, Structure
from rxnlens.engine.errors import RxnlensError

Subject = tuple[Side, ...]  # a molecule, or the reactants, agents and products; empty for nothing
_MOST_LISTED = 7  # groups in view at once


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.svg = b""
        self.setFixedSize(*PICTURE_SIZE)

    def show_svg(self, svg: bytes) -> None:
        self.svg = svg
        self.setVisible(bool(svg))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            QSvgRenderer(self.svg).render(painter, QRectF(self.rect()))


class DescriptionPanel(QWidget):
    def __init__(self, session: Session, asker: Asker) -> None:
        super().__init__()
        self._desk, self._asker, self._lane = session.desk, asker, Lane()
        self._host = session.host(DescribingService)
        self._subject: Subject = ()
        self._account = Account([], b"", [])
        self.is_working = False
        self.note, self.picture, self.groups = Label(wrap=True), _Picture(), QListWidget()
        self.text = QTextEdit(readOnly=True)
        self.text.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.generate = button("Ask the Model for Captions", self._ask_model)
        self.groups.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the review
        self.groups.setMouseTracking(True)
        self.groups.entered.connect(lambda index: self.picture.show_svg(self._account.swatches[index.row()].svg))
        self.groups.leaveEvent = lambda _: self.picture.show_svg(self._account.svg)  # type: ignore[method-assign]
        for framed in (self.groups, self.text):
            framed.setFrameShape(QFrame.Shape.NoFrame)
        self.setLayout(column(self.note, self.picture, self.groups, self.text, self.generate, margin=10, spacing=8))
        self.setFixedWidth(PICTURE_SIZE[0] + 20)
        self._desk.selected.connect(self._follow)
        self._desk.changed.connect(self._follow)

    def toggle(self, shown: bool) -> None:
        self.setVisible(shown)
        self._show(self._account)
        self._follow()

    def shut_down(self) -> None:
        self._lane.close()
        self._host.close()

    def _follow(self, _: object = None) -> None:
        if self.isHidden():
            return
        subject, item = self._selected(), self._desk.item
        self.generate.setVisible(bool(item and item.kind is Kind.MOLECULE))
        structures = [structure for side in subject[::2] for structure in side]
        if not subject:
            self.note.say("Select a molecule or a reaction.", "faint")
        elif not all(subject[::2]) or not all(structure.smiles for structure in structures):
            self.note.say("A structure is missing, so there is nothing to describe.", "faint")
            subject = ()
        elif any(structure.confidence < SURE or structure.problems for structure in structures):
            self.note.say("This rests on an unsure reading. Check the structure.", "warning")
        else:
            self.note.say("")
        self.note.setVisible(bool(self.note.text()))
        if subject != self._subject:
            self._subject = subject
            self._show(Account([], b"", []))  # the last molecule's name must not stand beside this one
            self._describe()

    def _selected(self) -> Subject:
        item, entry, index = self._desk.item, self._desk.entry, self._desk.selection.variant
        if item and (item.structure or item.kind is Kind.MOLECULE):
            return ((item.structure or Structure(),),)
        if entry is None:
            return ()
        if index is not None:
            variant = entry.reaction.variants[index]
            return variant.reactants, variant.agents, variant.products
        before, along, after = (entry.figure.members(entry.reaction, role) for role in Role)
        agents = tuple(item.structure for item in along if item.structure)
        agents += tuple(structure for _, structure in entry.reaction.cited if structure.smiles)
        return (
            tuple(i.structure or Structure() for i in before),
            agents,
            tuple(i.structure or Structure() for i in after),
        )

    def _describe(self) -> None:
        """One at a time, and then only the latest: a held arrow key must not build up a queue."""
        if self.is_working or not (subject := self._subject):
            return

        def ended(outcome: Account | RxnlensError) -> None:
            self.is_working = False
            if subject != self._subject:
                self._describe()
            else:
                self._show(outcome if isinstance(outcome, Account) else Account([("Failed", str(outcome))], b"", []))

        self.is_working = True
        if len(subject) == 1:
            self._lane.submit(partial(self._host.call, DescribingService.molecule, subject[0][0]), ended, ended)
        else:
            self._lane.submit(partial(self._host.call, DescribingService.reaction, *subject), ended, ended)

    def _show(self, account: Account, generated: Rows | None = None) -> None:
        self._account = account
        self.picture.show_svg(account.svg)
        self.groups.clear()
        for swatch in account.swatches:
            patch = QPixmap(12, 12)
            patch.fill(QColor.fromRgbF(*swatch.colour))
            self.groups.addItem(QListWidgetItem(QIcon(patch), swatch.name))
        self.groups.setVisible(bool(account.swatches))
        self.groups.setFixedHeight(max(self.groups.sizeHintForRow(0), 0) * min(len(account.swatches), _MOST_LISTED) + 4)
        rows = [*account.rows, *(generated or ())]
        self.text.setHtml("".join(f"<p><b>{html.escape(title)}</b><br>{html.escape(text)}</p>" for title, text in rows))
        if generated:
            self.text.verticalScrollBar().setValue(self.text.verticalScrollBar().maximum())

    def _ask_model(self) -> None:
        selection, item = self._desk.selection, self._desk.item

        def done(rows: Rows) -> None:
            if self._desk.selection == selection:
                self._show(self._account, rows)

        if selection.figure and item:
            self._asker.ask_for_captions(selection.figure.page_ref, item, done)
