"""Line icons on a grid of 24, in the colours of the theme."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

LOGO = Path(__file__).with_name("logo.svg")

_CORNERS = "M3 8V4h4M17 4h4v4M21 16v4h-4M7 20H3v-4"
_LENS = "M17 10.5a6.5 6.5 0 1 1-13 0a6.5 6.5 0 1 1 13 0M15.5 15.5L21 21"
_PATHS = {
    "open": "M3 19V5h6l2 2.5h8V11M3 19l3.5-8H22l-3.5 8z",
    "paste": "M8.5 5H5v16h14V5h-3.5M8.5 3h7v4h-7zM9 12h6M9 16h4",
    "snip": "M7 2v15h15M2 7h15v15",
    "undo": "M8 5L3.5 9.5L8 14M3.5 9.5H15a5 5 0 0 1 0 10h-4",
    "redo": "M16 5l4.5 4.5L16 14M20.5 9.5H9a5 5 0 0 0 0 10h4",
    "select": "M6 3.5v15l4.2-3.8l2.6 5.8l2.6-1.2l-2.6-5.6l5.7-.5z",
    "molecule": _CORNERS + "M12 7l4.3 2.5v5L12 17l-4.3-2.5v-5z",
    "text": _CORNERS + "M8.5 8.5h7M12 8.5V16",
    "identifier": _CORNERS + "M10 10l2.5-2v8M10 16h5",
    "split": "M8.5 6H3v12h5.5M15.5 6H21v12h-5.5M12 3v3M12 10.5v3M12 18v3",
    "zoom_in": _LENS + "M8 10.5h5M10.5 8v5",
    "zoom_out": _LENS + "M8 10.5h5",
    "fit": "M3 5v14M21 5v14M7 12h10M9.5 9.5L7 12l2.5 2.5M14.5 9.5L17 12l-2.5 2.5",
    "accept": "M5 12.5l5 5L19 7",
    "reject": "M6.5 6.5l11 11M17.5 6.5l-11 11",
    "delete": "M4 6.5h16M9 6.5v-3h6v3M6.5 6.5l1 14h9l1-14",
    "open_list": "M7 10l5 5l5-5",
    "closed_list": "M10 7l5 5l-5 5",
    "finding": "M12 4L21.5 20h-19zM12 10.5v4M12 17.2v.1",
}


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    style = f'fill="none" stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_PATHS[name]}" {style}/></svg>'
    return QSvgRenderer(svg.encode())


def paint_icon(painter: QPainter, name: str, colour: str, place: QRectF) -> None:
    _renderer(name, colour).render(painter, place)


def icon(name: str, colour: str) -> QIcon:
    result = QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.3)):
        for size in (20, 25, 30, 40, 60):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                paint_icon(painter, name, colour, QRectF(pixmap.rect()))
            result.addPixmap(pixmap, mode)
    return result
