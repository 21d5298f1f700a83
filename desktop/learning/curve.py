"""The loss curve."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from rxnlens.desktop.learning.trainer import Stage
from rxnlens.desktop.look import theme
from rxnlens.desktop.look.widgets import CENTRE, RIGHT, pen, rounded, write

NAMES = {
    "structures": "Atoms and bonds",
    "second_look": "Unsure atoms",
    "lines": "Labels",
    "figures": "Boxes",
    "roles": "Roles",
}
LEAST_RANGE = 0.1
LINE = 22  # pixels for a line of text


class LossCurve(QWidget):
    """A panel for each network, on its own scale: their losses measure different things."""

    def __init__(self) -> None:
        super().__init__(minimumHeight=170)
        self.setAccessibleName("Loss curve")
        self.stages: list[Stage] = []

    def plot(self, stages: list[Stage]) -> None:
        self.stages = stages
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, whole = theme.current(), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rounded(painter, whole, colours.card, pen(colours.line))
            if not self.stages:
                write(painter, whole, "The loss is drawn here. Lower is better.", colours.faint, CENTRE)
            for index, stage in enumerate(self.stages):
                width = whole.width() / len(self.stages)
                _paint_stage(painter, QRectF(index * width + 10, 4, width - 20, whole.height() - 8), stage)


def _paint_stage(painter: QPainter, place: QRectF, stage: Stage) -> None:
    colours, plot = theme.current(), place.adjusted(0, LINE + 4, 0, -LINE - 4)
    heading = QRectF(place.left(), place.top(), place.width(), LINE)
    write(painter, heading, NAMES.get(stage.network, stage.network), colours.text)
    if points := [(done, loss) for done, loss in stage.losses if math.isfinite(loss)]:
        losses = [loss for _, loss in points]
        foot = heading.translated(0, place.height() - LINE)
        write(painter, foot, f"loss {losses[0]:z.2f} → {losses[-1]:z.2f}", colours.faint, RIGHT)
        top = max(*losses, LEAST_RANGE)  # from zero up, or mere noise would fill the panel
        rise = plot.height() / (top - min(*losses, 0))
        painter.setPen(pen(colours.accent, 1.8))
        painter.drawPolyline([plot.topLeft() + QPointF(x * plot.width(), (top - y) * rise) for x, y in points])
