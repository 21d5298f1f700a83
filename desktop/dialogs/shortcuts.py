"""The cheat sheet. Its keys come from the commands themselves."""

from collections.abc import Mapping

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from rxnlens.desktop.dialogs.base import Dialog
from rxnlens.desktop.look.widgets import LEFT, RIGHT, STRETCH, Label, column, row

# A name is a command's; a pair is a gesture and what it does.
_COLUMNS: list[dict[str, list[str | tuple[str, str]]]] = [
    {
        "Review": [
            *("next", "previous", "accept", "reject", "unreview", "accept_sure", "finding"),
            ("↑ ↓", "Through the list"),
            ("← →", "Through a reaction's boxes"),
        ],
        "In and out": ["open", "paste", "snip", "find", "copy", "copy_smiles", "export", "undo", "redo"],
    },
    {
        "Boxes": [
            ("Drag", "On bare paper: read that region"),
            ("Shift+click", "Select several boxes"),
            *("molecule", "text", "identifier", "split", "merge", "type", "delete", "escape"),
        ],
        "Roles": [
            "reactant",
            "condition",
            "product",
            "no_role",
            "add_reaction",
            "split_reaction",
            "merge_reactions",
            "reverse",
        ],
    },
    {
        "On a molecule's drawing": [
            ("Click, type", "Change an atom or group"),
            ("+ −", "Change its charge"),
            ("Click", "Next bond order"),
            ("Shift+click", "Wedge, hash, turned round"),
            ("Drag", "Add a bond"),
            ("Double-click", "Add an atom or ion"),
            ("Del", "Delete the atom or bond"),
            "overlay",
        ],
        "View": [("Ctrl+wheel", "Zoom"), "zoom_selection", "fit", "boxes", "thumbnails", "describe", "shortcuts"],
    },
]


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, actions: Mapping[str, QAction], names: Mapping[str, str]) -> None:
        super().__init__(parent, "Keyboard and mouse")
        columns = []
        for groups in _COLUMNS:
            grid = QGridLayout()
            grid.setHorizontalSpacing(8)
            grid.setVerticalSpacing(3)
            for heading, entries in groups.items():
                grid.addWidget(Label(heading, "heading"), grid.rowCount(), 0, 1, 2)
                for entry in entries:
                    keys, words = entry if isinstance(entry, tuple) else (key_of(actions[entry]), names[entry])
                    line = grid.rowCount()
                    grid.addWidget(Label(keys, "key"), line, 0, RIGHT)
                    grid.addWidget(Label(words), line, 1, LEFT)
                grid.setRowMinimumHeight(grid.rowCount(), 8)
            columns.append(column(grid, STRETCH))
        self.fill(row(*columns, spacing=28), verb="Close", can_cancel=False)


def key_of(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
