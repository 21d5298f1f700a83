"""Painting a `Drawing` where the paper has it, so that it can lie over its crop. Points are complex numbers."""

import re
from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from rxnlens.desktop.look.theme import UNSURE, tint
from rxnlens.desktop.look.widgets import CENTRE, disc, pen, rounded, sized
from rxnlens.desktop.page.overlay import paint_arrow
from rxnlens.engine.document import SURE
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.editing.sketching import bond_length, printed

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


class Strokes:
    """`drawing` is in the widget's pixels."""

    def __init__(self, drawing: Drawing, widget_font: QFont) -> None:
        self.drawing = drawing
        self.length = bond_length(drawing, 36)
        self.font = sized(widget_font, min(max(self.length * 0.58, 8), 24))
        self._metrics = QFontMetricsF(self.font)

    def label_place(self, atom: Atom) -> QRectF:
        """Over the printed label; or, lacking one, with the first letter on the atom."""
        text = typeset(atom)
        if not text:
            return QRectF(atom.x, atom.y, 0, 0)
        width, height = self._metrics.horizontalAdvance(text), self._metrics.capHeight() * 1.5
        first, last = (self._metrics.horizontalAdvance(text[index]) / 2 for index in (0, -1))
        left = atom.x - first
        if atom.box and sum(other.box == atom.box for other in self.drawing.atoms) > 1:
            return QRectF(atom.box.centre[0] - width / 2, atom.box.centre[1] - height / 2, width, height)
        if atom.box and len(text) > 1:
            left = min(max(atom.box.centre[0] - width / 2, atom.x - width + last), left)
        return QRectF(left, atom.y - height / 2, width, height)

    def paint_doubts(self, painter: QPainter, faulty: Collection[int], fault_colour: str) -> None:
        for index, bond in enumerate(self.drawing.bonds):
            if bond.confidence < SURE:
                self.light_bond(painter, index, tint(UNSURE, 0.5))
        for index, atom in enumerate(self.drawing.atoms):
            if index in faulty or atom.confidence < SURE:
                self.light_atom(painter, index, tint(fault_colour, 0.3) if index in faulty else tint(UNSURE, 0.5))

    def light_atom(self, painter: QPainter, index: int, colour: QColor) -> None:
        atom, radius = self.drawing.atoms[index], max(self.length * 0.27, 5)
        if typeset(atom):
            rounded(painter, self.label_place(atom).adjusted(-3, -2, 3, 2), colour, None, radius)
        else:
            disc(painter, QPointF(atom.x, atom.y), radius, colour)

    def light_bond(self, painter: QPainter, index: int, colour: QColor) -> None:
        begin, end = self._ends(self.drawing.bonds[index])
        painter.setPen(pen(colour, max(self.length * 0.36, 7)))
        _line(painter, begin + (end - begin) * 0.2, end - (end - begin) * 0.2)

    def paint(self, painter: QPainter, colour: QColor, width: float = 1.4) -> None:
        painter.save()
        gaps = QPainterPath()
        gaps.setFillRule(Qt.FillRule.WindingFill)
        for atom in self.drawing.atoms:
            if atom.label:
                gaps.addRoundedRect(self.label_place(atom).adjusted(-1.5, 0, 1.5, 0), 5, 5)
        painter.setClipPath(painter.clipPath().subtracted(gaps.simplified()))
        for bond in self.drawing.bonds:
            self._bond(painter, bond, colour, width)
        painter.restore()
        painter.setFont(self.font)
        painter.setPen(colour)
        for atom in self.drawing.atoms:
            painter.drawText(self.label_place(atom), CENTRE | Qt.TextFlag.TextDontClip, typeset(atom))

    def _ends(self, bond: Bond) -> tuple[complex, complex]:
        begin, end = self.drawing.atoms[bond.begin], self.drawing.atoms[bond.end]
        return complex(begin.x, begin.y), complex(end.x, end.y)

    def _bond(self, painter: QPainter, bond: Bond, colour: QColor, width: float) -> None:
        begin, end = self._ends(bond)
        along, kind = end - begin, bond.kind
        across = along / abs(along) * 1j * self.length * 0.18 if along else 0
        painter.setPen(pen(colour, width))
        if kind is BondKind.WEDGE:
            painter.setBrush(colour)
            painter.drawPolygon(_polygon([begin, end + across * 0.6, end - across * 0.6]))
        elif kind is BondKind.HASH:
            for share in (step / 6 for step in range(1, 7)):
                _line(painter, begin + (along + across * 0.7) * share, begin + (along - across * 0.7) * share)
        elif kind is BondKind.WAVY:
            painter.drawPolyline(_polygon([begin + along * n / 16 + across * (1j**n).imag / 2 for n in range(17)]))
        elif kind is BondKind.DATIVE:
            paint_arrow(painter, [(point.real, point.imag) for point in (begin, begin + along * 0.7)], colour, width)
        elif kind is BondKind.DOUBLE and not self._inner_side(bond):
            for shift in (across / 2, -across / 2):
                _line(painter, begin + shift, end + shift)
        else:
            style = Qt.PenStyle.DashLine if kind is BondKind.DASHED else Qt.PenStyle.SolidLine
            painter.setPen(pen(colour, width * (2.6 if kind is BondKind.BOLD else 1), style))
            _line(painter, begin, end)
            is_double = kind in (BondKind.DOUBLE, BondKind.AROMATIC)
            sides = [self._inner_side(bond) or 1] if is_double else [1, -1] if kind is BondKind.TRIPLE else []
            if kind is BondKind.AROMATIC:
                painter.setPen(pen(colour, width, Qt.PenStyle.DotLine))
            for side in sides:
                _line(painter, begin + along * 0.14 + across * side, end - along * 0.14 + across * side)

    def _inner_side(self, bond: Bond) -> int:
        """The side with more neighbours, which in a ring is the inside; 0 for a bond at the end of a chain."""
        begin, end = self._ends(bond)
        votes: dict[int, list[int]] = {bond.begin: [], bond.end: []}
        for other in self.drawing.bonds:
            for near, far in ((other.begin, other.end), (other.end, other.begin)):
                if near in votes and far not in votes:
                    atom = self.drawing.atoms[far]
                    is_left = ((complex(atom.x, atom.y) - begin) * (end - begin).conjugate()).imag > 0
                    votes[near].append(1 if is_left else -1)
        if not all(votes.values()):
            return 0
        return 1 if sum(map(sum, votes.values())) >= 0 else -1


def typeset(atom: Atom) -> str:
    text = re.sub(r"(?<=R)\d+|[+\-−]+$", lambda found: found[0].translate(_RAISED), printed(atom))
    return re.sub(r"(?<=[A-Za-z)\]])\d+", lambda found: found[0].translate(_LOWERED), text)


def _line(painter: QPainter, start: complex, end: complex) -> None:
    painter.drawLine(QPointF(start.real, start.imag), QPointF(end.real, end.imag))


def _polygon(corners: list[complex]) -> QPolygonF:
    return QPolygonF([QPointF(corner.real, corner.imag) for corner in corners])
