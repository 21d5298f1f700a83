"""The commands as menus and a toolbar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from rxnlens.desktop.dialogs.shortcuts import key_of
from rxnlens.desktop.look import theme
from rxnlens.desktop.look.icons import icon
from rxnlens.desktop.look.widgets import button, literal
from rxnlens.desktop.shell.commands import commands_of

if TYPE_CHECKING:
    from rxnlens.desktop.shell.window import Window

# A bar is a separator.
_MENUS = {
    "&File": "open open_folder recent sample snip | save save_as export | remove close | settings quit",
    "&Edit": "undo redo | copy copy_smiles paste delete | select_all escape find",
    "&Box": "select molecule text identifier | split merge | type read_again",
    "&Reaction": "reactant condition product no_role | add_reaction split_reaction merge_reactions reverse failed"
    " delete_reaction | find_reactions ask_model",
    "Re&view": "next previous finding | accept reject unreview accept_sure | in_order | stop resume | learn",
    "Vie&w": "zoom_in zoom_out fit zoom_selection zoom_follows | boxes overlay thumbnails describe",
    "&Help": "shortcuts about",
}
_TOOLBAR = "open paste snip | undo redo | select molecule text identifier split | zoom_out zoom_in fit"
_ON_BOXES = "reactant condition product no_role add_reaction | type read_again split merge | copy copy_smiles delete"
_ON_REACTIONS = "accept reject unreview | split_reaction merge_reactions reverse failed | copy copy_smiles delete"
_ON_PAPER = "molecule text identifier | paste | fit remove"
_NAMED = ("open", "paste", "snip")
_ROLES = {"settings": "PreferencesRole", "quit": "QuitRole", "about": "AboutRole"}  # macOS moves these


class Menus(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.commands = commands_of(window)
        self.actions = {name: self._action(name) for name in self.commands}
        self.recent = QMenu("Open Recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        for title, names in _MENUS.items():
            menu = window.menuBar().addMenu(title)
            self._fill(menu, names)
        self.toolbar = self._toolbar()
        session = window.session
        for signal in (
            *(session.desk.changed, session.desk.selected, session.reader.progressed),
            *(window.pages.tool_changed, window.inspector.overlay.toggled),
        ):
            signal.connect(self.update)
        self.recolour()
        self.update()

    def update(self) -> None:
        for name, command in self.commands.items():
            self.actions[name].setEnabled(bool(command.applies()))
            if command.is_on:
                self.actions[name].setChecked(command.is_on())
        workspace = self._window.session.desk.workspace
        self.actions["undo"].setText(f"Undo {workspace.undo_name}".strip())
        self.actions["redo"].setText(f"Redo {workspace.redo_name}".strip())
        self.export.setEnabled(self.actions["export"].isEnabled())

    def recolour(self) -> None:
        for name, command in self.commands.items():
            if command.icon:
                self.actions[name].setIcon(icon(command.icon, theme.current().text))

    def pop_up(self, place: QPoint) -> None:
        selection = self._window.session.desk.selection
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, _ON_BOXES if selection.items else _ON_REACTIONS if selection.reactions else _ON_PAPER)
        menu.popup(place)

    def _action(self, name: str) -> QAction:
        command = self.commands[name]
        action = QAction(literal(command.text), self._window, checkable=command.is_on is not None)
        action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
        action.setMenuRole(QAction.MenuRole[_ROLES.get(name, "NoRole")])
        action.setIconVisibleInMenu(False)
        action.setShortcutVisibleInContextMenu(True)
        action.setAutoRepeat(name not in ("accept", "reject", "delete"))  # a held key must not pass reactions unseen
        action.setToolTip(command.text.rstrip("…") + (f"  ({key_of(action)})" if command.keys else ""))
        action.triggered.connect(lambda: self._run(name))
        return action

    def _run(self, name: str) -> None:
        self._window.inspector.commit()
        self.commands[name].run()
        self.update()

    def _fill(self, holder: QMenu | QToolBar, names: str) -> None:
        for name in names.split():
            if name == "|":
                holder.addSeparator()
            else:
                holder.addAction(self.recent.menuAction() if name == "recent" else self.actions[name])

    def _toolbar(self) -> QToolBar:
        bar = QToolBar("Tools", movable=False, iconSize=QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        self._fill(bar, _TOOLBAR)
        for name in _NAMED:
            self.actions[name].setIconText(name.title())
            if isinstance(shown := bar.widgetForAction(self.actions[name]), QToolButton):
                shown.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.export = button("Export…", self.actions["export"].trigger, "primary")
        bar.addWidget(gap)
        bar.addWidget(self.export)
        self._window.addToolBar(bar)
        return bar

    def _list_recent(self) -> None:
        preferences = self._window.session.preferences
        self.recent.clear()
        for path in preferences.recent:
            self.recent.addAction(literal(path.name), partial(self._window.files.open, [path]))
        self.recent.addSeparator()
        self.recent.addAction("Clear the List", lambda: preferences.set("recent", "")).setEnabled(
            bool(preferences.recent)
        )
