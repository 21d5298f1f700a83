"""Cutting a region out of the screen."""

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QScreen
from PySide6.QtWidgets import QWidget

from rxnlens.desktop.look.theme import PAPER, tint
from rxnlens.desktop.look.widgets import CENTRE, pen, rounded, write

VANISHING = 350  # ms that the desktop may take to fade the window out
LEAST_SIDE = 8


class Veil(QWidget):
    """Covers one screen with a dimmed picture of itself."""

    finished = Signal(QImage)  # null if the user gave up

    def __init__(self, screen: QScreen, shot: QPixmap) -> None:
        super().__init__(None, Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self._shot = shot
        self._start: QPoint | None = None
        self._region = QRect()
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setScreen(screen)
        self.setGeometry(screen.geometry())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), self._shot)
            painter.fillRect(self.rect(), tint("black", 0.35))
            if not self._region.isEmpty():
                painter.drawPixmap(self._region, self._shot, self._in_shot(self._region))
                rounded(painter, QRectF(self._region), None, pen(PAPER.accent, 2), 0)
            hint = QRectF(self.width() / 2 - 190, 24, 380, 34)
            rounded(painter, hint, PAPER.text, None, 8)
            write(painter, hint, "Drag over a scheme or a molecule. Esc cancels.", "white", CENTRE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._start = event.position().toPoint()
        else:
            self.finished.emit(QImage())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._start is not None:
            self._region = QRect.span(self._start, event.position().toPoint()).intersected(self.rect())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if min(self._region.width(), self._region.height()) >= LEAST_SIDE:
            self.finished.emit(self._shot.copy(self._in_shot(self._region)).toImage())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit(QImage())

    def _in_shot(self, region: QRect) -> QRect:
        ratio = self._shot.width() / self.width()
        return QRectF(QRectF(region).topLeft() * ratio, QRectF(region).size() * ratio).toRect()


class Snipper(QObject):
    snipped = Signal(QImage)
    refused = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.veils: list[Veil] = []

    def begin(self) -> None:
        self._window.hide()
        QTimer.singleShot(VANISHING, self, self._cover)

    def _cover(self) -> None:
        shots = [(screen, screen.grabWindow(0)) for screen in QGuiApplication.screens()]
        self.veils = [Veil(screen, shot) for screen, shot in shots if not shot.isNull()]
        for veil in self.veils:
            veil.finished.connect(self._finish)
            veil.showFullScreen()
            veil.activateWindow()
        if not self.veils:
            self._finish(QImage())
            self.refused.emit(
                "This desktop lets no program see the screen. Copy a screenshot with its own tool, and paste it here."
            )

    def _finish(self, image: QImage) -> None:
        self._window.show()  # first, or Qt would quit with its last window
        self._window.activateWindow()
        for veil in self.veils:
            veil.hide()
            veil.deleteLater()
        self.veils = []
        if not image.isNull():
            self.snipped.emit(image)
