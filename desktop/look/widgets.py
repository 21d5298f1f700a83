"""Small widgets and painting helpers. Text from a paper or a file's name is always shown as plain text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLayout, QPushButton, QVBoxLayout, QWidget

from rxnlens.engine.geometry import Box

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
BADGE = 13  # pixels high
STRETCH = None  # in `row` and `column`


class Label(QLabel):
    """`kind` picks a rule of the style sheet."""

    def __init__(self, text: str = "", kind: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.say(text, kind)

    def say(self, text: str, kind: str = "") -> None:
        self.setText(text)
        if kind != self.property("kind"):
            self.setProperty("kind", kind)
            self.style().unpolish(self)
            self.style().polish(self)


class Line(Label):
    """A label that gives way: it is cut short, and never widens the window."""

    def say(self, text: str, kind: str = "") -> None:
        super().say(" ".join(text.split()), kind)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            write(painter, QRectF(self.rect()), self.text(), self.palette().color(self.foregroundRole()))


def tooltip(text: str) -> str:
    """Qt would take a tooltip that looks like markup for markup."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """For a button or a menu, where `&` marks a key."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], kind: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that a click leaves the keys where they were
    made.clicked.connect(lambda: clicked())
    return made


def row(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def panel(layout: QLayout, name: str = "") -> QWidget:
    made = QWidget()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def _filled(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def rect_of(box: Box) -> QRectF:
    return QRectF(box.x0, box.y0, box.width, box.height)


def sized(font: QFont, pixels: float, *, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPixelSize(max(round(pixels), 1))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def pen(colour: QColor | str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def rounded(painter: QPainter, place: QRectF, fill: QColor | str | None, edge: QPen | None, radius: float = 6) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(place, radius, radius)


def disc(painter: QPainter, centre: QPointF, radius: float, fill: QColor | str) -> None:
    rounded(painter, QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius), fill, None, radius)


def write(painter: QPainter, place: QRectF, text: str, colour: QColor | str, align: Qt.AlignmentFlag = LEFT) -> float:
    """One line, cut short if need be. Gives the width that it took."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, int(place.width()) + 1)
    painter.setPen(QColor(colour))
    painter.drawText(place, align, text)
    return metrics.horizontalAdvance(text)


def write_wrapped(painter: QPainter, place: QRectF, text: str, colour: QColor | str) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(place, CENTRE | Qt.TextFlag.TextWordWrap, text)


def badge(painter: QPainter, corner: QPointF, text: str, fill: QColor | str, ink: QColor | str) -> QRectF:
    """A small filled label whose top left is at `corner`."""
    metrics = painter.fontMetrics()
    place = QRectF(corner.x(), corner.y(), max(metrics.horizontalAdvance(text) + 7, BADGE), BADGE)
    rounded(painter, place, fill, None, 3)
    write(painter, place, text, ink, CENTRE)
    return place
