"""A molecule's crop, its reading, or one laid over the other, with what is unsure lit."""

import math
from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from rxnlens.desktop.inspector.crop import CropPane
from rxnlens.desktop.inspector.strokes import Strokes
from rxnlens.desktop.look import theme
from rxnlens.desktop.page.hits import distance_to_line
from rxnlens.desktop.state.pictures import Pictures
from rxnlens.engine.drawing import Drawing
from rxnlens.engine.editing.sketching import ends

OVERLAY = "#d81b60"


class Target(NamedTuple):
    """An atom or a bond, by its index."""

    atom: int | None = None
    bond: int | None = None


class DrawingPane(CropPane):
    def __init__(self, pictures: Pictures, caption: str, *, shows_crop: bool) -> None:
        super().__init__(pictures, caption)
        self.shows_crop, self.shows_reading = shows_crop, not shows_crop
        self.drawing = Drawing()
        self.faulty: Collection[int] = ()
        self.chosen = self.hovered = Target()

    def show_drawing(self, drawing: Drawing, faulty: Collection[int]) -> None:
        if len(drawing.atoms) != len(self.drawing.atoms) or len(drawing.bonds) != len(self.drawing.bonds):
            self.chosen = self.hovered = Target()
        self.drawing, self.faulty = drawing, faulty
        self.update()

    def strokes(self) -> Strokes:
        sheet = self.sheet
        return Strokes(self.drawing.mapped(sheet.zoom, sheet.origin), self.font())

    def target_at(self, position: QPointF) -> Target:
        strokes, point = self.strokes(), (position.x(), position.y())
        drawing, reach = strokes.drawing, max(strokes.length * 0.27, 4)
        atoms = [
            (distance, index)
            for index, atom in enumerate(drawing.atoms)
            if (distance := math.dist(point, (atom.x, atom.y))) <= reach or strokes.label_place(atom).contains(position)
        ]
        if atoms:
            return Target(atom=min(atoms)[1])
        bonds = [(distance_to_line(point, *ends(drawing, bond)), index) for index, bond in enumerate(drawing.bonds)]
        return Target(bond=min(bonds)[1]) if bonds and min(bonds)[0] <= reach else Target()

    def look(self) -> theme.Theme:
        return theme.PAPER if self.shows_crop else theme.current()

    def paint_content(self, painter: QPainter) -> None:
        look, strokes = self.look(), self.strokes()
        if self.shows_crop:
            painter.setOpacity(0.4 if self.shows_reading else 1)
            super().paint_content(painter)
            painter.setOpacity(1)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        strokes.paint_doubts(painter, self.faulty, look.error)
        for atom, bond in {self.chosen, self.hovered}:
            if atom is not None:
                strokes.light_atom(painter, atom, theme.tint(look.accent, 0.35))
            if bond is not None:
                strokes.light_bond(painter, bond, theme.tint(look.accent, 0.35))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        if self.shows_reading:
            strokes.paint(painter, QColor(OVERLAY if self.shows_crop else look.text))
