"""The structure as it will be exported."""

from PySide6.QtGui import QPainter

from rxnlens.desktop.inspector.crop import Pane
from rxnlens.desktop.look.depictions import Depictions
from rxnlens.desktop.look.widgets import sized, write_wrapped
from rxnlens.engine.document import Structure


class Preview(Pane):
    def __init__(self, depictions: Depictions) -> None:
        super().__init__("Result")
        self.structure: Structure | None = None
        self._depictions = depictions
        depictions.ready.connect(self.update)

    def show_structure(self, structure: Structure | None, caption: str = "Result") -> None:
        self.structure, self.caption = structure, caption
        self.update()

    def paint_content(self, painter: QPainter) -> None:
        if self.structure and self.structure.smiles:
            self._depictions.paint(painter, self.room, self.structure, expanded=True)
        else:
            painter.setFont(sized(self.font(), 12))
            write_wrapped(painter, self.room, "No structure", self.look().faint)
