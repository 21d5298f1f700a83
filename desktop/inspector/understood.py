"""What a reaction's conditions were taken to mean, so that a misread name shows before it is exported."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from rxnlens.desktop.inspector.crop import Pane
from rxnlens.desktop.look.widgets import RIGHT, sized, write
from rxnlens.desktop.state.interpreter import Interpreter
from rxnlens.desktop.work.meaning import Fact
from rxnlens.engine.editing.listing import Entry

LINE = 17


class Understood(Pane):
    def __init__(self, interpreter: Interpreter) -> None:
        super().__init__("This reaction's conditions, as understood")
        self.facts: list[Fact] = []
        self._interpreter = interpreter
        self._entry: Entry | None = None

    def show_reaction(self, entry: Entry) -> None:
        def show(facts: list[Fact]) -> None:
            if entry is self._entry:
                self.facts = facts
                self.update()

        if entry is not self._entry:
            self._entry = entry
            self._interpreter.conditions(entry, show, lambda _: show([]))

    def paint_content(self, painter: QPainter) -> None:
        room, look = self.room.adjusted(4, 2, -4, 0), self.look()
        painter.setFont(sized(self.font(), 12))
        fitting = max(int(room.height() // LINE), 1)
        facts = self.facts
        if len(facts) > fitting:
            facts = [*facts[: fitting - 1], Fact(f"and {len(facts) - fitting + 1} more", "")]
        for index, fact in enumerate(facts):
            line = QRectF(room.left(), room.top() + index * LINE, room.width(), LINE)
            taken = write(painter, line, fact.meaning, look.faint if fact.is_known else look.warning, RIGHT)
            write(painter, line.adjusted(0, 0, -taken - 8, 0), fact.words, look.text)
