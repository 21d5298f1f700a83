"""The main window."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from rxnlens.desktop.cards.panel import ReviewPanel
from rxnlens.desktop.describe.asker import Asker
from rxnlens.desktop.describe.panel import DescriptionPanel
from rxnlens.desktop.dialogs.base import Dialog
from rxnlens.desktop.dialogs.settings import SettingsDialog
from rxnlens.desktop.dialogs.shortcuts import ShortcutsDialog
from rxnlens.desktop.inspector.panel import Inspector
from rxnlens.desktop.learning.dialog import LearningDialog
from rxnlens.desktop.look import theme
from rxnlens.desktop.look.depictions import Depictions
from rxnlens.desktop.look.icons import LOGO
from rxnlens.desktop.look.widgets import Label, column, panel, row
from rxnlens.desktop.page.thumbnails import Thumbnails
from rxnlens.desktop.page.view import PageView
from rxnlens.desktop.shell.files import Files, local_paths
from rxnlens.desktop.shell.hints import hint_for
from rxnlens.desktop.shell.menus import Menus
from rxnlens.desktop.shell.outlets import Outlets
from rxnlens.desktop.shell.status import Banner, StatusBar
from rxnlens.desktop.shell.welcome import Welcome
from rxnlens.desktop.state.session import Session
from rxnlens.export.project import recoverable
from rxnlens.export.text import name_of

ABOUT = """Reads chemical reactions from papers and screenshots, offline.

Free software under the GNU Affero General Public License, version 3, with no warranty. Built on RDKit, Indigo, \
ONNX Runtime, PyMuPDF and Qt."""


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._desk, preferences = session, session.desk, session.preferences
        self._is_closed = False
        theme.apply(preferences.text("theme"))
        self.depictions = Depictions()
        self.files = Files(self, session)
        self.outlets = Outlets(self, session, self.files)
        self.welcome, self.banner, self.status = Welcome(self.files), Banner(), StatusBar(session)
        self.thumbnails, self.pages = Thumbnails(session), PageView(session)
        self.inspector, self.review = Inspector(session, self.depictions), ReviewPanel(session, self.depictions)
        self.asker = Asker(session)
        self.description = DescriptionPanel(session, self.asker)
        self._arrange()
        self.menus = Menus(self)
        self._connect()
        self._show_state()
        self._list_earlier()

    def start(self) -> None:
        """What can wait until the window is up."""
        self.depictions.load(self.session.interpreter.lane)
        self.session.start()

    def escape(self) -> None:
        if self.review.search.field.hasFocus():
            self.review.search.field.clear()
            self.review.list.setFocus()
        else:
            self.pages.escape()

    def show_settings(self) -> None:
        preferences, reader = self.session.preferences, self.session.reader
        before = preferences.engine
        if SettingsDialog(self, preferences, reader.device).run():
            self._restyle()
            self.asker.follow_settings()
            if preferences.engine != before:
                reader.restart()

    def show_learning(self) -> None:
        LearningDialog(self, self.session).run()

    def show_shortcuts(self) -> None:
        names = {
            name: command.text.rstrip("…").capitalize().replace("smiles", "SMILES")
            for name, command in self.menus.commands.items()
        }
        ShortcutsDialog(self, self.menus.actions, names).run()

    def show_about(self) -> None:
        dialog = Dialog(self, "About rxnlens")
        dialog.fill(
            Label(f"rxnlens {version('rxnlens')}", "title"), Label(ABOUT, wrap=True), verb="Close", can_cancel=False
        )
        dialog.run()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (local_paths(event.mimeData()) or event.mimeData().hasImage()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(self.files.take(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_closed:
            return
        self.inspector.commit()
        if self.session.interpreter.exports:
            self._desk.said.emit("An export is still being written. Close the window when it is done.")
        if self.session.interpreter.exports or not self.files.may_leave():
            event.ignore()
            return
        self._is_closed = True
        preferences = self.session.preferences
        preferences.set("layout/window", self.saveGeometry())
        preferences.set("thumbnails", not self.thumbnails.isHidden())
        preferences.set("overlay", self.inspector.overlay.isChecked())
        for name, splitter in self._splitters.items():
            preferences.set(f"layout/{name}", splitter.saveState())
        self.hide()
        self.asker.shut_down()
        self.description.shut_down()
        self.session.close(discard=True)

    def _arrange(self) -> None:
        preferences = self.session.preferences
        middle, across = QSplitter(Qt.Orientation.Vertical), QSplitter(Qt.Orientation.Horizontal)
        self._splitters = {"middle": middle, "across": across}
        for name, parts, sizes in (
            ("middle", (self.pages, self.inspector), [380, 280]),
            ("across", (panel(row(self.thumbnails, middle, self.description, spacing=0)), self.review), [900, 466]),
        ):
            splitter = self._splitters[name]
            for part in parts:
                splitter.addWidget(part)
            splitter.setHandleWidth(1)
            splitter.setChildrenCollapsible(False)
            splitter.setSizes(sizes)
            splitter.restoreState(preferences.layout(name))
        self._screens = QStackedWidget()
        self._screens.addWidget(self.welcome)
        self._screens.addWidget(across)
        whole = column(self.banner, self._screens, spacing=0)
        whole.setStretch(1, 1)
        self.setCentralWidget(panel(whole))
        self.setStatusBar(self.status)
        self.status.insertPermanentWidget(1, self.asker)
        self.asker.hide()
        self.description.hide()
        self.setWindowIcon(QIcon(str(LOGO)))
        self.setAcceptDrops(True)
        self.thumbnails.setVisible(preferences.flag("thumbnails", True))
        self.inspector.overlay.setChecked(preferences.flag("overlay"))
        if not self.restoreGeometry(preferences.layout("window")):
            room = self.screen().availableGeometry()
            self.resize(min(room.width(), 1500), min(room.height() - 30, 920))

    def _connect(self) -> None:
        desk, cards = self._desk, self.review.list
        desk.failed.connect(self.banner.add)
        for signal in (
            desk.viewed,
            desk.selected,
            self.session.store.renamed,
            self.pages.tool_changed,
            self.pages.zoomed,
        ):
            signal.connect(self._show_state)
        for view in (self.pages, cards):
            view.menu_wanted.connect(self.menus.pop_up)
            view.activated.connect(self.inspector.begin_typing)
        cards.dragged_out.connect(self.outlets.drag)
        self.inspector.finished.connect(cards.setFocus)
        self.files.structure_pasted.connect(self.inspector.take_structure)
        self._screens.currentChanged.connect(lambda index: self.pages.setFocus() if index else self._list_earlier())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def _show_state(self) -> None:
        page, project = self._desk.page, self.session.store.path
        paper = self._desk.workspace.papers.get(page.paper) if page else None
        names = [name_of(paper.source) if paper else "", project.stem if project else "", "rxnlens"]
        self.setWindowTitle(" – ".join(filter(None, names)).replace("[*]", "[*][*]"))
        self._screens.setCurrentIndex(1 if page else 0)
        self.status.hint(hint_for(self._desk, self.pages.tool))
        place = f"  Page {page.page} of {paper.page_count} · {self.pages.pages.zoom:.0%}" if page and paper else ""
        self.status.zoom.setText(place)

    def _list_earlier(self) -> None:
        if not self._is_closed:
            self.welcome.list_earlier(self.session.preferences.recent, recoverable())

    def _restyle(self) -> None:
        theme.apply(self.session.preferences.text("theme"))
        self.menus.recolour()
